"""The quadratic model under an L1 penalty, whose minimum has true zeros."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logreg.core.exact.cholesky import Factor
from logreg.core.exact.curvature import Curvature, Proposal
from logreg.core.exact.lasso import solve_lasso
from logreg.core.exact.problem import Position, Problem
from logreg.core.exact.timings import Timings
from logreg.core.loss import Indices
from logreg.core.model import Array

_SPARE_COLUMNS = 32  # At least this many columns with zero weights are covered, ready to enter.
_LEAST_BEND = 1e-100  # A step that shows less curvature cannot be divided by it.
_REMEMBERED = 8  # Steps. Older ones were taken with other weights in use.
_MOST_CROSSING = 0.01  # Of the weights. The penalty bends at zero, which recent steps do not show.
_STALEST_L2 = 5  # Times the true one. The extra steps then cost as much as factoring again.
_INDEPENDENT = 1e-8  # A combination of recent steps with less of their curvature is rounding error.
_LEAST_DAMPED = 1e-4  # A gain, as a share of the cost. With less, steps are short by themselves.
_POOR, _GOOD = 0.15, 0.4  # The cost's fall over the gain. A perfect model gives 0.5.
_PROHIBITIVE = 1e100  # A penalty that no slope overcomes, yet which gives 0 when multiplied by 0.


@dataclass(frozen=True, eq=False, kw_only=True)
class L1Curvature(Curvature):
    """A Hessian of the columns that are in use or nearest to entering."""

    covered: Indices  # Rows of theta. The bias is always the last.
    damping: float = 0.0  # Curvature added along each score, while steps go too far without it.
    # Only if the Hessian is large:
    factor: Factor | None = None  # The last step's.
    factored_l2: float = 0.0  # The L2 penalty in it, which a path may since have left behind.
    recent: tuple[tuple[Array, Array], ...] = ()  # Steps, and the change in slope along each.

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem, covered=np.array([problem.loss.X.shape[1]]))

    @property
    def price(self) -> float:
        timings = Timings.of(self.problem.loss, len(self.covered) - 1)
        if self.factor:
            return timings._replace(solving=4 * timings.solving).price  # A step solves often.
        return timings._replace(solving=2 * timings.factoring).price  # A step factors anew.

    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        n, columns = len(here.theta) - 1, None
        if n > _SPARE_COLUMNS:
            urgency = _urgency(here)
            in_use = int(np.count_nonzero(urgency == np.inf))
            if (count := in_use + max(_SPARE_COLUMNS, in_use // 2)) < n:
                columns = np.sort(np.argsort(-urgency)[:count])
        covered = np.arange(n + 1) if columns is None else np.append(columns, n)
        hessian = self.problem.loss.hessian(here.z, columns, exact=exact or not self.price)
        return type(self)(self.problem, hessian, here.z, covered=covered, damping=self.damping)

    def with_penalty(self, problem: Problem) -> Self:
        close = problem.l2 <= self.factored_l2 <= _STALEST_L2 * problem.l2
        return replace(self, problem=problem, factor=self.factor if close else None, recent=())

    def propose(self, here: Position) -> Proposal:
        if self.hessian is None or (self.age and self._overlooks_a_column(here)):
            return self.rebuilt(here, exact=not self.problem.bounded).propose(here)
        problem, theta, slope = self.problem, here.theta[self.covered], here.slope[self.covered]
        start, slope = self._best_along_recent_steps(theta, slope)
        l1 = np.full(theta.shape, problem.l1)
        l1[-1] = 0
        # Under softmax, adding the same to a feature's K weights changes only the penalty. Pure
        # L1 is then least when the middle weight is zero, so one zero is held while the rest move.
        sliding = theta.ndim == 2 and not problem.l2
        if sliding:
            _slide(start[:-1])  # A shortened step leaves none at zero.
            quietest = np.where(start[:-1], np.inf, np.abs(slope[:-1])).argmin(axis=1)
            held = np.arange(len(quietest)), quietest
            l1[held] = np.where(start[held], problem.l1, _PROHIBITIVE)
        if theta.ndim == 2:  # So is one bias, for which no penalty decides.
            start[-1] -= start[-1, 0]
            l1[-1, 0] = _PROHIBITIVE
        l2 = self.factored_l2 if self.factor else problem.l2
        ridge = replace(problem, l2=l2).ridge(theta.size)
        if self.damping:
            ridge += self.damping * self._sizes
        flat, factor = solve_lasso(
            self.hessian, ridge, slope.ravel(), start.ravel(), l1.ravel(), self.factor
        )
        best = flat.reshape(theta.shape)
        if sliding:
            _slide(best[:-1])
        step = np.zeros(here.theta.shape)
        step[self.covered] = best - theta
        if step.ndim == 2:
            step[-1] -= step[-1].mean()
        rise = np.vdot(here.slope, step) + problem.l1 * (np.abs(best) - np.abs(theta))[:-1].sum()
        if self.recent and not rise < 0:
            return replace(self, recent=()).propose(here)
        if self.damping and -rise < _LEAST_DAMPED * here.cost:  # Only the true model may end a fit.
            return replace(self, damping=0.0, factor=None).propose(here)
        model = self if factor is self.factor else replace(self, factor=factor, factored_l2=l2)
        return Proposal(step, abs(float(rise)), model)

    def after_step(self, before: Position, after: Position, gain: float) -> Self:
        step = (after.theta - before.theta)[self.covered].ravel()
        damping = self._damping_after(step, before.cost, after.cost, gain)
        factor = self.factor if damping == self.damping else None
        model = replace(self, age=self.age + 1, damping=damping, factor=factor)
        if self.hessian is None or not self.price:
            return model
        change = (after.slope - before.slope)[self.covered].ravel()
        if self.factor:  # Changing the Hessian would spoil it.
            recent = (*self.recent, (step, change))[-_REMEMBERED:]
            return replace(model, recent=recent)
        change -= self.problem.ridge(len(step)) * step
        return replace(model, hessian=_bfgs_update(self.hessian, step, change))

    def _damping_after(self, step: Array, before: float, after: float, gain: float) -> float:
        """More after a poor step, by about what would have proposed one of this length.

        Near separation the Hessian is nearly singular. Its far minimum takes hundreds of changes
        of the active set to find, and the line search then goes a hundredth of the way.
        """
        fall = before - after
        if gain > _LEAST_DAMPED * before and 0 < fall < _POOR * gain:
            return 2 * self.damping + fall / (step**2).dot(self._sizes)
        return self.damping / 4 if fall > _GOOD * gain else self.damping

    @property
    def _sizes(self) -> Array:
        """Each covered parameter's squared effect on a score."""
        return np.append(self.problem.loss.moments[1], 1)[self.covered].repeat(self.problem.outputs)

    def _best_along_recent_steps(self, theta: Array, slope: Array) -> tuple[Array, Array]:
        """The lowest point that combining the recent steps reaches, and the slope there.

        Along them the curvature has been measured, so this mends what an old Hessian gets wrong.
        """
        if not self.recent:
            return theta.copy(), slope
        signs = np.sign(theta)
        signs[-1] = 0
        steps, changes = np.array(self.recent).swapaxes(0, 1)
        steps[:, : -self.problem.outputs] *= theta[:-1].ravel() != 0
        sizes = np.sqrt(np.maximum(np.vecdot(steps, changes), _LEAST_BEND))[:, None]
        steps, changes = steps / sizes, changes / sizes
        downhill = -steps.dot((slope + self.problem.l1 * signs).ravel())
        amounts = np.linalg.lstsq(steps @ changes.T, downhill, rcond=_INDEPENDENT)[0]
        move, change = (amounts.dot(each).reshape(theta.shape) for each in (steps, changes))
        if np.mean((theta + move) * signs < 0) > _MOST_CROSSING:
            return theta.copy(), slope
        return theta + move, slope + change

    def _overlooks_a_column(self, here: Position) -> bool:
        if len(self.covered) == len(here.theta):
            return False
        return bool(np.delete(_urgency(here), self.covered[:-1]).max() > self.problem.l1)


def _slide(w: Array) -> None:
    """Shift each feature's weights together to their least L1 penalty, with one of them at zero."""
    K = w.shape[1]
    low, high = np.sort(w, axis=1)[:, [(K - 1) // 2, K // 2]].T
    w -= np.where(np.abs(low) < np.abs(high), low, high)[:, None]


def _urgency(here: Position) -> Array:
    """For each column: infinity if it has a weight, or else how hard the loss pulls at it."""
    pull = np.where(here.theta, np.inf, np.abs(here.slope))[:-1]
    return pull if pull.ndim == 1 else pull.max(axis=1)


def _bfgs_update(hessian: Array, step: Array, change: Array) -> Array:
    expected = hessian.dot(step)
    bend, expected_bend = step.dot(change), step.dot(expected)
    if not min(bend, expected_bend) > _LEAST_BEND:
        return hessian
    pair = np.array([change, expected])
    return hessian + (pair.T / [bend, -expected_bend]) @ pair
