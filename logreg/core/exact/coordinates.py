"""The same loss in coordinates that suit a second-order solver, and the maps there and back."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logreg.core.exact.packed import PackedLoss
from logreg.core.loss import CACHED_CELLS, Loss, require_finite
from logreg.core.model import Array
from logreg.core.objective import Objective

_QUICK_TO_PACK = CACHED_CELLS // 4  # Cells. Larger tables get most of their passes in float32.
_SAMPLED_ROWS = 32  # Enough to see roughly where a column lies.
_FAR = 4  # Spreads from zero. Nearer, an offset costs a Hessian two digits at most.
_SLIGHT = 0.5  # A standardized rare level's offset is less than this.
_NEGLIGIBLE = 1e-7  # Of a unit column. Its square, which a Hessian holds, is rounding error.


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Centres the columns that lie far from zero, whose offset would swamp their spread."""

    loss: Loss
    centre: Array
    has_l1: bool
    basis: Array | None = None  # Of the span of the rows, if the table was rotated.
    units: Array | float = 1.0  # What the columns were divided by before that.

    @classmethod
    def of(cls, objective: Objective, *, rotate: bool = True) -> Self:
        """`rotate` also turns a table with more columns than rows onto the span of its rows.

        The optimum lies there, unless there is an L1 penalty.
        """
        X, loss, has_l1 = objective.X, objective.loss, objective.l1 > 0
        centre = _far_medians(X)
        if rotate and X.shape[1] > len(X) and not has_l1:
            rotated, basis, units = _rotated(X - centre, objective.lam > 0)
            return cls(replace(loss, X=rotated), centre, has_l1, basis, units)
        if X.size <= (CACHED_CELLS if has_l1 else _QUICK_TO_PACK):
            return cls(PackedLoss.of(replace(loss, centre=centre)), centre, has_l1)
        # Centring here doubles the cost of every pass. A rare level's standardized column seems
        # to have no spread, yet under a penalty its small offset does no harm.
        slight = (centre != 0) & (np.abs(centre) < _SLIGHT) & (objective.lam > 0)
        if slight.any():
            centre[slight & (loss.moments[1] > centre**2)] = 0
        return cls(replace(loss, centre=centre) if centre.any() else loss, centre, has_l1)

    def inward(self, theta: Array) -> Array:
        w, b = theta[:-1], theta[-1] + self.centre @ theta[:-1]
        if self.basis is not None:
            w = (w.T * self.units @ self.basis).T
        theta = np.concatenate([w, [b]])
        if theta.ndim == 2 and not self.has_l1:
            theta -= theta.mean(axis=1, keepdims=True)
        return theta

    def outward(self, theta: Array) -> Array:
        w = theta[:-1]
        if self.basis is not None:
            w = ((self.basis @ w).T / self.units).T
        b = theta[-1:] - self.centre @ w
        return np.concatenate([w, b - b.sum() / b.size if b.ndim == 2 else b])


def _far_medians(X: Array) -> Array:
    """Roughly each column's median if that is far from zero, and otherwise 0."""
    # A median is one of the column's own values, so a constant column becomes exactly zero.
    some = np.sort(X[:: len(X) // _SAMPLED_ROWS + 1], axis=0)
    low, median, high = some[len(some) // 8], some[len(some) // 2], some[-1 - len(some) // 8]
    return np.where(np.abs(median) > _FAR * (high - low), median, 0)


def _rotated(X: Array, penalized: bool) -> tuple[Array, Array, Array | float]:
    """The table with one column a row, the basis of those columns, and the units. X is spoilt."""
    require_finite(size := np.sqrt(np.einsum("ij,ij->j", X, X)))
    # Without a penalty units are free to change, and equal ones keep the most digits.
    units = 1.0 if penalized else np.where(size, size, 1)
    X /= units
    # Largest columns first, or their rounding error would drown the smallest.
    order = np.argsort(-size)
    X[:] = X[:, order]
    basis, triangle = np.linalg.qr(X.T)
    if not penalized:  # Nothing would stop the weights from fitting rounding error.
        triangle[np.abs(triangle).max(axis=1) < _NEGLIGIBLE] = 0
    return triangle.T, basis[np.argsort(order)], units
