"""What every format is read into: columns of cells, not yet cleaned."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.arrays import Mask
from logreg.data.reading.notes import Note
from logreg.data.reading.options import ReadOptions

# `None` and `unknown` are answers that people give, so they are not here.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", r"\N", "#N/A"}
)
# Among numbers, these say that there is no value. "None" may well say that it is 0.
NO_ANSWER = (
    r"missing|unknown|refused|declined|no (data|answer)|don.?t know|n[./]?[adr]\.?|k\. ?a\."
    r"|not (available|applicable|known|recorded|reported|stated|measured|done)"
    r"|unbekannt|inconnu|desconocido"
)
# In any language, as #DIV/0!, #ИМЯ? and LibreOffice's Err:502. Only #N/A has no closing mark.
SPREADSHEET_ERROR = (
    r"^(#[¡¿]?\p{Lu}[\p{Lu}/_. 0]{1,24}[!?]|#\p{Lu}[/.]\p{Lu}\.?|#{3,}|(Err|Fehler|Erro?r):\d{3}"
    r"|#(NV|NB|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA))$"
)

# As a spreadsheet writes them in a CSV file, in English and in other languages.
TRUE = ("TRUE", "WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR", "ИСТИНА", "PRAWDA")
FALSE = ("FALSE", "FALSCH", "FAUX", "FALSO", "ONWAAR", "ЛОЖЬ", "FAŁSZ")

# Whitespace, and what exports leave unseen: NUL, DOS's end mark, zero-width and byte-order marks.
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\x1a\u200b\ufeff"


@dataclass(frozen=True, eq=False)
class Cells:
    """One column of a grid."""

    values: pa.ChunkedArray  # Text as written, or what the format has already typed.
    held: NDArray[np.float64] | None = None  # A workbook's true numbers among text, or else NaN.
    decimal: str | None = None  # The mark of numbers that were typed while parsing.
    codes: tuple[tuple[str, float], ...] = ()  # Each value label, with its number.
    missing: tuple[str, ...] = ()  # The values that its file declares to be missing.

    def filter(self, kept: Mask) -> Self:
        held = None if self.held is None else self.held[kept]
        return replace(self, values=self.values.filter(kept), held=held)


@dataclass
class Grid:
    header: list[str] | None
    columns: list[Cells]
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    first_row: int = 1  # The number of its first row of data, as a spreadsheet shows it.

    @property
    def height(self) -> int:
        return len(self.columns[0].values) if self.columns else 0


def is_text(column: pa.ChunkedArray) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(cells, PADDING)


def mask(flags: pa.Array | pa.ChunkedArray) -> Mask:
    """Arrow's true, false and null as numpy's true, false and false."""
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def truths(cells: pa.Array) -> pa.Array:
    """True or false for each cell that says so, and null for the others."""
    words = pa.array([*TRUE, "True", "true", *FALSE, "False", "false"], cells.type)
    return pc.less(pc.index_in(cells, words), len(TRUE) + 2)


def reads(cells: pa.ChunkedArray, text: str) -> Mask:
    """Which cells are this text, padding aside. A typed cell is "" if it is missing."""
    if not is_text(cells):
        return cells.is_null(nan_is_null=True).to_numpy() & (text == "")
    return pc.equal(trimmed(cells), text).fill_null(text == "").to_numpy()


def rows_reading(columns: list[Cells], cells: list[str]) -> NDArray[np.intp]:
    """The rows that consist of these cells. Each column looks only at the rows still in doubt."""
    values = (column.values for column in columns)
    pairs = sorted(zip(values, cells, strict=True), key=lambda pair: is_text(pair[0]))
    rows = np.flatnonzero(reads(*pairs[0]))
    for column, cell in pairs[1:]:
        if not len(rows):
            break
        rows = rows[reads(column.take(rows), cell)]
    return rows


def cell_text(cells: Cells, row: int) -> str:
    """One cell, trimmed. It is "" if missing."""
    value = cells.values[row].as_py()
    return "" if pd.isna(value) else str(value).strip(PADDING)


def has_values(column: Cells) -> bool:
    return not (reads(column.values[:1], "").all() and reads(column.values, "").all())
