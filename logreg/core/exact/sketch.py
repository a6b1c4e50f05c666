"""A stand-in for the Hessian that is quick to make. It leaves out how the classes interact."""

from typing import NamedTuple, Self

import numpy as np

from logreg.core.exact.cholesky import Divide, divider
from logreg.core.loss import Loss, require_finite
from logreg.core.model import Array, probabilities

_TINY = 1e-200  # Stands in for the curvature of an empty column, or of a class without rows.
_LEAST_SEEN = 0.25  # Of a column's variance. A sample that shows less has missed a rare level.


class Sketch(NamedTuple):
    """The rows as each class's curvature weighs them: their total, their mean and their spread.

    The classes share one spread, so one small matrix serves them all. The bias comes last.
    """

    totals: Array  # Of each row's share times p (1 - p), for each class.
    means: Array  # Shaped like theta, with 0 for the bias.
    spread: Array  # The covariance matrix or just its diagonal, with 1 for the bias.

    @classmethod
    def at_zero(cls, loss: Loss, variance: Array) -> Self:
        """As if the columns were uncorrelated."""
        require_finite(variance)
        classes = loss.target.shape[1:]
        means, spread = np.zeros((len(variance) + 1, *classes)), np.ones(len(variance) + 1)
        means.T[..., :-1], spread[:-1] = loss.moments[0], variance
        return cls(np.full(classes, 1 / (classes[0] if classes else 4)), means, spread)

    @classmethod
    def at(cls, loss: Loss, z: Array, size: int) -> Self:
        """From a sample of the rows, at these scores."""
        some, stride = loss, len(z) / size
        if stride > 1:
            rows = (np.arange(size) * stride).astype(np.intp)
            some, z = loss.on_rows(rows), z.T.take(rows, axis=-1).T
        p = probabilities(z).T
        weights = p * (1 - p) * (some.share * stride)
        totals = np.maximum(weights.sum(axis=-1, dtype=np.float64), _TINY)
        gram = some.gram(weights if p.ndim == 1 else weights.sum(axis=0)) / totals.sum()
        mean = np.append(gram[-1, :-1], 0)
        spread = gram - np.outer(gram[-1], gram[-1])
        least = _LEAST_SEEN * loss.moments[1] if stride > 1 else 0
        spread.flat[:: len(spread) + 1] = np.append(np.maximum(spread.diagonal()[:-1], least), 1)
        spread[-1, :-1] = spread[:-1, -1] = 0
        if p.ndim == 1:
            return cls(totals, mean, spread)
        means = np.zeros((len(gram), len(p)))
        for block, X in some.blocks(some.block_rows):
            means[:-1] += (weights[:, block] @ X).T
        return cls(totals, means / totals, spread)

    def divider(self, l2: float) -> Divide:
        """A function that divides a flat vector by this curvature and the L2 penalty's."""
        totals, means, spread = self
        ridge = np.full(len(spread), l2 * totals.size / totals.sum())
        ridge[-1] = 0
        if spread.ndim == 2:
            by_spread, scale = divider(spread, ridge), 1 / totals
        else:
            by_spread = None
            scale = np.multiply.outer(1 / np.maximum(spread + ridge, _TINY), 1 / totals)

        def divide(vector: Array) -> Array:
            shaped = vector.reshape(means.shape)
            centred = shaped - means * shaped[-1]
            result = (by_spread(centred) if by_spread else centred) * scale
            result[-1] -= np.vecdot(means.T, result.T)
            return result.ravel()

        return divide
