"""The mean log loss over a table and its derivatives, a block of rows at a time.

A block is still in the cache when its second product needs it, and X is never copied whole.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array, softmax
from logreg.errors import InputError

CACHED_CELLS = 2**17  # One megabyte.
MOST_PARAMETERS = 10_000  # In a Hessian, which then takes 800 MB.

# A row predicted better than this score keeps the slope and curvature that it had here. They are
# negligible but not zero, so a weight that such rows alone hold back is still seen to run away.
_DEEPEST = {8: 300.0, 4: 30.0}  # By a float's bytes: a product of two must not underflow.
_NARROW = 24  # Products over fewer columns than this are much quicker in column order.
_CONFIDENT = 0.8  # The pairs with a class this likely hold at least this share of the curvature.

Indices = NDArray[np.intp]


class LossAt(NamedTuple):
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
        doubles = min(max(CACHED_CELLS // (self.X.shape[1] + 1), 1024), 8192)
        return 2 * doubles if self.is_float32 else doubles

    @property
    def is_float32(self) -> bool:
        return self.X.dtype == np.float32

    def in_float32(self) -> "Loss":
        """A copy that is good to about seven digits, and takes half the time or less."""
        X = np.empty_like(self.X, np.float32, "F" if self.X.shape[1] <= _NARROW else "K")
        for rows, block in self.blocks(self.block_rows):
            X[rows] = block
        return Loss(X, self.target.astype(np.float32), self.share.astype(np.float32))

    def at(self, theta: Array) -> LossAt:
        loss, gradient, z = 0.0, np.zeros(theta.shape), np.empty_like(self.target)
        # Transposed, so that each class's scores lie together: sums over classes are then quick.
        like_X = theta.T.astype(self.X.dtype, copy=False)
        for rows, X in self.blocks(self.block_rows):
            scores, share = z[rows].T, self.share[rows]
            np.matmul(like_X[..., :-1], X.T, out=scores)
            scores += like_X[..., -1:]
            losses, errors = _losses_and_errors(scores, self.target[rows].T, share)
            loss += float(share.dot(losses))
            gradient[-1] += errors.sum(axis=-1)
            gradient[:-1] += (errors @ X).T
        if self.is_float32 and z.ndim == 2:
            # The classes' slopes sum to zero. No curvature would hold back an error in that sum.
            gradient = centred(gradient)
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
            odds = np.exp(-np.minimum(np.abs(z), _DEEPEST[z.itemsize]))
            return self.gram(self.share * odds / (1 + odds) ** 2, columns)
        # diag(p) - ppᵀ as a sum over pairs of classes, which needs no inexact 1 - p.
        p = softmax(z).T + math.exp(-_DEEPEST[z.itemsize])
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
            return replace(self, X=self.X[used]).gram(weight[used], columns)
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
        return mean, np.maximum(square - mean**2, 1e-6 * square)  # Less is lost in rounding.

    def margins(self, z: Array) -> Array:
        """How far each row's own class leads each other class; 0 for rows without weight."""
        if z.ndim == 1:
            return (2 * self.target - 1) * z * (self.share > 0)
        return ((z * self.target).sum(axis=1) - z.T) * (self.share > 0)


def centred(by_class: Array) -> Array:
    """Each row less its mean. A product is many times quicker than numpy's mean of short rows."""
    K = len(by_class[0])
    return by_class - by_class.dot(np.full((K, K), 1 / K))


def require_finite(values: Array) -> None:
    """Any bad cell of X spreads to sums over its column, so X needs no scan of its own."""
    if not np.isfinite(values).all():
        raise InputError(
            "X contains NaN, infinity or values too large to square. "
            "Fill in, remove or rescale them."
        )


def _losses_and_errors(z: Array, target: Array, share: Array) -> tuple[Array, Array]:
    """Each row's loss, and its share of p - y. Under softmax, z has a row for each class.

    Both come from the odds against the row's own class. So they are exact where p rounds to 1,
    and separation shows in those digits.
    """
    binary, deepest = z.ndim == 1, _DEEPEST[z.itemsize]
    if binary:
        sign = 1 - 2 * target
        log_odds = sign * z
    else:
        log_odds = z - np.einsum("km,km->m", z, target)
    excess = None
    if log_odds.max() > deepest:  # exp would overflow. This far out, the loss is a straight line.
        worst = np.atleast_2d(log_odds).max(axis=0)
        capped = np.minimum(worst, deepest)
        log_odds, excess = log_odds - worst + capped, worst - capped
    odds = np.exp(np.maximum(log_odds, -deepest, out=log_odds), out=log_odds)
    if binary:
        against, errors = odds, sign * odds
    else:
        odds -= target
        against = odds.sum(axis=0)
        errors = np.subtract(odds, target * against, out=odds)
    total = 1 + against
    errors *= share / total
    # In float32, numpy's log1p is five times slower than its log, for digits that are not needed.
    losses = np.log(total) if z.dtype == np.float32 else np.log1p(against)
    return (losses if excess is None else losses + excess), errors
