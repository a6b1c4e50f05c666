"""The mean log loss over a table and its derivatives, a block of rows at a time.

A block is still in the cache when its second product needs it, and X is never copied whole.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array, binary_losses, scores, sigmoid, softmax, softmax_losses
from logreg.errors import InputError

CACHED_CELLS = 2**17  # One megabyte.
MOST_PARAMETERS = 10_000  # In a Hessian, which then takes 800 MB.

# A row predicted better than this score keeps the slope and curvature that it had here. They are
# negligible but not zero, so a weight that such rows alone hold back is still seen to run away.
_DEEPEST = 300.0


class Point(NamedTuple):
    """Parameters, with the loss, its gradient and the scores there."""

    theta: Array
    loss: float
    gradient: Array
    z: Array


@dataclass(frozen=True, eq=False)
class Loss:
    X: NDArray[Any]  # float64, or float32 for a rough first fit.
    target: Array  # See `model.encode`.
    share: Array  # Each row's part in the mean. They sum to 1.
    centre: Array | None = None  # Subtracted from every row of X as it is read.

    def blocks(self, size: int) -> Iterator[tuple[slice, Array]]:
        for first in range(0, len(self.X), size):
            rows = slice(first, first + size)
            yield rows, self.X[rows] if self.centre is None else self.X[rows] - self.centre

    @property
    def block_rows(self) -> int:
        """Enough to hide the cost of calling numpy, yet few enough to stay in the cache."""
        return min(max(CACHED_CELLS // (self.X.shape[1] + 1), 1024), 8192)

    def at(self, theta: Array) -> Point:
        loss, gradient, z = 0.0, np.zeros(theta.shape), np.empty_like(self.target)
        like_X = theta.astype(self.X.dtype, copy=False)
        for rows, X in self.blocks(self.block_rows):
            z[rows] = scores(X, like_X)
            losses, errors = _losses_and_errors(z[rows], self.target[rows])
            share = self.share[rows]
            loss += share.dot(losses)
            gradient[-1] += share.dot(errors)
            gradient[:-1] += ((errors.T * share).astype(X.dtype, copy=False) @ X).T
        return Point(theta, float(loss), gradient, z)

    def hessian(self, z: Array, columns: NDArray[np.intp] | None = None) -> Array:
        """Second derivatives in the order of `theta.ravel()`, for some columns and the bias."""
        size = (self.X.shape[1] if columns is None else len(columns)) + 1
        if size * z[0].size > MOST_PARAMETERS:
            raise InputError(
                f"This fit needs the curvature of {size * z[0].size:,} parameters, and the limit "
                f"is {MOST_PARAMETERS:,}. Use fewer features or classes, or a larger lam."
            )
        if z.ndim == 1:
            odds = np.exp(-np.minimum(np.abs(z), _DEEPEST))
            return self.gram(self.share * odds / (1 + odds) ** 2, columns)
        # diag(p) - ppᵀ as a sum over pairs of classes, which needs no inexact 1 - p.
        p = _floored_softmax(z)
        hessian = np.zeros((size, z.shape[1]) * 2)
        for j, k in combinations(range(z.shape[1]), 2):
            pair = self.gram(self.share * p[:, j] * p[:, k], columns)
            hessian[:, j, :, k] = hessian[:, k, :, j] = -pair
            hessian[:, j, :, j] += pair
            hessian[:, k, :, k] += pair
        return hessian.reshape(size * z.shape[1], -1)

    def gram(self, weight: Array, columns: NDArray[np.intp] | None = None) -> Array:
        """Aᵀ diag(weight) A, where A is X and a column of ones."""
        m, n = len(self.X), self.X.shape[1] if columns is None else len(columns)
        size = min(m, max(CACHED_CELLS // 2 // (n + 1), min(2 * n, m // 4 + 1)))
        buffer = np.empty((size, n + 1), self.X.dtype, "F" if self.X.flags.f_contiguous else "C")
        gram = np.zeros((n + 1, n + 1))
        for rows, X in self.blocks(size):
            A = buffer[: len(X)]
            A[:, -1] = root = np.sqrt(weight[rows]).astype(X.dtype, copy=False)
            np.einsum("ij,i->ij", X if columns is None else X[:, columns], root, out=A[:, :-1])
            gram += A.T @ A  # numpy sees the symmetry, and does half the work.
        require_finite(gram.diagonal())
        return gram

    @cached_property
    def moments(self) -> tuple[Array, Array]:
        """Each column's mean and variance, ignoring weights."""
        mean, square = np.zeros((2, self.X.shape[1]))
        for _, X in self.blocks(self.block_rows):
            mean += np.ones(len(X), X.dtype) @ X / len(self.X)
            square += np.einsum("ij,ij->j", X, X) / len(self.X)
        return mean, np.maximum(square - mean**2, 1e-6 * square)

    def margins(self, z: Array) -> Array:
        """How far each row's own class leads each other class; 0 for rows without weight."""
        if z.ndim == 1:
            return (2 * self.target - 1) * z * (self.share > 0)
        return ((z * self.target).sum(axis=1) - z.T) * (self.share > 0)


def require_finite(values: Array) -> None:
    """Any bad cell of X spreads to sums over its column, so X needs no scan of its own."""
    if not np.isfinite(values).all():
        raise InputError(
            "X contains NaN, infinity or values too large to square. "
            "Fill in, remove or rescale them."
        )


def _losses_and_errors(z: Array, target: Array) -> tuple[Array, Array]:
    """The errors are p - y, but exact where p rounds to 1: separation shows in those digits."""
    if z.ndim == 1:
        sign = 1.0 - 2.0 * target
        return binary_losses(z, target), sign * sigmoid(np.maximum(sign * z, -_DEEPEST))
    others = _floored_softmax(z) * (1.0 - target)
    return softmax_losses(z, target), others - target * others.sum(axis=1, keepdims=True)


def _floored_softmax(z: Array) -> Array:
    return softmax(z) + math.exp(-_DEEPEST)
