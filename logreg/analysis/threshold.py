"""A threshold for a purpose, chosen by cross-validation on the training rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.evaluation import cross_validate
from logreg.analysis.gains import Costs
from logreg.arrays import Codes
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.weighted import tally
from logreg.experiment import effective
from logreg.settings import THRESHOLDS, Settings

WORTHWHILE = 0.05  # The share of a fixed answer's loss that a threshold must save to count.


@dataclass(frozen=True)
class Suggestion:
    threshold: float
    hardly_beats: int | None  # The class that one could always answer, and do about as well.


@dataclass(frozen=True, eq=False)
class Mistakes:
    """The held-out folds' mistakes at each of THRESHOLDS."""

    misses: Codes
    false_alarms: Codes
    positives: int
    rows: int

    def at(self, threshold: float) -> tuple[int, int]:
        place = THRESHOLDS.index(threshold)
        return int(self.misses[place]), int(self.false_alarms[place])

    def cheapest(self, miss_cost: float, false_alarm_cost: float) -> Suggestion:
        costs = Costs(miss_cost, false_alarm_cost)
        # Among equals, the one nearest to what calibrated probabilities would call for.
        return self._lowest(costs.total, costs.break_even)

    def best_f1(self) -> Suggestion:
        def shortfall(misses: NDArray, false_alarms: NDArray) -> NDArray:
            return (misses + false_alarms) / (2 * self.positives - misses + false_alarms)

        return self._lowest(shortfall, 0.5)

    def _lowest(self, loss: Callable[[NDArray, NDArray], NDArray], preferred: float) -> Suggestion:
        losses = loss(self.misses, self.false_alarms)
        best = np.lexsort((np.abs(np.array(THRESHOLDS) - preferred), losses))[0]
        fixed = loss(np.array([self.positives, 0]), np.array([0, self.rows - self.positives]))
        futile = losses[best] > (1 - WORTHWHILE) * fixed.min()
        return Suggestion(THRESHOLDS[best], int(fixed.argmin()) if futile else None)


@dataset_cache(32, if_large=4)
def _mistakes(dataset: Dataset, settings: Settings) -> Mistakes:
    held = cross_validate(dataset, settings)
    passed = np.searchsorted(THRESHOLDS, held.p)  # The thresholds that each row is above.
    cells = tally(2 * passed + held.y, held.weights, 2 * len(THRESHOLDS) + 2)
    passes, misses = cells.reshape(-1, 2).cumsum(axis=0).T
    return Mistakes(misses[:-1], passes[-1] - passes[:-1], int(misses[-1]), held.size)


def cross_validated_mistakes(dataset: Dataset, settings: Settings) -> Mistakes:
    return _mistakes(dataset, effective(settings))
