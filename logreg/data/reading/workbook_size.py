"""What a workbook would take in memory, measured before it is opened.

calamine lays out every cell up to a sheet's furthest value, and gives each cell its own copy of
text that the file holds once. So a file of a few kilobytes can ask for gigabytes.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from logreg.data.reading.formats import Unpacked
from logreg.errors import InputError
from logreg.limits import MB, check_table, check_unpacked

DAMAGED = (
    "The workbook is damaged, or holds something that cannot be read. Open it in a spreadsheet, "
    "and save it again or as CSV."
)
LOCKED = "The workbook has a password. Save a copy without one."

_BYTES_A_CELL = 120  # In calamine's sheet, as a Python object and in the finished column.
_TEXT_COPIES = 7
# Beyond a small allowance, a sheet may be this many times larger than what its file holds.
_MOST_GROWTH, _FREE_CELLS, _FREE_TEXT = 20, 500_000, 10 * MB

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_TEXT_START = re.compile(rb"<(?:\w+:)?si[\s/>]")

Merge = tuple[tuple[int, int], tuple[int, int]]  # Its first and last cell, as row and column.


@dataclass
class _Sheet:
    rows: int = 0  # To its furthest value. The size that a sheet declares is often wrong.
    columns: int = 0
    used_rows: int = 0
    used_columns: set[int] = field(default_factory=set)
    text: int = 0  # Bytes, with shared text counted for each cell that shows it.
    name: str = ""
    merges: list[Merge] = field(default_factory=list)


def measure_workbook(file: Unpacked) -> tuple[int, dict[str, list[Merge]]]:
    """The memory that opening the workbook takes, and the merged cells of each .ods sheet.

    Raises InputError for a workbook that is over a limit, or out of proportion to its file.
    """
    measure = {"xlsx": _xlsx_sheets, "xls": _xls_sheets, "ods": _ods_sheets}[file.format]
    sheets, stored = measure(file.content)
    cells, text = 0, sum(sheet.text for sheet in sheets)
    for sheet in sheets:
        cells += sheet.rows * sheet.columns
        used = sheet.used_rows * len(sheet.used_columns)  # A table may be mostly blank cells.
        if sheet.rows * sheet.columns > _FREE_CELLS + _MOST_GROWTH * used:
            raise InputError(
                f"A sheet reaches to row {sheet.rows:,} and column {sheet.columns:,}, but is "
                "nearly all empty. Delete any stray cell far from the table (Ctrl+End goes to the "
                "last one), or save only the table, as CSV."
            )
        check_table(sheet.rows - 1, sheet.columns)
    if text > _FREE_TEXT + _MOST_GROWTH * stored:
        raise InputError(
            f"The workbook repeats very long text in many cells, {text / MB:,.0f} MB in all. "
            "Shorten that text, or delete its column."
        )
    check_unpacked(text)
    size = _BYTES_A_CELL * cells + _TEXT_COPIES * text + stored
    return size, {sheet.name: sheet.merges for sheet in sheets}


def _xlsx_sheets(content: bytes) -> tuple[list[_Sheet], int]:
    """The sheets, and the size of the file unpacked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        check_unpacked(unpacked := sum(part.file_size for part in parts))
        shared = [part for part in parts if part.filename.lower() == "xl/sharedstrings.xml"]
        lengths = _text_lengths(archive.read(shared[0]) if shared else b"")
        return [_xlsx_sheet(archive.open(part), lengths) for part in parts], unpacked


def _text_lengths(shared: bytes) -> NDArray[np.intp]:
    """The length of each shared text with its markup, then a zero for any that the file lacks."""
    starts = np.fromiter((match.start() for match in _TEXT_START.finditer(shared)), np.intp)
    return np.diff(starts, append=[len(shared)] * 2)


def _xlsx_sheet(stream: IO[bytes], lengths: NDArray[np.intp]) -> _Sheet:
    sheet = _Sheet()
    for block in _whole_cells(stream):
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*cells, strict=True))
            sheet.rows = max(sheet.rows, *map(int, numbers))
            sheet.used_rows += len(numbers)
            sheet.used_columns.update(map(_column_number, letters))
            sheet.columns = max(sheet.used_columns)
        shown = np.array(list(map(int, _SHARED_TEXT.findall(block))), np.intp)
        sheet.text += int(lengths.take(shown, mode="clip").sum())
    return sheet


def _whole_cells(stream: IO[bytes]) -> Iterator[bytes]:
    """Blocks of XML that end where a cell does, if one ends near by."""
    rest = b""
    with stream:
        while block := stream.read(MB):
            block = rest + block
            end = block.rfind(b"c>", -1000)
            block, rest = (block[:end], block[end:]) if end > 0 else (block, b"")
            yield block
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _xls_sheets(content: bytes) -> tuple[list[_Sheet], int]:
    """The sheets and the file's size, by xlrd, which keeps only real cells and shares text."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except Exception as error:  # Damage surfaces as whatever its parser trips over.
        # An .xlsx with a password is wrapped in the old format's container.
        locked = "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in content
        raise InputError(LOCKED if locked else DAMAGED) from None
    sheets = [_Sheet(each.nrows, each.ncols) for each in book]
    for sheet, each in zip(sheets, book, strict=True):
        for row in map(each.row_values, range(each.nrows)):
            used = [place for place, cell in enumerate(row) if cell != ""]
            sheet.used_rows += bool(used)
            sheet.used_columns.update(used)
            sheet.text += sum(len(cell) for cell in row if isinstance(cell, str))
    return sheets, len(content)


def _ods_sheets(content: bytes) -> tuple[list[_Sheet], int]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unpacked(unpacked := sum(part.file_size for part in archive.infolist()))
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise InputError(LOCKED)
        walk, parser = _OdsWalk(), expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = walk.element, walk.text
        with archive.open("content.xml") as stream:
            parser.ParseFile(stream)
    return walk.sheets, unpacked


class _OdsWalk:
    """OpenDocument numbers no cell, and writes a run of equal rows or cells once, with a count."""

    def __init__(self) -> None:
        self.sheets = [_Sheet()]
        self.row = self.column = 0  # Where the present runs end.
        self.rows = self.columns = 1  # Their lengths.

    def element(self, name: str, attributes: dict[str, str]) -> None:
        sheet = self.sheets[-1]
        if name in ("table:table-cell", "table:covered-table-cell"):
            self.columns = max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self.column += self.columns
            if any(key.startswith("office:") for key in attributes):
                check_table(self.row - 1, self.column)
                sheet.used_rows += self.rows if sheet.rows < self.row else 0
                sheet.used_columns.update(range(self.column - self.columns, self.column))
                sheet.rows, sheet.columns = self.row, max(sheet.columns, self.column)
                self.text(attributes.get("office:string-value", ""))
                if (down := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                    across = int(attributes.get("table:number-columns-spanned", 1))
                    top, left = self.row - 1, self.column - 1
                    sheet.merges.append(((top, left), (top + down - 1, left + across - 1)))
        elif name == "table:table-row":
            self.rows = max(1, int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.rows, 0
        elif name == "text:s":  # A run of spaces.
            sheet.text += abs(int(attributes.get("text:c", 1))) * self.rows * self.columns
        elif name == "table:table":
            self.sheets.append(_Sheet(name=attributes.get("table:name", "")))
            self.row = 0

    def text(self, letters: str) -> None:
        # A file laid out for reading has spaces after its last, endless run of empty rows.
        self.sheets[-1].text += len(letters.strip()) * self.rows * self.columns
