"""The quadratic model under a smooth penalty: L-BFGS, on top of the last Hessian, if any."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from logreg.core.exact.cholesky import Divide, divider, solve_once
from logreg.core.exact.curvature import Curvature, Proposal
from logreg.core.exact.problem import Position, Problem
from logreg.core.loss import centred, require_finite
from logreg.core.model import Array

_REMEMBERED = 20  # Steps. Fewer are as quick, but underrate what is left to gain.
_LEAST_BEND = 1e-100  # A step that shows less curvature cannot be divided by it.
_TINY = 1e-200  # Stands in for the curvature of an empty column.
_GRAM_PASSES = 5  # XᵀX saves about this many passes, even if the columns are independent.
_REFACTOR_PASSES = 8  # About what a factor with the last penalty in it wastes.
_ROTATION_PASSES = 50  # With one more for each row, about what rotating a wide table costs.


class SecantPairs(NamedTuple):
    """Recent steps, and the change in slope along each: a row for each step, oldest first."""

    steps: Array
    changes: Array
    inverse: Array  # Of the upper triangle of steps @ changesᵀ. It replaces L-BFGS's two loops.

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls(np.empty((0, size)), np.empty((0, size)), np.empty((0, 0)))

    def extended(self, step: Array, change: Array) -> "SecantPairs":
        if not (bend := step.dot(change)) > _LEAST_BEND:
            return self
        kept = slice(1 - _REMEMBERED, None)
        steps = np.concatenate([self.steps[kept], step[None]])
        changes = np.concatenate([self.changes[kept], change[None]])
        inverse = np.zeros((len(steps), len(steps)))
        inverse[:-1, :-1] = self.inverse[kept, kept]
        inverse[:, -1] = inverse.dot(steps.dot(change)) / -bend
        inverse[-1, -1] = 1 / bend
        return SecantPairs(steps, changes, inverse)

    def divide(self, vector: Array, first_guess: Divide) -> Array:
        """The vector divided by `first_guess`, as corrected to agree with these steps."""
        steps, changes, inverse = self
        if not len(steps):
            return first_guess(vector)
        amounts = inverse.dot(steps.dot(vector))
        rest = first_guess(vector - amounts.dot(changes))
        rest /= inverse[-1, -1] * changes[-1].dot(first_guess(changes[-1]))
        return rest + (amounts / inverse.diagonal() - changes.dot(rest)).dot(inverse).dot(steps)


@dataclass(frozen=True, eq=False, kw_only=True)
class SmoothCurvature(Curvature):
    pairs: SecantPairs
    first_guess: Divide | None = None  # Worked out when the first step needs it.

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem, pairs=SecantPairs.empty(problem.zeros().size))

    @property
    def price(self) -> float:
        return self.problem.timings.price

    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        hessian = self.problem.loss.hessian(here.z, exact=exact or not self.price)
        return type(self)(self.problem, hessian, here.z, pairs=SecantPairs.empty(len(hessian)))

    def with_penalty(self, problem: Problem) -> Self:
        timings, pairs = problem.timings, SecantPairs.empty(problem.zeros().size)
        added = problem.ridge(problem.zeros().size) - self.problem.ridge(problem.zeros().size)
        for step, change in zip(self.pairs.steps, self.pairs.changes, strict=True):
            pairs = pairs.extended(step, change + added * step)
        if self.hessian is None or timings.factoring < _REFACTOR_PASSES * timings.one_pass:
            return replace(self, problem=problem, pairs=pairs, first_guess=None)
        return replace(self, problem=problem, pairs=pairs, built_at=None)

    def propose(self, here: Position) -> Proposal:
        first_guess = self.first_guess or self._first_guess()
        step = self.pairs.divide(-here.slope.ravel(), first_guess).reshape(here.theta.shape)
        if step.ndim == 2:  # Adding the same to every class changes nothing, so stay centred.
            step = centred(step)
        model = self if self.first_guess else replace(self, first_guess=first_guess)
        return Proposal(step, abs(float(np.vdot(here.slope, step))), model)

    def after_step(self, before: Position, after: Position) -> Self:
        pairs = self.pairs
        if self.price:
            step, change = after.theta - before.theta, after.slope - before.slope
            pairs = pairs.extended(step.ravel(), change.ravel())
        return replace(self, pairs=pairs, age=self.age + 1)

    def _first_guess(self) -> Divide:
        problem, timings = self.problem, self.problem.timings
        if self.hessian is not None:
            ridge = problem.ridge(len(self.hessian))
            if self.price:
                return divider(self.hessian, ridge)
            return partial(solve_once, self.hessian, ridge)
        if problem.outputs > 1 and timings.gram < _GRAM_PASSES * timings.one_pass:
            return _by_gram(problem)
        return _by_variances(problem, *problem.loss.moments)


class NeedsRotation(Exception):
    """A wide problem turned out to need a Hessian, and so fewer columns."""


class WideCurvature(SmoothCurvature):
    """For more columns than rows, where a Hessian would be larger than the table."""

    @property
    def price(self) -> float:
        return len(self.problem.loss.X) + _ROTATION_PASSES

    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        raise NeedsRotation

    def _first_guess(self) -> Divide:
        # One scale for all keeps the steps in the span of the rows, where the optimum lies.
        mean, variance = self.problem.loss.moments
        return _by_variances(self.problem, mean, np.full_like(variance, variance.mean()))


def _by_gram(problem: Problem) -> Divide:
    """By the softmax Hessian at zero, which is XᵀX / K for every class alike."""
    gram = problem.loss.gram(problem.loss.share) / problem.outputs
    divide = divider(gram, np.append(np.full(len(gram) - 1, problem.l2), 0))
    return lambda vector: divide(vector.reshape(len(gram), -1)).ravel()


def _by_variances(problem: Problem, mean: Array, variance: Array) -> Divide:
    """By what the Hessian at zero would be, if the columns were uncorrelated."""
    require_finite(variance)
    bend = 1 / 4 if problem.outputs == 1 else 1 / problem.outputs
    K = problem.outputs
    scale = (1 / np.maximum(bend * variance + problem.l2, _TINY)).repeat(K).reshape(-1, K)

    def divide(vector: Array) -> Array:
        weights = (vector[:-K].reshape(-1, K) - mean[:, None].dot(vector[None, -K:])) * scale
        return np.concatenate([weights.ravel(), vector[-K:] / bend - mean.dot(weights)])

    return divide
