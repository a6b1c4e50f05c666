"""What every format is read into: columns of cells, not yet cleaned."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.data.reading.options import ReadOptions

# `None` and `unknown` are answers that people give, so they are not here.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", r"\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)

# As a spreadsheet writes them in a CSV file, in English and in other languages.
TRUE = ("TRUE", "WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR")
FALSE = ("FALSE", "FALSCH", "FAUX", "FALSO", "ONWAAR")

# Whitespace, and what exports leave unseen: NUL, DOS's end mark, zero-width and byte-order marks.
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\x1a\u200b\ufeff"


@dataclass
class Grid:
    header: list[str] | None
    columns: list[pa.ChunkedArray]  # Text as written, or values that the format has already typed.
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    proven_decimal: str | None = None  # The mark of the columns that were typed while parsing.


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(cells, PADDING)


def truths(cells: pa.Array) -> pa.Array:
    """True or false for each cell that says so, and null for the others."""
    words = pa.array([*TRUE, "True", "true", *FALSE, "False", "false"], cells.type)
    return pc.less(pc.index_in(cells, words), len(TRUE) + 2)


def reads(cells: pa.ChunkedArray, text: str) -> NDArray[np.bool_]:
    """Which cells are this text, padding aside. A typed cell is "" if it is missing."""
    if not is_text(cells):
        return cells.is_null(nan_is_null=True).to_numpy() & (text == "")
    return pc.equal(trimmed(cells), text).fill_null(text == "").to_numpy()


def rows_reading(columns: list[pa.ChunkedArray], cells: list[str]) -> NDArray[np.intp]:
    """The rows that consist of these cells. Each column looks only at the rows still in doubt."""
    pairs = sorted(zip(columns, cells, strict=True), key=lambda pair: is_text(pair[0]))
    rows = np.flatnonzero(reads(*pairs[0]))
    for column, cell in pairs[1:]:
        if not len(rows):
            break
        rows = rows[reads(column.take(rows), cell)]
    return rows


def has_values(column: pa.ChunkedArray) -> bool:
    return not (reads(column[:1], "").all() and reads(column, "").all())
