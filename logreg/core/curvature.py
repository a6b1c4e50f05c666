"""Quadratic models of J, which propose the exact solver's steps.

A fresh Hessian gives Newton's step, but on large data it costs many passes. So a model also
learns from each step taken (BFGS), and knows the price of being rebuilt.
"""

from abc import ABC, abstractmethod
from collections import deque

import numpy as np

from logreg.core.linalg import inverse_root
from logreg.core.loss import Loss, Point
from logreg.core.model import Array


class Curvature(ABC):
    def __init__(self, loss: Loss) -> None:
        self.loss = loss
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
        (m, n), K = self.loss.X.shape, self.loss.target[0].size
        width, pairs = self.width + 1, max(K * (K - 1) // 2, 1)
        # In nanoseconds on a typical core. Only the speed of the solver depends on these.
        rebuild = pairs * (m * width * (1 + width / 40) + 1e4) + (width * K) ** 3 / 30
        step = m * (n * (1 + K) / 10 + 6 * K) + 5e4
        return 0 if rebuild < 1.5e5 else rebuild / step

    def is_current(self, here: Point) -> bool:
        """Whether no row's curvature can have changed by much since the Hessian was computed."""
        return self.built_at is not None and np.abs(here.z - self.built_at).max() < 3

    def smooth_gradient(self, here: Point) -> Array:
        gradient = here.gradient.copy()
        gradient[:-1] += self.l2 * here.theta[:-1]
        return gradient

    def penalized(self, hessian: Array) -> Array:
        """A copy with the L2 penalty on its diagonal. The biases come last, and are left out."""
        hessian = hessian.copy()
        hessian.ravel()[:: len(hessian) + 1][: -self.loss.target[0].size] += self.l2
        return hessian


class SmoothCurvature(Curvature):
    """L-BFGS on top of the last Hessian or, before there is one, of the columns' variances."""

    def __init__(self, loss: Loss) -> None:
        super().__init__(loss)
        self._history: deque[tuple[Array, Array, float]] = deque(maxlen=20)
        self._root: Array | None = None
        self._moments: tuple[Array, Array] | None = None

    def set_penalty(self, l1: float, l2: float) -> None:
        super().set_penalty(l1, l2)
        self._forget()

    def rebuild(self, here: Point) -> None:
        self._forget()
        self.hessian, self.built_at, self.age = self.loss.hessian(here.z), here.z, 0

    def propose(self, here: Point) -> Array:
        direction = -self.smooth_gradient(here).ravel()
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

    def _forget(self) -> None:
        self._history.clear()
        self._root = None

    def _solve(self, vector: Array) -> Array:
        if self.hessian is not None:
            if self._root is None:
                self._root = inverse_root(self.penalized(self.hessian))
            return self._root.dot(vector).dot(self._root)
        # The Hessian at zero, if the columns were uncorrelated.
        self._moments = mean, variance = self._moments or self.loss.moments()
        rows = vector.reshape(len(mean) + 1, -1)
        bend = 1 / 4 if rows.shape[1] == 1 else 1 / rows.shape[1]
        diagonal = np.maximum(bend * variance + self.l2, 1e-200)
        weights = (rows[:-1] - mean[:, None] * rows[-1]) / diagonal[:, None]
        return np.append(weights, rows[-1] / bend - mean @ weights)
