"""Fits along a sequence of penalties."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from logreg.core.model import Array
from logreg.core.newton import newton
from logreg.core.objective import Objective


def largest_useful_lam(objective: Objective) -> float:
    prior = np.log(np.bincount(objective.y, objective.share, objective.n_classes))
    theta = objective.zeros()
    theta[-1] = prior[1] - prior[0] if theta.ndim == 1 else prior
    slope = abs(objective.gradient(theta)[:-1]).max()
    return float(objective.m * slope / (objective.l1_ratio or 1))


def solve_path(
    objective: Objective, lams: Sequence[float] | Array, progress: Callable | None = None
) -> Array:
    thetas = [objective.zeros()]
    for lam in lams:
        thetas.append(newton(replace(objective, lam=lam), thetas[-1]).theta)
    return np.array(thetas[1:])
