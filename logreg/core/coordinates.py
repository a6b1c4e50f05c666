"""The same loss in coordinates that suit a second-order solver, and the maps there and back."""

from dataclasses import replace

import numpy as np

from logreg.core.loss import CACHED_CELLS, require_finite
from logreg.core.model import Array
from logreg.core.objective import Objective


class Coordinates:
    """Centres the columns that lie far from zero, whose offset would swamp their spread.

    `rotate` also turns a table with more columns than rows onto the span of its rows. The optimum
    lies there, unless there is an L1 penalty.
    """

    def __init__(self, objective: Objective, *, rotate: bool = True) -> None:
        X, self.loss, self._sparse = objective.X, objective.loss, objective.l1 > 0
        m, n = X.shape
        # A median is one of the column's own values, so a constant column becomes exactly zero.
        some = np.sort(X[:: m // 32 + 1], axis=0)
        low, median, high = some[len(some) // 8], some[len(some) // 2], some[-1 - len(some) // 8]
        self._centre = np.where(np.abs(median) > 4 * (high - low), median, 0)
        self._basis: Array | None = None
        self._units = np.ones(n)
        if rotate and n > m and not self._sparse:
            self.loss = replace(self.loss, X=self._rotated(X - self._centre, objective.lam > 0))
        elif X.size <= CACHED_CELLS:
            self.loss = replace(self.loss, X=np.subtract(X, self._centre, order="F"))
        else:
            # Centring here doubles the cost of every pass. A rare level's standardized column has
            # no spread between these quantiles, yet under a penalty its small offset does no harm.
            slight = (self._centre != 0) & (np.abs(median) < 0.5) & (objective.lam > 0)
            if slight.any():
                self._centre[slight & (self.loss.moments[1] > median**2)] = 0
            if self._centre.any():
                self.loss = replace(self.loss, centre=self._centre)

    def _rotated(self, X: Array, penalized: bool) -> Array:
        require_finite(size := np.sqrt(np.einsum("ij,ij->j", X, X)))
        if not penalized:  # Then units are free to change, and equal ones keep the most digits.
            self._units = np.where(size, size, 1)
            X /= self._units
        # Largest columns first, or their rounding error would drown the smallest.
        order = np.argsort(-size)
        X[:] = X[:, order]
        basis, triangle = np.linalg.qr(X.T)
        self._basis = basis[np.argsort(order)]
        if not penalized:  # Nothing would stop the weights from fitting rounding error.
            triangle[np.abs(triangle).max(axis=1) < 1e-7] = 0
        return triangle.T

    def inward(self, theta: Array) -> Array:
        w, b = theta[:-1], theta[-1] + self._centre @ theta[:-1]
        if self._basis is not None:
            w = (w.T * self._units @ self._basis).T
        theta = np.concatenate([w, [b]])
        if theta.ndim == 2 and not self._sparse:
            theta -= theta.mean(axis=1, keepdims=True)
        return theta

    def outward(self, theta: Array) -> Array:
        w = theta[:-1]
        if self._basis is not None:
            w = ((self._basis @ w).T / self._units).T
        b = theta[-1] - self._centre @ w
        return np.concatenate([w, [b - b.mean() if b.ndim else b]])
