"""The loop of the second-order solvers: propose a step, shorten it if need be, and repeat.

A step's `gain` is the fall in cost that the slope promises for it. Near the optimum that is twice
the distance left, which makes it the measure of convergence.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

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
        asks for plain Newton steps.
        """
        model = self.model
        model.set_penalty(objective.l1, objective.l2)
        watch = None if bounded else SeparationWatch(model.loss)
        cost = self.here.loss + objective.penalty(self.here.theta)
        gains: list[float] = []
        creeping = False
        for _ in range(_MOST_STEPS):
            here, goal = self.here, tol * cost
            if not model.is_fresh(here) and (pure or self._rebuild_pays(gains, cost, goal)):
                model.rebuild(here)
            step, gain, settled = self._judged_step(cost, goal, bounded)
            if settled and bounded and not creeping:
                # So close, the quadratic model is as good as another pass over the data.
                yield Step(here.theta + step, cost - gain / 2, "converged")
                return

            if not gain < 100 * cost and cost > 1.001 * math.log(objective.n_classes):
                # Far out every probability is 0 or 1 and curvature is no guide, but zero is better.
                found = self._try(objective, here.theta / 2)
            elif not (searched := self._search(objective, cost, step, gain, watch)):
                if model.is_fresh(here):  # Rounding error hides any further progress.
                    yield Step(here.theta, cost, _stalled(gain / cost, watch))
                    return
                model.rebuild(here)
                continue
            else:
                found = searched
            if gain > cost / 20 and bounded and not (pure or model.l1 or model.price()):
                # Early steps fall short, because the loss flattens ahead of them.
                further = self._try(objective, 2 * found[0].theta - here.theta)
                found = min(found, further, key=lambda tried: tried[1])
            if found[1] >= cost:
                tol = max(tol, min(10 * tol, 1e-7))  # It asked for digits that rounding hides.

            self.here, cost = found
            model.age += 1
            if model.price() and not pure:
                model.learn(self.here.theta - here.theta, self.here.gradient - here.gradient)
            gains.append(gain)
            creeping = gain < 100 * min(goal, 1e-7) and self._creeps(here)
            status = watch.judge(here, self.here, settled, gain) if watch else "descending"
            yield Step(self.here.theta, cost, status)
            if status != "descending":
                return

    def _judged_step(self, cost: float, goal: float, bounded: bool) -> tuple[Array, float, bool]:
        """A step, its gain, and whether that shows that less than `goal` is left to gain."""
        model = self.model
        step, gain = model.step_and_gain(self.here)
        if model.is_fresh(self.here):
            return step, gain, gain <= goal
        if gain <= goal and bounded and model.is_sure(self.here, goal):
            return step, gain, True
        # A few more steps may make the model sure, and cost less than a new Hessian.
        patient = model.l2 > 0 and model.price() > 10
        absurd = model.hessian is not None and not gain < 100 * cost
        if gain > goal * (1e-3 if patient else 1) and not absurd:
            return step, gain, False
        model.rebuild(self.here)
        return self._judged_step(cost, goal, bounded)

    def _search(
        self,
        objective: Objective,
        cost: float,
        step: Array,
        gain: float,
        watch: SeparationWatch | None,
    ) -> tuple[Point, float] | None:
        """Shorten the step until the cost falls by a fair part of what was promised."""
        length = 1.0 if gain <= 4 * cost else 4 * cost / gain  # No cost falls below zero.
        for _ in range(30 if self.model.is_fresh(self.here) else 6):
            there, new_cost = self._try(objective, self.here.theta + length * step)
            promised = length * gain
            if watch and (leap := watch.leap(self.here, there)) > 1:
                length *= 0.9 / leap
            elif new_cost <= cost * (1 + 1e-14) - 1e-4 * promised:
                return there, new_cost
            else:  # Go to the bottom of the parabola through what is known.
                length *= max(0.1, promised / (2 * (new_cost - cost + promised)))
        return None

    def _try(self, objective: Objective, theta: Array) -> tuple[Point, float]:
        point = self.model.loss.at(theta)
        return point, point.loss + objective.penalty(theta)

    def _rebuild_pays(self, gains: list[float], cost: float, goal: float) -> bool:
        """Whether, at the recent rate of progress, the steps left cost more than a Hessian."""
        price, age = self.model.price(), self.model.age
        if price < 1:
            # Then only a Hessian from one short step ago is worth keeping.
            return age != 1 or not gains or gains[-1] > 1e-5 * cost
        # Gains fall unevenly, so the dearer the Hessian, the longer the run that must ask for it.
        recent = gains[max(len(gains) - min(age, 6 + int(price / 8)), 0) :]
        if age < price / 8 or len(recent) < min(2 + price / 10, 6) or min(recent) <= goal:
            return False
        rate = math.log(recent[0] / min(recent[1:])) / (len(recent) - 1)
        return math.log(min(recent) / goal) > rate * (price + 4)

    def _creeps(self, last: Point) -> bool:
        """Whether a well-predicted row is still moving out, though the cost has stopped falling.

        Until a far outlier has got clear, its curvature hides what the other rows have to gain.
        """
        before, after = map(self.model.loss.margins, (last.z, self.here.z))
        return bool(((after - before > 0.3) & (after > 8) & (after < 50)).any())


def _stalled(relative_gain: float, watch: SeparationWatch | None) -> Status:
    if watch and watch.evidence:
        return "no_optimum"
    return "converged" if relative_gain < 1e-6 else "descending"
