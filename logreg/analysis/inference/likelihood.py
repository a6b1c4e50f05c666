"""The core's objective as a statistician's log-likelihood.

X is (m, n) and y holds class codes, 0 being the baseline. `theta` is the (n + 1, K - 1) matrix of
log-odds against the baseline, flattened; its last row is the bias.
"""

from functools import cached_property

import numpy as np

from logreg.analysis.inference.newton import Point
from logreg.core import Objective, probabilities, scores


def with_bias(X: np.ndarray) -> np.ndarray:
    return np.column_stack([X, np.ones(len(X))])


def class_scores(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """(m, K) scores, the baseline's being zero."""
    weights = theta.reshape(X.shape[1] + 1, -1)
    return scores(X, np.column_stack([np.zeros(len(weights)), weights]))


class Likelihood:
    """The log-likelihood or, under separation, its limit.

    In the limit some classes are ruled out for some rows: `possible` (m, K) marks the rest. The
    likelihood is then level along the columns of `flat`, where a spring holds theta at zero.
    """

    def __init__(
        self,
        X: np.ndarray,
        y: np.ndarray,
        n_classes: int,
        possible: np.ndarray | None = None,
        flat: np.ndarray | None = None,
    ) -> None:
        self.X, self.y, self.n_classes, self.possible = X, y, n_classes, possible
        self.size = (X.shape[1] + 1) * (n_classes - 1)
        self.flat = np.zeros((self.size, 0)) if flat is None else flat

    def __call__(self, theta: np.ndarray) -> Point:
        curvature = self.flat @ self.flat.T
        gradient = -curvature @ theta
        value = gradient @ theta / 2
        weights = theta.reshape(-1, self.n_classes - 1)
        for rows, objective, coding in self._parts:
            own = (weights @ coding).ravel() if coding.shape[1] == 1 else weights @ coding
            shape = (len(weights), coding.shape[1])
            hessian = objective.hessian(own).reshape(shape * 2)
            value -= rows * objective.cost(own)
            gradient -= rows * (objective.gradient(own).reshape(shape) @ coding.T).ravel()
            recoded = np.matmul(coding, (hessian @ coding.T).reshape(*shape, -1))
            curvature += rows * recoded.reshape(curvature.shape)
        return Point(theta, float(value), gradient, curvature)

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        """(m, K) probabilities from class scores."""
        return probabilities(z if self.possible is None else np.where(self.possible, z, -np.inf))

    def on_rows(self, rows: np.ndarray) -> "Likelihood":
        possible = None if self.possible is None else self.possible[rows]
        return Likelihood(self.X[rows], self.y[rows], self.n_classes, possible, self.flat)

    @cached_property
    def _parts(self) -> list[tuple[int, Objective, np.ndarray]]:
        """One core objective for each set of classes that some rows choose among."""
        if self.possible is None:
            return [self._part(self.X, self.y, np.ones(self.n_classes, dtype=bool))]
        parts = []
        waiting = self.possible.sum(axis=1) > 1
        while waiting.any():
            classes = self.possible[waiting.argmax()]
            rows = (self.possible == classes).all(axis=1)
            parts.append(self._part(self.X[rows], (classes.cumsum() - 1)[self.y[rows]], classes))
            waiting &= ~rows
        return parts

    def _part(
        self, X: np.ndarray, y: np.ndarray, classes: np.ndarray
    ) -> tuple[int, Objective, np.ndarray]:
        """The row count, the objective, and the matrix that turns our weights into the core's."""
        coding = np.eye(self.n_classes)[1:, classes]
        count = coding.shape[1]
        return len(y), Objective(X, y, count, lam=0.0), np.diff(coding) if count == 2 else coding
