"""The fit behind the table: maximum likelihood, its limit under separation, or Firth's."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg.analysis.inference.design import Design
from logreg.analysis.inference.firth import FirthLikelihood
from logreg.analysis.inference.likelihood import Likelihood, class_scores
from logreg.analysis.inference.newton import Evaluate, Point, maximize, solve
from logreg.analysis.inference.separation import Pairs, Separation, proves_overlap
from logreg.core import Objective, train

# Each column tried costs a linear program, and a longer list would help nobody.
MOST_COLUMNS_TO_WHITTLE = 40


@dataclass(frozen=True)
class Fit:
    """`top` is the highest point of `objective`, which is `likelihood` unless it is Firth's."""

    design: Design
    likelihood: Likelihood
    objective: Evaluate
    top: Point
    separation: Separation | None
    separating_columns: list[Hashable]

    @property
    def firth(self) -> bool:
        return self.objective is not self.likelihood

    @cached_property
    def unpenalized(self) -> Point:
        return self.likelihood(self.top.theta) if self.firth else self.top

    @property
    def log_likelihood(self) -> float:
        return self.unpenalized.value

    @cached_property
    def covariance(self) -> np.ndarray:
        return solve(self.unpenalized.curvature, np.eye(self.likelihood.size))

    @cached_property
    def scores(self) -> np.ndarray:
        return class_scores(self.design.X, self.top.theta)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.likelihood.probabilities(self.scores)

    def by_class(self, rows: np.ndarray) -> np.ndarray:
        """Rows that act on one class's weights, repeated to act on theta for each class."""
        return np.kron(rows, np.eye(self.likelihood.n_classes - 1))

    def exists(self, contrasts: np.ndarray) -> np.ndarray:
        """Which of `contrasts @ theta` have a finite estimate."""
        return ~_moved(contrasts, self.likelihood.flat)


def fit_design(
    design: Design, y: np.ndarray, n_classes: int, firth: bool, tick: Callable[[], object]
) -> Fit:
    """Fit the design. `tick` is called between slow steps."""
    likelihood = Likelihood(design.X, y, n_classes)
    theta = train(Objective(design.X, y, n_classes, lam=0.0), "exact").theta
    start = likelihood(theta if n_classes == 2 else (theta[:, 1:] - theta[:, :1]).ravel())
    separation, columns = None, []
    if not proves_overlap(likelihood, start):
        pairs = Pairs(likelihood, start.theta, tick)
        found = pairs.separate()
        if found.ruled_out.any():
            separation, columns = found, _fewest_columns(design, pairs, found)

    objective: Evaluate = likelihood
    if firth:
        objective = FirthLikelihood(design.X, y)
    elif separation:
        objective = Likelihood(design.X, y, n_classes, ~separation.ruled_out, separation.flat)
        likelihood = objective
    if firth or separation:
        start = objective(np.zeros(likelihood.size))
    return Fit(design, likelihood, objective, maximize(objective, start), separation, columns)


def _fewest_columns(design: Design, pairs: Pairs, separation: Separation) -> list[Hashable]:
    """Columns that together separate all that is separable, and of which none can be spared."""
    classes = np.eye(pairs.n_classes - 1)

    def suffice(columns: list[Hashable]) -> bool:
        basis = np.linalg.qr(design.mix[:, [*design.positions(columns), -1]]).Q
        return pairs.can_separate(separation.ruled_out, np.kron(basis, classes))

    weights = np.kron(design.unmix, classes)
    involved = _moved(weights, separation.flat).reshape(-1, len(classes))
    pull = np.abs(weights @ separation.direction).reshape(involved.shape)
    columns = [column for column, own in design.columns.items() if involved[own].any()]
    weakest_first = sorted(columns, key=lambda column: pull[design.columns[column]].max())
    if len(columns) == 1:
        return columns
    for column in reversed(weakest_first):
        if suffice([column]):
            return [column]
    if len(columns) <= MOST_COLUMNS_TO_WHITTLE:
        for column in weakest_first:
            others = [other for other in columns if other != column]
            if len(others) > 1 and suffice(others):
                columns = others
    return columns


def _moved(contrasts: np.ndarray, flat: np.ndarray) -> np.ndarray:
    return np.linalg.norm(contrasts @ flat, axis=1) > 1e-8 * np.linalg.norm(contrasts, axis=1)
