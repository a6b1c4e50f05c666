"""The quadratic model under a smooth penalty: L-BFGS, on top of a first guess at the Hessian."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from logreg.core.exact.cholesky import Divide, divider, solve_once
from logreg.core.exact.curvature import Curvature, Proposal
from logreg.core.exact.problem import Position, Problem
from logreg.core.exact.sketch import Sketch
from logreg.core.loss import centred
from logreg.core.model import Array

_REMEMBERED = 20  # Steps. Fewer are as quick, but underrate what is left to gain.
_MOST_MISJUDGED = 10  # Times. A step that bent less still has run into flat ground.
_LEAST_BEND = 1e-100  # A step that shows less curvature cannot be divided by it.
_REFACTOR_PASSES = 8  # About what a factor with the last penalty in it wastes.
_ROTATION_PASSES = 50  # With one more for each row, about what rotating a wide table costs.


class SecantPairs(NamedTuple):
    """Recent steps, and the change in slope along each: a row for each step, oldest first."""

    steps: Array
    changes: Array
    inverse: Array  # Of the upper triangle of steps @ changesᵀ. It replaces L-BFGS's two loops.
    stretch: float = 1.0  # How much longer than the first guess's the steps should be.

    def extended(self, step: Array, change: Array, promised: float = 0.0) -> "SecantPairs":
        """With one more pair. `promised` is the bend that the model expected along the step."""
        if not (bend := float(step.dot(change))) > _LEAST_BEND:
            return self
        # Half of the model's error is put down to the first guess, on a log scale.
        stretch = self.stretch * math.sqrt(min(promised / bend, _MOST_MISJUDGED) or 1)
        if not len(self.steps):
            return SecantPairs(step[None], change[None], np.array([[1 / bend]]), stretch)
        kept = slice(1 - _REMEMBERED, None)
        steps = np.concatenate([self.steps[kept], step[None]])
        changes = np.concatenate([self.changes[kept], change[None]])
        inverse = np.zeros((len(steps), len(steps)))
        inverse[:-1, :-1] = self.inverse[kept, kept]
        inverse[:, -1] = inverse.dot(steps.dot(change)) / -bend
        inverse[-1, -1] = 1 / bend
        return SecantPairs(steps, changes, inverse, stretch)

    def divide(self, vector: Array, first_guess: Divide) -> Array:
        """The vector divided by `first_guess`, as corrected to agree with these steps."""
        steps, changes, inverse, stretch = self
        if not len(steps):
            return first_guess(vector)
        amounts = inverse.dot(steps.dot(vector))
        rest = stretch * first_guess(vector - amounts.dot(changes))
        return rest + (amounts / inverse.diagonal() - changes.dot(rest)).dot(inverse).dot(steps)


_NO_PAIRS = SecantPairs(np.empty((0, 0)), np.empty((0, 0)), np.empty((0, 0)))


@dataclass(frozen=True, eq=False)
class SmoothCurvature(Curvature):
    """Its first guess at the curvature is the variances, or then a sketch, or then a Hessian."""

    pairs: SecantPairs = _NO_PAIRS
    first_guess: Divide | None = None  # Worked out when the first step needs it.
    sketch: Sketch | None = None

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem)

    @property
    def price(self) -> float:
        timings = self.problem.timings
        return timings.sketch / timings.one_pass if self._sketches_next else timings.price

    @property
    def _sketches_next(self) -> bool:
        untried = self.hessian is None and self.sketch is None
        return untried and self.problem.bounded and self.problem.timings.price > 0

    @property
    def speeding_up(self) -> float:
        # The first steps are slow while the loss flattens. A sketch helps softmax even after that.
        if self.hessian is not None:
            return 1
        return 2.1 if self.sketch is None and self.problem.outputs == 1 else 1.5

    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        if self._sketches_next and not exact:
            sketch = Sketch.at(self.problem.loss, here.z, self.problem.timings.sketched_rows)
            return type(self)(self.problem, sketch=sketch)
        hessian = self.problem.loss.hessian(here.z, exact=exact or not self.price)
        return type(self)(self.problem, hessian, here.z)

    def with_penalty(self, problem: Problem) -> Self:
        timings, pairs = problem.timings, _NO_PAIRS._replace(stretch=self.pairs.stretch)
        added = problem.ridge(problem.zeros().size) - self.problem.ridge(problem.zeros().size)
        for step, change in zip(self.pairs.steps, self.pairs.changes, strict=True):
            pairs = pairs.extended(step, change + added * step)
        if self.hessian is None or timings.factoring < _REFACTOR_PASSES * timings.one_pass:
            return replace(self, problem=problem, pairs=pairs, first_guess=None)
        return replace(self, problem=problem, pairs=pairs, built_at=None)

    def propose(self, here: Position) -> Proposal:
        model = self if self.first_guess else self._with(self.age, self.pairs, self._first_guess())
        assert model.first_guess
        step = self.pairs.divide(-here.slope.ravel(), model.first_guess)
        if here.theta.ndim == 2:  # Adding the same to every class changes nothing, so stay centred.
            step = centred(step.reshape(here.theta.shape))
        return Proposal(step, abs(float(np.vdot(here.slope, step))), model)

    def after_step(self, before: Position, after: Position, gain: float) -> Self:
        pairs = self.pairs
        if self.price:
            step, change = after.theta - before.theta, after.slope - before.slope
            fall = -float(np.vdot(before.slope, step))  # The gain, times the step's share taken.
            pairs = pairs.extended(step.ravel(), change.ravel(), fall**2 / gain if gain else 0)
        return self._with(self.age + 1, pairs, self.first_guess)

    def _with(self, age: int, pairs: SecantPairs, first_guess: Divide | None) -> Self:
        """`replace`, which would take a tenth of a small step."""
        return type(self)(
            self.problem, self.hessian, self.built_at, age, pairs, first_guess, self.sketch
        )

    def _first_guess(self) -> Divide:
        problem = self.problem
        if self.hessian is not None:
            ridge = problem.ridge(len(self.hessian))
            if self.price:
                return divider(self.hessian, ridge)
            return partial(solve_once, self.hessian, ridge)
        return (self.sketch or Sketch.at_zero(problem.loss, self._variances)).divider(problem.l2)

    @property
    def _variances(self) -> Array:
        return self.problem.loss.moments[1]


class NeedsRotation(Exception):
    """A wide problem turned out to need a Hessian, and so fewer columns."""


class WideCurvature(SmoothCurvature):
    """For more columns than rows, where a Hessian would be larger than the table."""

    @property
    def price(self) -> float:
        return len(self.problem.loss.X) + _ROTATION_PASSES

    def rebuilt(self, here: Position, *, exact: bool = False) -> Self:
        raise NeedsRotation

    @property
    def _variances(self) -> Array:
        # One scale for all keeps the steps in the span of the rows, where the optimum lies.
        return np.full(self.problem.loss.X.shape[1], super()._variances.mean())
