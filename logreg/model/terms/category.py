"""A category: a 0 or 1 for each level but the reference."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from logreg.core import Array
from logreg.model.columns import CategoryColumn, Column
from logreg.model.terms.number import Number
from logreg.model.terms.term import ColumnTerm, Label, Term, spelt

RARE_LEVELS = "(rare levels)"

_HELPER = """def category(name, levels, first=1):
    # A 0 or 1 for each level but the first. '' is missing, and None is any level not listed.
    cells = table[name]
    rare = ~cells.isin([*levels, ''])
    known = cells.isin(levels) | (rare & (None in levels))
    cells = cells.where(known, levels[0])
    titles = {'': f'{name} is missing', None: f'{name}[(rare levels)]'}
    return pd.DataFrame({
        titles.get(level, f'{name}[{level}]'): rare if level is None else cells == level
        for level in levels[first:]
    }, index=table.index).astype(float)"""


@dataclass(frozen=True)
class Category(ColumnTerm):
    kind = "category"
    plain = True
    helper = _HELPER

    every_level: bool = field(default=False, compare=False)  # The reference's too.

    @property
    def reads(self) -> dict[Any, type[Column]]:
        return {self.column: CategoryColumn}

    @property
    def formula(self) -> str:
        return f"C({spelt(self.column)})"

    @property
    def name(self) -> str:
        return str(self.column)

    def covers(self, other: Term) -> bool:
        return other in (self, Number(self.column))

    def without_reference(self) -> Self:
        return replace(self, every_level=True)

    @property
    def _first(self) -> int:
        return 0 if self.every_level else 1

    @property
    def width(self) -> int:
        return len(self.raw.levels) + bool(self.raw.pooled) - self._first

    @property
    def labels(self) -> list[Label]:
        levels = [*self.raw.levels, *([RARE_LEVELS] if self.raw.pooled else [])]
        return [
            Label(
                f"{self.column} is missing" if level is None else f"{self.column}[{level}]",
                level,
                None if self.every_level else levels[0],
            )
            for level in levels[self._first :]
        ]

    def write(self, values: Mapping[Any, Any], out: Array) -> None:
        positions = self.raw.filled(values[self.column])
        for place, column in enumerate(out.T, self._first):
            np.equal(positions, place, out=column, casting="unsafe")

    @property
    def code(self) -> str:
        levels = [*(level or "" for level in self.raw.levels), *([None] if self.raw.pooled else [])]
        return f"category({self.column!r}, {levels!r}{', first=0' if self.every_level else ''})"
