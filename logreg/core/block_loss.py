"""From the scores of a block of rows to its part of the mean loss, and of each row's p - y."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array

# A row predicted better than this score keeps the slope and curvature that it had here. They are
# negligible but not zero, so a weight that such rows alone hold back is still seen to run away.
DEEPEST = {8: 300.0, 4: 30.0}  # By a float's bytes: a product of two must not underflow.


@dataclass(frozen=True, eq=False)
class BlockLoss:
    """Under softmax, `target` and z have a row for each class: sums over classes are then quick."""

    target: Array
    share: Array

    @cached_property
    def _sign(self) -> Array:
        return 1 - 2 * self.target

    @cached_property
    def _signed_share(self) -> Array:
        return self._sign * self.share

    @cached_property
    def _target_share(self) -> Array:
        return self.target * self.share

    @cached_property
    def _own_cells(self) -> NDArray[np.intp]:
        K, m = self.target.shape
        classes = np.arange(K, dtype=self.target.dtype) @ self.target
        return classes.astype(np.intp) * m + np.arange(m)

    def with_errors(self, z: Array) -> tuple[float, Array]:
        """The loss and each row's share of p - y, both from the odds against its own class.

        So they are exact where p rounds to 1, and separation shows in those digits.
        """
        log_odds = self._sign * z if z.ndim == 1 else z - np.einsum("km,km->m", z, self.target)
        deepest, excess = DEEPEST[z.itemsize], 0.0
        if np.vdot(log_odds, log_odds) > deepest**2:  # The quickest sign that one may be that deep.
            if log_odds.max() > deepest:  # exp would overflow, and the loss is a straight line.
                worst = np.atleast_2d(log_odds).max(axis=0)
                capped = np.minimum(worst, deepest)
                log_odds, excess = log_odds - worst + capped, self.share.dot(worst - capped)
            if log_odds.min() < -deepest:
                log_odds = np.maximum(log_odds, -deepest)
        odds = np.exp(log_odds, order="C")
        if z.ndim == 1:
            against, errors = odds, odds / (1 + odds) * self._signed_share
        else:
            errors, cells = odds, odds.reshape(-1)
            cells[self._own_cells] = 0
            against = odds.sum(axis=0)
            cells[self._own_cells] = -against
            errors *= self.share / (1 + against)
        return float(self.share.dot(np.log1p(against)) + excess), errors

    def roughly_with_errors(self, z: Array) -> tuple[float, Array]:
        """The same in half the operations, each row right only to a float's last digit of 1."""
        if z.ndim == 1:
            inverse_p = np.exp(self._sign * z) + 1
            errors = self._signed_share - self._signed_share / inverse_p
        else:
            errors = np.exp(z)
            total = errors.sum(axis=0)
            inverse_p = total / errors.take(self._own_cells)
            errors *= self.share / total
            errors -= self._target_share
        loss = float(self.share.dot(np.log(inverse_p)))
        return (loss, errors) if math.isfinite(loss) else self.with_errors(z)
