"""A table as the guesses see it: which cells are equal, and which are whole numbers."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.arrays import Codes
from logreg.core import Array
from logreg.data.identifiers import AMOUNT_NAME
from logreg.data.target import words_of
from logreg.data.values import as_numbers

JUDGED_ROWS = 5000  # Of a large table, the first so many show its structure.
_FIRST_LOOK = 200  # Rows that rule most columns out before a pass over all of them.


@dataclass(frozen=True)
class Guess:
    """The columns that seem to play a role, and why, as a sentence without its full stop."""

    columns: tuple[Hashable, ...]
    reason: str


@dataclass(frozen=True, eq=False)
class CodedTable:
    frame: pd.DataFrame
    _columns: dict[Hashable, pd.Series] = field(default_factory=dict, init=False)
    _heads: dict[int, "CodedTable"] = field(default_factory=dict, init=False)
    _codes: dict[Hashable, Codes] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, name: Hashable) -> pd.Series:
        if name not in self._columns:  # pandas builds a new Series at each look.
            self._columns[name] = self.frame[name]
        return self._columns[name]

    def rows(self, rows: slice | NDArray) -> "CodedTable":
        return CodedTable(self.frame.iloc[rows])

    def head(self, most: int) -> "CodedTable":
        if len(self) > most and most not in self._heads:
            self._heads[most] = self.rows(slice(most))
        return self._heads.get(most, self)

    def codes(self, name: Hashable) -> Codes:
        """A number for each value, in order of appearance. Blank is a value like any other."""
        if name not in self._codes:
            column = self[name]
            plain = isinstance(column.dtype, np.dtype)  # Such an array is quicker unwrapped.
            cells = column.to_numpy() if plain else column.array
            try:
                self._codes[name] = pd.factorize(cells, use_na_sentinel=False)[0]
            except TypeError:  # Lists and dicts have no hash.
                self._codes[name] = pd.factorize(self[name].astype("str"), use_na_sentinel=False)[0]
        return self._codes[name]

    def distinct(self, name: Hashable) -> int:
        return int(self.codes(name).max()) + 1

    def patterns(self, names: Iterable[Hashable]) -> Codes:
        """A number for each combination of the columns' values, in order of appearance."""
        combined = np.zeros(len(self), np.intp)
        for name in names:
            if int(combined.max()) * self.distinct(name) > 2**61:
                combined = pd.factorize(combined)[0]
            combined = combined * self.distinct(name) + self.codes(name)
        return pd.factorize(combined)[0]

    def unnumbered(self) -> list[Hashable]:
        """The columns, less any that only tells the rows apart: by counting them, or in words."""
        head = self.head(JUDGED_ROWS)
        return [name for name in self.frame.columns if not head._numbers_rows(name)]

    def _numbers_rows(self, name: Hashable) -> bool:
        if self[name].dtype.kind == "O":
            return self.distinct(name) == len(self)
        if self[name].dtype.kind not in "iu" or AMOUNT_NAME.search(words_of(name)):
            return False
        steps = np.diff(as_numbers(self[name]))
        return bool(len(steps) > 2 and steps.min() >= 1 and np.mean(steps == 1) >= 0.7)

    def is_numeric(self, name: Hashable) -> bool:
        return self[name].dtype.kind in "iuf"

    def whole_numbers(self, name: Hashable) -> Array | None:
        """The column's values, NaN where blank, if all are whole numbers and none is negative."""
        if not self.is_numeric(name):
            return None
        values = as_numbers(self[name])
        for part in (values[:_FIRST_LOOK], values):
            if np.any((part < 0) | (part > np.floor(part))):
                return None
        return None if np.isnan(values).all() else values


def pairs_within(codes: Codes) -> float:
    """The number of pairs of rows that share a code."""
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1)) / 2


def agreement(codes: Codes) -> float:
    """The chance that two different rows, taken at random, share a code."""
    return pairs_within(codes) / max(len(codes) * (len(codes) - 1) / 2, 1)


def joined(first: Codes, second: Codes) -> Codes:
    """A number for each pair of codes."""
    return pd.factorize(first * (second.max() + 1) + second)[0]


def runs(codes: NDArray) -> int:
    """The number of stretches of equal neighbours."""
    return 1 + int(np.count_nonzero(codes[1:] != codes[:-1]))


def trend(column: pd.Series, codes: Codes) -> Array:
    """The steps between neighbours of one code, but only if they are as small as a series'."""
    values, same = pd.Series(as_numbers(column)), codes[1:] == codes[:-1]
    steps, spread = np.diff(values)[same], (values - values.groupby(codes).transform("mean")).var()
    smooth = np.nansum(steps**2) < 0.6 * spread * len(steps)  # Independent rows would give 2.
    return steps if smooth and 2 * np.count_nonzero(steps) > len(steps) else steps[:0]


def is_time_series(frame: pd.DataFrame, codes: Codes) -> bool:
    """Whether some number drifts along the rows of one code, up and down as no sorted one does."""
    trends = (trend(column, codes) for _, column in frame.select_dtypes("number").items())
    return any(min(np.sum(steps > 0), np.sum(steps < 0)) > len(steps) / 20 for steps in trends)
