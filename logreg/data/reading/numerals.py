"""A column of text, seen as numbers.

A million cells have only a few shapes. So the rules below look at each shape once, in Python, and
Arrow applies the outcome to all the cells.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.arrays import Mask
from logreg.core import Array
from logreg.data.reading.grid import mask
from logreg.data.reading.number_grammar import (
    GROUP_MARKS,
    NINES,
    NO_NUMBER,
    OTHER_MARK,
    PLAUSIBLE,
    Shape,
    parse_shape,
)
from logreg.data.reading.units import CURRENCY, column_unit, currency_mark, factor, is_known

EXACT_DIGITS = 15  # A float holds every whole number of this many digits.

# A sheet's accounting formats show zero as a dash: beside the currency, or else padded just so.
_ZERO = re.compile(rf"\s*({CURRENCY}\s*[-–]|[-–]\s*{CURRENCY})\s*| ?-   ")
# The end of a scale, as in 10 (very likely) and 0 - Not at all, or a laboratory's flag: 45.2*.
_LABELLED = r"^(-?\d+(?:[.,]\d+)?)(?: ?\*+| \((\pL{2}\D*)\)|(?: [-–]| ?[=:]) ?(\pL{2}\D*))$"
_LIST = re.compile(r"[1-9]\d?(, ?[1-9]\d?)*")


@dataclass(frozen=True, eq=False)
class Parsed:
    values: Array
    converted: Mask  # From another unit.
    foreign: Mask  # In a unit that does not convert, and so NaN.
    bounded: Mask
    other_mark: Mask  # Read with the mark that the rest of the column does not use.


def dashed_zeros(written: pa.ChunkedArray, among: Mask) -> NDArray[np.intp]:
    """The places of the untrimmed cells, `among` those marked, that are an accountant's zero."""
    cells = written.filter(among)
    short = cells.filter(pc.match_substring_regex(cells, r"^\D{0,40}[-–]\D{0,12}$")).unique()
    zeros = pa.array(filter(_ZERO.fullmatch, short.to_pylist()), cells.type)
    return np.flatnonzero(among)[pc.is_in(cells, zeros).to_numpy()]


def without_labels(cells: pa.Array) -> pa.Array:
    """The cells, with a number that is followed by a label or an asterisk left as that number."""
    labelled = cells.filter(pc.match_substring_regex(cells, _LABELLED)).unique()
    if not len(labelled):
        return cells
    labels = pc.replace_substring_regex(labelled, _LABELLED, r"\2\3").to_pylist()
    labelled = labelled.filter([not (label and is_known(label)) for label in labels])  # 154 (lb).
    numbers = pc.replace_substring_regex(labelled, _LABELLED, r"\1")
    return pc.coalesce(numbers.take(pc.index_in(cells, labelled)), cells)


def are_lists(cells: Collection[str]) -> bool:
    """Whether distinct cells such as 2 and 1,3 list the boxes that were ticked."""
    if not all(map(_LIST.fullmatch, cells)):
        return False
    lists = [list(map(int, cell.split(","))) for cell in cells]
    if any(len(set(items)) < len(items) for items in lists):
        return False
    if sum(len(items) > 2 for items in lists) > len(lists) / 20:
        return True
    # Measurements would run through every last digit. A list's later items also come first.
    firsts, laters = {items[0] for items in lists}, {n for items in lists for n in items[1:]}
    alone = any(len(items) == 1 for items in lists)
    return alone and len(laters - firsts) <= 1 and bool(laters & firsts - {5})


