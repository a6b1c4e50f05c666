"""Powers of numbers: R's orthogonal `poly`, and the plain products that Boundary teaches with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from logreg.core import Array
from logreg.errors import InputError
from logreg.model.columns import Column, NumberColumn
from logreg.model.terms.number import CurvedTerm
from logreg.model.terms.term import Label, Term, Training

MOST_DEGREE = 10
_ROUNDING = 1e-9  # Of a polynomial's size: less than this is what cancellation leaves.

_HELPER = """def polynomial(name, x, centres, norms):
    # Powers of x, made orthogonal on the training rows by a recurrence: R's poly().
    columns = [0, 1 / norms[0]]
    for k, centre in enumerate(centres):
        columns.append(((x - centre) * columns[-1] - norms[k] * columns[-2]) / norms[k + 1])
    named = {f'{name}[{k}]': column for k, column in enumerate(columns[2:], 1)}
    return pd.DataFrame(named, x.index)"""


@dataclass(frozen=True)
class Polynomial(CurvedTerm):
    """Orthogonal powers of a number, by a recurrence from p[0] = 1 / norms[0].

    p[k + 1] = ((x - centres[k]) p[k] - norms[k] p[k - 1]) / norms[k + 1]
    """

    kind = "poly"
    usage = "poly(x, 2)"
    helper = _HELPER

    degree: int
    centres: tuple[float, ...] = field(default=(), compare=False)
    norms: tuple[float, ...] = field(default=(1.0,), compare=False)

    def __post_init__(self) -> None:
        if not 1 <= self.degree <= MOST_DEGREE:
            raise InputError(f"In {self.name}, the degree must be from 1 to {MOST_DEGREE}.")
        if not len(self.centres) == len(self.norms) - 1 <= self.degree or min(self.norms) <= 0:
            raise InputError(f"{self.name} takes one more norm than centres, all above zero.")

    @property
    def arguments(self) -> tuple[int, ...]:
        return (self.degree,)

    def learn(self, training: Training) -> Self:
        x, weights = training.known(self.column)
        weights = np.ones(len(x)) if weights is None else weights
        middle = float(np.average(x, weights=weights))
        x, centres, norms = x - middle, [], [float(np.sqrt(weights.sum()))]
        before, last = np.zeros(len(x)), np.full(len(x), 1 / norms[0])
        # A column of k different values has only k - 1 degrees to give.
        for _ in range(self.degree if np.ptp(x) else 0):
            centre = float(weights @ (x * last**2))
            rest = (x - centre) * last - norms[-1] * before
            norm = float(np.sqrt(weights @ rest**2))
            if norm <= _ROUNDING * np.ptp(x):
                break
            before, last = last, rest / norm
            centres.append(middle + centre)
            norms.append(norm)
        return replace(super().learn(training), centres=tuple(centres), norms=tuple(norms))

    @property
    def labels(self) -> list[Label]:
        return [Label(f"{self.name}[{k + 1}]") for k in range(len(self.centres))]

    def transform(self, x: Array, out: Array) -> None:
        before: Any = 0
        last: Any = 1 / self.norms[0]
        for k, centre in enumerate(self.centres):
            out[:, k] = ((x - centre) * last - self.norms[k] * before) / self.norms[k + 1]
            before, last = last, out[:, k]

    @property
    def code(self) -> str:
        state = f"{list(self.centres)!r}, {list(self.norms)!r}"
        return f"polynomial({self.name!r}, {self.filled_code}, {state})"


@dataclass(frozen=True)
class Monomial(Term):
    """A product of powers of standardized columns, since raw powers are nearly collinear."""

    powers: tuple[tuple[Any, int], ...]  # Each column, with its exponent.
    title: str
    raw: Any = field(default=None, compare=False)
    moments: tuple[tuple[float, float], ...] = field(default=(), compare=False)  # Mean, deviation.

    @property
    def reads(self) -> dict[Any, type[Column]]:
        return {column: NumberColumn for column, _ in self.powers}

    @property
    def formula(self) -> str:
        return self.title

    def attached(self, columns: Mapping[Any, Column]) -> Self:
        return replace(self, raw=[columns[column] for column in self.columns])

    def learn(self, training: Training) -> Self:
        moments = []
        for column in self.columns:
            x, weights = training.known(column)
            mean = np.average(x, weights=weights) if np.ptp(x) else x[0]
            moments.append((mean, np.sqrt(np.average((x - mean) ** 2, weights=weights)) or 1.0))
        return replace(super().learn(training), moments=tuple(moments))

    @property
    def labels(self) -> list[Label]:
        return [Label(self.title)]

    def write(self, values: Mapping[Any, Any], out: Array) -> None:
        out[:] = 1
        for (name, power), raw, (mean, deviation) in zip(
            self.powers, self.raw, self.moments, strict=True
        ):
            out[:, 0] *= ((raw.filled(values[name]) - mean) / deviation) ** power
