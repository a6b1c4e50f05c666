"""The log-likelihood, with its gradient and curvature.

X is (m, n) and y holds class codes, 0 being the baseline. Row i stands for `counts[i]` cases.
`theta` is the (n + 1, K - 1) matrix of log-odds against the baseline, flattened; its last row is
the bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg.core import Objective, probabilities, row_losses, scores, train
from logreg.inference.newton import Expansion

BLOCK_CELLS = 500_000


def with_bias(X: np.ndarray) -> np.ndarray:
    return np.column_stack([X, np.ones(len(X))])


def class_scores(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """(m, K) scores, the baseline's being zero."""
    weights = theta.reshape(X.shape[1] + 1, -1)
    z = np.zeros((len(X), weights.shape[1] + 1), order="F")
    z[:, 1:] = scores(X, weights)
    return z


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows that are few enough to be copied at this width."""
    size = max(BLOCK_CELLS // (width + 1), 256)
    return (slice(start, start + size) for start in range(0, rows, size))


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log-likelihood or, under separation, its limit.

    In the limit some classes are ruled out for some rows, and `possible` (m, K) marks the rest. The
    likelihood is then level along the columns of `flat`, where a spring holds theta at zero.
    """

    X: np.ndarray
    y: np.ndarray
    n_classes: int
    counts: np.ndarray
    possible: np.ndarray | None = None
    flat: np.ndarray | None = None

    @property
    def size(self) -> int:
        return (self.X.shape[1] + 1) * (self.n_classes - 1)

    def __call__(self, theta: np.ndarray) -> Expansion:
        value, gradient, curvature = (self._binary if self.n_classes == 2 else self._softmax)(theta)
        if self.flat is not None:
            pull = self._spring @ theta
            value, gradient = value - pull @ theta / 2, gradient - pull
            curvature += self._spring
        return Expansion(theta, float(value), gradient, curvature)

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        """(m, K) probabilities from class scores."""
        return probabilities(z if self.possible is None else np.where(self.possible, z, -np.inf))

    def solved(self, lam: float = 0.0) -> np.ndarray:
        """Theta from the core's exact solver, which under separation stops somewhere far out."""
        objective = Objective(self.X, self.y, self.n_classes, lam=lam, sample_weight=self.counts)
        theta = train(objective, "exact").theta
        return theta if theta.ndim == 1 else (theta[:, 1:] - theta[:, :1]).ravel()

    @cached_property
    def _spring(self) -> np.ndarray:
        assert self.flat is not None
        return self.flat @ self.flat.T

    @cached_property
    def _undecided(self) -> Objective | None:
        """The two-class objective of the rows in which both classes are possible."""
        counts = self.counts if self.possible is None else self.counts * self.possible.all(axis=1)
        return Objective(self.X, self.y, lam=0.0, sample_weight=counts) if counts.any() else None

    def _binary(self, theta: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        if (objective := self._undecided) is None:
            return 0.0, np.zeros(self.size), np.zeros((self.size, self.size))
        with np.errstate(over="ignore", under="ignore"):
            mean, m = objective.loss.at(theta), objective.m
            return -m * mean.loss, -m * mean.gradient, m * objective.loss.hessian(mean.z)

    def _softmax(self, theta: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        width, K = self.X.shape[1] + 1, self.n_classes
        value, gradient = 0.0, np.zeros((width, K - 1))
        between, within = np.zeros((self.size, self.size)), np.zeros((K - 1, width, width))
        for rows in row_blocks(len(self.y), self.size):
            X, y, counts = with_bias(self.X[rows]), self.y[rows], self.counts[rows, None]
            z = class_scores(self.X[rows], theta)
            if self.possible is not None:
                z = np.where(self.possible[rows], z, z.min() - 1e4)
            p = probabilities(z)
            # 1 - p as the sum of the other classes, which stays exact where p rounds to 1.
            p, q = p[:, 1:], (p @ (1 - np.eye(K)))[:, 1:]
            value -= counts[:, 0] @ row_losses(z, y)
            gradient += X.T @ (counts * np.where(y[:, None] == np.arange(1, K), q, -p))
            spread = (X[:, :, None] * (np.sqrt(counts) * p)[:, None, :]).reshape(len(X), -1)
            between += spread.T @ spread
            for k, weight in enumerate((counts * p * q).T):
                within[k] += (X.T * weight) @ X
        curvature, own = -between.reshape(width, K - 1, width, K - 1), np.arange(K - 1)
        curvature[:, own, :, own] = within
        return value, gradient.ravel(), curvature.reshape(self.size, self.size)
