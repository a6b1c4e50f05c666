"""Raw columns as a model knows them: their range or their levels, learned from training rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.core import Array
from logreg.data.values import as_levels, as_numbers, learn_style, match_levels, read_dates
from logreg.data.weighted import quantile, take, tally, total
from logreg.errors import InputError
from logreg.words import MISSING_CELL, listed, plain_number, quoted

Rows = NDArray[np.intp]
Values: TypeAlias = Array | pd.Categorical

MEDIAN_SAMPLE = 100_000
LARGEST_VALUE = 1e100  # The cost's curvature squares each value, and must not overflow.
RARE_BELOW = 5
MOST_LEVELS = 100
GRID_POINTS = 101


@dataclass(frozen=True)
class Policy:
    """All that differs between a matrix for predicting and one for testing effects."""

    fills_gaps: bool  # Otherwise every row must be complete.
    pools_rare_levels: bool
    commonest_reference: bool  # Otherwise the first level in order.
    largest: float  # Of a value. Inference scales each column before it squares any.


PREDICTION = Policy(
    fills_gaps=True, pools_rare_levels=True, commonest_reference=True, largest=LARGEST_VALUE
)
INFERENCE = Policy(
    fills_gaps=False,
    pools_rare_levels=False,
    commonest_reference=False,
    largest=np.finfo(float).max,
)


def gaps_are_common(gaps: int, cases: int) -> bool:
    """Whether gaps deserve a weight. A few have their own story, which later ones do not share."""
    return gaps >= max(RARE_BELOW, 0.01 * cases, min(20, 0.05 * cases))


@dataclass(frozen=True)
class NumberColumn:
    kind: ClassVar[str] = "number"
    pooled: ClassVar[tuple[str, ...]] = ()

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

    def text(self, cell: Any) -> str:
        """A value as people read it."""
        return MISSING_CELL if cell is None else plain_number(cell)

    def cell(self, text: str) -> float | None:
        """A value from the text that it was stored as. None if that is blank or no number."""
        try:
            return float(text) if abs(float(text)) < LARGEST_VALUE else None
        except ValueError:
            return None

    def filled(self, values: Array) -> Array:
        missing = np.isnan(values)
        return np.where(missing, self.fill, values) if missing.any() else values


@dataclass(frozen=True)
class DateColumn(NumberColumn):
    """Dates, held as days since 1970."""

    kind: ClassVar[str] = "date"

    @staticmethod
    def read(cells: pd.Series) -> Array:
        return as_numbers(read_dates(cells, learn_style(cells)))

    @property
    def typical(self) -> float:
        return max(self.low, float(np.floor(self.fill)))

    @staticmethod
    def text(cell: Any) -> str:
        return MISSING_CELL if cell is None else str(np.datetime64(int(np.floor(cell)), "D"))


@dataclass(frozen=True)
class CategoryColumn:
    kind: ClassVar[str] = "category"
    flagged: ClassVar[bool] = False  # Its gaps are a level, and need no term.

    name: Any
    levels: tuple[str | None, ...]  # The reference first. None is the level of the missing cells.
    pooled: tuple[str, ...] = ()  # Rare levels, which count as one more.
    pools_unseen: bool = False  # Whether a new level joins them, or counts as the reference.

    @staticmethod
    def read(cells: pd.Series) -> pd.Categorical:
        return as_levels(cells)

    @classmethod
    def learn(
        cls,
        name: Hashable,
        values: pd.Categorical,
        weights: Array | None = None,
        policy: Policy = PREDICTION,
        reference: Any = None,
    ) -> Self:
        names = [None, *values.categories]
        counts = tally(values.codes.astype(np.intp) + 1, weights, len(names))
        ranked = [place for place in np.argsort(-counts, kind="stable") if counts[place]]
        if 0 in ranked[1:] and not gaps_are_common(counts[0], counts.sum()):
            ranked.remove(0)
        rare = {
            place
            for rank, place in enumerate(ranked)
            if rank and place and (counts[place] < RARE_BELOW or rank >= MOST_LEVELS)
        }
        if len(rare) == 1 or not policy.pools_rare_levels:  # Pooling one would only rename it.
            rare = set()
        levels = [names[place] for place in sorted(set(ranked) - rare)]
        first = names[ranked[0]] if policy.commonest_reference else levels[0]
        if reference is not None:
            first = _find_level(name, levels, reference)
        levels.sort(key=lambda level: level != first)
        return cls(name, tuple(levels), tuple(names[place] for place in sorted(rare)), bool(rare))

    @property
    def knows_gaps(self) -> bool:
        return None in self.levels

    @property
    def typical(self) -> str | None:
        return self.levels[0]

    @property
    def choices(self) -> list[Any]:
        return [*self.levels, *self.pooled]

    def grid(self, *also: Any) -> list[Any]:
        """Each level, one of the rare ones, and those in `also`."""
        return list(dict.fromkeys([*self.levels, *self.pooled[:1], *also]))

    def values(self, cells: Sequence[Any]) -> pd.Categorical:
        # As `pd.Categorical(cells)`, which takes ten times as long.
        codes, names = pd.factorize(np.array(cells, dtype=object))
        levels = pd.CategoricalDtype(pd.Index(names, dtype=object))
        return pd.Categorical.from_codes(codes, dtype=levels, validate=False)

    def text(self, cell: Any) -> str:
        return MISSING_CELL if cell is None else str(cell)

    def cell(self, text: str) -> str | None:
        return text or None

    def positions(self, values: pd.Categorical) -> Rows:
        """Each row's place in `levels`, one past them if pooled, or -1 if it has none."""
        places = [place for place, level in enumerate(self.levels) if level is not None]
        names = [*(self.levels[place] for place in places), *self.pooled]
        places += [len(self.levels)] * len(self.pooled)
        known = np.array([*places, -1])[match_levels(names, values.categories)]
        missing = self.levels.index(None) if None in self.levels else -1
        return np.append(known, missing)[values.codes]

    def filled(self, values: pd.Categorical) -> Rows:
        """`positions`, with a stand-in for each new level and each gap that has no place."""
        positions = self.positions(values)
        if self.pools_unseen:
            positions[(positions < 0) & (values.codes >= 0)] = len(self.levels)
        return np.maximum(positions, 0, out=positions)


def _find_level(name: Hashable, levels: Sequence[str | None], wanted: Any) -> str | None:
    if (place := match_levels(levels, [wanted])[0]) < 0:
        present = listed(map(quoted, levels), 20)
        raise InputError(
            f"No complete row has {quoted(wanted)} in {quoted(name)}. Its levels are {present}."
        )
    return levels[place]


Column = NumberColumn | CategoryColumn
