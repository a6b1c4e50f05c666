"""How far to go along a proposed step."""

from logreg.core.exact.problem import Position, Problem
from logreg.core.exact.separation import leap
from logreg.core.model import Array

FRESH_TRIES = 30  # When there is no better model to turn to.
FEW_TRIES = 6  # When a new Hessian, or float64, would give a better step.

_FAIR_PART = 1e-4  # Of the promised fall in cost: Armijo's usual condition.
_MOST_PROMISE = 4  # Times the cost. No cost falls below zero, so a longer step is too long.
_MOST_SHORTENING = 0.1  # At one try, since the parabola is a poor guide far from the start.
_INSIDE = 0.9  # Of the longest safe leap, so that the next try is not refused by a hair.
_ROUNDING = {8: 1e-14, 4: 1e-6}  # The relative error in a cost, by a float's bytes.


def line_search(
    problem: Problem, here: Position, step: Array, gain: float, tries: int
) -> Position | None:
    """The end of the step, shortened until the cost falls by a fair part of its `gain`."""
    length = 1.0 if gain <= _MOST_PROMISE * here.cost else _MOST_PROMISE * here.cost / gain
    ceiling = here.cost * (1 + _ROUNDING[here.z.itemsize])
    for _ in range(tries):
        there, promised = problem.at(here.theta + length * step), length * gain
        if not problem.bounded and (too_far := leap(here, there)) > 1:
            length *= _INSIDE / too_far
        elif there.cost <= ceiling - _FAIR_PART * promised:
            return there
        else:  # Go to the bottom of the parabola through what is known.
            length *= max(_MOST_SHORTENING, promised / (2 * (there.cost - here.cost + promised)))
    return None
