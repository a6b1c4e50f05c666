"""Which rows one pass of mini-batches visits."""

import numpy as np
from numpy.typing import NDArray

from logreg.core.objective import Objective

MOST_VISITED = 10_000  # Counted cases in one pass, unless there are more rows than that.


def is_counted(objective: Objective) -> bool:
    """Whether the weights are whole numbers, and so stand for repeated rows."""
    return objective.sample_weight is not None and not np.any(objective.sample_weight % 1)


def epoch_size(objective: Objective) -> int:
    """The cases in one pass: all of them, or a fresh draw if the counts make too many."""
    rows = len(objective.y)
    return min(round(objective.m), max(rows, MOST_VISITED)) if is_counted(objective) else rows


def epoch_rows(objective: Objective, rng: np.random.Generator) -> NDArray[np.intp]:
    """One pass's rows, shuffled. A counted row comes once for each case, with no further weight."""
    rows, size = len(objective.y), epoch_size(objective)
    if objective.sample_weight is None or not is_counted(objective):
        return rng.permutation(rows)
    if size < objective.m:
        return rng.choice(rows, size, p=objective.loss.share)
    return rng.permutation(np.arange(rows).repeat(objective.sample_weight.astype(np.intp)))
