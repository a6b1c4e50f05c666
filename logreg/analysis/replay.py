"""A run's model at each of its recorded frames, applied to the training or the test rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from logreg.analysis.metrics import confusion, decide
from logreg.arrays import Codes
from logreg.core import Array, binary_losses, sigmoid
from logreg.core.model import penalty
from logreg.data.design import Part
from logreg.experiment import Run


@dataclass(frozen=True, eq=False)
class Replay:
    """Some rows' scores at each frame of a run. Arrays are indexed [frame, row]."""

    run: Run
    part: Part
    z: Array  # With several classes, a third axis holds one score a class.

    @classmethod
    def of(cls, run: Run, part: Part) -> Self:
        return cls(run, part, frame_scores(part.X, run.trace.thetas))

    @classmethod
    def of_test(cls, run: Run) -> Self | None:
        return cls.of(run, run.design.test) if run.design.test else None

    @cached_property
    def log_odds(self) -> Array:
        """The log-odds of the positive class or, of several classes, of each row's own."""
        if self.run.design.binary:
            return self.z
        is_true = self.part.y[:, None] == np.arange(self.z.shape[-1])
        rivals = np.where(is_true, -np.inf, self.z)
        return self.z[:, is_true] - np.logaddexp.reduce(rivals, axis=-1)

    @cached_property
    def row_losses(self) -> Array:
        y = self.part.y
        return binary_losses(self.log_odds, y if self.run.design.binary else np.ones_like(y))

    @cached_property
    def loss(self) -> Array:
        return self.part.mean(self.row_losses)

    @cached_property
    def predicted(self) -> Codes:
        binary = self.run.design.binary
        return decide(sigmoid(self.z) if binary else self.z, self.threshold, binary=binary)

    @cached_property
    def counts(self) -> Codes:
        return confusion(
            self.part.y, self.predicted, len(self.run.design.classes), self.part.weights
        )

    @property
    def threshold(self) -> float:
        return self.run.settings.threshold


def frame_scores(X: Array, thetas: Array) -> Array:
    """The core's `scores` for a whole stack of parameters, in one product."""
    if thetas.ndim == 2:
        return thetas[:, :-1] @ X.T + thetas[:, -1:]
    return X @ thetas[:, :-1] + thetas[:, -1:]


def training_loss(run: Run) -> Array:
    """The cost without its penalty, at each frame."""
    thetas, problem = run.trace.thetas, run.objective
    weights = thetas[:, :-1].reshape(len(thetas), -1)
    penalties = penalty(weights, problem.lam, problem.l1_ratio, problem.m)
    return np.maximum(run.trace.costs[run.trace.steps] - penalties, 0)
