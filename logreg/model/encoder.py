"""The design matrix: the one place where raw columns become numbers to fit."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from logreg.arrays import Rows
from logreg.core import Array
from logreg.data.weighted import take
from logreg.errors import InputError
from logreg.limits import check_matrix
from logreg.model.columns import PREDICTION, Column, Policy, Values
from logreg.model.specification import columns_read
from logreg.model.terms import Label, Missing, Term, Training
from logreg.threads import map_columns
from logreg.words import quoted


def read_values(frame: pd.DataFrame, terms: Iterable[Term]) -> dict[Any, Values]:
    """The raw columns that the terms read, as numbers or as levels."""
    return {name: kind.read(frame[name]) for name, kind in columns_read(terms).items()}


def learn_terms(
    terms: Sequence[Term],
    values: Mapping[Any, Any],
    rows: Rows | slice = slice(None),
    *,
    policy: Policy = PREDICTION,
    weights: Array | None = None,
    references: Mapping[Hashable, Any] | None = None,
) -> tuple[tuple[Column, ...], tuple[Term, ...]]:
    """The raw columns and the terms, as these rows decide them. No matrix is made."""
    weights, references, kinds = take(weights, rows), references or {}, columns_read(terms)
    for name in references.keys() - kinds.keys():
        raise InputError(f"{quoted(name)} is not a category in this model, so it has no reference.")
    columns = {
        name: kind.learn(name, values[name][rows], weights, policy, references.get(name))
        for name, kind in kinds.items()
    }
    marked = {name for name, column in columns.items() if column.flagged}
    training, learned = Training(terms, columns, values, rows, weights), []
    for term in terms:
        learned.append(term.learn(training))
        for name in (name for name in term.columns if name in marked):
            marked.remove(name)
            learned.append(Missing(name, dated=kinds[name].dated).learn(training))
    return tuple(columns.values()), tuple(learned)


@dataclass(frozen=True, eq=False)
class Encoder:
    """Each matrix column is (value - centre) / scale; unstandardized, those are 0 and 1."""

    columns: tuple[Column, ...]
    terms: tuple[Term, ...]
    centre: Array
    scale: Array

    @classmethod
    def learn(
        cls,
        terms: Sequence[Term],
        values: Mapping[Any, Values],
        rows: Rows | slice = slice(None),
        *,
        policy: Policy = PREDICTION,
        weights: Array | None = None,
        references: Mapping[Hashable, Any] | None = None,
        standardize: bool = False,
    ) -> tuple[Self, Array]:
        """The encoder learned from these rows, and their matrix.

        `weights` has the number of cases in each row of `values`. Under INFERENCE, the rows must
        be complete.
        """
        columns, learned = learn_terms(
            terms, values, rows, policy=policy, weights=weights, references=references
        )
        width = sum(term.width for term in learned)
        check_matrix(len(next(iter(values.values()), ())), width)
        plain = cls(columns, learned, np.zeros(width), np.ones(width))
        matrix = plain.unscaled(values, rows)
        for term, span in zip(learned, plain.spans, strict=True):
            if len(term.factors) > 1 and not abs(matrix[:, span]).max(initial=0) <= policy.largest:
                raise InputError(
                    f"{quoted(term.name)} gives numbers that are too large. Rescale its columns."
                )
        if not standardize:
            return plain, matrix
        centre, scale = _standardize(matrix, take(weights, rows))
        return replace(plain, centre=centre, scale=scale), matrix

    @cached_property
    def labels(self) -> list[Label]:
        return [label for term in self.terms for label in term.labels]

    @property
    def names(self) -> list[Any]:
        """The names of the matrix's columns."""
        return [label.name for label in self.labels]

    @cached_property
    def spans(self) -> list[slice]:
        """Where each term lies in the matrix."""
        ends = np.cumsum([term.width for term in self.terms]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def _by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _readers(self) -> dict[Hashable, list[int]]:
        readers: dict[Hashable, list[int]] = {}
        for place, term in enumerate(self.terms):
            for name in term.columns:
                readers.setdefault(name, []).append(place)
        return readers

    def column(self, name: Hashable) -> Column:
        return self._by_name[name]

    def positions(self, name: Hashable) -> Rows:
        """The matrix columns that change with a raw column."""
        return self._positions(self._readers[name])

    def _positions(self, places: Sequence[int]) -> Rows:
        spans = [self.spans[place] for place in places]
        return np.concatenate([np.arange(span.start, span.stop) for span in spans])

    def only(self, name: Hashable) -> "Encoder":
        """The encoder of just those matrix columns."""
        return self.of_terms(self._readers[name])

    def of_terms(self, places: Sequence[int]) -> "Encoder":
        """The encoder of the terms at these places."""
        terms, own = tuple(self.terms[place] for place in places), self._positions(places)
        columns = tuple(map(self.column, columns_read(terms)))
        return Encoder(columns, terms, self.centre[own], self.scale[own])

    def encode_cells(self, cells: Mapping[Any, Sequence[Any]]) -> Array:
        """The matrix of made-up rows, from a list of values for each column. None is a gap."""
        return self.encode({each.name: each.values(cells[each.name]) for each in self.columns})

    @np.errstate(over="ignore")
    def encode(self, values: Mapping[Any, Values], rows: Rows | slice = slice(None)) -> Array:
        matrix = self.unscaled(values, rows)
        matrix -= self.centre
        matrix /= self.scale
        return matrix

    @np.errstate(over="ignore", invalid="ignore")
    def unscaled(self, values: Mapping[Any, Any], rows: Rows | slice = slice(None)) -> Array:
        height = len(values[self.columns[0].name][rows]) if self.columns else 0
        # Column-major, because it is written and scaled a column at a time.
        matrix = np.empty((height, len(self.scale)), order="F")

        def write(place: int) -> None:
            term, out = self.terms[place], matrix[:, self.spans[place]]
            term.write({name: values[name][rows] for name in term.columns}, out)

        map_columns(write, range(len(self.terms)), height)
        return matrix


def _standardize(matrix: Array, weights: Array | None) -> tuple[Array, Array]:
    """Each column's mean and deviation, which are made 0 and 1 in place."""
    centre, scale = np.empty((2, matrix.shape[1]))
    cases = len(matrix) if weights is None else weights.sum()
    for place, x in enumerate(matrix.T):
        # A constant's computed mean can be off by rounding, which scaling would blow up.
        centre[place] = x[0] if x.min() == x.max() else np.average(x, weights=weights)
        x -= centre[place]
        scale[place] = np.sqrt((x if weights is None else x * weights) @ x / cases) or 1.0
        x /= scale[place]
    return centre, scale
