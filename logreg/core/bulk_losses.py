"""The mean log loss at many iterations at once, which saves numpy calls on small data."""

import numpy as np

from logreg.core.batches import ROUND_ROWS
from logreg.core.model import Array, binary_losses, softmax_losses
from logreg.core.objective import Objective

_LEAST_PRODUCT = 1e-290  # Floats nearer to zero lose digits.
_LEAST_LOSS = 1e-4  # A loss from p is right to about 1e-15, which is 11 digits of this.


class BulkLosses:
    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        X, y, share = objective.X, objective.loss.target, objective.loss.share
        if y.ndim == 1:
            negative = share * (1 - y)
            self._negative_rows = np.append(negative @ X, negative.sum())
        else:
            self._own_cells = np.arange(len(X)) * objective.n_classes + objective.y

    def from_probabilities(self, thetas: Array, p: Array) -> Array:
        """The losses of stacked thetas, from the loop's own p on its padded rows. It spoils p."""
        m = len(self._objective.y)
        if p.ndim == 2:  # A row's loss is (1 - y) z - log(p), and z is linear in theta.
            p[:, m:] = 1
            losses = thetas @ self._negative_rows - self._mean_log(p)
        else:
            own = np.ones(p.shape[:2])
            own[:, :m] = p.reshape(len(p), -1).take(self._own_cells, axis=1)
            losses = -self._mean_log(own)
        return losses if losses.min() > _LEAST_LOSS else self.from_scores(thetas)

    def _mean_log(self, p: Array) -> Array:
        """The mean of log(p) over the rows, or NaN where p is too small to have all its digits."""
        m, weighted = len(self._objective.y), self._objective.sample_weight is not None
        # Logarithms take longest, and products of p need fewer.
        p = p[:, :m] if weighted else p.reshape(len(p), ROUND_ROWS, -1).prod(axis=1)
        if not p.min() > _LEAST_PRODUCT:
            return np.full(len(p), np.nan)
        return np.log(p) @ self._objective.loss.share if weighted else np.log(p).sum(axis=1) / m

    def from_scores(self, thetas: Array) -> Array:
        """The same by the formula itself, which holds where p rounds to 0 or 1."""
        loss, w, b = self._objective.loss, thetas[:, :-1], thetas[:, -1:]
        if thetas.ndim == 2:
            return binary_losses(w @ loss.X.T + b, loss.target) @ loss.share
        return softmax_losses(loss.X @ w + b, loss.target) @ loss.share
