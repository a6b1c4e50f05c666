"""An interaction: each matrix column of one term times each of the others'."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from logreg.core import Array
from logreg.errors import InputError
from logreg.model.columns import Column
from logreg.model.terms.term import Label, Term, Training
from logreg.words import listed

_HELPER = """def product(left, *others):
    # Each column of one term times each column of the next.
    for right in others:
        pairs = {f'{a}:{b}': left[a] * right[b] for b in right for a in left}
        left = pd.DataFrame(pairs, index=table.index)
    return left"""


@dataclass(frozen=True, eq=False)
class Product(Term):
    kind = "product"
    helper = _HELPER
    most_parts = 8

    parts: tuple[Term, ...]

    def __post_init__(self) -> None:
        if len(self.parts) > self.most_parts:
            raise InputError(
                f"A product of {len(self.parts)} is over the limit of {self.most_parts}."
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Product) and set(self.parts) == set(other.parts)

    def __hash__(self) -> int:
        return hash(frozenset(self.parts))

    @property
    def curved(self) -> bool:  # type: ignore[override]
        return any(part.curved for part in self.parts)

    @property
    def reads(self) -> dict[Any, type[Column]]:
        return {name: kind for part in self.parts for name, kind in part.reads.items()}

    @property
    def factors(self) -> tuple[Term, ...]:
        return self.parts

    @property
    def formula(self) -> str:
        return ":".join(part.formula for part in self.parts)

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts)

    @property
    def description(self) -> str:
        return f"The interaction of {listed(map(str, self.columns))} was included."

    def covers(self, other: Term) -> bool:
        return len(other.factors) == len(self.parts) and all(
            any(part.covers(factor) for part in self.parts) for factor in other.factors
        )

    def attached(self, columns: Mapping[Any, Column]) -> Self:
        return replace(self, parts=tuple(part.attached(columns) for part in self.parts))

    def learn(self, training: Training) -> Self:
        """The product of its learned parts.

        As in R, a category keeps its reference only if the model has the rest of the product.
        """
        parts = []
        for part in self.parts:
            rest = crossed(other for other in self.parts if other != part)
            present = any(term.covers(rest) for term in training.terms)
            parts.append((part if present else part.without_reference()).learn(training))
        return replace(self, parts=tuple(parts))

    @property
    def width(self) -> int:
        return math.prod(part.width for part in self.parts)

    @property
    def labels(self) -> list[Label]:
        """A label for each combination, with the first part's columns changing fastest."""
        combinations = itertools.product(*(part.labels for part in reversed(self.parts)))
        return [Label(":".join(str(each.name) for each in reversed(c))) for c in combinations]

    def write(self, values: Mapping[Any, Any], out: Array) -> None:
        if not out.size:
            return
        out[:], period = 1, 1
        for part in self.parts:
            own = np.empty((len(out), part.width), order="F")
            part.write(values, own)
            for place, column in enumerate(out.T):
                column *= own[:, place // period % own.shape[1]]
            period *= own.shape[1]

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "parts": [part.to_json() for part in self.parts]}

    @property
    def code(self) -> str:
        return "product(\n" + "".join(f"    {part.code},\n" for part in self.parts) + ")"


def crossed(terms: Iterable[Term]) -> Term:
    """The product of the terms, in which no factor repeats."""
    parts = tuple(dict.fromkeys(factor for term in terms for factor in term.factors))
    return parts[0] if len(parts) == 1 else Product(parts)
