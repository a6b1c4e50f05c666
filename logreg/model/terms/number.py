"""Terms that make one matrix column of a number: itself, its logarithm, or its being missing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from logreg.core import Array
from logreg.data.weighted import take, total
from logreg.errors import InputError
from logreg.model.terms.term import Label, NumericTerm, Term, Training
from logreg.words import counted, quoted


@dataclass(frozen=True)
class Number(NumericTerm):
    kind = "number"
    plain = True

    def _call(self, column: str) -> str:
        return column

    @property
    def labels(self) -> list[Label]:
        raw = self.raw
        if raw.binary and raw.high - raw.low == 1:
            return [Label(self.column, f"{raw.high:g}", f"{raw.low + 0:g}")]
        return [Label(self.column)]

    def transform(self, x: Array, out: Array) -> None:
        out[:, 0] = x

    @property
    def code(self) -> str:
        return f"{self.filled_code}.to_frame()"


@dataclass(frozen=True)
class CurvedTerm(NumericTerm):
    """Several columns that can make a straight line among other shapes."""

    curved = True

    def covers(self, other: Term) -> bool:
        return other in (self, Number(self.column, dated=self.dated))


@dataclass(frozen=True)
class Log(NumericTerm):
    kind = "log"
    usage = "log(x)"
    edge: ClassVar[int] = 0  # Values must be above it.

    @property
    def suits_column(self) -> bool:
        return bool(self.raw.low > self.edge)

    def learn(self, training: Training) -> Self:
        if not (term := super().learn(training)).suits_column:
            values, weights = training.known(self.column)
            beyond = values <= self.edge
            rows = counted(total(values[beyond], take(weights, beyond)), "row")
            other = f"log1p({self.column}), which adds 1 first," if values.min() > -1 else ""
            raise InputError(
                f"{self.name} needs values above {self.edge}, and {quoted(self.column)} is "
                f"{self.edge} or less in {rows}. Use {other and other + ' or '}a spline."
            )
        return term

    @property
    def labels(self) -> list[Label]:
        return [Label(self.name)]

    def transform(self, x: Array, out: Array) -> None:
        # A new row with no logarithm counts as the least training value, and is flagged.
        getattr(np, self.kind)(np.where(x > self.edge, x, self.raw.low), out=out[:, 0])

    @property
    def code(self) -> str:
        inside = f"{self.filled_code}.where(lambda x: x > {self.edge}, {self.raw.low!r})"
        return f"np.{self.kind}({inside}).to_frame({self.name!r})"


@dataclass(frozen=True)
class Log1p(Log):
    kind = "log1p"
    usage = "log1p(x)"
    edge = -1


@dataclass(frozen=True)
class Missing(NumericTerm):
    """1 where a number is missing. The builder adds it where gaps are common."""

    kind = "missing"

    @property
    def labels(self) -> list[Label]:
        return [Label(f"{self.column} is missing")]

    def write(self, values: Mapping[Any, Any], out: Array) -> None:
        self.transform(values[self.column], out)

    def transform(self, x: Array, out: Array) -> None:
        out[:, 0] = np.isnan(x)

    @property
    def code(self) -> str:
        return f"table[{self.column!r}].isna().to_frame({self.labels[0].name!r})"
