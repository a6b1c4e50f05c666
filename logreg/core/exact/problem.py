"""What the exact solver minimizes, and what it knows of a position."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logreg.core.exact.timings import Timings
from logreg.core.loss import Loss
from logreg.core.model import Array


class Position(NamedTuple):
    theta: Array
    z: Array
    loss: float
    cost: float  # The loss and the penalty.
    slope: Array  # Of the smooth part of the cost: the loss and the L2 penalty.


@dataclass(frozen=True, eq=False)
class Problem:
    """loss + l1 * sum(|w|) + l2 / 2 * sum(w²)"""

    loss: Loss
    l1: float
    l2: float
    bounded: bool  # Whether an optimum is known to exist.

    @cached_property
    def outputs(self) -> int:
        """The scores in a row: 1, or one for each class under softmax."""
        return self.loss.target[0].size

    @cached_property
    def timings(self) -> Timings:
        return Timings.of(self.loss, self.loss.X.shape[1])

    @property
    def cost_at_zero(self) -> float:
        return math.log(max(self.outputs, 2))

    def zeros(self) -> Array:
        return np.zeros((self.loss.X.shape[1] + 1, *self.loss.target.shape[1:]))

    def ridge(self, size: int) -> Array:
        """What the L2 penalty adds to the diagonal of a Hessian, whose biases come last."""
        ridge = np.zeros(size)
        ridge[: -self.outputs] = self.l2
        return ridge

    def at(self, theta: Array) -> Position:
        loss, slope, z = self.loss.at(theta)
        pull = self._shaped_ridge * theta
        penalty = np.vdot(pull, theta) / 2 + (self.l1 * np.abs(theta[:-1]).sum() if self.l1 else 0)
        return Position(theta, z, loss, loss + float(penalty), slope + pull)

    @cached_property
    def _shaped_ridge(self) -> Array:
        ridge = self.zeros()
        ridge[:-1] = self.l2
        return ridge
