"""What the trained model does with a row, measured from the average training row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.analysis.overlap import nearly_given
from logreg.core import Array, probabilities, scores
from logreg.data.dataset import Dataset, remembered
from logreg.data.design import Recipe, design_of, values_of
from logreg.data.encoding import CategoryColumn, Column, Encoder, NumberColumn, Values
from logreg.experiment import Run

CURVE_POINTS = 101

Case = Mapping[str, Any]  # A value for each column. None is missing.


@remembered(16, if_large=4)
def _moments(dataset: Dataset, recipe: Recipe) -> tuple[Array, Array]:
    """Each term's mean and deviation in training, a term at a time to spare a copy of them all."""
    terms = design_of(dataset, recipe).train.X.T
    return np.array([term.mean() for term in terms]), np.array([term.std() for term in terms])


def _class_theta(run: Run) -> Array:
    """One column a class. Of two, the negative one scores zero, so softmax is the sigmoid."""
    theta = run.trace.theta
    return np.column_stack([np.zeros_like(theta), theta]) if run.design.binary else theta


def cell_values(column: Column, cells: Sequence[Any]) -> Values:
    if isinstance(column, CategoryColumn):
        return pd.Categorical(cells)
    return np.array(cells, dtype=float)


def case_of(run: Run, row: int) -> Case:
    """The row at this position of the table."""
    cells = {
        c.name: values_of(run.dataset, c.name)[row : row + 1] for c in run.design.encoder.columns
    }
    return {name: None if pd.isna(cell[0]) else cell.tolist()[0] for name, cell in cells.items()}


@dataclass(frozen=True, eq=False)
class Explanation:
    """The last axis of each array is the class. `start` plus all `pushes` is exactly `end`."""

    classes: tuple[str, ...]
    case: Case
    start: Array  # The scores of the average training row.
    pushes: Array  # What each column of the case adds to them.
    end: Array

    @classmethod
    def of(cls, run: Run, case: Case) -> Self:
        encoder, theta = run.design.encoder, _class_theta(run)
        row = encoder.encode({c.name: cell_values(c, [case[c.name]]) for c in encoder.columns})[0]
        average, _ = _moments(run.dataset, run.settings.recipe)
        pushes = np.array([(row - average)[span] @ theta[span] for span in encoder.spans])
        ordered = {column.name: case[column.name] for column in encoder.columns}
        return cls(run.design.classes, ordered, scores(average, theta), pushes, scores(row, theta))

    @property
    def probabilities(self) -> Array:
        """Of the average training row, and of the case."""
        return probabilities(np.array([self.start, self.end]))

    def contest(self, code: int | None = None) -> tuple[int, int]:
        """A class, by default the positive or the likeliest one, and its strongest rival."""
        ranked = np.argsort(-self.end, kind="stable").tolist()
        if code is None:
            code = 1 if len(ranked) == 2 else ranked[0]
        return code, next(rival for rival in ranked if rival != code)


@dataclass(frozen=True, eq=False)
class Effect:
    """Each class's probability as one column changes, and the others stay at their average."""

    column: Column
    values: list  # Levels, a binary column's two codes, or numbers across the training range.
    probabilities: Array
    entangled: bool  # Other columns nearly give it, so it never changes alone.


@remembered(8, if_large=2)
def _entangled_terms(dataset: Dataset, recipe: Recipe) -> NDArray[np.bool_]:
    return nearly_given(design_of(dataset, recipe).train.X)


def effect_of(run: Run, name: str) -> Effect:
    encoder, theta = run.design.encoder, _class_theta(run)
    place = [column.name for column in encoder.columns].index(name)
    column, span = encoder.columns[place], encoder.spans[place]
    values: list
    if isinstance(column, CategoryColumn):
        values = [*column.levels, *column.pooled[:1]]
    elif column.binary:
        values = [column.low, column.high]
    else:
        values = np.linspace(column.low, column.high, CURVE_POINTS).tolist()
    rows = np.tile(_moments(run.dataset, run.settings.recipe)[0], (len(values), 1))
    column.write(cell_values(column, values), rows[:, span])
    rows[:, span] = (rows[:, span] - encoder.centre[span]) / encoder.scale[span]
    entangled = _entangled_terms(run.dataset, run.settings.recipe)[span].any()
    return Effect(column, values, probabilities(scores(rows, theta)), bool(entangled))


def standardized_theta(run: Run) -> Array:
    """Weights per standard deviation, above the score of the average training row."""
    average, deviation = _moments(run.dataset, run.settings.recipe)
    theta = run.trace.theta
    return np.concatenate([(theta[:-1].T * deviation).T, [scores(average, theta)]])


def original_theta(run: Run) -> Array:
    """Weights per unit of each term, above the score of a row of zeros."""
    encoder, theta = run.design.encoder, run.trace.theta
    at_zero = scores(-encoder.centre / encoder.scale, theta)
    return np.concatenate([(theta[:-1].T / encoder.scale).T, [at_zero]])


def by_influence(encoder: Encoder, theta: Array) -> list[Column]:
    """The columns, those first that move the score most over their training range."""
    swings = []
    with np.errstate(over="ignore", invalid="ignore"):
        slopes = np.abs(theta[:-1].reshape(len(encoder.scale), -1)).max(axis=1)
        slopes = slopes / encoder.scale
        for column, span in zip(encoder.columns, encoder.spans, strict=True):
            if isinstance(column, NumberColumn):
                swings.append(slopes[span][0] * (column.high - column.low))
            else:
                swings.append(slopes[span].max(initial=0))
    return [encoder.columns[place] for place in np.argsort(-np.array(swings), kind="stable")]


def strongest_columns(run: Run) -> list[str]:
    return [column.name for column in by_influence(run.design.encoder, run.trace.theta)]
