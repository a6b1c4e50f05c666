"""One entry point for every solver."""

from collections.abc import Callable, Iterable

import numpy as np

from logreg.core.model import Array
from logreg.core.newton import newton
from logreg.core.objective import Objective
from logreg.core.optimizers import RULES
from logreg.core.trace import Status, Trace
from logreg.errors import InputError

SOLVERS = (*RULES, "newton", "exact")


def supports_l1(solver: str) -> bool:
    return solver in ("gd", "exact")


def train(
    objective: Objective,
    solver: str = "exact",
    *,
    learning_rate: float = 0.01,
    iterations: int = 1000,
    batch_size: int = 32,
    seed: int = 0,
    start: Array | None = None,
    tol: float | None = None,
    keep: Iterable[int] = (),
    progress: Callable[[float, Array], object] | None = None,
) -> Trace:
    if objective.l1 and not supports_l1(solver):
        raise InputError(f"solver {solver!r} cannot use an L1 penalty. Use 'exact' or 'gd'.")
    theta = objective.zeros() if start is None else np.array(start, dtype=float)
    if solver not in RULES:
        return newton(objective, theta)
    rule, rng, keep, m = RULES[solver](), np.random.default_rng(seed), set(keep), len(objective.y)
    costs, kept = [objective.cost(theta)], {0: theta}
    status: Status = "descending"
    for i in range(1, iterations + 1):
        batches: list = [slice(None)]
        if solver == "sgd":
            batches = np.split(rng.permutation(m), range(batch_size, m, batch_size))
        new = theta
        for rows in batches:
            new = rule(new, objective.gradient(new, rows), learning_rate)
            new[:-1] -= new[:-1].clip(-learning_rate * objective.l1, learning_rate * objective.l1)
        J = objective.cost(new)
        if not J < 1e12:
            status = "diverged"
            break
        theta = new
        costs.append(J)
        if i in keep:
            kept[i] = theta
        if progress and i % 100 == 0:
            progress(i / iterations, np.array(costs))
        if tol and abs(costs[-2] - J) < tol:
            break
    kept[len(costs) - 1] = theta
    if status != "diverged":
        if solver != "sgd" and np.diff(costs)[len(costs) // 2 - 1 :].max() > 1e-4:
            status = "oscillating"
        elif objective.lam and abs(objective.gradient(theta)).max() < 1e-5:
            status = "converged"
    return Trace(theta, np.array(costs), np.array(list(kept)), np.array([*kept.values()]), status)
