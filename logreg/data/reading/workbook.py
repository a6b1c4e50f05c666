"""Workbooks: Excel's .xlsx and .xls, and OpenDocument's .ods."""

import io
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from logreg.data.reading.dates import DATE_TYPE
from logreg.data.reading.formats import Unpacked
from logreg.data.reading.grid import Cells, Grid
from logreg.data.reading.layout import SAMPLE_ROWS, find_layout
from logreg.data.reading.notes import Note
from logreg.data.reading.options import ReadOptions, Reserve
from logreg.data.reading.workbook_size import DAMAGED, LOCKED, Merge, measure_workbook
from logreg.errors import InputError
from logreg.limits import check_table
from logreg.words import counted, listed, quoted


def read_workbook(file: Unpacked, options: ReadOptions, reserve: Reserve) -> Grid:
    fills = not options.answer("merged cells")
    merges = fills and file.format != "ods"  # calamine does not read those of .ods.
    try:
        size, ods_merges = measure_workbook(file)
        reserve(size)
        with CalamineWorkbook.from_filelike(io.BytesIO(file.content)) as book:
            names = tuple(
                sheet.name
                for sheet in sorted(book.sheets_metadata, key=_is_hidden)
                if sheet.typ == SheetTypeEnum.WorkSheet
            )
            sheet = _choose_sheet(book, names, options.sheet, merges)
        check_table(sheet.height - 1, sheet.width)
        rows = sheet.to_python(skip_empty_area=False)
    except InputError:
        raise
    except PasswordError:
        raise InputError(LOCKED) from None
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise InputError(DAMAGED) from None
        raise

    if not rows:
        raise InputError(f"The sheet {quoted(sheet.name)} is empty.")
    sample = [list(map(_text, row)) for row in rows[: SAMPLE_ROWS + (options.skip_rows or 0)]]
    grid = find_layout(sample, replace(options, sheet=sheet.name, separator=None, encoding=None))
    ranges = sheet.merged_cell_ranges if merges else ods_merges.get(sheet.name, [])
    if fills and (filled := _fill_merged(rows, ranges, grid.first_row - 1)):
        text = f"Filled {counted(filled, 'cell')} with the value of a cell merged over them."
        grid.notes.append(Note(text, "merged cells", ("keep",)))
    grid.columns = list(map(_column, zip(*rows[grid.first_row - 1 :], strict=True)))
    grid.sheets = names
    if len(names) > 1:
        text = f"Read the sheet {quoted(sheet.name)}, one of {len(names)}."
        grid.notes.insert(0, Note(text, "sheet"))
    return grid


def _fill_merged(rows: list[list[Any]], ranges: list[Merge], first: int) -> int:
    """How many blanks got the value of a cell that is merged down over their rows."""
    filled = 0
    for (top, left), (bottom, right) in ranges:
        if left == right < len(rows[0]) and first <= top < len(rows) and rows[top][left] != "":
            for row in range(top + 1, min(bottom + 1, len(rows))):
                if rows[row][left] != "":
                    break
                rows[row][left] = rows[top][left]
                filled += 1
    return filled


def _is_hidden(sheet: SheetMetadata) -> bool:
    return sheet.visible != SheetVisibleEnum.Visible


def _choose_sheet(
    book: CalamineWorkbook, names: tuple[str, ...], wanted: str | int | None, merges: bool
) -> CalamineSheet:
    """The wanted sheet, or else the first that is not small beside the others, as a cover is."""
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        wanted = names[wanted]
    if not names or wanted not in (None, *names):
        present = listed(map(quoted, names), 30) or "none"
        raise InputError(f"The workbook has no sheet {quoted(wanted)}. It has {present}.")
    candidates = names if wanted is None else (str(wanted),)
    sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in candidates]
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 5 * size >= max(sizes))


def _column(cells: Sequence[Any]) -> Cells:
    kinds = {type(cell) for cell in cells if cell != ""}
    for allowed, arrow_type in (({float, int}, pa.float64()), ({date, datetime}, DATE_TYPE)):
        if kinds <= allowed:
            values = [None if cell == "" else cell for cell in cells]
            typed = np.array(values, float if kinds <= {float, int} else "datetime64[us]")
            return Cells(pa.chunked_array([pa.array(typed, arrow_type)]))
    text = pa.chunked_array([list(map(_text, cells))], pa.large_string())
    if kinds.isdisjoint({float, int}):
        return Cells(text)
    # A true 1.125 among numbers typed as text must not be taken for thousands.
    return Cells(text, np.array([c if type(c) in (float, int) else np.nan for c in cells], float))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):  # As a sheet shows it, where Python would say "1 day, 2:30:00".
        minutes, seconds = divmod(round(abs(cell).total_seconds()), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
