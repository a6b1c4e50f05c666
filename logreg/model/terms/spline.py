"""A natural cubic spline, with the basis of R's `splines::ns`."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from logreg.core import Array
from logreg.data.weighted import quantile
from logreg.errors import InputError
from logreg.model.terms.number import CurvedTerm
from logreg.model.terms.term import Label, Training
from logreg.words import listed

MOST_DF = 20

_HELPER = """def spline(name, x, knots):
    # Cubic between the knots, and straight beyond the outer two: R's ns().
    from scipy.interpolate import BSpline

    t = np.r_[[knots[0]] * 3, knots, [knots[-1]] * 3]
    cubics = np.eye(len(t) - 4)[:, 1:]
    bends = BSpline(t, cubics, 3)(t[[0, -1]], nu=2)
    basis = BSpline(t, cubics @ np.linalg.qr(bends.T, 'complete').Q[:, 2:], 3)
    inside = x.clip(t[0], t[-1])
    columns = basis(inside) + basis(inside, nu=1) * (x - inside).to_numpy()[:, None]
    return pd.DataFrame(columns, x.index, [f'{name}[{k}]' for k in range(1, len(knots))])"""


@dataclass(frozen=True)
class Spline(CurvedTerm):
    kind = "ns"
    usage = "ns(x, 4)"
    helper = _HELPER

    df: int
    knots: tuple[float, ...] = field(default=(), compare=False)  # The outer two included.

    def __post_init__(self) -> None:
        if not 1 <= self.df <= MOST_DF:
            raise InputError(f"In {self.name}, the degrees of freedom must be from 1 to {MOST_DF}.")
        if len(self.knots) > self.df + 1 or not np.all(np.diff([-1e150, *self.knots, 1e150]) > 0):
            raise InputError(f"{self.name} takes at most {self.df + 1} knots, in rising order.")

    @property
    def arguments(self) -> tuple[int, ...]:
        return (self.df,)

    @property
    def description(self) -> str:
        places = listed(map(self.raw.text, self.knots), len(self.knots))
        return f"The effect of {self.column} was a natural cubic spline with knots at {places}."

    def learn(self, training: Training) -> Self:
        values, weights = training.known(self.column)
        shares = np.linspace(0, 1, self.df + 1)
        knots = quantile(values, shares, weights)
        if np.any(np.diff(knots) <= 0):  # Many rows share a value, such as an amount of 0.
            distinct = np.unique(values)
            knots = np.quantile(distinct, np.linspace(0, 1, min(len(distinct), self.df + 1)))
        return replace(super().learn(training), knots=tuple(np.unique(knots).tolist()))

    @property
    def labels(self) -> list[Label]:
        return [Label(f"{self.name}[{k}]") for k in range(1, len(self.knots))]

    @cached_property
    def _basis(self) -> Any:
        """The basis, scaled from 0 to 1 between the outer knots so that no unit overflows it."""
        from scipy.interpolate import BSpline  # Slow to import, and most models do without.

        t = np.r_[0, 0, 0, self._scaled(np.array(self.knots)), 1, 1, 1]
        cubics = np.eye(len(t) - 4)[:, 1:]  # Without the first, which the bias would repeat.
        bends = BSpline(t, cubics, 3)([0, 1], nu=2)
        straight_at_ends = np.linalg.qr(bends.T, "complete").Q[:, 2:]
        return BSpline(t, cubics @ straight_at_ends, 3)

    def _scaled(self, x: Array) -> Array:
        return (x - self.knots[0]) / (self.knots[-1] - self.knots[0])

    def transform(self, x: Array, out: Array) -> None:
        if len(self.knots) < 2:
            return
        x = self._scaled(x)
        inside = x.clip(0, 1)
        out[:] = self._basis(inside)
        if len(beyond := np.flatnonzero(x != inside)):
            out[beyond] += self._basis(inside[beyond], nu=1) * (x - inside)[beyond, None]

    @property
    def code(self) -> str:
        return f"spline({self.name!r}, {self.filled_code}, {list(self.knots)!r})"
