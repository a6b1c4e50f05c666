"""The mean log loss over a table and its derivatives, a block of rows at a time.

A block is still in the cache when its second product needs it, and X is never copied whole.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logreg.core.block_loss import DEEPEST, BlockLoss
from logreg.core.model import Array, softmax
from logreg.errors import InputError

CACHED_CELLS = 2**17  # One megabyte.
MOST_PARAMETERS = 10_000  # In a Hessian, which then takes 800 MB.

_CONFIDENT = 0.8  # The pairs with a class this likely hold at least this share of the curvature.

Indices = NDArray[np.intp]


class LossAt(NamedTuple):
    loss: float
    gradient: Array
    z: Array


@dataclass(frozen=True, eq=False)
class Loss:
    X: NDArray[Any]  # float64, or float32 in a `PackedLoss`.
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
        # With one product a pass each way, the outer cache is quick enough.
        cells = CACHED_CELLS * (4 if self.target.ndim == 1 else 1)
        return min(max(cells // (self.X.shape[1] + 4 * self.target[0].size), 512), 16_384)

    def on_rows(self, rows: Indices) -> "Loss":
        """The part of the loss that these rows bear."""
        target = np.asfortranarray(self.target[rows])
        return Loss(self.X[rows], target, self.share[rows], self.centre)

    def at(self, theta: Array) -> LossAt:
        loss, gradient, z = 0.0, np.zeros(theta.shape), np.empty_like(self.target)
        for rows, X in self.blocks(self.block_rows):
            scores = np.matmul(theta[:-1].T, X.T, out=z[rows].T)
            scores += theta[-1:].T
            part, errors = BlockLoss(self.target[rows].T, self.share[rows]).with_errors(scores)
            loss += part
            gradient[-1] += errors.sum(axis=-1)
            gradient[:-1] += (errors @ X).T
        return LossAt(loss, gradient, z)

    def hessian(self, z: Array, columns: Indices | None = None, *, exact: bool = True) -> Array:
        """Second derivatives in the order of `theta.ravel()`, for some columns and the bias.

        If not `exact`, softmax may leave out up to a fifth of the curvature in any direction.
        """
        size = (self.X.shape[1] if columns is None else len(columns)) + 1
        if size * z[0].size > MOST_PARAMETERS:
            raise InputError(
                f"This fit needs the curvature of {size * z[0].size:,} parameters, and the limit "
                f"is {MOST_PARAMETERS:,}. Use fewer features or classes, or a larger lam."
            )
        if z.ndim == 1:
            odds = np.exp(-np.minimum(np.abs(z), DEEPEST[z.itemsize]))
            return self.gram(self.share * odds / (1 + odds) ** 2, columns)
        # diag(p) - ppᵀ as a sum over pairs of classes, which needs no inexact 1 - p.
        p = softmax(z).T + math.exp(-DEEPEST[z.itemsize])
        # Where one class is all but certain, the pairs without it hardly count.
        counts = (p > _CONFIDENT) | (exact or (p.max(axis=0) <= _CONFIDENT))
        K = len(p)
        blocks = {(j, j): np.zeros((size, size)) for j in range(K)}
        for j, k in combinations(range(K), 2):
            pair = self.gram(self.share * p[j] * p[k] * (counts[j] | counts[k]), columns)
            blocks[j, j] += pair
            blocks[k, k] += pair
            blocks[j, k] = blocks[k, j] = -pair
        hessian = np.empty((size, K, size, K))
        for j in range(K):  # A class at a time, since writing a pair at a time is slow.
            hessian[:, j] = np.array([blocks[j, k] for k in range(K)]).transpose(1, 2, 0)
        return hessian.reshape(size * K, -1)

    def gram(self, weight: Array, columns: Indices | None = None) -> Array:
        """Aᵀ diag(weight) A, where A is X and a column of ones."""
        if 0 < np.count_nonzero(weight) < len(weight) / 2 and self.X.size <= 8 * CACHED_CELLS:
            (used,) = weight.nonzero()  # Gathering a few rows is quicker than multiplying by zero.
            return self.on_rows(used).gram(weight[used], columns)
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
        for _, X in self.blocks(self.block_rows * 8 // self.X.itemsize):
            mean += np.ones(len(X), X.dtype) @ X / len(self.X)
            by_columns = X.strides[0] < X.strides[1]
            sums = np.vecdot(X.T, X.T) if by_columns else np.einsum("ij,ij->j", X, X)
            square += sums / len(self.X)
        return mean, np.maximum(square - mean**2, 1e-6 * square)  # Less is lost in rounding.

    def margins(self, z: Array) -> Array:
        """How far each row's own class leads each other class; 0 for rows without weight."""
        if z.ndim == 1:
            return (2 * self.target - 1) * z * (self.share > 0)
        return ((z * self.target).sum(axis=1) - z.T) * (self.share > 0)


def centred(by_class: Array) -> Array:
    """Each row less its mean. A product is many times quicker than numpy's mean of short rows."""
    return by_class.dot(_centring(by_class.shape[1]))


@cache
def _centring(K: int) -> Array:
    return np.eye(K) - 1 / K


def require_finite(values: Array) -> None:
    """Any bad cell of X spreads to sums over its column, so X needs no scan of its own."""
    if not np.isfinite(values).all():
        raise InputError(
            "X contains NaN, infinity or values too large to square. "
            "Fill in, remove or rescale them."
        )
