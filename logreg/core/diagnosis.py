"""Judge a finished first-order run by how its cost moved."""

import numpy as np

from logreg.core.exact import exact_iterates
from logreg.core.objective import Objective
from logreg.core.optimizers import Optimizer
from logreg.core.trace import Recorder, Status

# Relative differences in cost below these count as none.
_CLOSE = 1e-4
_BATCH_NOISE = 1e-2


def confirm(objective: Objective, recorder: Recorder) -> Status:
    """The run met its tolerance, which means convergence only if there is an optimum."""
    return "converged" if objective.surely_has_optimum else _verify(objective, recorder, gap=1)


def status_of(objective: Objective, optimizer: Optimizer, recorder: Recorder) -> Status:
    costs = np.array(recorder.costs)
    span = max(len(costs) // 4, min(len(costs) // 2, 10))
    recent, earlier = costs[-span:], costs[-2 * span : -span]
    falling = recent.mean() < earlier.mean() - recent.std()
    noise = _BATCH_NOISE if optimizer.batches else _CLOSE
    best = np.minimum.accumulate(costs)[-span:]
    bouncing = (recent - best).mean() > noise * best[-1]
    if bouncing and not (optimizer.ripples and falling and costs[-1] < costs[0]):
        return "oscillating"
    if falling and costs[-2] - costs[-1] > _CLOSE * costs[-1]:
        return "descending"
    return _verify(objective, recorder, _CLOSE if falling else noise)


def _verify(objective: Objective, recorder: Recorder, gap: float) -> Status:
    """A flat cost may only mean a low rate, so see whether the exact solver can do better.

    It usually can at its first step, and is then stopped.
    """
    status: Status = "descending"
    for iterate in exact_iterates(objective, recorder.theta, recorder.report):
        if iterate.cost < (1 - gap) * recorder.costs[-1]:
            return "descending"
        status = iterate.status
    return status
