"""The steps on a float32 copy of the table. Their result is only a start, so little is checked.

Near the optimum the cost is flat, so seven digits of the slope are enough for fourteen of it.
"""

from collections.abc import Callable
from dataclasses import replace

from logreg.core.exact.curvature import Curvature
from logreg.core.exact.line_search import FEW_TRIES, line_search
from logreg.core.exact.newton import PAST_THE_GOAL
from logreg.core.exact.problem import Position
from logreg.core.model import Array

_DIGITS = 1e-7  # A smaller relative fall in cost is lost in rounding...
_MOST_BLIND_STEPS = 30  # ...so only this many such steps are taken on trust.
_LEAST_COST = 0.01  # Each row's loss is rounded as if it were 1, which sets a floor on that.
_TREND = 3  # Steps that show how quickly the gains fall.
_UNEVEN = 4  # How many times less than its forerunners one step may cut the gain by.
_LEAST_CUT, _MOST_CUT = 0.1, 30  # Slow steps underrate what is left, and quick ones may be luck.


def fit_roughly(
    model: Curvature, here: Position, tol: float, report: Callable[[], None]
) -> tuple[Curvature, Array]:
    """The model, and a theta from which float64 will probably find nothing left to gain."""
    sampled, theta, blind_steps = model.hessian, here.theta, 0
    gains: list[float] = []
    while blind_steps <= _MOST_BLIND_STEPS:
        if model.rebuild_pays(gains, here.cost, tol * here.cost):
            if blind_steps:  # The Hessian had better be one that can vouch for the result.
                break
            model = model.rebuilt(here)
        step, gain, model = model.propose(here)
        recent = gains[-min(model.age, _TREND) :] if model.age else []
        goal = tol * here.cost * _next_cut(recent, gain)
        if gain <= goal * PAST_THE_GOAL or (gain <= goal and model.vouches(here, gain, goal)):
            theta = here.theta + step
            break
        if (there := line_search(model.problem, here, step, gain, FEW_TRIES)) is None:
            break
        blind_steps += here.cost - there.cost < _DIGITS * max(here.cost, _LEAST_COST)
        gains.append(gain)
        model, here, theta = model.after_step(here, there, gain), there, there.theta
        report()
    # A float32 Hessian still guides the steps, but is too coarse to vouch for the result.
    return model if model.hessian is sampled else replace(model, built_at=None), theta


def _next_cut(recent: list[float], gain: float) -> float:
    """How many times smaller than this gain all later ones will be together, by the recent ones."""
    if not (recent and gain):
        return 1
    cut = (recent[0] / gain) ** (1 / len(recent))
    return min(max((cut - 1) / _UNEVEN, _LEAST_CUT), _MOST_CUT)
