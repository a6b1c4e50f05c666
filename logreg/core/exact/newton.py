"""The loop of the second-order solvers: propose a step, shorten it if need be, and repeat.

A step's `gain` is the fall in cost that the slope promises for it. Near the optimum that is twice
the distance left, which makes it the measure of convergence: it must fall to the `goal`.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from logreg.core.exact.curvature import Curvature, Proposal
from logreg.core.exact.line_search import line_search
from logreg.core.exact.problem import Position
from logreg.core.exact.separation import creeps, verdict
from logreg.core.model import Array
from logreg.core.trace import Status

_MOST_STEPS = 2000  # A guard. Fits take tens of steps, and the worst a few hundred.
_FRESH_TRIES = 30  # Of the line search, when there is no better model to turn to.
_FEW_TRIES = 6  # When a new Hessian, or float64, would give a better step.

# Gains, as shares of the cost.
_ABSURD = 100  # No cost falls below zero, so the model knows nothing.
_EARLY = 0.05  # The loss still flattens ahead of the step, which therefore falls short.
_SHORT = 1e-5  # The step hardly changed the Hessian.
_STALLED_AT_OPTIMUM = 1e-6  # Where rounding stops all progress, this close counts as converged.
_LOOSEST_TOL = 1e-7  # A tolerance that rounding defeats is loosened tenfold a step, to this.

_CLEARLY_WORSE = 1.001  # Than the cost at zero: by more than rounding error.
_NEARLY_DONE = 100  # Times the goal. The next step may be the last.
_DEAR = 10  # A price in steps above which it pays to go on past the goal, to avoid a Hessian...
_PAST_THE_GOAL = 1e-3  # ...as far as this share of it.
_EVIDENCE = 1 / 8  # Of a rebuild's price: the steps spent on seeing whether it is needed.
_TREND = 6  # Gains enough to show their rate of fall, however uneven.
_SPEEDING_UP = 1.5  # How much faster L-BFGS goes once it is past its first steps from zero.
_STEPS_AFTER_REBUILD = 4  # About how many a fit still takes with a new Hessian.


class Iterate(NamedTuple):
    theta: Array
    cost: float
    status: Status  # Anything but "descending" ends the run.
    model: Curvature  # With which another run can carry on.


def minimize(
    model: Curvature, here: Position, tol: float, *, pure: bool = False
) -> Iterator[Iterate]:
    """Each iterate until the cost is within a relative `tol` of the optimum, by the model.

    `pure` asks for plain Newton steps.
    """
    problem = model.problem
    exact = pure or not problem.bounded  # The test for separation needs true Newton steps.
    gains: list[float] = []
    creeping, evidence = False, 0
    if problem.l1 and not model.vouches(here, _PAST_THE_GOAL, 1):
        model = model.rebuilt(here, exact=exact)  # It would be needed at the end, so use it now.
    for _ in range(_MOST_STEPS):
        goal = tol * here.cost
        if not model.is_fresh(here) and (pure or _rebuild_pays(model, gains, here.cost, goal)):
            model = model.rebuilt(here, exact=exact)
        (step, gain, model), settled = _judged_proposal(model, here, goal, exact)
        if settled and problem.bounded and not creeping:
            # So close, the quadratic model is as good as another pass over the data.
            yield Iterate(here.theta + step, here.cost - gain / 2, "converged", model)
            return

        there = _advance(model, here, step, gain, pure)
        if there is None and (model.is_fresh(here) or problem.loss.is_float32):
            # Rounding error hides any further progress.
            yield Iterate(here.theta, here.cost, _stalled(gain / here.cost, evidence), model)
            return
        if there is None:
            model = model.rebuilt(here, exact=exact)
            continue
        if there.cost >= here.cost and not problem.loss.is_float32:
            tol = max(tol, min(10 * tol, _LOOSEST_TOL))

        gains.append(gain)
        status: Status = "descending"
        if problem.bounded:
            nearly_done = gain < _NEARLY_DONE * min(goal, _LOOSEST_TOL)
            creeping = nearly_done and creeps(problem.loss, here, there)
        else:
            status, evidence = verdict(problem.loss, here, there, gain, settled, evidence)
        model, here = model.after_step(here, there), there
        yield Iterate(here.theta, here.cost, status, model)
        if status != "descending":
            return


def _judged_proposal(
    model: Curvature, here: Position, goal: float, exact: bool
) -> tuple[Proposal, bool]:
    """A proposal, and whether it shows that less than `goal` is left to gain."""
    proposal = _, gain, model = model.propose(here)
    problem = model.problem
    if model.is_fresh(here):
        return proposal, gain <= goal
    if gain <= goal and problem.bounded and model.vouches(here, gain, goal):
        return proposal, True
    # A few more steps may let the model vouch, and cost less than a new Hessian.
    patient = gain <= goal and model.price > _DEAR
    if patient:
        patient = model.vouches(here, goal * _PAST_THE_GOAL, goal) if problem.l1 else problem.l2 > 0
    absurd = model.hessian is not None and not gain < _ABSURD * here.cost
    if gain > goal * (_PAST_THE_GOAL if patient else 1) and not absurd:
        return proposal, False
    if problem.loss.is_float32 and not absurd:  # No Hessian of its own could vouch for more.
        return proposal, True
    return _judged_proposal(model.rebuilt(here, exact=exact), here, goal, exact)


def _advance(
    model: Curvature, here: Position, step: Array, gain: float, pure: bool
) -> Position | None:
    """The next position, or None if the step leads nowhere lower."""
    problem = model.problem
    if not gain < _ABSURD * here.cost and here.cost > _CLEARLY_WORSE * problem.cost_at_zero:
        # Far out every probability is 0 or 1 and curvature is no guide, but zero is better.
        return problem.at(here.theta / 2)
    tries = _FRESH_TRIES if model.is_fresh(here) and not problem.loss.is_float32 else _FEW_TRIES
    there = line_search(problem, here, step, gain, tries)
    early = gain > _EARLY * here.cost and problem.bounded
    if there and early and not (pure or problem.l1 or model.price):
        further = problem.at(2 * there.theta - here.theta)
        return further if further.cost < there.cost else there
    return there


def _rebuild_pays(model: Curvature, gains: list[float], cost: float, goal: float) -> bool:
    """Whether, at the recent rate of progress, the steps left cost more than a Hessian."""
    price, age = model.price, model.age
    if not price:
        # Then only a Hessian from one short step ago is worth keeping.
        return age != 1 or not gains or gains[-1] > _SHORT * cost
    # Gains fall unevenly, so the dearer the Hessian, the longer the run that must ask for it.
    least_age = price * _EVIDENCE
    fewest_gains, most_gains = min(2 + least_age, _TREND), _TREND + int(least_age)
    recent = gains[max(len(gains) - min(age, most_gains), 0) :]
    if age < least_age or len(recent) < fewest_gains or min(recent) <= goal:
        return False
    rate = math.log(recent[0] / min(recent[1:])) / (len(recent) - 1)
    if model.hessian is None:
        rate *= _SPEEDING_UP
    return math.log(min(recent) / goal) > rate * (price + _STEPS_AFTER_REBUILD)


def _stalled(relative_gain: float, evidence_of_separation: int) -> Status:
    if evidence_of_separation:
        return "no_optimum"
    return "converged" if relative_gain < _STALLED_AT_OPTIMUM else "descending"
