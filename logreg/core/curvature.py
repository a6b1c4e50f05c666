"""Quadratic models of J, which propose the exact solver's steps.

A fresh Hessian gives Newton's step, but on large data it costs many passes. So a model also
learns from each step taken (BFGS), and knows the price of being rebuilt.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

import numpy as np

from logreg.core.linalg import solver_for
from logreg.core.loss import Loss, Point, require_finite
from logreg.core.model import Array


class Curvature(ABC):
    def __init__(self, loss: Loss) -> None:
        self.loss = loss
        self.outputs = loss.target[0].size  # Scores in a row: 1, or K under softmax.
        self.l1 = self.l2 = 0.0
        self.hessian: Array | None = None  # Of the loss alone, so that it outlives a penalty.
        self.built_at: Array | None = None  # The scores that it was computed from.
        self.age = 0  # Steps taken since then.

    def set_penalty(self, l1: float, l2: float) -> None:
        self.l1, self.l2 = l1, l2

    @abstractmethod
    def rebuild(self, here: Point) -> None:
        """Compute the Hessian at this point."""

    @abstractmethod
    def propose(self, here: Point) -> Array:
        """The step to the model's minimum."""

    @abstractmethod
    def learn(self, step: Array, change: Array) -> None:
        """Take in that this step changed the loss's gradient by this much."""

    @property
    def width(self) -> int:
        """The number of columns that the Hessian covers."""
        return self.loss.X.shape[1]

    def price(self) -> float:
        """Roughly how many steps could be taken in the time of one rebuild; 0 if it is trifling."""
        (m, n), K = self.loss.X.shape, self.outputs
        width, pairs = self.width + 1, max(K * (K - 1) // 2, 1)
        # In nanoseconds on a typical core. Only the speed of the solver depends on these.
        factoring = (width * K) ** 3 / 30
        rebuild = pairs * (m * width * (1 + width / 40) + 1e4) + factoring
        step = m * (n * (1 + K) / 10 + 6 * K) + 5e4 + (2 * factoring if self.l1 else 0)
        return 0 if rebuild < 1.5e5 else rebuild / step

    def step_and_gain(self, here: Point) -> tuple[Array, float]:
        """The proposed step, and the fall in cost that the slope promises for it."""
        step = self.propose(here)
        gain = -np.vdot(self.smooth_gradient(here), step)
        if self.l1:
            gain -= self.l1 * (np.abs(here.theta + step) - np.abs(here.theta))[:-1].sum()
        return step, abs(float(gain))

    def is_fresh(self, here: Point) -> bool:
        return self.built_at is here.z and self.age == 0

    def is_sure(self, here: Point, goal: float) -> bool:
        """Whether to believe that about `goal` is left to gain, though the model is not fresh.

        It may be blind to a long flat valley. But an L2 penalty limits how deep one can be, and a
        Hessian sees it as long as no row's score, and so its curvature, has moved far.
        """
        slope = self.smooth_gradient(here)
        if not self.l1 and np.vdot(slope, slope) <= 2 * self.l2 * 1e3 * goal:
            return True
        return self.built_at is not None and np.abs(here.z - self.built_at).max() < 3

    def smooth_gradient(self, here: Point) -> Array:
        gradient = here.gradient.copy()
        gradient[:-1] += self.l2 * here.theta[:-1]
        return gradient

    def penalized(self, hessian: Array) -> Array:
        """A copy with the L2 penalty on its diagonal. The biases come last, and are left out."""
        hessian = hessian.copy()
        hessian.ravel()[:: len(hessian) + 1][: -self.outputs] += self.l2
        return hessian


class SmoothCurvature(Curvature):
    """L-BFGS on top of the last Hessian or, before there is one, of the columns' variances."""

    def __init__(self, loss: Loss) -> None:
        super().__init__(loss)
        self._history: deque[tuple[Array, Array, float]] = deque(maxlen=20)
        self._divide: Callable[[Array], Array] | None = None
        self._moments: tuple[Array, Array] | None = None

    def set_penalty(self, l1: float, l2: float) -> None:
        super().set_penalty(l1, l2)
        self._forget()

    def rebuild(self, here: Point) -> None:
        self._forget()
        self.hessian, self.built_at, self.age = self.loss.hessian(here.z), here.z, 0

    def propose(self, here: Point) -> Array:
        direction: Array = -self.smooth_gradient(here).ravel()
        amounts = []
        for step, change, bend in reversed(self._history):
            amounts.append(step.dot(direction) / bend)
            direction -= amounts[-1] * change
        direction = self._solve(direction)
        if self._history:
            _, change, bend = self._history[-1]
            direction *= bend / change.dot(self._solve(change))
        for step, change, bend in self._history:
            direction += (amounts.pop() - change.dot(direction) / bend) * step
        direction = direction.reshape(here.theta.shape)
        # Adding the same to every class changes no probability, so softmax stays centred.
        return direction - direction.mean(axis=1, keepdims=True) if here.z.ndim == 2 else direction

    def learn(self, step: Array, change: Array) -> None:
        change[:-1] += self.l2 * step[:-1]
        if (bend := float(np.vdot(step, change))) > 1e-100:
            self._history.append((step.ravel(), change.ravel(), bend))

    def _column_moments(self) -> tuple[Array, Array]:
        return self.loss.moments

    def _forget(self) -> None:
        self._history.clear()
        self._divide = None

    def _solve(self, vector: Array) -> Array:
        if self.hessian is not None:
            self._divide = self._divide or solver_for(
                self.penalized(self.hessian), reused=self.price() > 0
            )
            return self._divide(vector)
        # The Hessian at zero, if the columns were uncorrelated.
        self._moments = mean, variance = self._moments or self._column_moments()
        require_finite(variance)
        rows = vector.reshape(len(mean) + 1, -1)
        bend = 1 / 4 if rows.shape[1] == 1 else 1 / rows.shape[1]
        diagonal = np.maximum(bend * variance + self.l2, 1e-200)
        weights = (rows[:-1] - mean[:, None] * rows[-1]) / diagonal[:, None]
        return np.append(weights, rows[-1] / bend - mean @ weights)


class NeedsRotation(Exception):
    """A wide problem turned out to need a Hessian, and so fewer columns."""


class WideCurvature(SmoothCurvature):
    """For more columns than rows, where a Hessian would be larger than the table."""

    def rebuild(self, here: Point) -> None:
        raise NeedsRotation

    def price(self) -> float:
        return len(self.loss.X) + 50

    def _column_moments(self) -> tuple[Array, Array]:
        """One scale for all keeps the steps in the span of the rows, where the optimum lies."""
        mean, variance = self.loss.moments
        return mean, np.full_like(variance, variance.mean())
