"""Tables as files that their owner's spreadsheet opens as data, never as formulas."""

import codecs
import datetime
import io
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

if TYPE_CHECKING:
    from logreg.data.reading import Reading

FORMULA = r"^[\s\p{Z}]*[=+\-@＝＋－＠]"
# A sign followed by no name, bracket or operator can only be a value: -5, -$1,200.50, +3%, -.
SIGNED_VALUE = r"^\s*[+\-][\d.,'\s\p{Z}\p{Sc}]*(\d[eE][+\-]?\d+)?\s*%?\s*$"

SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384  # What a sheet holds below its header.
SHEET_DIGITS = 15
FIRST_SHEET_YEAR = 1900
WIDEST_COLUMN = 40  # Characters.


@dataclass(frozen=True)
class OutputDialect:
    """How someone's own tables are written, which is what their spreadsheet opens."""

    separator: str = ","
    decimal: str = "."
    workbook: bool = False

    @classmethod
    def of(cls, reading: "Reading") -> Self:
        separator, decimal = reading.options.separator, reading.decimal or "."
        if separator in (None, " "):
            separator = ";" if decimal == "," else ","
        return cls(str(separator), decimal, reading.is_workbook)

    @property
    def text_suffix(self) -> str:
        return ".tsv" if self.separator == "\t" else ".csv"


def to_csv(frame: pd.DataFrame, dialect: OutputDialect | None = None) -> bytes:
    """The frame without its index. Text that would run as a formula gets a leading apostrophe."""
    dialect = dialect or OutputDialect()
    names = _inert(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    columns = [_csv_cells(column, dialect.decimal) for _, column in frame.items()]
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads the file in the computer's code page.
    csv.write_csv(pa.table(columns, names), file, csv.WriteOptions(delimiter=dialect.separator))
    return file.getvalue()


def _csv_cells(column: pd.Series, decimal: str) -> pa.Array:
    if column.dtype.kind == "f" and decimal != ".":
        return pc.replace_substring(pa.array(column).cast(pa.string()), ".", decimal)
    if column.dtype.kind in "iuf":
        return pa.array(column)
    if column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype):
        column = column.map(lambda cell: _csv_text(cell, decimal), na_action="ignore")
    return _inert(pa.array(column.astype("str"), pa.string()))


def _csv_text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)


def _inert(texts: pa.Array) -> pa.Array:
    live = pc.match_substring_regex(texts, FORMULA)
    if not pc.any(live).as_py():
        return texts
    live = pc.and_not(live, pc.match_substring_regex(texts, SIGNED_VALUE))
    return pc.if_else(live, pc.binary_join_element_wise("'", texts, ""), texts)


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """The frame without its index, as a workbook in which each cell keeps its type."""
    import xlsxwriter  # Here, so that no page waits for it.

    file = io.BytesIO()
    # In memory, because a visitor's rows never touch the disk.
    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet, bold, regular = book.add_worksheet(), book.add_format({"bold": 1}), book.add_format()
        day, moment, hour, span = (
            book.add_format({"num_format": pattern})
            for pattern in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss")
        )

        def write_text(row: int, place: int, text: str, look: Any = regular) -> None:
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for XML.
                sheet.write_rich_string(row, place, text[0], look, text[1:], look)
            elif text:
                sheet.write_string(row, place, text, look)

        def write(row: int, place: int, cell: Any) -> None:
            if isinstance(cell, bool):
                sheet.write_boolean(row, place, cell)
            elif _is_sheet_number(cell):
                sheet.write_number(row, place, cell)
            elif isinstance(cell, datetime.date) and cell.year >= FIRST_SHEET_YEAR:
                timed = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
                sheet.write_datetime(row, place, cell, moment if timed else day)
            elif isinstance(cell, datetime.time | datetime.timedelta):
                is_hour = isinstance(cell, datetime.time)
                sheet.write_datetime(row, place, cell, hour if is_hour else span)
            else:
                write_text(row, place, str(cell))

        for place, (name, column) in enumerate(frame.items()):
            write_text(0, place, str(name), bold)
            sheet.set_column(place, place, _width(str(name), column))
            filled = column.reset_index(drop=True).dropna()
            for row, cell in zip((filled.index + 1).tolist(), filled.tolist(), strict=True):
                write(row, place, cell)
        sheet.freeze_panes(1, 0)
    return file.getvalue()


def _is_sheet_number(cell: Any) -> bool:
    """Whether a sheet can hold it as a number, which an infinity or a long ID is not."""
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int) and abs(cell) < 10**SHEET_DIGITS


def _width(name: str, column: pd.Series) -> int:
    """Characters enough for the name and the first cells: a date that does not fit shows as ###."""
    cells = [] if column.dtype.kind == "f" else column.head(100).tolist()
    return min(2 + max(8, len(name), *(len(str(cell)) for cell in cells)), WIDEST_COLUMN)
