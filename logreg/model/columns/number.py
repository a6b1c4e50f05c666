"""A column of numbers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from logreg.arrays import Codes, Mask
from logreg.core import Array
from logreg.data.attrs import ColumnStyle, style_of
from logreg.data.meanings import truth_of
from logreg.data.values import Numbers, as_numbers, read_numbers
from logreg.data.weighted import quantile, take, total
from logreg.errors import InputError
from logreg.model.cells import Flag, Flags, is_blank
from logreg.model.columns.policy import LARGEST_VALUE, PREDICTION, Policy, gaps_are_common
from logreg.words import MISSING_CELL, listed, plain_number, quoted, signif

MEDIAN_SAMPLE = 100_000
GRID_POINTS = 101


@dataclass(frozen=True)
class NumberColumn:
    kind: ClassVar[str] = "number"
    has_levels: ClassVar[bool] = False
    dated: ClassVar[bool] = False
    pooled: ClassVar[tuple[str, ...]] = ()
    origin: ClassVar[int] = 0  # The value at which its plain term is zero.
    origin_words: ClassVar[str] = "every number is 0"
    gap_words: ClassVar[str] = "filled in and marked"  # What becomes of common gaps.
    rise_word: ClassVar[str] = "higher"

    name: Any
    fill: float  # Stands in for a missing value.
    flagged: bool  # Whether a term marks the rows that are missing.
    low: float
    high: float
    binary: bool = False  # Whether it holds only `low` and `high`, as codes such as 0 and 1.

    @staticmethod
    def read(cells: pd.Series) -> Array:
        return as_numbers(cells)

    @classmethod
    def learn(
        cls,
        name: Hashable,
        values: Array,
        weights: Array | None = None,
        policy: Policy = PREDICTION,
        reference: Any = None,
    ) -> Self:
        if reference is not None:
            raise InputError(
                f"{quoted(name)} is not a category in this model, so it has no reference."
            )
        missing, flagged = np.isnan(values), False
        if has_gaps := missing.any():
            gaps = total(values[missing], take(weights, missing))
            flagged = gaps_are_common(gaps, total(values, weights))
            values, weights = values[~missing], take(weights, ~missing)
        if not len(values):
            return cls(name, 0.0, False, 0.0, 0.0)
        low, high = float(values.min()), float(values.max())
        if max(-low, high) > policy.largest:
            raise InputError(
                f"{quoted(name)} holds numbers beyond 1e100. Rescale it or leave it out."
            )
        binary = (low, high) in ((0, 1), (1, 2), (-1, 1)) and all(
            np.all((part == low) | (part == high)) for part in (values[:100], values)
        )
        # With nothing to fill in training, a sample's median serves and saves a pass.
        sampled = MEDIAN_SAMPLE if policy.fills_gaps else 1000
        stride = 1 if has_gaps or weights is not None else 1 + len(values) // sampled
        fill = np.median(values[::stride]) if weights is None else quantile(values, 0.5, weights)
        return cls(name, float(fill), flagged, low, high, binary)

    @property
    def knows_gaps(self) -> bool:
        """Whether the model learned what a gap here means."""
        return self.flagged

    @property
    def typical(self) -> float:
        """The median, as a person would type it: to four digits of its size or its range."""
        if self.binary:
            return self.high if self.fill == self.high else self.low
        size = min(abs(self.fill), self.high - self.low) or 1
        rounded = round(self.fill, max(0, 3 - int(np.floor(np.log10(size)))))
        return rounded if self.low <= rounded <= self.high else self.fill

    @property
    def choices(self) -> list[Any] | None:
        """The values that it can take, or None if it is continuous."""
        return [self.low, self.high] if self.binary else None

    def grid(self, *also: Any) -> list[Any]:
        """Values across what training saw, stretched to reach those in `also`."""
        if self.choices:
            return list(dict.fromkeys([*self.choices, *also]))
        ends = [self.low, self.high, *(value for value in also if value is not None)]
        return np.linspace(min(ends), max(ends), GRID_POINTS).tolist()

    def values(self, cells: Sequence[Any]) -> Array:
        """Single values, None for a gap, in the form that `read` gives."""
        return np.array(cells, dtype=float)

    def cell(self, text: str) -> float | None:
        """A value from the text that it was stored as. None if that is blank or no number."""
        try:
            return float(text) if abs(float(text)) < LARGEST_VALUE else None
        except ValueError:
            return None

    def filled(self, values: Array) -> Array:
        missing = np.isnan(values)
        return np.where(missing, self.fill, values) if missing.any() else values

    # New rows

    def flags(self, values: Array) -> Flags:
        """The flags of values that have been read, or typed in."""
        return {
            Flag.MISSING: np.isnan(values) & (not self.knows_gaps),
            Flag.OUTSIDE: (values < self.low) | (values > self.high),
        }

    def read_new(
        self, cells: pd.Series, style: ColumnStyle, codes: Sequence[float] = ()
    ) -> tuple[Array, Flags]:
        """The cells as training read its own, in its `style` and without its missing `codes`."""
        values, flags = self._parse(cells, style)
        unread = np.isnan(values)
        if unread.any():
            unread[unread] = ~is_blank(cells[unread], style)
        explained = flags.get(Flag.FOREIGN, flags.get(Flag.DAY_OR_MONTH, np.False_))
        flags[Flag.UNREADABLE] = unread & ~explained
        if codes:
            values = np.where(np.isin(values, codes), np.nan, values)
        flags |= self.flags(values)
        flags[Flag.MISSING] &= ~unread
        return values, flags

    def _parse(self, cells: pd.Series, style: ColumnStyle) -> tuple[Array, Flags]:
        numbers, ambiguous = self._nearer_reading(cells, style)
        if self.choices == [0, 1] and (words := np.isnan(numbers.values)).any():
            answers = cells[words].astype("str").str.strip().map(truth_of, na_action="ignore")
            numbers = replace(numbers, values=numbers.values.copy())
            numbers.values[words] = answers.to_numpy(float, na_value=np.nan)
        return numbers.values, {
            Flag.FOREIGN: numbers.foreign,
            Flag.AMBIGUOUS: ambiguous,
            Flag.CONVERTED: numbers.converted,
            Flag.BOUNDED: numbers.bounded,
        }

    def _nearer_reading(self, cells: pd.Series, style: ColumnStyle) -> tuple[Numbers, Mask]:
        """The numbers, and a mask of those that could well be a thousand times more or less."""
        if style.decimal or not (cells.dtype.kind == "O" or style_of(cells).assumed):
            return read_numbers(cells, style), np.zeros(len(cells), bool)
        # The training rows showed no mark, as a workbook's do not, so their size settles 1.500.
        readings = [read_numbers(cells, replace(style, decimal=mark)) for mark in ".,"]
        differ = np.abs(readings[0].values - readings[1].values) > 0
        usual = abs(self.fill) or (self.high - self.low) / 10 or 1

        def distance(numbers: Numbers) -> tuple[float, float]:
            values = numbers.values[differ]
            outside = self.flags(values)[Flag.OUTSIDE].sum()
            return outside, np.abs(np.log(np.abs(values) / usual)).sum()

        nearer, other = sorted(readings, key=distance)
        return nearer, differ & ~self.flags(other.values)[Flag.OUTSIDE]

    # For people

    @staticmethod
    def text(cell: Any) -> str:
        """A value as people read it."""
        return MISSING_CELL if cell is None else plain_number(cell)

    def entry(self, value: Any) -> Any:
        """A value as a person enters it."""
        return value

    def step_text(self, step: float) -> str:
        """A difference between two values, with its unit if it has one."""
        return signif(step, 1)

    def places(self, values: Array, weights: Array, most: int) -> tuple[Array, list[str]]:
        """Each row's place along an axis or else NaN, and the names of up to `most` levels."""
        return values, []

    def strata(self, values: Array, weights: Array, most: int) -> tuple[Codes, list[str]]:
        """Each row's group or else -1, and their names. Many values are cut at the median."""
        if len(distinct := np.unique(values[~np.isnan(values)])) <= most:
            return pd.Index(distinct).get_indexer(values), list(map(self.text, distinct))
        middle = min(self.typical, distinct[-2])
        cut = self.text(middle)
        return np.where(np.isnan(values), -1, values > middle), [f"up to {cut}", f"above {cut}"]

    def effect_name(self, level: str) -> Any:
        """The name of the effect of one of its `choices`. A number keeps its own."""
        return self.name

    @classmethod
    def extent(cls, values: Array) -> str:
        """A few words for the range of values that have no gaps."""
        ends = (values.min(), values.max())
        return " to ".join(f"{end:,g}" if abs(end) < 1e6 else signif(end) for end in ends)

    @classmethod
    def summary(cls, values: Array, counts: Array) -> str:
        """A report's line on values that have no gaps, each standing for its count of cases."""
        if not len(values):
            return "no numbers"
        low, high = values.min(), values.max()
        if ((values == low) | (values == high)).all():
            sizes = ((code, counts @ (values == code)) for code in np.unique(values))
            return listed(f"{cls.text(code)} ({size:,.0f})" for code, size in sizes)
        return f"{cls._moments_text(values, counts)}from {cls.text(low)} to {cls.text(high)}"

    @staticmethod
    def _moments_text(values: Array, counts: Array) -> str:
        mean = np.average(values, weights=counts)
        deviation = np.sqrt(counts @ (values - mean) ** 2 / (counts.sum() - 1))
        return f"mean {signif(mean)}, SD {signif(deviation)}, "
