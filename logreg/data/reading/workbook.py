"""Excel workbooks, .xlsx and .xls."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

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

from logreg.data.reading.grid import Grid, quoted
from logreg.data.reading.layout import SAMPLE_ROWS, find_layout
from logreg.data.reading.numerals import Numerals
from logreg.data.reading.options import OptionError, ReadOptions, Reserve
from logreg.data.reading.text import NOT_A_TABLE
from logreg.errors import InputError
from logreg.limits import MB, check_table, check_unpacked

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BYTES_A_CELL = 120  # In calamine's sheet, as a Python object and in the finished column.
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def read_workbook(content: bytes, options: ReadOptions, reserve: Reserve) -> Grid:
    try:
        reserve(_bytes_to_open(content))
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            names = tuple(
                sheet.name
                for sheet in sorted(book.sheets_metadata, key=_is_hidden)
                if sheet.typ == SheetTypeEnum.WorkSheet
            )
            sheet = _choose_sheet(book, names, options.sheet)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError("The file is damaged, or is not an Excel workbook.") from None

    check_table(sheet.height - 1, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    if not rows:
        raise OptionError("sheet", f"The sheet {quoted(sheet.name)} is empty.")
    sample = [list(map(_text, row)) for row in rows[: SAMPLE_ROWS + (options.skip_rows or 0)]]
    layout = find_layout(sample, replace(options, sheet=sheet.name, separator=None, encoding=None))
    body = zip(*rows[layout.first_data_row :], strict=True)
    columns = [pa.chunked_array([_column(cells, options)]) for cells in body]
    if len(names) > 1 and options.sheet is None:
        layout.notes.insert(0, f"Read the sheet {quoted(sheet.name)}, one of {len(names)}.")
    return Grid(layout.header, columns, layout.options, layout.notes, names)


def _is_hidden(sheet: SheetMetadata) -> bool:
    return sheet.visible != SheetVisibleEnum.Visible


def _bytes_to_open(content: bytes) -> int:
    """Check the limits first: calamine allocates every cell up to a sheet's furthest value."""
    if content.startswith(OLD_EXCEL):  # Not compressed, and at most 65,536 rows of 256 columns.
        return _BYTES_A_CELL * len(content) // 6
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{NOT_A_TABLE} Unpack a zip archive first.")
        unpacked = sum(part.file_size for part in archive.infolist())
        check_unpacked(unpacked)
        cells = strings = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                rows, columns = _extent(stream)
            check_table(rows - 1, columns)
            cells += rows * columns
            strings += 0 if rows else part.file_size
    return _BYTES_A_CELL * cells + 3 * strings


def _extent(stream: IO[bytes]) -> tuple[int, int]:
    """The last row and column that hold a value. The size that a sheet declares is often wrong."""
    rows, columns, tail = 0, 0, b""
    while block := stream.read(MB):
        if cells := _FILLED_CELL.findall(tail + block):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
        tail = block[-200:]
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _choose_sheet(
    book: CalamineWorkbook, names: tuple[str, ...], wanted: str | int | None
) -> CalamineSheet:
    """By default the first sheet that is not small beside the others, as a cover sheet is."""
    if isinstance(wanted, int) and 0 <= wanted < len(names):
        wanted = names[wanted]
    if not names or wanted not in (None, *names):
        listed = ", ".join(map(quoted, names))
        raise OptionError("sheet", f"The workbook has no sheet “{wanted}”. It has: {listed}.")
    candidates = names if wanted is None else (str(wanted),)
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates]
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 5 * size >= max(sizes))


def _column(cells: Sequence[Any], options: ReadOptions) -> pa.Array:
    words = [cell.strip() for cell in cells if isinstance(cell, str) and cell]
    if not options.as_text and not words and set(map(type, cells)) <= {float, int, str}:
        return pa.array([None if cell == "" else cell for cell in cells], pa.float64())
    # True numbers among numbers typed as text are written the same way, to be read back together.
    comma = not options.as_text and Numerals(pa.array(words, pa.string())).decimal == ","
    return pa.array([_text(cell, "," if comma else ".") for cell in cells], pa.string())


def _text(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)
