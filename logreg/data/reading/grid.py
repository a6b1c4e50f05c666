"""What every format is read into: columns of cells, not yet cleaned."""

from dataclasses import dataclass, field

import pyarrow as pa

from logreg.data.reading.options import ReadOptions

# `None` and `unknown` are answers that people give, so they are not here.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", r"\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(cell: str) -> str:
    cell = " ".join(cell.split())
    return f"“{cell if len(cell) <= 40 else cell[:39] + '…'}”"
