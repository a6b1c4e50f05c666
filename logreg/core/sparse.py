"""The quadratic model under an L1 penalty, whose minimum has true zeros."""

import numpy as np

from logreg.core.curvature import Curvature
from logreg.core.loss import Loss, Point
from logreg.core.model import Array

_SPARE_COLUMNS = 32  # At least this many columns with zero weights are covered, ready to enter.


class SparseCurvature(Curvature):
    """A BFGS-updated Hessian of the columns that are in use or nearest to entering."""

    hessian: Array

    def __init__(self, loss: Loss) -> None:
        super().__init__(loss)
        self._covered = np.array([loss.X.shape[1]])  # Rows of theta. The bias is always the last.

    @property
    def width(self) -> int:
        return len(self._covered) - 1

    def rebuild(self, here: Point) -> None:
        urgency = self._urgency(here)
        in_use = np.count_nonzero(urgency == np.inf)
        count = in_use + max(_SPARE_COLUMNS, in_use // 2)
        columns = np.sort(np.argsort(-urgency)[:count])
        self._covered = np.append(columns, len(urgency))
        self.hessian = self.loss.hessian(here.z, None if count >= len(urgency) else columns)
        self.built_at, self.age = here.z, 0

    def propose(self, here: Point) -> Array:
        if self.built_at is None or (self.age and self._overlooks_a_column(here)):
            self.rebuild(here)
        theta = here.theta[self._covered]
        l1 = np.full(theta.shape, self.l1)
        l1[-1] = 0
        gradient = self.smooth_gradient(here)[self._covered]
        goal = solve_lasso(
            self.penalized(self.hessian), gradient.ravel(), theta.ravel(), l1.ravel()
        )
        step = np.zeros(here.theta.shape)
        step[self._covered] = goal.reshape(theta.shape) - theta
        if step.ndim == 2:
            step[-1] -= step[-1].mean()
        return step

    def learn(self, step: Array, change: Array) -> None:
        step, change = step[self._covered].ravel(), change[self._covered].ravel()
        expected = self.hessian.dot(step)
        bend, expected_bend = step.dot(change), step.dot(expected)
        if min(bend, expected_bend) > 1e-100:
            pair = np.array([change, expected])
            self.hessian += (pair.T / [bend, -expected_bend]) @ pair

    def _urgency(self, here: Point) -> Array:
        """For each column: infinity if it has a weight, or else how hard the loss pulls at it."""
        pull = np.where(here.theta, np.inf, np.abs(here.gradient))[:-1]
        return pull if pull.ndim == 1 else pull.max(axis=1)

    def _overlooks_a_column(self, here: Point) -> bool:
        if self.width == self.loss.X.shape[1]:
            return False
        return bool(np.delete(self._urgency(here), self._covered[:-1]).max() > self.l1)


def solve_lasso(hessian: Array, gradient: Array, start: Array, l1: Array) -> Array:
    """Minimize gradient·d + dᵀ hessian d / 2 + l1·|x| over x = start + d, by active sets.

    With the signs of x fixed, the minimum is one linear solve. Entries that would change sign are
    dropped, and zeros that are pulled harder than their penalty are let in, until neither happens.
    """
    # The damping lets collinear columns be solved for. It moves no optimum, since there d is 0.
    np.fill_diagonal(hessian, np.maximum(hessian.diagonal() * (1 + 1e-13), 1e-100))
    scale = 1 / np.sqrt(hessian.diagonal())
    hessian *= scale
    hessian *= scale[:, None]
    x, slope, l1 = start / scale, gradient * scale, l1 * scale
    free, entry = l1 == 0, l1 * (1 + 1e-10)
    sign = np.where(x, np.sign(x), -np.sign(slope) * (np.abs(slope) > entry)) * ~free
    for _ in range(10 * len(x)):
        active = np.flatnonzero(free | (sign != 0))
        move = np.zeros(len(x))
        move[active] = np.linalg.solve(hessian[active][:, active], -(slope + l1 * sign)[active])
        crossing = np.flatnonzero((x + move) * sign < 0)
        if len(crossing):
            move, dropped = _stop_at_zeros(hessian, slope + l1 * sign, x, move, crossing)
            sign[dropped] = 0
        x += move
        slope += hessian.dot(move)
        if not len(crossing):
            entering = (sign == 0) & ~free & (np.abs(slope) > entry)
            if not entering.any():
                break
            sign[entering] = -np.sign(slope[entering])
    return x * scale


def _stop_at_zeros(
    hessian: Array, slope: Array, x: Array, move: Array, crossing: np.ndarray
) -> tuple[Array, np.ndarray]:
    """Shorten a move so that no entry changes sign. Also returns the entries that end at zero."""
    reach = -x[crossing] / move[crossing]
    first = crossing[reach == reach.min()]
    cautious, bold = reach.min() * move, move
    cautious[first], bold[crossing] = -x[first], -x[crossing]
    # Dropping all of them at once saves solves, but only the cautious move is sure to descend.
    if bold.dot(slope + hessian.dot(bold) / 2) < cautious.dot(slope + hessian.dot(cautious) / 2):
        return bold, crossing
    return cautious, first
