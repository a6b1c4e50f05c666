"""A threshold for a purpose, chosen by cross-validation on the training rows."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.folds import folds, sample_share
from logreg.analysis.metrics import Codes
from logreg.core import probabilities, scores
from logreg.data.dataset import Dataset, remembered
from logreg.experiment import effective, fit
from logreg.settings import THRESHOLDS, Settings


@dataclass(frozen=True)
class Suggestion:
    threshold: float
    misses: int
    false_alarms: int
    rows: int


@dataclass(frozen=True, eq=False)
class Mistakes:
    """The held-out folds' mistakes at each of THRESHOLDS."""

    misses: Codes
    false_alarms: Codes
    positives: int
    rows: int

    def cheapest(self, miss_cost: float, false_alarm_cost: float) -> Suggestion:
        cost = miss_cost * self.misses + false_alarm_cost * self.false_alarms
        # Among equals, the one nearest to what calibrated probabilities would call for.
        return self._lowest(cost, false_alarm_cost / (miss_cost + false_alarm_cost))

    def best_f1(self) -> Suggestion:
        hits = self.positives - self.misses
        return self._lowest(-2 * hits / (2 * hits + self.misses + self.false_alarms), 0.5)

    def _lowest(self, values: NDArray, preferred: float) -> Suggestion:
        best = np.lexsort((np.abs(np.array(THRESHOLDS) - preferred), values))[0]
        counts = int(self.misses[best]), int(self.false_alarms[best])
        return Suggestion(THRESHOLDS[best], *counts, self.rows)


@remembered(32, if_large=4)
def _mistakes(dataset: Dataset, settings: Settings) -> Mistakes:
    scaled = replace(settings, lam=settings.lam * sample_share(dataset, settings.recipe))
    held = [
        (probabilities(scores(fold.scored.X, fit(fold, scaled).theta)), fold.scored.y)
        for fold in folds(dataset, settings.recipe)
    ]
    p, y = map(np.concatenate, zip(*held, strict=True))
    misses, passes = (np.searchsorted(np.sort(p[y == c]), THRESHOLDS, "right") for c in (1, 0))
    return Mistakes(misses, (y == 0).sum() - passes, int(y.sum()), len(y))


def cross_validated_mistakes(dataset: Dataset, settings: Settings) -> Mistakes:
    return _mistakes(dataset, effective(settings))
