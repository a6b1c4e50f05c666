"""The cost J and its derivatives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array, probabilities, row_losses, scores


def cost(z: Array, y: NDArray, share: Array) -> float:
    return float(share @ row_losses(z, y))


def penalty(w: Array, lam: float, l1_ratio: float, m: float) -> float:
    return float(lam / m * ((1 - l1_ratio) / 2 * np.sum(w**2) + l1_ratio * np.sum(np.abs(w))))


def gradient(X: Array, error: Array, theta: Array, l2: float) -> Array:
    return np.concatenate([X.T @ error + l2 * theta[:-1], error.sum(axis=0, keepdims=True)])


@dataclass(frozen=True, eq=False)
class Objective:
    X: Array
    y: NDArray
    n_classes: int = 2
    lam: float = 1.0
    l1_ratio: float = 0.0
    sample_weight: Array | None = None

    @cached_property
    def m(self) -> float:
        return len(self.y) if self.sample_weight is None else float(self.sample_weight.sum())

    @cached_property
    def share(self) -> Array:
        weight = np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight
        return weight / self.m

    @property
    def l1(self) -> float:
        return self.lam * self.l1_ratio / self.m

    @property
    def l2(self) -> float:
        return self.lam * (1 - self.l1_ratio) / self.m

    def zeros(self) -> Array:
        n = self.X.shape[1] + 1
        return np.zeros(n if self.n_classes == 2 else (n, self.n_classes))

    def cost(self, theta: Array) -> float:
        return cost(scores(self.X, theta), self.y, self.share) + self.penalty(theta)

    def penalty(self, theta: Array) -> float:
        return penalty(theta[:-1], self.lam, self.l1_ratio, self.m)

    def gradient(self, theta: Array, rows: slice | NDArray = slice(None)) -> Array:
        X, y, share = self.X[rows], self.y[rows], self.share[rows]
        target = y if self.n_classes == 2 else np.eye(self.n_classes)[y]
        error = ((probabilities(scores(X, theta)) - target).T * share).T * (len(self.y) / len(y))
        return gradient(X, error, theta, self.l2)

    def hessian(self, theta: Array) -> Array:
        A = np.column_stack([self.X, np.ones(len(self.y))])
        z = scores(self.X, theta)
        p = probabilities(z)
        if p.ndim == 1:
            H = (A.T * (self.share * p * probabilities(-z))) @ A
        else:
            K = self.n_classes
            H = np.empty(theta.shape * 2)
            for j in range(K):
                for k in range(K):
                    H[:, j, :, k] = (A.T * (self.share * p[:, j] * ((j == k) - p[:, k]))) @ A
            H = H.reshape(theta.size, -1)
        weights = np.arange(theta[:-1].size)
        H[weights, weights] += self.l2
        return H

    def safe_learning_rate(self) -> float:
        """2 / L, where L bounds the curvature: every smaller rate lowers J at every step."""
        top = np.linalg.eigvalsh(self.hessian(self.zeros()))[-1]
        return float(2 / (top * (1 if self.n_classes == 2 else self.n_classes / 2)))
