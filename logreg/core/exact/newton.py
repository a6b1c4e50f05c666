"""The loop of the second-order solvers: propose a step, shorten it if need be, and repeat.

A step's `gain` is the fall in cost that the slope promises for it. Near the optimum that is twice
the distance left, which makes it the measure of convergence: it must fall to the `goal`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from logreg.core.exact.curvature import Curvature, Proposal
from logreg.core.exact.line_search import FEW_TRIES, FRESH_TRIES, line_search
from logreg.core.exact.problem import Position
from logreg.core.exact.separation import creeps, verdict
from logreg.core.model import Array
from logreg.core.trace import Status

_MOST_STEPS = 2000  # A guard. Fits take tens of steps, and the worst a few hundred.

# Gains, as shares of the cost.
_ABSURD = 100  # No cost falls below zero, so the model knows nothing.
_EARLY = 0.05  # The loss still flattens ahead of the step, which therefore falls short.
_STALLED_AT_OPTIMUM = 1e-6  # Where rounding stops all progress, this close counts as converged.
_LOOSEST_TOL = 1e-7  # A tolerance that rounding defeats is loosened tenfold a step, to this.

_CLEARLY_WORSE = 1.001  # Than the cost at zero: by more than rounding error.
_DEAR = 10  # A price in steps above which it pays to go on past the goal, to avoid a Hessian...
PAST_THE_GOAL = 1e-3  # ...as far as this share of it.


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
    evidence = 0
    if problem.l1 and not model.vouches(here, PAST_THE_GOAL, 1):
        model = model.rebuilt(here, exact=exact)  # It would be needed at the end, so use it now.
    for _ in range(_MOST_STEPS):
        goal = tol * here.cost
        if not model.is_fresh(here) and (pure or model.rebuild_pays(gains, here.cost, goal)):
            model = model.rebuilt(here, exact=exact)
        (step, gain, model), settled = _judged_proposal(model, here, goal, exact)
        if settled and problem.bounded and model.price and model.penalty_vouches(here, goal):
            # A last step would need a pass of its own: a slight gain may come with a long move.
            yield Iterate(here.theta, here.cost, "converged", model)
            return

        there = _advance(model, here, step, gain, pure)
        if there is None and model.is_fresh(here):
            # Rounding error hides any further progress.
            yield Iterate(here.theta, here.cost, _stalled(gain / here.cost, evidence), model)
            return
        if there is None:
            model = model.rebuilt(here, exact=exact)
            continue
        if there.cost >= here.cost:
            tol = max(tol, min(10 * tol, _LOOSEST_TOL))

        gains.append(gain)
        status: Status = "descending"
        if not problem.bounded:
            status, evidence = verdict(problem.loss, here, there, gain, settled, evidence)
        elif settled and creeps(problem.loss, here, there):
            model = replace(model, built_at=None)  # Only a new Hessian can tell when that ends.
        elif settled:
            status = "converged"
        model, here = model.after_step(here, there, gain), there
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
        patient = model.vouches(here, goal * PAST_THE_GOAL, goal) if problem.l1 else problem.l2 > 0
    absurd = model.hessian is not None and not gain < _ABSURD * here.cost
    if gain > goal * (PAST_THE_GOAL if patient else 1) and not absurd:
        return proposal, False
    return _judged_proposal(model.rebuilt(here, exact=exact), here, goal, exact)


def _advance(
    model: Curvature, here: Position, step: Array, gain: float, pure: bool
) -> Position | None:
    """The next position, or None if the step leads nowhere lower."""
    problem = model.problem
    if not gain < _ABSURD * here.cost and here.cost > _CLEARLY_WORSE * problem.cost_at_zero:
        # Far out every probability is 0 or 1 and curvature is no guide, but zero is better.
        return problem.at(here.theta / 2)
    tries = FRESH_TRIES if model.is_fresh(here) else FEW_TRIES
    there = line_search(problem, here, step, gain, tries)
    early = gain > _EARLY * here.cost and problem.bounded
    if there and early and not (pure or problem.l1 or model.price):
        further = problem.at(2 * there.theta - here.theta)
        return further if further.cost < there.cost else there
    return there


def _stalled(relative_gain: float, evidence_of_separation: int) -> Status:
    if evidence_of_separation:
        return "no_optimum"
    return "converged" if relative_gain < _STALLED_AT_OPTIMUM else "descending"
