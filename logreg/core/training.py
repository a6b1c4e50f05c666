"""One entry point for every solver."""

import math
from collections.abc import Iterable

import numpy as np

from logreg.core.checks import require_number, require_positive
from logreg.core.exact import TOLERANCE, exact_iterates
from logreg.core.first_order import descend
from logreg.core.model import Array, quietly
from logreg.core.objective import Objective
from logreg.core.optimizers import OPTIMIZERS
from logreg.core.trace import ProgressCallback, Recorder, Trace
from logreg.errors import InputError

SOLVERS = (*OPTIMIZERS, "newton", "exact")


def supports_l1(solver: str) -> bool:
    """Whether the solver can reach the true zeros of an L1 or elastic net penalty."""
    return solver == "exact" or (solver in OPTIMIZERS and OPTIMIZERS[solver].proximal)


@quietly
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
    progress: ProgressCallback | None = None,
) -> Trace:
    """Minimize the objective from `start`, or from zeros.

    A first-order solver makes `iterations` passes over the data, or stops once no slope exceeds
    `tol`, and records theta at the iterations in `keep`. "newton" and "exact" go on until the cost
    is within a relative `tol` of the optimum, and record every step.
    """
    if solver not in SOLVERS:
        raise InputError(f"solver must be one of {', '.join(SOLVERS)}, not {solver!r}.")
    if objective.l1 and not supports_l1(solver):
        able = " or ".join(repr(name) for name in SOLVERS if supports_l1(name))
        raise InputError(
            f"solver {solver!r} cannot reach the exact zeros of an L1 penalty. "
            f"Set l1_ratio to 0, or use {able}."
        )
    require_positive("learning_rate", learning_rate)
    require_number("iterations", iterations, 1, whole=True)
    require_number("batch_size", batch_size, 1, whole=True)
    require_number("seed", seed, 0, whole=True)
    if tol is not None:
        require_number("tol", tol, 0)
    theta = objective.zeros() if start is None else np.array(start, dtype=np.float64)
    if theta.shape != objective.zeros().shape or not np.isfinite(np.vdot(theta, theta)):
        raise InputError(f"start must hold finite numbers, in shape {objective.zeros().shape}.")

    if solver not in OPTIMIZERS:
        tol = TOLERANCE if tol is None else max(tol, 1e-15)
        return _solve(objective, theta, tol, Recorder(progress), pure=solver == "newton")
    recorder = Recorder(progress, keep)
    status = descend(
        objective,
        OPTIMIZERS[solver],
        theta,
        recorder,
        learning_rate=learning_rate,
        iterations=iterations,
        batch_size=batch_size,
        seed=seed,
        tol=tol,
    )
    return recorder.finish(status)


def _solve(objective: Objective, theta: Array, tol: float, recorder: Recorder, pure: bool) -> Trace:
    first_cost = objective.cost(theta) if theta.any() else math.log(objective.n_classes)
    recorder.add(theta[None], [first_cost])
    for iterate in exact_iterates(objective, theta, recorder.report, tol, pure=pure):
        recorder.add(iterate.theta[None], [iterate.cost])
        # The number of steps is unknown, so progress is the share of the digits that have settled.
        change = abs(1 - iterate.cost / recorder.costs[-2]) if recorder.costs[-2] else 0
        digits = math.log(max(change, tol)) / math.log(min(tol, 0.1))
        recorder.fraction = max(recorder.fraction, digits)
    return recorder.finish(iterate.status)
