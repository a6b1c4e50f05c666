"""Each column's type: numbers, true and false, or text."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.data.reading.grid import MISSING, is_text, trimmed, truths
from logreg.data.reading.numerals import EXACT_DIGITS, Numerals, dashed_zeros
from logreg.words import counted, quoted

_MISSING = pa.array(sorted(MISSING))
# Among numbers these mean "no value", as SAS's "." does.
_PLACEHOLDER = r"(?i)^([-–—.?_*]+|n\.?/?a\.?|nan|null|[-+]?inf(inity)?)$"
_UNIT = re.compile(r"[\d.,]+(\s[^\W\d_][\w/²³]{0,7}|\s?°[CF]?)")
_FEW = 6  # No more distinct numbers than this, beside words, are levels: 0, 1, 2 and "3+".


@dataclass
class Column:
    values: Any
    decimal: str | None = None  # The mark that its cells prove.
    ambiguous: str | None = None  # Failing that, a cell such as 1,500 whose value depends on it.
    is_money: bool = False
    remarks: list[str] = field(default_factory=list)  # Each completes "In the column X, ...".


def convert(cells: pa.ChunkedArray, decimal: str) -> Column:
    """`decimal` is the mark to assume if the column does not prove its own."""
    if pa.types.is_timestamp(cells.type):
        return Column(cells.to_pandas())
    if not is_text(cells):
        return _finished(Column(_writable(cells.cast(pa.float64()))))
    if (whole := _plain_whole_numbers(cells)) is not None:
        return Column(whole)

    text = trimmed(cells).cast(pa.large_string()).combine_chunks()
    missing = pc.is_in(text, _MISSING)
    if missing.true_count:
        text = pc.if_else(missing, None, text)
    filled = text.drop_null()
    if not len(filled):
        return Column(np.full(len(text), np.nan))
    if not any(truths(part).null_count for part in (filled[:1], filled)):
        return Column(pd.array(truths(text).to_pandas(), "boolean" if text.null_count else bool))
    column = _numbers(text, cells, decimal, shared_unit(filled))
    if column.values is None:
        column.values = as_strings(text)
    return column


def numbers_in(cells: pa.ChunkedArray, decimal: str) -> NDArray[np.float64]:
    """Text that must be numbers: each cell as `convert` would read it, or else NaN."""
    text = trimmed(cells).combine_chunks()
    values = Numerals(text).parse(decimal)
    unread = np.isnan(values)
    values[unread] = truths(text.filter(unread)).cast(pa.float64()).to_numpy(zero_copy_only=False)
    values[dashed_zeros(cells, unread)] = 0
    return values


def as_strings(cells: pa.Array | pa.ChunkedArray) -> Any:
    return pd.array(cells.cast(pa.large_string()), dtype="str")


def _writable(cells: pa.ChunkedArray) -> NDArray:
    """Arrow lends one chunk read-only, but nothing else uses it and a DataFrame may be edited."""
    values = cells.to_numpy()
    if not values.flags.writeable and cells.num_chunks == 1:
        chunk = cells.chunk(0)
        values = np.frombuffer(chunk.buffers()[1], values.dtype, len(chunk), 8 * chunk.offset)
    return np.require(values, requirements="W")


def _plain_whole_numbers(cells: pa.ChunkedArray) -> NDArray[np.int64] | None:
    """The commonest kind of column, by the shortest way."""
    if cells.null_count or not len(cells):
        return None
    try:
        cells[:20].cast(pa.int64())  # A cast goes on past its first failure, and failing is slow.
        values = cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return None
    lengths = pc.binary_length(cells)
    padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, 1))
    if pc.any(padded).as_py() or pc.max(lengths).as_py() > EXACT_DIGITS:
        return None
    return _writable(values)


def shared_unit(filled: pa.Array, few: int = _FEW) -> str:
    """The " kg" of a column whose cells all end so. A `few`, such as "36 months", are levels."""
    match = _UNIT.search(filled[0].as_py())
    if not match or pc.ends_with(filled, match[1]).true_count < 0.9 * len(filled):
        return ""
    return match[1] if len(filled.unique()) > few else ""


def _numbers(text: pa.Array, written: pa.ChunkedArray, decimal: str, unit: str) -> Column:
    """The values are None if the column is text after all."""
    numerals = Numerals(pc.replace_substring(text, unit, "") if unit else text)
    if not numerals.readable.any():
        return Column(None)
    values = numerals.parse(decimal)
    values[dashed_zeros(written, ~numerals.readable)] = 0
    read = ~np.isnan(values)
    column = Column(values, numerals.decimal, is_money=bool(numerals.currencies))

    unread = text.filter(~read).drop_null()
    words = unread.filter(pc.invert(pc.match_substring_regex(unread, _PLACEHOLDER)))
    if len(words) and not _are_strays(words, values[read]):
        mostly_numbers = len(words) < np.count_nonzero(read)
        if mostly_numbers and len(text.unique()) > 2 * _FEW:
            return Column(None, remarks=[f"cells such as {quoted(words[0].as_py())} make it text"])
        return Column(None)
    if code := numerals.first_code():
        return Column(None, remarks=[f"codes such as {quoted(code)} are kept as text"])

    if len(unread):
        example = quoted((words if len(words) else unread)[0].as_py())
        column.remarks.append(
            f"{counted(len(unread), 'cell')} with no number, such as {example}, became missing"
        )
    if numerals.percent.any():
        bare = np.count_nonzero(read & ~numerals.percent & (values != 0))
        others = f", and {counted(int(bare), 'number')} with no % sign as written" if bare else ""
        column.remarks.append(f"percentages are read as fractions, 35% as 0.35{others}")
    if signs := (numerals.currencies + unit).strip():
        column.remarks.append(f"the numbers are read as written, without {quoted(signs)}")
    if column.decimal is None and numerals.two_ways.any():
        column.ambiguous = numerals.cells[int(numerals.two_ways.argmax())].as_py()
    return _finished(column)


def _are_strays(words: pa.Array, numbers: NDArray[np.float64]) -> bool:
    """Whether these are slips in a column of measurements, rather than levels or IDs."""
    distinct, kinds = len(pd.unique(numbers[:100_000])), len(words.unique())
    measured = distinct > _FEW or distinct == len(numbers) > 2
    return measured and 2 * kinds < distinct and (kinds <= _FEW or 9 * len(words) <= len(numbers))


def _finished(column: Column) -> Column:
    """Infinities become missing, and whole numbers integers, alike for every format."""
    values = column.values
    infinite = np.isinf(values)
    if infinite.any():
        values[infinite] = np.nan
        column.remarks.append(f"{counted(int(infinite.sum()), 'infinite value')} became missing")
    if all(_are_whole(part) for part in (values[:100], values)):
        column.values = values.astype(np.int64)
    return column


def _are_whole(values: NDArray[np.float64]) -> bool:
    return bool(np.all(values == np.rint(values)) and np.abs(values).max() < 10**EXACT_DIGITS)