class Numerals:
    def __init__(self, cells: pa.Array, held: Array | None = None) -> None:
        """`cells` are trimmed. `held` has the value of each that a workbook holds as a number."""
        self._held = held
        if held is not None:
            cells = pc.if_else(np.isnan(held), cells, "0e0")  # A shape that says nothing of marks.
        if b"\xef\xbc" in cells.buffers()[2].to_pybytes():  # Full-width digits, as typed in Japan.
            cells = pc.utf8_normalize(cells, "NFKC")
        self.cells = cells
        validity, offsets, letters = cells.buffers()
        buffers = [validity, offsets, pa.py_buffer(letters.to_pybytes().translate(NINES))]
        shaped = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
        encoded = shaped.fill_null("").dictionary_encode()
        plausible = mask(pc.match_substring_regex(encoded.dictionary, PLAUSIBLE))
        # All the implausible shapes share place 0.
        shapes = [NO_NUMBER, *map(parse_shape, encoded.dictionary.filter(plausible).to_pylist())]
        self._shapes = shapes
        self._shape_of_cell = (np.cumsum(plausible) * plausible)[encoded.indices.to_numpy()]
        if (ambiguous := self._where(lambda shape: shape.ambiguous)).any():
            # No thousands start with 0, which a shape does not show. Such cells get a twin shape.
            zero_led = mask(pc.match_substring_regex(cells.filter(ambiguous), r"^\D*0"))
            self._shape_of_cell[np.flatnonzero(ambiguous)[zero_led]] += len(shapes)
            self._shapes = shapes + [replace(each, marks=_last_mark(each)) for each in shapes]
        self._counts = np.bincount(self._shape_of_cell, minlength=len(self._shapes))
        self._shapes = [
            s if n else NO_NUMBER for s, n in zip(self._shapes, self._counts, strict=True)
        ]

    @cached_property
    def readable(self) -> Mask:
        return self._where(lambda shape: bool(shape.marks))

    @cached_property
    def ambiguous(self) -> Mask:
        """The cells, such as 1,500, that are a different number under each decimal mark."""
        return self._where(lambda shape: shape.ambiguous)

    @cached_property
    def negative_by_custom(self) -> Mask:
        """The cells that are negative as accountants write it: (3) and 3-."""
        return self._where(lambda shape: shape.negative and set(shape.before).isdisjoint("-−–"))

    @cached_property
    def doubtful_mark(self) -> str | None:
        """The point or comma that most of those cells have."""
        counts = {m: self._count(lambda s, m=m: s.ambiguous and m in s.digits) for m in OTHER_MARK}
        return max(counts, key=counts.__getitem__) if any(counts.values()) else None

    @cached_property
    def units(self) -> Counter[str]:
        """How many cells have each unit, or none."""
        counts: Counter[str] = Counter()
        for place, shape in enumerate(self._shapes):
            if shape.marks:
                counts[self._unit_of(place)] += int(self._counts[place])
        return counts

    @cached_property
    def unit(self) -> str:
        return column_unit(self.units)

    def proving(self, mark: str) -> int:
        """How many cells are numbers under this decimal mark alone, as 1,5 and 0,500 are."""
        return self._count(lambda shape: shape.marks == mark)

    def proven_mark(self, fewest: int = 1) -> str | None:
        """The decimal mark that the weight of the cells gives, if at least `fewest` prove it."""
        mark = max(OTHER_MARK, key=self.proving)
        proofs, doubts = self.proving(mark), int(self.ambiguous.sum())
        if proofs < (fewest if doubts else 1):
            return None
        if (5 if proofs > 1 else 2) * proofs >= doubts:
            return mark
        if self._witnesses(mark) >= (2 if doubts >= 20 else 1):
            return mark
        # Where last zeros are left off, a tenth of 7.477 and its like are as short as 7.48.
        if proofs > 1 and mark == self.doubtful_mark:
            padded = pc.match_substring_regex(self.cells, r"[.,]\d+0\D*$").true_count
            return None if padded else mark
        return None

    def likely_mark(self, separator: str | None) -> str | None:
        """The only plausible mark for cells that prove none, or None if both are plausible."""
        if not (mark := self.doubtful_mark):
            return None
        grouping = OTHER_MARK[mark]  # The decimal mark under which they are thousands.
        if mark == separator:
            return grouping
        for each in OTHER_MARK:
            if self._witnesses(each):
                return each
        values = np.abs(self._magnitudes(mark))
        doubtful, sure = values[self.ambiguous], values[~self.ambiguous]
        sure = np.unique(sure[(sure > 0) & ~np.isin(sure, (9, 99, 999))])  # Codes for no answer.
        # 983 lies next to 3,447, and far from 3.447.
        near_thousands = len(sure) and np.median(sure) > np.sqrt(1000) * np.median(doubtful)
        if near_thousands and len(sure) > 1:
            return grouping
        if self._held is not None and len(sure) > 1:
            return mark
        shape = self._shapes[self._shape_of_cell[self.ambiguous.argmax()]]
        usual = currency_mark(shape.unit, leading=shape.unit in shape.before)
        if usual and (usual, mark, separator) != (".", ".", ";"):
            return usual
        if near_thousands and separator != ",":
            return None
        # Semicolons separate cells where the comma is the decimal mark.
        return mark if (mark == ",") == (separator == ";") else None

    def first_code(self) -> str | None:
        """A cell such as 00123 or a 20-digit ID, if the column is codes that need every digit."""
        lengths = self._each(lambda s: len(s.digits) * (s.digits.isdigit() and not s.before))
        codes = (lengths > EXACT_DIGITS) | (mask(pc.starts_with(self.cells, "0")) & (lengths > 1))
        if not codes.any():
            return None
        lengths = lengths[self.readable]
        one_length = lengths.min() == lengths.max() > 2
        never_repeat = lengths.min() > 0 and pc.count_distinct(self.cells).as_py() == len(lengths)
        if one_length or never_repeat or 10 * codes.sum() >= len(lengths):
            return self.cells[int(codes.argmax())].as_py()
        return None

    def parse(self, decimal: str, unit: str) -> Parsed:
        """Each cell's value in `unit`, or NaN."""
        other = OTHER_MARK[decimal]
        values = self._magnitudes(decimal)
        other_mark = self._where(lambda shape: shape.marks == other)
        grouped = self.ambiguous & (self.doubtful_mark == other)
        if self._are_slips(values, grouped, decimal):
            values[grouped] /= 1000
            other_mark |= grouped
        elif grouped.any() or self._count(lambda s: s.marks == decimal and other in s.digits):
            # 2,5 among points has one meaning. 38,00 among thousands may have lost a digit.
            unsure = self._where(lambda shape: shape.marks == other and decimal not in shape.digits)
            values[unsure], other_mark[unsure] = np.nan, False
        factors = np.array(
            [factor(self._unit_of(place), unit) for place in range(len(self._shapes))], dtype=float
        )[self._shape_of_cell]
        foreign = np.isnan(factors)
        if self.units["%"] and self.units[""]:
            factors = factors * self._percent_factors(values, unit)
        bounded = self._where(lambda shape: shape.bounded) & ~foreign
        return Parsed(values * factors, ~foreign & (factors != 1), foreign, bounded, other_mark)

    def _are_slips(self, values: Array, grouped: Mask, decimal: str) -> bool:
        """Whether thousands such as 7,477 are decimals after all, beside 7.4 and 7.35."""
        if not grouped.any() or self._witnesses(decimal):
            return False
        sure = np.abs(values[self.readable & ~self.ambiguous])
        if min(len(sure), self.proving(decimal)) < 5:
            return False
        doubtful = np.abs(values[grouped]) / 1000
        return bool(sure.max() < 20 * doubtful.min() and doubtful.max() < 3 * sure.max())

    def _percent_factors(self, values: Array, unit: str) -> Array:
        """Each cell's factor, where bare numbers beside percentages have only lost their sign."""
        percent = self._where(lambda shape: shape.unit == "%")
        bare = self._where(lambda shape: bool(shape.marks) and not shape.unit)
        sizes = [np.abs(values[rows & (np.abs(values) > 0)]) for rows in (bare, percent)]
        if not all(map(len, sizes)) or np.median(sizes[0]) < 10 * np.median(sizes[1]):
            return np.ones(len(values))
        return np.where(bare, 0.01, 1) if unit == "%" else np.where(percent, 100.0, 1)

    def _magnitudes(self, decimal: str) -> Array:
        """Each cell's signed value, under the other mark if it has none under this one."""
        values = np.full(len(self.cells), np.nan)
        alike: dict[tuple[str, int, int, bool], list[int]] = {}
        for place, shape in enumerate(self._shapes):
            if shape.marks:
                mark = decimal if decimal in shape.marks else shape.marks
                key = (mark, len(shape.before), len(shape.after), shape.unit == "%")
                alike.setdefault(key, []).append(place)
        for (mark, before, after, percent), places in alike.items():
            rows = np.isin(np.arange(len(self._shapes)), places)[self._shape_of_cell]
            digits = self.cells if rows.all() else self.cells.filter(rows)
            if before or after:
                digits = pc.utf8_slice_codeunits(digits, before, -after or None)
            used = {letter for place in places for letter in self._shapes[place].digits}
            values[rows] = _floats(digits, used, mark, percent)
        values *= self._each(lambda shape: -1.0 if shape.negative else 1.0)
        return values if self._held is None else np.where(np.isnan(self._held), values, self._held)

    def _witnesses(self, mark: str) -> int:
        """How many cells prove `mark` and are no typing slip, as 0,125 and 1,234,567 are not."""
        group = re.compile(rf"[{self.doubtful_mark or '.'}]999(?!9)")
        return self._count(lambda shape: shape.marks == mark and bool(group.search(shape.digits)))

    def _unit_of(self, place: int) -> str:
        unit = self._shapes[place].unit
        if not unit.endswith("9"):
            return unit
        first = self.cells[int((self._shape_of_cell == place).argmax())].as_py()
        return unit[:-1] + first[-1]  # The 2 of m2, which its shape has lost.

    def _each(self, value: Callable[[Shape], Any]) -> NDArray:
        return np.array(list(map(value, self._shapes)))[self._shape_of_cell]

    def _where(self, test: Callable[[Shape], bool]) -> Mask:
        passes = np.array(list(map(test, self._shapes)))
        return passes[self._shape_of_cell] if passes.any() else np.zeros(len(self.cells), bool)

    def _count(self, test: Callable[..., bool]) -> int:
        return int(self._counts[list(map(test, self._shapes))].sum())


def _last_mark(shape: Shape) -> str:
    return "," if "," in shape.digits else "."


def _floats(digits: pa.Array, used: set[str], decimal: str, percent: bool) -> Array:
    """The values of unsigned digits, in which the letters `used` occur."""
    for mark in used.intersection(OTHER_MARK[decimal] + GROUP_MARKS):
        digits = pc.replace_substring(digits, mark, "")
    if decimal == ",":
        digits = pc.replace_substring(digits, ",", ".")
    if not percent:
        return digits.cast(pa.float64()).to_numpy()
    # 1.1 / 100 is not quite the 0.011 that a workbook holds, but 1.1e-2 is.
    has_power = mask(pc.match_substring(digits, "e", ignore_case=True))
    shifted = pc.binary_replace_slice(digits, 100, 100, "e-2")  # Past the end, so it is appended.
    values = pc.if_else(has_power, digits, shifted).cast(pa.float64()).to_numpy()
    return np.where(has_power, values / 100, values)
