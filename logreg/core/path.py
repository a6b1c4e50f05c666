"""Converged fits along a sequence of penalties."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logreg.core.checks import require_positive
from logreg.core.coordinates import Coordinates
from logreg.core.exact import TOLERANCE, minimizer_at
from logreg.core.model import Array, quietly
from logreg.core.objective import Objective
from logreg.core.trace import Progress, Recorder


def largest_useful_lam(objective: Objective) -> float:
    """The least lam at which every weight is zero. L2 zeroes none, so it gets pure L1's value."""
    pull = np.abs(objective.gradient(_bias_only(objective))[:-1]).max(initial=0)
    # Rounded up, or rounding error could leave one weight at 1e-16.
    return float(objective.m * pull / (objective.l1_ratio or 1) * (1 + 1e-9))


@quietly
def solve_path(
    objective: Objective, lams: Sequence[float] | Array, progress: Progress | None = None
) -> Array:
    """The optimal theta for each lam, stacked. It is quickest from the largest lam down.

    Each fit starts from the last one's optimum and curvature. `objective.lam` is ignored.
    """
    for lam in lams:
        require_positive("Each of lams", lam)
    sparse, bounded = objective.l1_ratio > 0, bool(objective.class_shares.all())
    coordinates = Coordinates(replace(objective, lam=1.0))
    minimizer = minimizer_at(coordinates.loss, coordinates.inward(_bias_only(objective)), sparse)
    recorder = Recorder(progress)
    optima: list[Array] = []
    for done, lam in enumerate(lams):
        if done >= 2 and lams[done - 2] > lams[done - 1] > lam:
            # Weights move in nearly straight lines against log(lam). Under L1 they stop at zero.
            ahead = math.log(lam / lams[done - 1]) / math.log(lams[done - 1] / lams[done - 2])
            guess = optima[-1] + min(ahead, 1) * (optima[-1] - optima[-2])
            if sparse:
                guess[:-1] *= guess[:-1] * optima[-1][:-1] > 0
            minimizer.here = coordinates.loss.at(guess)
        for step in minimizer.steps(replace(objective, lam=lam), 10 * TOLERANCE, bounded=bounded):
            theta, cost, _ = step
            recorder.report()
        optima.append(theta)
        recorder.costs.append(cost)
        recorder.fraction = (done + 1) / len(lams)
    thetas = np.array([coordinates.outward(theta) for theta in optima])
    return thetas.reshape(len(lams), *objective.zeros().shape)


def _bias_only(objective: Objective) -> Array:
    """The best model without weights: it predicts each class's share of the rows."""
    log_shares = np.log(np.maximum(objective.class_shares, 1e-12))
    theta = objective.zeros()
    theta[-1] = log_shares[1] - log_shares[0] if theta.ndim == 1 else log_shares
    return theta
