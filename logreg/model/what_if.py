"""What a model does if raw columns change. All of it encodes again, so any term is covered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from logreg.core import Array
from logreg.model.columns import Column
from logreg.model.encoder import Encoder

Case = Mapping[Any, Any]  # A value for each raw column. None is missing.

BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Baseline:
    """The rows that a change starts from: one case, or training rows to average over."""

    encoder: Encoder
    values: Mapping[Any, Any]
    weights: Array | None
    average: Array  # Their mean row of the design matrix.

    @classmethod
    def of_case(cls, encoder: Encoder, case: Case) -> Self:
        values = {column.name: column.values([case[column.name]]) for column in encoder.columns}
        return cls(encoder, values, None, encoder.encode(values)[0])

    @classmethod
    def typical(cls, encoder: Encoder) -> Self:
        return cls.of_case(encoder, {column.name: column.typical for column in encoder.columns})

    def rows_if(self, name: Any, cells: Sequence[Any]) -> Array:
        """The mean matrix row with each of `cells` in turn as every row's value of a column."""
        rows = np.tile(self.average, (len(cells), 1))
        rows[:, self.encoder.positions(name)] = self._means(self.encoder.only(name), {name: cells})
        return rows

    def shapley_values(self, case: Case, theta: Array) -> dict[Any, Array]:
        """What each raw column adds to the scores, from the average row to the case.

        These are Shapley values: the columns of a product take their turn to change, in each
        order. Beyond three columns, the orders are only the rotations and their reverses.
        """
        encoder, end = self.encoder, Baseline.of_case(self.encoder, case).average
        shares = {column.name: np.zeros(theta.shape[1:]) for column in encoder.columns}
        for place, (term, span) in enumerate(zip(encoder.terms, encoder.spans, strict=True)):
            names = term.columns
            orders = {names[turn:] + names[:turn] for turn in range(len(names))}
            orders |= {order[::-1] for order in orders}
            for order in orders:
                between = [
                    self._means(encoder.of_terms([place]), {n: [case[n]] for n in order[:count]})[0]
                    for count in range(1, len(order))
                ]
                steps = np.diff([self.average[span], *between, end[span]], axis=0)
                for name, step in zip(order, steps, strict=True):
                    shares[name] += step @ theta[span] / len(orders)
        return shares

    def _means(self, part: Encoder, changes: Mapping[Any, Sequence[Any]]) -> Array:
        """The mean of some matrix columns under each change."""
        changed = {name: part.column(name).values(cells) for name, cells in changes.items()}
        others = {
            each.name: self.values[each.name] for each in part.columns if each.name not in changed
        }
        if not others:
            return part.encode(changed)
        count, height = (len(next(iter(each.values()))) for each in (changed, others))
        means, step = [], 1 + BLOCK_CELLS // (height * len(part.scale) + 1)
        for start in range(0, count, step):
            change, row = np.indices((min(step, count - start), height)).reshape(2, -1)
            X = part.encode(
                {name: values[start + change] for name, values in changed.items()}
                | {name: values[row] for name, values in others.items()}
            )
            blocks = X.reshape(len(row) // height, height, X.shape[1])
            means.append(np.average(blocks, axis=1, weights=self.weights))
        return np.concatenate(means)


@np.errstate(over="ignore", invalid="ignore")
def by_influence(encoder: Encoder, theta: Array) -> list[Column]:
    """The columns, those first that move a typical case's score most over their training range."""
    typical, swings = Baseline.typical(encoder), []
    for column in encoder.columns:
        rows = typical._means(encoder.only(column.name), {column.name: column.grid()})
        swings.append(np.ptp(rows @ theta[encoder.positions(column.name)], axis=0).max())
    return [encoder.columns[place] for place in np.argsort(-np.array(swings), kind="stable")]
