"""The route to the optimum: put the problem in its easiest form, then hand it to `newton`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from logreg.core.curvature import Curvature, SmoothCurvature
from logreg.core.loss import CACHED_CELLS, Loss, Point, require_finite
from logreg.core.model import Array
from logreg.core.newton import Minimizer, Step
from logreg.core.objective import Objective
from logreg.core.sparse import SparseCurvature

TOLERANCE = 1e-10


class Coordinates:
    """The same loss in better coordinates, with the maps there and back.

    Columns far from zero are centred, since their offset would swamp their spread in every sum.
    A table much wider than tall is rotated onto the span of its rows, where the optimum lies
    unless there is an L1 penalty.
    """

    def __init__(self, objective: Objective, sparse: bool) -> None:
        self.sparse = sparse
        X, loss = objective.X, objective.loss
        m, n = X.shape
        # A median is one of the column's own values, so a constant column becomes exactly zero.
        some = np.sort(X[:: m // 32 + 1], axis=0)
        low, median, high = some[len(some) // 8], some[len(some) // 2], some[-1 - len(some) // 8]
        self._centre = np.where(np.abs(median) > 4 * (high - low), median, 0)
        self._basis = None
        if n > 2 * m and not sparse:
            require_finite(np.einsum("ij,ij->j", X, X))
            # Largest columns first, or their rounding error would drown the smallest.
            order = np.argsort(low - high)
            basis, triangle = np.linalg.qr((X[:, order] - self._centre[order]).T)
            self._basis = basis[np.argsort(order)]
            loss = replace(loss, X=triangle.T)
        elif X.size <= CACHED_CELLS:
            loss = replace(loss, X=np.subtract(X, self._centre, order="F"))
        elif self._centre.any():
            loss = replace(loss, centre=self._centre)
        self.loss = loss

    def inward(self, theta: Array) -> Array:
        w, b = theta[:-1], theta[-1] + self._centre @ theta[:-1]
        theta = np.concatenate([w if self._basis is None else self._basis.T @ w, [b]])
        if theta.ndim == 2:
            level = theta[-1:] if self.sparse else theta
            level -= level.mean(axis=1, keepdims=True)
        return theta

    def outward(self, theta: Array) -> Array:
        w = theta[:-1] if self._basis is None else self._basis @ theta[:-1]
        b = theta[-1] - self._centre @ w
        return np.concatenate([w, [b - b.mean() if b.ndim else b]])

    def minimizer(self, theta: Array) -> Minimizer:
        model = (SparseCurvature if self.sparse else SmoothCurvature)(self.loss)
        return Minimizer(model, _checked(self.loss.at(self.inward(theta))))


def exact_steps(
    objective: Objective,
    start: Array,
    pulse: Callable[[], None],
    tol: float = TOLERANCE,
    *,
    pure: bool = False,
) -> Iterator[Step]:
    """Each step from `start` to the optimum. `pure` makes them all Newton's, with no short cut."""
    coordinates = Coordinates(objective, sparse=objective.l1 > 0)
    minimizer = None
    if not (pure or coordinates.sparse or start.any()):
        minimizer = _head_start(objective, coordinates.loss)
    if minimizer:
        theta = minimizer.here.theta
        yield Step(coordinates.outward(theta), minimizer.here.loss + objective.penalty(theta))
    else:
        minimizer = coordinates.minimizer(start)
    for step in minimizer.steps(objective, tol, bounded=objective.surely_has_optimum, pure=pure):
        yield step._replace(theta=coordinates.outward(step.theta))
        pulse()


def _head_start(objective: Objective, loss: Loss) -> Minimizer | None:
    """On tall data, fit a sample of the rows, and start from its optimum and its Hessian.

    A sample can mislead, for instance by missing a rare category. That costs only time: steps are
    checked on all the rows, and a Hessian that gives slow progress is replaced.
    """
    (m, n), classes = loss.X.shape, loss.target.shape[1:]
    size = max(m // 16, 40 * (n + 1), 1000)
    if size > m // 4:
        return None
    # One row at random from each run of rows, so that sorted or periodic data is sampled fairly.
    rows = np.arange(size) * (m // size) + np.random.default_rng(0).integers(m // size, size=size)
    share = loss.share[rows]
    if not share.any():
        return None
    target = np.asfortranarray(loss.target[rows])
    sample = Loss(loss.X[rows], target, share / share.sum(), loss.centre)
    rough = _head_start(objective, sample) or Minimizer(
        SmoothCurvature(sample), _checked(sample.at(np.zeros((n + 1, *classes))))
    )
    for _ in islice(rough.steps(objective, 0.3 * n / size, bounded=True), 20):
        pass
    here = _checked(loss.at(rough.here.theta))
    if here.loss + objective.penalty(here.theta) >= math.log(objective.n_classes):
        return None
    model: Curvature = SmoothCurvature(loss)
    model.hessian, model.built_at, model.age = sample.hessian(rough.here.z), here.z, 1
    return Minimizer(model, here)


def _checked(point: Point) -> Point:
    require_finite(point.gradient)
    return point
