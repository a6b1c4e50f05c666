"""The quadratic model under an L1 penalty, whose minimum has true zeros."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logreg.core.exact.cholesky import Factor
from logreg.core.exact.curvature import Curvature, Proposal, Timings
from logreg.core.exact.lasso import solve_lasso
from logreg.core.exact.problem import Position, Problem
from logreg.core.loss import Indices
from logreg.core.model import Array

_SPARE_COLUMNS = 32  # At least this many columns with zero weights are covered, ready to enter.
_LEAST_BEND = 1e-100  # A step that shows less curvature cannot be divided by it.
_PROHIBITIVE = 1e100  # A penalty that no slope overcomes, yet which gives 0 when multiplied by 0.


@dataclass(frozen=True, eq=False, kw_only=True)
class L1Curvature(Curvature):
    """A Hessian of the columns that are in use or nearest to entering."""

    covered: Indices  # Rows of theta. The bias is always the last.
    factor: Factor | None = None  # The last step's, if the Hessian is large.

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem, covered=np.array([problem.loss.X.shape[1]]))

    @property
    def price(self) -> float:
        timings = Timings.of(self.problem, len(self.covered) - 1)
        return timings._replace(solving=4 * timings.solving).price  # A step takes several solves.

    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        n, columns = len(here.theta) - 1, None
        if n > _SPARE_COLUMNS:
            urgency = _urgency(here)
            in_use = int(np.count_nonzero(urgency == np.inf))
            if (count := in_use + max(_SPARE_COLUMNS, in_use // 2)) < n:
                columns = np.sort(np.argsort(-urgency)[:count])
        covered = np.arange(n + 1) if columns is None else np.append(columns, n)
        hessian = self.problem.loss.hessian(here.z, columns, exact=exact or not self.price)
        return type(self)(self.problem, hessian, here.z, covered=covered)

    def with_penalty(self, problem: Problem) -> Self:
        factor = self.factor if problem.l2 == self.problem.l2 else None
        return replace(self, problem=problem, factor=factor)

    def propose(self, here: Position) -> Proposal:
        if self.hessian is None or (self.age and self._overlooks_a_column(here)):
            return self.rebuilt(here, exact=not self.problem.bounded).propose(here)
        problem, theta, slope = self.problem, here.theta[self.covered], here.slope[self.covered]
        l1 = np.full(theta.shape, problem.l1)
        l1[-1] = 0
        # Under softmax, adding the same to a feature's K weights changes only the penalty. Pure
        # L1 is then least when the middle weight is zero, so one zero is held while the rest move.
        sliding = theta.ndim == 2 and not problem.l2
        if sliding:
            quietest = np.where(theta[:-1], np.inf, np.abs(slope[:-1])).argmin(axis=1)
            held = np.arange(len(quietest)), quietest
            l1[held] = np.where(theta[held], problem.l1, _PROHIBITIVE)
        if theta.ndim == 2:  # So is one bias, for which no penalty decides.
            theta[-1, 0], l1[-1, 0] = 0, _PROHIBITIVE
        ridge = problem.ridge(theta.size)
        flat, factor = solve_lasso(
            self.hessian, ridge, slope.ravel(), theta.ravel(), l1.ravel(), self.factor
        )
        best = flat.reshape(theta.shape)
        if sliding:
            K = problem.outputs
            middle = np.sort(best[:-1], axis=1)[:, [(K - 1) // 2, K // 2]]
            best[:-1] -= np.where(middle[:, :1] > 0, middle[:, :1], np.minimum(middle[:, 1:], 0))
        step = np.zeros(here.theta.shape)
        step[self.covered] = best - theta
        if step.ndim == 2:
            step[-1] -= step[-1].mean()
        rise = np.vdot(here.slope, step) + problem.l1 * (np.abs(best) - np.abs(theta))[:-1].sum()
        model = self if factor is self.factor else replace(self, factor=factor)
        return Proposal(step, abs(float(rise)), model)

    def after_step(self, before: Position, after: Position) -> Self:
        """With a BFGS update of a small Hessian. A large one's factor is worth more than that."""
        hessian = self.hessian
        if hessian is not None and self.factor is None and self.price:
            step = (after.theta - before.theta)[self.covered].ravel()
            change = (after.slope - before.slope)[self.covered].ravel()
            change -= self.problem.ridge(len(step)) * step
            expected = hessian.dot(step)
            bend, expected_bend = step.dot(change), step.dot(expected)
            if min(bend, expected_bend) > _LEAST_BEND:
                pair = np.array([change, expected])
                hessian = hessian + (pair.T / [bend, -expected_bend]) @ pair
        return replace(self, hessian=hessian, age=self.age + 1)

    def _overlooks_a_column(self, here: Position) -> bool:
        if len(self.covered) == len(here.theta):
            return False
        return bool(np.delete(_urgency(here), self.covered[:-1]).max() > self.problem.l1)


def _urgency(here: Position) -> Array:
    """For each column: infinity if it has a weight, or else how hard the loss pulls at it."""
    pull = np.where(here.theta, np.inf, np.abs(here.slope))[:-1]
    return pull if pull.ndim == 1 else pull.max(axis=1)
