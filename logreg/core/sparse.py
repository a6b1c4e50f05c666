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
        n, columns = self.loss.X.shape[1], None
        if n > _SPARE_COLUMNS:
            urgency = self._urgency(here)
            in_use = int(np.count_nonzero(urgency == np.inf))
            if (count := in_use + max(_SPARE_COLUMNS, in_use // 2)) < n:
                columns = np.sort(np.argsort(-urgency)[:count])
        self._covered = np.arange(n + 1) if columns is None else np.append(columns, n)
        self.hessian = self.loss.hessian(here.z, columns)
        self.built_at, self.age = here.z, 0

    def propose(self, here: Point) -> Array:
        if self.built_at is None or (self.age and self._overlooks_a_column(here)):
            self.rebuild(here)
        theta = here.theta[self._covered]
        l1 = np.full(theta.shape, self.l1)
        l1[-1] = 0
        gradient = self.smooth_gradient(here)[self._covered]
        # Under softmax, adding the same to a feature's K weights changes only the penalty. Pure
        # L1 is then least when the middle weight is zero, so one zero is held while the rest move.
        sliding = theta.ndim == 2 and not self.l2
        if sliding:
            quietest = np.where(theta[:-1], np.inf, np.abs(gradient[:-1])).argmin(axis=1)
            held = np.arange(self.width), quietest
            l1[held] = np.where(theta[held], self.l1, 1e100)
        goal = solve_lasso(
            self.penalized(self.hessian), gradient.ravel(), theta.ravel(), l1.ravel()
        ).reshape(theta.shape)
        if sliding:
            middle = np.sort(goal[:-1], axis=1)[:, [(self.outputs - 1) // 2, self.outputs // 2]]
            goal[:-1] -= np.where(middle[:, :1] > 0, middle[:, :1], np.minimum(middle[:, 1:], 0))
        step = np.zeros(here.theta.shape)
        step[self._covered] = goal - theta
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
    free, entry = l1 == 0, np.where(l1, l1 * (1 + 1e-10), np.inf)
    sign = np.where(x, np.sign(x), -np.sign(slope) * (np.abs(slope) > entry)) * ~free
    for _ in range(10 * len(x)):
        (active,) = np.logical_or(free, sign).nonzero()
        move, signed_slope = np.zeros(len(x)), slope + l1 * sign
        move[active] = np.linalg.solve(hessian[active].take(active, axis=1), -signed_slope[active])
        (crossing,) = ((x + move) * sign < 0).nonzero()
        if len(crossing):
            move, dropped = _stop_at_zeros(hessian, signed_slope, x, move, crossing)
            sign[dropped] = 0
        x += move
        slope += hessian.dot(move)
        if not len(crossing):
            entering = (sign == 0) & (np.abs(slope) > entry)
            if not entering.any():
                break
            sign[entering] = -np.sign(slope[entering])
    return x * scale


def _stop_at_zeros(
    hessian: Array, slope: Array, x: Array, move: Array, crossing: np.ndarray
) -> tuple[Array, np.ndarray]:
    """The best part of a move, with entries held at zero once they reach it; and those entries.

    Stopping at the first zero is sure to descend. Going further, if it does, saves many solves.
    """
    reach = np.full(len(x), np.inf)
    reach[crossing] = -x[crossing] / move[crossing]
    ranks = 2 ** np.arange(len(crossing).bit_length()) - 1
    lengths = np.append(np.sort(reach)[ranks], 1)[:, None]
    stopped = reach <= lengths
    moves = np.where(stopped, -x, lengths * move)
    best = np.vecdot(moves, slope + moves.dot(hessian) / 2).argmin()
    return moves[best], stopped[best]
