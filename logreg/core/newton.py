"""The loop of the second-order solvers: propose a step, shorten it if need be, and repeat."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logreg.core.curvature import Curvature
from logreg.core.loss import Point
from logreg.core.model import Array
from logreg.core.objective import Objective
from logreg.core.separation import SeparationWatch
from logreg.core.trace import Status

_MOST_STEPS = 2000


class Step(NamedTuple):
    theta: Array
    cost: float
    status: Status = "descending"  # Anything else ends the run.


class Minimizer:
    """Holds a point and a model of the curvature there, which both carry over to a new penalty."""

    def __init__(self, model: Curvature, here: Point) -> None:
        self.model, self.here = model, here

    def steps(
        self, objective: Objective, tol: float, *, bounded: bool, pure: bool = False
    ) -> Iterator[Step]:
        """Step until the cost is within a relative `tol` of the optimum, by the model's estimate.

        `objective` gives the penalty. `bounded` says that an optimum is known to exist, and `pure`
        asks for a new Hessian at every step.
        """
        model = self.model
        model.set_penalty(objective.l1, objective.l2)
        watch = None if bounded else SeparationWatch(model.loss)
        cost = self.here.loss + objective.penalty(self.here.theta)
        gains: list[float] = []
        for _ in range(_MOST_STEPS):
            here, goal = self.here, tol * cost
            cheap = pure or model.price() == 0
            if cheap or self._rebuild_pays(gains, goal):
                model.rebuild(here)
            step, gain = self._propose()
            if gain <= goal and not self._is_fresh() and (watch or not self._is_sure(goal)):
                model.rebuild(here)
                step, gain = self._propose()
            if gain <= goal and not watch:
                # So close, the quadratic model is as good as another pass over the data.
                yield Step(here.theta + step, cost - gain / 2, "converged")
                return

            fresh = self._is_fresh()
            found = self._search(objective, cost, step, gain)
            if found is None:
                if not fresh:
                    model.rebuild(here)
                    continue
                # Rounding error hides any further progress.
                yield Step(here.theta, cost, "converged" if gain < 1e-6 * cost else "descending")
                return
            self.here, cost = found
            model.age += 1
            if not cheap:
                model.learn(self.here.theta - here.theta, self.here.gradient - here.gradient)
            gains.append(gain)
            status = watch.judge(here, self.here, gain <= goal, gain) if watch else "descending"
            yield Step(self.here.theta, cost, status)
            if status != "descending":
                return

    def _propose(self) -> tuple[Array, float]:
        """A step, and the fall in cost that the slope promises for it: twice the likely fall."""
        here, model = self.here, self.model
        step = model.propose(here)
        gain = -np.vdot(model.smooth_gradient(here), step)
        if model.l1:
            gain -= model.l1 * (np.abs(here.theta + step) - np.abs(here.theta))[:-1].sum()
        return step, abs(float(gain))

    def _search(
        self, objective: Objective, cost: float, step: Array, gain: float
    ) -> tuple[Point, float] | None:
        """Shorten the step until the cost falls by a fair part of what was promised."""
        if not gain < 100 * cost and cost > math.log(objective.n_classes) + 1e-9:
            # Far out every probability is 0 or 1, and the curvature says nothing. Zero is better.
            step, gain = -self.here.theta / 2, 0
        length = 1.0 if gain <= 4 * cost else 4 * cost / gain  # No cost falls below zero.
        for _ in range(30):
            there = self.model.loss.at(self.here.theta + length * step)
            new_cost = there.loss + objective.penalty(there.theta)
            promised = length * gain
            if new_cost <= cost * (1 + 1e-14) - 1e-4 * promised:
                return there, new_cost
            # Go to the bottom of the parabola through what is known.
            length *= max(0.1, promised / (2 * (new_cost - cost + promised)))
        return None

    def _rebuild_pays(self, gains: list[float], goal: float) -> bool:
        """Whether, at the recent rate of progress, the steps left cost more than a Hessian."""
        price, age = self.model.price(), min(self.model.age, len(gains))
        if self.model.age < price / 3 or age < 2 or gains[-1] <= goal:
            return False
        span = min(age - 1, 5)
        rate = math.log(max(gains[-1 - span], goal) / gains[-1]) / span
        return math.log(gains[-1] / goal) > rate * (price + 4)

    def _is_fresh(self) -> bool:
        return self.model.built_at is self.here.z and self.model.age == 0

    def _is_sure(self, goal: float) -> bool:
        """Whether to believe a model that sees little left to gain, though it is not fresh.

        It may be blind to a long flat valley. An L2 penalty limits how deep one can be.
        """
        model = self.model
        if not model.l1:
            slope = model.smooth_gradient(self.here)
            if np.vdot(slope, slope) <= 2 * model.l2 * 1e4 * goal:
                return True
        return model.is_current(self.here)
