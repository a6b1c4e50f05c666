"""The record of a training run, and reports on one in progress."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array

Status = Literal["converged", "descending", "oscillating", "diverged", "no_optimum"]

# (fraction done, costs so far). It may raise to cancel the run.
ProgressCallback = Callable[[float, Array], object]


@dataclass(frozen=True, eq=False)
class Trace:
    theta: Array  # The final parameters.
    costs: Array  # J at the start, then after each iteration.
    steps: NDArray[np.intp]  # The iterations whose parameters were kept...
    thetas: Array  # ...and those parameters, stacked.
    status: Status


class Recorder:
    """Collects a run's costs and chosen parameters, and passes its progress on."""

    def __init__(
        self, progress: ProgressCallback | None, keep: Iterable[int] | None = None
    ) -> None:
        """Without `keep`, the parameters of every iteration are kept."""
        self.costs: list[float] = []
        self.fraction = 0.0
        self._progress = progress
        self._keep = None if keep is None else {0, *keep}
        self._kept: dict[int, Array] = {}
        self._next_report = 0.0

    def add(self, thetas: Array, costs: list[float]) -> None:
        """Record iterations. What is kept is copied, since `thetas` may view a large array."""
        steps = range(len(self.costs), len(self.costs) + len(costs))
        for step in steps if self._keep is None else self._keep.intersection(steps):
            self._kept[step] = thetas[step - steps.start].copy()
        if costs:
            self.theta = thetas[len(costs) - 1].copy()
        self.costs += costs

    def report(self) -> None:
        """Cheap to call often: the listener hears at most every 30 ms."""
        if self._progress and time.perf_counter() >= self._next_report:
            self._progress(self.fraction, np.array(self.costs))
            self._next_report = time.perf_counter() + 0.03

    def finish(self, status: Status) -> Trace:
        kept = self._kept | {len(self.costs) - 1: self.theta}
        steps = sorted(kept)
        thetas = np.array([kept[step] for step in steps])
        return Trace(self.theta, np.array(self.costs), np.array(steps), thetas, status)
