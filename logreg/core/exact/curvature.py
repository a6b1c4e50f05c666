"""What every quadratic model of the cost does for the loop in `newton`.

A fresh Hessian gives Newton's step, but on large data it costs many passes. So a model also
learns from each step taken, and knows the price of being rebuilt.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from logreg.core.exact.problem import Position, Problem
from logreg.core.model import Array

_BOUND_SLACK = 1e3  # The L2 bound supposes that the loss is flat, so it overstates the gap.
_NEAR = 3  # A score that moves this far changes its row's curvature 20-fold at most.


class Proposal(NamedTuple):
    step: Array
    gain: float  # The fall in cost that the slope promises: near the optimum, twice what is left.
    model: "Curvature"  # With whatever it had to work out for the step.


@dataclass(frozen=True, eq=False)
class Curvature(ABC):
    problem: Problem
    hessian: Array | None = None  # Of the loss alone, so that it outlives a penalty.
    built_at: Array | None = None  # The scores that it came from, if it can vouch for a result.
    age: int = 0  # Steps taken since then.

    @abstractmethod
    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        """The model with this position's Hessian. See `Loss.hessian` for `exact`."""

    @abstractmethod
    def propose(self, here: Position) -> Proposal:
        """The step to the model's minimum."""

    @abstractmethod
    def after_step(self, before: Position, after: Position) -> Self:
        """The model, corrected by how the slope changed along this step."""

    @abstractmethod
    def with_penalty(self, problem: Problem) -> Self:
        """The model of the same loss under another penalty."""

    @property
    @abstractmethod
    def price(self) -> float:
        """Roughly how many steps could be taken in the time of one rebuild; 0 if it is trifling."""

    def is_fresh(self, here: Position) -> bool:
        return self.built_at is here.z and self.age == 0

    def vouches(self, here: Position, gain: float, goal: float) -> bool:
        """Whether to believe that under `goal` is left to gain, though the model is not fresh.

        It may be blind to a long flat valley. But an L2 penalty limits how deep one can be, and a
        Hessian sees it as long as no row's score, and so its curvature, has moved far.
        """
        l1, l2 = self.problem.l1, self.problem.l2
        if not l1 and np.vdot(here.slope, here.slope) <= 2 * l2 * _BOUND_SLACK * goal:
            return True
        if self.built_at is None:
            return False
        # Each further unit may hide e times more, so the gain must be that much smaller.
        return gain <= goal * math.exp(_NEAR - np.abs(here.z - self.built_at).max())
