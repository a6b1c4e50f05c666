"""What the trained model does with a row, measured from the average training row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from logreg.analysis.inflation import nearly_collinear
from logreg.arrays import Mask
from logreg.core import Array, probabilities, scores
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Recipe, design_of, values_for
from logreg.data.missing_codes import without_codes
from logreg.data.weighted import take
from logreg.experiment import Run
from logreg.model.columns import Column
from logreg.model.encoder import read_values
from logreg.model.what_if import Baseline, Case, by_influence

BASELINE_ROWS = 1000  # Enough to average a product over. Other terms use the exact mean.


@dataset_cache(16, if_large=4)
def _moments(dataset: Dataset, recipe: Recipe) -> tuple[Array, Array]:
    """Each matrix column's mean and deviation in training, one at a time to spare a copy."""
    train = design_of(dataset, recipe).train
    means = np.array([np.average(x, weights=train.weights) for x in train.X.T])
    squares = ((x - mean) ** 2 for x, mean in zip(train.X.T, means, strict=True))
    return means, np.sqrt([np.average(square, weights=train.weights) for square in squares])


@dataset_cache(16, if_large=4)
def baseline_of(dataset: Dataset, recipe: Recipe) -> Baseline:
    """The training rows, as what changes are measured from."""
    design = design_of(dataset, recipe)
    train = design.train
    some = np.random.default_rng(0).permutation(len(train.y))[:BASELINE_ROWS]
    columns = values_for(dataset, design.specification)
    values = {name: column[train.rows[some]] for name, column in columns.items()}
    return Baseline(design.encoder, values, take(train.weights, some), _moments(dataset, recipe)[0])


def _class_theta(run: Run) -> Array:
    """One column a class. Of two, the negative one scores zero, so softmax is the sigmoid."""
    theta = run.trace.theta
    return np.column_stack([np.zeros_like(theta), theta]) if run.design.binary else theta


def case_of(run: Run, row: int) -> Case:
    """The row at this position of the table."""
    dataset, specification = run.dataset, run.design.specification
    if len(own := np.flatnonzero(dataset.cases.source == row)):
        cells = {name: each[own[:1]] for name, each in values_for(dataset, specification).items()}
    else:  # A row that counts no cases is not among those that were encoded.
        frame = without_codes(dataset.frame.iloc[[row]], specification.missing_codes)
        cells = read_values(frame, specification.terms)
    return {name: None if pd.isna(cell[0]) else cell.tolist()[0] for name, cell in cells.items()}


@dataclass(frozen=True, eq=False)
class Explanation:
    """A case's scores, column by column.

    `start` plus all `contributions` is exactly `end`. Each array's last axis is the class.
    """

    classes: tuple[str, ...]
    case: Case
    start: Array  # The scores of the average training row.
    contributions: Array  # What each column of the case adds to them.
    end: Array
    texts: tuple[str, ...]  # The case's values, as people read them.

    @classmethod
    def of(cls, run: Run, case: Case) -> Self:
        encoder, theta = run.design.encoder, _class_theta(run)
        baseline = baseline_of(run.dataset, run.settings.recipe)
        contributions = baseline.shapley_values(case, theta)
        return cls(
            run.design.classes,
            {name: case[name] for name in contributions},
            scores(baseline.average, theta),
            np.array(list(contributions.values())),
            scores(Baseline.of_case(encoder, case).average, theta),
            tuple(column.text(case[column.name]) for column in encoder.columns),
        )

    @property
    def probabilities(self) -> Array:
        """The probabilities of the average training row, and of the case."""
        return probabilities(np.array([self.start, self.end]))

    def class_and_rival(self, code: int | None = None) -> tuple[int, int]:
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
    collinear: bool  # Other columns nearly give it, so it never changes alone.


@dataset_cache(8, if_large=2)
def _collinear_terms(dataset: Dataset, recipe: Recipe) -> Mask:
    train = design_of(dataset, recipe).train
    return nearly_collinear(train.X, train.weights)


def effect_of(run: Run, name: str) -> Effect:
    encoder, theta = run.design.encoder, _class_theta(run)
    column = encoder.column(name)
    values = column.grid()
    rows = baseline_of(run.dataset, run.settings.recipe).rows_if(name, values)
    # A curve's or a product's own matrix columns overlap, and that misleads nobody.
    alone = not any(term.curved or len(term.factors) > 1 for term in encoder.only(name).terms)
    overlaps = _collinear_terms(run.dataset, run.settings.recipe)[encoder.positions(name)]
    collinear = alone and overlaps.any()
    return Effect(column, values, probabilities(scores(rows, theta)), bool(collinear))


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


def strongest_columns(run: Run) -> list[str]:
    return [column.name for column in by_influence(run.design.encoder, run.trace.theta)]
