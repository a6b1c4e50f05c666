"""Excel workbooks, .xlsx and .xls."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from logreg.data.reading.extent import DAMAGED, LOCKED, bytes_to_open
from logreg.data.reading.grid import Grid
from logreg.data.reading.layout import SAMPLE_ROWS, find_layout
from logreg.data.reading.numerals import Numerals
from logreg.data.reading.options import ReadOptions, Reserve
from logreg.errors import InputError
from logreg.limits import check_table
from logreg.words import listed, quoted


def read_workbook(content: bytes, options: ReadOptions, reserve: Reserve) -> Grid:
    try:
        reserve(bytes_to_open(content))
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            names = tuple(
                sheet.name
                for sheet in sorted(book.sheets_metadata, key=_is_hidden)
                if sheet.typ == SheetTypeEnum.WorkSheet
            )
            sheet = _choose_sheet(book, names, options.sheet)
    except PasswordError:
        raise InputError(LOCKED) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(DAMAGED) from None

    check_table(sheet.height - 1, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    if not rows:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty.")
    sample = [list(map(_text, row)) for row in rows[: SAMPLE_ROWS + (options.skip_rows or 0)]]
    layout = find_layout(sample, replace(options, sheet=sheet.name, separator=None, encoding=None))
    body = zip(*rows[layout.first_data_row :], strict=True)
    columns = [pa.chunked_array([_column(cells, options)]) for cells in body]
    if len(names) > 1 and options.sheet is None:
        layout.notes.insert(0, f"Read the sheet {quoted(sheet.name)}, one of {len(names)}.")
    return Grid(layout.header, columns, layout.options, layout.notes, names)


def _is_hidden(sheet: SheetMetadata) -> bool:
    return sheet.visible != SheetVisibleEnum.Visible


def _choose_sheet(
    book: CalamineWorkbook, names: tuple[str, ...], wanted: str | int | None
) -> CalamineSheet:
    """By default the first sheet that is not small beside the others, as a cover sheet is."""
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        wanted = names[wanted]
    if not names or wanted not in (None, *names):
        present = listed(map(quoted, names), 30) or "none"
        raise InputError(f"The workbook has no sheet {quoted(wanted)}. It has {present}.")
    candidates = names if wanted is None else (str(wanted),)
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates]
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 5 * size >= max(sizes))


def _column(cells: Sequence[Any], options: ReadOptions) -> pa.Array:
    words = [cell.strip() for cell in set(cells) if isinstance(cell, str) and cell]
    if not options.as_text and not words and set(map(type, cells)) <= {float, int, str}:
        return pa.array([None if cell == "" else cell for cell in cells], pa.float64())
    # True numbers among numbers typed as text are written the same way, to be read back together.
    comma = not options.as_text and Numerals(pa.array(words, pa.string())).decimal == ","
    return pa.array([_text(cell, "," if comma else ".") for cell in cells], pa.string())


def _text(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, timedelta):  # As a sheet shows it, where Python would say "1 day, 2:30:00".
        minutes, seconds = divmod(round(abs(cell).total_seconds()), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
