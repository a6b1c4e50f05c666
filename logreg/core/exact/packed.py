"""The loss on a copy of the table that is laid out for speed, in float64 or float32."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from logreg.core.block_loss import BlockLoss
from logreg.core.loss import CACHED_CELLS, Indices, Loss, LossAt, centred, require_finite
from logreg.core.model import Array

_NARROW = 40  # Columns for each score. Products over fewer repay a copy in column order.
_TURNED_ROWS = 512  # Changing the order is quickest this many rows at a time.
_FEW_CLASSES = 10  # For so few, one product for each class is quicker than BLAS's one for all.


@dataclass(frozen=True, eq=False)
class PackedLoss(Loss):
    """X is centred already, and views A, whose last column of ones spares the bias its own sums.

    float32 is good to about seven digits, and takes half the time or less.
    """

    A: Array = field(kw_only=True)
    parts: list[tuple[slice, Array, BlockLoss]] = field(kw_only=True)  # Blocks, ready for a pass.

    @classmethod
    def of(cls, loss: Loss, dtype: type[np.floating] = np.float64) -> Self:
        (m, n), outputs = loss.X.shape, loss.target[0].size
        narrow = n <= _NARROW * min(outputs, 5) or (dtype is np.float64 and m > n)
        A = np.empty((m, n + 1), dtype, "F" if narrow or loss.X.flags.f_contiguous else "C")
        for rows, X in loss.blocks(max(_TURNED_ROWS, CACHED_CELLS // 8 // (n + 1))):
            A[rows, :-1] = X
        A[:, -1] = 1
        target, share = loss.target.astype(dtype, copy=False), loss.share.astype(dtype, copy=False)
        count = math.ceil(m / (loss.block_rows * 8 // A.itemsize))
        blocks = (slice(m * i // count, m * (i + 1) // count) for i in range(count))
        parts = [(rows, A[rows], BlockLoss(target[rows].T, share[rows])) for rows in blocks]
        return cls(A[:, :-1], target, share, A=A, parts=parts)

    def at(self, theta: Array) -> LossAt:
        like_A = theta.T.astype(self.A.dtype, "C", copy=False)
        loss, gradient, z = 0.0, np.zeros(like_A.shape), np.empty_like(self.target)
        by_class = z.ndim == 1 or (len(like_A) <= _FEW_CLASSES and self.A.flags.f_contiguous)
        rough = self.A.dtype == np.float32
        measure = BlockLoss.roughly_with_errors if rough else BlockLoss.with_errors
        for rows, A, block in self.parts:
            if by_class:
                part, errors = measure(block, np.matvec(A, like_A, out=z[rows].T))
                gradient += np.vecmat(errors, A)
            else:
                part, errors = measure(block, np.matmul(like_A, A.T, out=z[rows].T))
                gradient += errors @ A
            loss += part
        # The classes' slopes sum to zero, and no curvature would hold back float32's error in that.
        # In float64, centring would drown the slight slope of a separated class.
        return LossAt(loss, centred(gradient.T) if rough and z.ndim == 2 else gradient.T, z)

    def gram(self, weight: Array, columns: Indices | None = None) -> Array:
        if columns is not None or self.A.size > CACHED_CELLS // 4:
            return super().gram(weight, columns)
        scaled = self.A.T * np.sqrt(weight)  # The same, without the calls that blocks take.
        gram = scaled.dot(scaled.T)
        require_finite(gram.diagonal())
        return gram.astype(np.float64, copy=False)
