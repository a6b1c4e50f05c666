"""Converged fits along a sequence of penalties."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logreg.core.checks import require_positive
from logreg.core.exact import TOLERANCE, Coordinates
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
    coordinates = Coordinates(objective, sparse=objective.l1_ratio > 0)
    minimizer = coordinates.minimizer(_bias_only(objective))
    bounded = bool(objective.class_shares.all())
    recorder = Recorder(progress)
    thetas = np.empty((len(lams), *objective.zeros().shape))
    for index, lam in enumerate(lams):
        for step in minimizer.steps(replace(objective, lam=lam), TOLERANCE, bounded=bounded):  # noqa: B007
            recorder.report()
        thetas[index] = coordinates.outward(step.theta)
        recorder.costs.append(step.cost)
        recorder.fraction = (index + 1) / len(lams)
    return thetas


def _bias_only(objective: Objective) -> Array:
    """The best model without weights: it predicts each class's share of the rows."""
    log_shares = np.log(np.maximum(objective.class_shares, 1e-12))
    theta = objective.zeros()
    theta[-1] = log_shares[1] - log_shares[0] if theta.ndim == 1 else log_shares
    return theta
