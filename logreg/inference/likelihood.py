"""The core's objective as a statistician's log-likelihood.

X is (m, n) and y holds class codes, 0 being the baseline. `theta` is the (n + 1, K - 1) matrix of
log-odds against the baseline, flattened; its last row is the bias.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg.core import Objective, probabilities, scores
from logreg.inference.newton import Point


def with_bias(X: np.ndarray) -> np.ndarray:
    return np.column_stack([X, np.ones(len(X))])


def class_scores(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """(m, K) scores, the baseline's being zero."""
    weights = theta.reshape(X.shape[1] + 1, -1)
    return scores(X, np.column_stack([np.zeros(len(weights)), weights]))


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log-likelihood or, under separation, its limit.

    In the limit some classes are ruled out for some rows, and `possible` (m, K) marks the rest. The
    likelihood is then level along the columns of `flat`, where a spring holds theta at zero.
    """

    X: np.ndarray
    y: np.ndarray
    n_classes: int
    possible: np.ndarray | None = None
    flat: np.ndarray | None = None
    counted: np.ndarray | None = None  # the rows that count, if not all

    @property
    def size(self) -> int:
        return (self.X.shape[1] + 1) * (self.n_classes - 1)

    def __call__(self, theta: np.ndarray) -> Point:
        curvature = np.zeros((self.size,) * 2) if self.flat is None else self.flat @ self.flat.T
        gradient = -curvature @ theta
        value = gradient @ theta / 2
        weights = theta.reshape(-1, self.n_classes - 1)
        for objective, coding in self._parts:
            own = (weights @ coding).ravel() if coding.shape[1] == 1 else weights @ coding
            shape, m = (len(weights), coding.shape[1]), objective.m
            hessian = objective.hessian(own).reshape(shape * 2)
            value -= m * objective.cost(own)
            gradient -= m * (objective.gradient(own).reshape(shape) @ coding.T).ravel()
            recoded = np.matmul(coding, (hessian @ coding.T).reshape(*shape, -1))
            curvature += m * recoded.reshape(curvature.shape)
        return Point(theta, float(value), gradient, curvature)

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        """(m, K) probabilities from class scores."""
        return probabilities(z if self.possible is None else np.where(self.possible, z, -np.inf))

    @cached_property
    def _parts(self) -> list[tuple[Objective, np.ndarray]]:
        """One core objective for each set of classes that some rows choose among."""
        if self.possible is None:
            return [self._part(np.ones(self.n_classes, dtype=bool), self.counted)]
        parts = []
        waiting = self.possible.sum(axis=1) > 1
        if self.counted is not None:
            waiting &= self.counted
        while waiting.any():
            classes = self.possible[waiting.argmax()]
            rows = waiting & (self.possible == classes).all(axis=1)
            parts.append(self._part(classes, rows))
            waiting &= ~rows
        return parts

    def _part(self, classes: np.ndarray, rows: np.ndarray | None) -> tuple[Objective, np.ndarray]:
        """The objective, and the matrix that turns our weights into the core's."""
        coding = np.eye(self.n_classes)[1:, classes]
        count = coding.shape[1]
        X, y, weight = self.X, np.maximum(classes.cumsum() - 1, 0)[self.y], None
        if rows is not None and rows.mean() > 0.5:
            weight = rows.astype(float)  # cheaper than copying most of X
        elif rows is not None:
            X, y = X[rows], y[rows]
        objective = Objective(X, y, count, lam=0.0, sample_weight=weight)
        return objective, np.diff(coding) if count == 2 else coding
