"""Converged fits along a sequence of penalties."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logreg.core.checks import require_positive
from logreg.core.exact.coordinates import Coordinates
from logreg.core.exact.head_start import checked_start, first_model
from logreg.core.exact.newton import minimize
from logreg.core.exact.problem import Problem
from logreg.core.exact.routes import TOLERANCE
from logreg.core.model import Array, quietly
from logreg.core.objective import Objective
from logreg.core.trace import ProgressCallback, Recorder

_PATH_TOLERANCE = 10 * TOLERANCE  # A path is drawn and scored, for which eight digits are plenty.
_MOST_SPEEDING_UP = 1.5  # From one lam to the next. More is the jump of a weight that has entered.
_FURTHEST_AHEAD = 1.5  # Times the last spacing of the lams. Further, a trend is no guide.
_ROUNDED_UP = 1 + 1e-9  # Or rounding error could leave one weight at 1e-16.
_LEAST_SHARE = 1e-12  # Gives a class without rows a finite bias.


def largest_useful_lam(objective: Objective) -> float:
    """The least lam at which every weight is zero. L2 zeroes none, so it gets pure L1's value."""
    pull = np.abs(objective.gradient(_bias_only(objective))[:-1]).max(initial=0)
    return float(objective.m * pull / (objective.l1_ratio or 1) * _ROUNDED_UP)


@quietly
def solve_path(
    objective: Objective, lams: Sequence[float] | Array, progress: ProgressCallback | None = None
) -> Array:
    """The optimal theta for each lam, stacked. It is quickest from the largest lam down.

    Each fit starts from the last one's optimum and curvature. `objective.lam` is ignored.
    """
    for lam in lams:
        require_positive("Each of lams", lam)
    unit = replace(objective, lam=1.0)
    coordinates, bounded = Coordinates.of(unit), unit.surely_has_optimum
    model = first_model(Problem(coordinates.loss, unit.l1, unit.l2, bounded))
    recorder = Recorder(progress)
    optima: list[Array] = []
    for lam in lams:
        problem = Problem(coordinates.loss, lam * unit.l1, lam * unit.l2, bounded)
        if optima:
            guess = _extrapolated(optima, lams, stop_at_zero=unit.l1 > 0)
        else:
            guess = coordinates.inward(_bias_only(objective))
        model = model.with_penalty(problem)
        # Without a Hessian of its own, L-BFGS underrates the gap, so it is asked for a digit more.
        tol = _PATH_TOLERANCE / (10 if model.built_at is None and not unit.l1 else 1)
        for iterate in minimize(model, checked_start(problem, guess), tol):
            model = iterate.model
            recorder.report()
        optima.append(iterate.theta)
        recorder.costs.append(iterate.cost)
        recorder.fraction = len(optima) / len(lams)
    thetas = np.array([coordinates.outward(theta) for theta in optima])
    return thetas.reshape(len(lams), *objective.zeros().shape)


def _extrapolated(optima: list[Array], lams: Sequence[float] | Array, stop_at_zero: bool) -> Array:
    """A guess at the next lam's optimum. Weights move smoothly against log(lam)."""
    done = len(optima)
    first = max(done - 3, 0)
    spacings = -np.diff(np.log(lams[first : done + 1]))
    if done < 2 or not (spacings > 0).all():
        return optima[-1]
    *earlier, speed = (
        np.diff(optima[first:], axis=0).reshape(len(spacings) - 1, -1) / spacings[:-1, None]
    )
    trend = 1.0
    if earlier and earlier[0].any():  # They speed up, and slow down near the unpenalized optimum.
        trend = np.clip(speed.dot(earlier[0]) / earlier[0].dot(earlier[0]), 0, _MOST_SPEEDING_UP)
    ahead = trend * min(spacings[-1], _FURTHEST_AHEAD * spacings[-2])
    guess = optima[-1] + ahead * speed.reshape(optima[-1].shape)
    if stop_at_zero:
        guess[:-1] *= guess[:-1] * optima[-1][:-1] > 0
    return guess


def _bias_only(objective: Objective) -> Array:
    """The best model without weights: it predicts each class's share of the rows."""
    log_shares = np.log(np.maximum(objective.class_shares, _LEAST_SHARE))
    theta = objective.zeros()
    theta[-1] = log_shares[1] - log_shares[0] if theta.ndim == 1 else log_shares
    return theta
