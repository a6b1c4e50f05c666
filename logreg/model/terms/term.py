"""What every term does: read raw columns, learn from training rows, and write matrix columns.

A term starts as a request, such as `Spline("age", 4)`. `learn` gives a copy that also holds what
the training rows decided, such as the knots. The two compare equal.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from logreg.arrays import Rows
from logreg.core import Array
from logreg.data.weighted import take
from logreg.model.columns import Column, DateColumn, NumberColumn

TERM_KINDS: dict[str, type["Term"]] = {}  # By their names in formulas and in the model file.
BARE_NAME = re.compile(r"\.?[^\W\d][\w.]*")


def spelt(column: Hashable) -> str:
    """A column's name as a formula writes it."""
    name = str(column)
    if BARE_NAME.fullmatch(name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


@dataclass(frozen=True)
class Label:
    """One matrix column. If it is 1 at a `level` and 0 at the `reference`, it names both."""

    name: Any
    level: str | None = None
    reference: str | None = None


@dataclass(frozen=True)
class Training:
    """What terms learn from."""

    terms: Collection["Term"]
    columns: Mapping[Hashable, Column]
    values: Mapping[Any, Any]
    rows: Rows | slice
    weights: Array | None  # Of those rows.

    def known(self, column: Hashable) -> tuple[Array, Array | None]:
        """A number column's values in the rows that have one, and those rows' weights."""
        values = self.values[column][self.rows]
        present = ~np.isnan(values)
        if present.all():
            return values, self.weights
        if not present.any():
            return np.zeros(1), None
        return values[present], take(self.weights, present)


@dataclass(frozen=True)
class Term(ABC):
    kind: ClassVar[str]
    usage: ClassVar[str] = ""  # How a formula calls it, if one can.
    plain: ClassVar[bool] = False  # Whether it is a column as it stands: no curve or product.
    curved: ClassVar[bool] = False  # Whether its coefficients only mean something together.
    helper: ClassVar[str] = ""  # The function that its generated code calls.

    __pydantic_config__: ClassVar = {"allow_inf_nan": False}  # For those read from a model file.

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            TERM_KINDS[cls.kind] = cls

    @property
    @abstractmethod
    def reads(self) -> dict[Any, type[Column]]:
        """Its raw columns, and how each is read."""

    @property
    def columns(self) -> tuple[Any, ...]:
        return tuple(self.reads)

    @property
    def factors(self) -> tuple["Term", ...]:
        """The terms that it multiplies: itself, unless it is a product."""
        return (self,)

    @property
    @abstractmethod
    def formula(self) -> str:
        """Its spelling in a formula, whatever the table."""

    @property
    def name(self) -> str:
        """Its name as people read it."""
        return self.formula

    @property
    def description(self) -> str:
        """Its sentence in a paper's methods, once learned."""
        return f"The effect of {self.columns[0]} was modelled as {self.name}."

    def covers(self, other: "Term") -> bool:
        """Whether the other term could add nothing to a model that has this one."""
        return self == other

    def without_reference(self) -> Self:
        """The same with a column for every level, if it has levels."""
        return self

    @abstractmethod
    def attached(self, columns: Mapping[Any, Column]) -> Self:
        """The same, knowing its raw columns."""

    @property
    def suits_column(self) -> bool:
        """Whether it is defined over its raw column's whole range, once attached."""
        return True

    def learn(self, training: Training) -> Self:
        return self.attached(training.columns)

    @property
    @abstractmethod
    def labels(self) -> list[Label]: ...

    @property
    def width(self) -> int:
        return len(self.labels)

    @abstractmethod
    def write(self, values: Mapping[Any, Any], out: Array) -> None:
        """Fill its matrix columns from raw values."""

    def to_json(self) -> dict[str, Any]:
        """Its entry in the model file, which uses its fields' names."""
        own = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "raw"}
        return {"kind": self.kind, **own}

    @property
    def code(self) -> str:
        """A Python expression for its matrix columns, as a DataFrame."""
        raise NotImplementedError


@dataclass(frozen=True)
class ColumnTerm(Term):
    """A term of one column."""

    column: Any
    raw: Any = field(default=None, compare=False, kw_only=True)  # The `Column`, once learned.

    def attached(self, columns: Mapping[Any, Column]) -> Self:
        return replace(self, raw=columns[self.column])


@dataclass(frozen=True)
class NumericTerm(ColumnTerm):
    """A function of one column of numbers, or of dates taken as days."""

    dated: bool = field(default=False, kw_only=True)

    @property
    def reads(self) -> dict[Any, type[Column]]:
        return {self.column: DateColumn if self.dated else NumberColumn}

    @property
    def arguments(self) -> tuple[int, ...]:
        """Those that follow the column in a formula."""
        return ()

    def _call(self, column: str) -> str:
        return f"{self.kind}({', '.join([column, *map(str, self.arguments)])})"

    @property
    def formula(self) -> str:
        return self._call(f"days({spelt(self.column)})" if self.dated else spelt(self.column))

    @property
    def name(self) -> str:
        return self._call(str(self.column))

    def write(self, values: Mapping[Any, Any], out: Array) -> None:
        self.transform(self.raw.filled(values[self.column]), out)

    @abstractmethod
    def transform(self, x: Array, out: Array) -> None:
        """Fill its matrix columns from values that have no gaps."""

    @property
    def filled_code(self) -> str:
        """The expression for its column with no gaps, from generated code's `filled`."""
        return f"filled[{self.column!r}]"
