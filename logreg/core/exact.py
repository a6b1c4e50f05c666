"""The quickest route to the optimum for a table's shape. The steps themselves are in `newton`."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, pairwise

import numpy as np

from logreg.core.coordinates import Coordinates
from logreg.core.curvature import NeedsRotation, SmoothCurvature, WideCurvature
from logreg.core.loss import CACHED_CELLS, Loss, require_finite
from logreg.core.model import Array
from logreg.core.newton import Minimizer, Step
from logreg.core.objective import Objective
from logreg.core.sparse import SparseCurvature

TOLERANCE = 1e-9

Pulse = Callable[[], None]  # Called after every step, so that a long fit can report or be stopped.


def exact_steps(
    objective: Objective, start: Array, pulse: Pulse, tol: float = TOLERANCE, *, pure: bool = False
) -> Iterator[Step]:
    """Each step from `start` to the optimum. `pure` makes them all Newton's, with no short cut."""
    sparse, bounded = objective.l1 > 0, objective.surely_has_optimum

    def steps(start: Array, rotate: bool) -> Iterator[Step]:
        coordinates = Coordinates(objective, rotate=rotate)
        loss, minimizer = coordinates.loss, None
        if not (pure or sparse or start.any()):
            minimizer = _from_sample(objective, loss, pulse)
            minimizer = minimizer or _from_float32(objective, loss, pulse, tol)
        if minimizer:
            theta = minimizer.here.theta
            yield Step(coordinates.outward(theta), minimizer.here.loss + objective.penalty(theta))
        else:
            minimizer = minimizer_at(loss, coordinates.inward(start), sparse)
        for step in minimizer.steps(objective, tol, bounded=bounded, pure=pure):
            yield step._replace(theta=coordinates.outward(step.theta))
            pulse()

    if bounded and not pure and objective.X.size > CACHED_CELLS // 8:
        # Rotating a wide table costs more than most fits do, so first try without.
        with suppress(NeedsRotation):
            for step in steps(start, rotate=False):
                start = step.theta
                yield step
            return
    yield from steps(start, rotate=True)


def minimizer_at(loss: Loss, theta: Array | None = None, sparse: bool = False) -> Minimizer:
    m, n = loss.X.shape
    here = loss.at(np.zeros((n + 1, *loss.target.shape[1:])) if theta is None else theta)
    require_finite(here.gradient)
    model = SparseCurvature if sparse else WideCurvature if n > m else SmoothCurvature
    return Minimizer(model(loss), here)


def _from_sample(objective: Objective, loss: Loss, pulse: Pulse) -> Minimizer | None:
    """On tall data, fit a sample of the rows, and start from its optimum and its Hessian.

    A sample can mislead, for instance by missing a rare category. That costs only time: steps are
    checked on all the rows, and a Hessian that gives slow progress is replaced.
    """
    m, n = loss.X.shape
    size = max(m // 16, 40 * (n + 1), 1000)
    if size > m // 4 or n * objective.n_classes > 2000:
        return None
    # One row at random from each run of rows, so that sorted or periodic data is sampled fairly.
    rows = ((np.arange(size) + np.random.default_rng(0).random(size)) * (m / size)).astype(np.intp)
    share = loss.share[rows]
    if not share.any():
        return None
    target = np.asfortranarray(loss.target[rows])
    sample = Loss(loss.X[rows], target, share / share.sum(), loss.centre)
    rough = _from_sample(objective, sample, pulse) or minimizer_at(sample)
    for _ in islice(rough.steps(objective, 0.3 * (n + 1) / size, bounded=True), 20):
        pulse()
    minimizer = minimizer_at(loss, rough.here.theta)
    here, model = minimizer.here, minimizer.model
    if here.loss + objective.penalty(here.theta) >= math.log(objective.n_classes):
        return None
    model.hessian, model.built_at, model.age = sample.hessian(rough.here.z), here.z, 1
    return minimizer


def _from_float32(objective: Objective, loss: Loss, pulse: Pulse, tol: float) -> Minimizer | None:
    """On large data too wide to sample, find the first six digits at twice the speed."""
    if loss.X.size < 4 * CACHED_CELLS or not objective.surely_has_optimum:
        return None
    halved = np.empty_like(loss.X, np.float32)
    for rows, X in loss.blocks(loss.block_rows):
        halved[rows] = X
    single = Loss(halved, loss.target, loss.share)
    if not (single.moments[1] < 1e20).all():
        return None
    rough = minimizer_at(single)
    noise = 1e-5 / math.sqrt(len(halved))  # A smaller relative fall in cost may be rounding error.
    for before, after in pairwise(rough.steps(objective, tol, bounded=True)):
        pulse()
        if before.cost - after.cost < noise * after.cost:
            break
    # What the model has learnt still guides the steps, but is too coarse to vouch for the result.
    rough.model.loss, rough.model.built_at = loss, None
    return Minimizer(rough.model, loss.at(rough.here.theta))
