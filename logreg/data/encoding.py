"""Raw columns to numeric terms. Everything here is learned from the training rows alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.core import Array
from logreg.data.values import as_levels, as_numbers, level_key
from logreg.errors import InputError
from logreg.limits import check_matrix
from logreg.words import quoted

Rows = NDArray[np.intp]
Values: TypeAlias = Array | pd.Categorical

MEDIAN_SAMPLE = 100_000
LARGEST_VALUE = 1e100  # The cost's curvature squares each value, and must not overflow.
RARE_BELOW = 5
MOST_LEVELS = 100


@dataclass(frozen=True)
class NumberColumn:
    name: str
    fill: float  # Stands in for a missing value.
    flagged: bool  # Whether a second term marks the rows that were missing.
    low: float
    high: float
    binary: bool = False  # Whether it holds only `low` and `high`, as codes such as 0 and 1.

    @classmethod
    def learn(cls, name: str, values: Array) -> Self:
        missing = np.isnan(values)
        known = values[~missing] if missing.any() else values
        if not len(known):
            return cls(name, 0.0, False, 0.0, 0.0)
        low, high = float(known.min()), float(known.max())
        if max(-low, high) > LARGEST_VALUE:
            raise InputError(
                f"{quoted(name)} holds numbers beyond 1e100. Rescale it or leave it out."
            )
        # With nothing to fill in training, a sample's median serves and saves a pass.
        stride = 1 if missing.any() else 1 + len(known) // MEDIAN_SAMPLE
        binary = (low, high) in ((0, 1), (1, 2), (-1, 1)) and all(
            np.all((part == low) | (part == high)) for part in (known[:100], known)
        )
        return cls(name, float(np.median(known[::stride])), bool(missing.any()), low, high, binary)

    @property
    def terms(self) -> list[str]:
        return [self.name, f"{self.name} is missing"] if self.flagged else [self.name]

    def write(self, values: Array, out: Array) -> None:
        missing = np.isnan(values)
        out[:, 0] = values
        out[missing, 0] = self.fill
        if self.flagged:
            out[:, 1] = missing


@dataclass(frozen=True)
class CategoryColumn:
    """One term a level, but for the first: the commonest, which the others are measured from."""

    name: str
    levels: tuple[str | None, ...]  # None is the level of the missing cells.
    pooled: tuple[str, ...]  # Rare levels, which share one last term.

    @classmethod
    def learn(cls, name: str, values: pd.Categorical) -> Self:
        names = [None, *values.categories]
        counts = np.bincount(values.codes.astype(np.intp) + 1, minlength=len(names))
        seen = [index for index in np.argsort(-counts, kind="stable") if counts[index]]
        rare = {
            index
            for rank, index in enumerate(seen)
            if rank and index and (counts[index] < RARE_BELOW or rank >= MOST_LEVELS)
        }
        if len(rare) == 1:  # Pooling one level would only rename it.
            rare = set()
        others = sorted(set(seen[1:]) - rare)
        levels = tuple(names[index] for index in [seen[0], *others])
        return cls(name, levels, tuple(names[index] for index in sorted(rare)))

    @property
    def terms(self) -> list[str]:
        own = [
            f"{self.name} is missing" if level is None else f"{self.name} = {level}"
            for level in self.levels[1:]
        ]
        return [*own, f"{self.name} = (rare levels)"] if self.pooled else own

    def positions(self, values: pd.Categorical) -> Rows:
        """Each row's place in `levels`, one past them if pooled, or -1 if training never saw it."""
        places = {level_key(level): len(self.levels) for level in self.pooled}
        places |= {level_key(level): i for i, level in enumerate(self.levels) if level is not None}
        missing = self.levels.index(None) if None in self.levels else -1
        known = [places.get(level_key(level), -1) for level in values.categories]
        return np.array([*known, missing])[values.codes]

    def write(self, values: pd.Categorical, out: Array) -> None:
        # An unseen level sets no term, so it counts as the commonest level.
        out[:] = self.positions(values)[:, None] == np.arange(1, out.shape[1] + 1)


Column = NumberColumn | CategoryColumn


def learn_column(name: str, values: Values) -> Column:
    if isinstance(values, pd.Categorical):
        return CategoryColumn.learn(name, values)
    return NumberColumn.learn(name, values)


def column_values(column: pd.Series, *, categorical: bool) -> Values:
    return as_levels(column) if categorical else as_numbers(column)


@dataclass(frozen=True, eq=False)
class Encoder:
    """Each term is (value - centre) / scale; unstandardized, the centre is 0 and the scale 1."""

    columns: tuple[Column, ...]
    centre: Array
    scale: Array

    @classmethod
    def learn(
        cls, values: Mapping[str, Values], rows: Rows, *, standardize: bool
    ) -> tuple[Self, Array]:
        """The encoder learned from these rows, and their matrix."""
        columns = tuple(learn_column(name, column[rows]) for name, column in values.items())
        width = sum(len(column.terms) for column in columns)
        if not width:
            raise InputError("No feature varies among the training rows. Choose other columns.")
        check_matrix(len(next(iter(values.values()))), width)
        plain = cls(columns, np.zeros(width), np.ones(width))
        matrix = plain._unscaled(values, rows)
        if not standardize:
            return plain, matrix
        centre, scale = np.empty(width), np.empty(width)
        for index, term in enumerate(matrix.T):
            # A constant's computed mean can be off by rounding, which scaling would blow up.
            centre[index] = term[0] if term.min() == term.max() else term.mean()
            term -= centre[index]
            scale[index] = np.sqrt(term @ term / len(term)) or 1.0
            term /= scale[index]
        return replace(plain, centre=centre, scale=scale), matrix

    @property
    def terms(self) -> list[str]:
        return [term for column in self.columns for term in column.terms]

    @property
    def spans(self) -> Sequence[slice]:
        """Where each column's terms lie in the matrix."""
        ends = np.cumsum([len(column.terms) for column in self.columns]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def values(self, frame: pd.DataFrame) -> dict[str, Values]:
        return {
            column.name: column_values(
                frame[column.name], categorical=isinstance(column, CategoryColumn)
            )
            for column in self.columns
        }

    def encode(self, values: Mapping[str, Values], rows: Rows | slice = slice(None)) -> Array:
        matrix = self._unscaled(values, rows)
        matrix -= self.centre
        matrix /= self.scale
        return matrix

    def _unscaled(self, values: Mapping[str, Any], rows: Rows | slice) -> Array:
        height = len(values[self.columns[0].name][rows])
        # Column-major, because it is written and scaled a column at a time.
        matrix = np.empty((height, len(self.scale)), order="F")
        for column, span in zip(self.columns, self.spans, strict=True):
            column.write(values[column.name][rows], matrix[:, span])
        return matrix
