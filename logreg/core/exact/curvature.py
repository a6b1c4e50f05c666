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
_SHORT = 1e-5  # A gain, as a share of the cost, whose step hardly changed the Hessian.
_EVIDENCE = 1 / 8  # Of a rebuild's price: the steps spent on seeing whether it is needed.
_TREND = 6  # Gains enough to show their rate of fall, however uneven.
_STEPS_AFTER_REBUILD = 4  # About how many a fit still takes with a new Hessian.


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
        """The model with the Hessian here, or a sketch of it. See `Loss.hessian` for `exact`."""

    @abstractmethod
    def propose(self, here: Position) -> Proposal:
        """The step to the model's minimum."""

    @abstractmethod
    def after_step(self, before: Position, after: Position, gain: float) -> Self:
        """The model, corrected by how the slope changed along a step proposed with `gain`."""

    @abstractmethod
    def with_penalty(self, problem: Problem) -> Self:
        """The model of the same loss under another penalty."""

    @property
    @abstractmethod
    def price(self) -> float:
        """Roughly how many steps could be taken in the time of one rebuild; 0 if it is trifling."""

    @property
    def speeding_up(self) -> float:
        """How much faster than of late the steps would go on without a rebuild."""
        return 1

    def rebuild_pays(self, gains: list[float], cost: float, goal: float) -> bool:
        """Whether, at the recent rate of progress, the steps left cost more than a rebuild."""
        price, age = self.price, self.age
        if not price:
            # Then only a Hessian from one short step ago is worth keeping.
            return age != 1 or not gains or gains[-1] > _SHORT * cost
        # Gains fall unevenly, so the dearer the Hessian, the longer the run that must ask for it.
        least_age = price * _EVIDENCE
        fewest_gains, most_gains = min(2 + least_age, _TREND), _TREND + int(least_age)
        recent = gains[max(len(gains) - min(age, most_gains), 0) :]
        if age < least_age or len(recent) < fewest_gains or not min(recent) > goal:
            return False
        rate = math.log(recent[0] / min(recent[1:])) / (len(recent) - 1)
        rate *= self.speeding_up
        return math.log(min(recent) / goal) > rate * (price + _STEPS_AFTER_REBUILD)

    def is_fresh(self, here: Position) -> bool:
        return self.built_at is here.z and self.age == 0

    def penalty_vouches(self, here: Position, goal: float) -> bool:
        """Whether an L2 penalty leaves no room for a valley much deeper than `goal`."""
        l1, l2 = self.problem.l1, self.problem.l2
        return not l1 and float(np.vdot(here.slope, here.slope)) <= 2 * l2 * _BOUND_SLACK * goal

    def vouches(self, here: Position, gain: float, goal: float) -> bool:
        """Whether to believe that under `goal` is left to gain, though the model is not fresh.

        It may be blind to a long flat valley. But an L2 penalty limits how deep one can be, and a
        Hessian sees it as long as no row's score, and so its curvature, has moved far.
        """
        if self.penalty_vouches(here, goal):
            return True
        if self.built_at is None:
            return False
        # Each further unit may hide e times more, so the gain must be that much smaller.
        return gain <= goal * math.exp(_NEAR - np.abs(here.z - self.built_at).max())
