"""Cases in order of a score: what the ROC, precision and calibration curves are drawn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.intervals import Score, grouped_variance
from logreg.analysis.metrics import Z95
from logreg.arrays import Codes
from logreg.core import Array, probabilities


def tenth_of(p: Array) -> Codes:
    return np.minimum(p * 10, 9).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest: the cases at each distinct score, highest first."""

    p: Array  # The probability at each score.
    hits: NDArray  # Cases of the class at each.
    others: NDArray
    # If rows come in groups: each row's group, its place in `p`, its hits and its others.
    grouped: tuple[Codes, Codes, NDArray, NDArray] | None = None

    @classmethod
    def of(
        cls,
        score: Array,
        p: Array,
        is_class: np.ndarray,
        weights: Array | None = None,
        groups: Codes | None = None,
    ) -> "Ranking":
        _, first, place = np.unique(-score, return_index=True, return_inverse=True)
        hits, others = (
            rows if weights is None else rows * weights for rows in (is_class, ~is_class)
        )
        grouped = None if groups is None else (groups, place, hits, others)
        return cls(p[first], np.bincount(place, hits), np.bincount(place, others), grouped)

    @property
    def defined(self) -> bool:
        return bool(self.hits.any() and self.others.any())

    @cached_property
    def true_positives(self) -> Array:
        return np.cumsum(self.hits)

    @cached_property
    def false_positives(self) -> Array:
        return np.cumsum(self.others)

    @cached_property
    def average_precision(self) -> float:
        precision = self.true_positives / (self.true_positives + self.false_positives)
        return float(self.hits @ precision / self.true_positives[-1])

    @cached_property
    def auc(self) -> Score:
        """The area, with DeLong's interval made on the logit scale to stay within 0 and 1."""
        if not self.defined:
            return Score(np.nan, np.nan, np.nan, 0.5)
        hits, others = self.true_positives[-1], self.false_positives[-1]
        outranks = 1 - (self.false_positives - self.others / 2) / others
        outranked = (self.true_positives - self.hits / 2) / hits
        area = float(self.hits @ outranks / hits)
        if min(hits, others) < 2 or not 0 < area < 1:
            return Score(area, np.nan, np.nan, 0.5)
        if self.grouped:
            groups, place, own_hits, own_others = self.grouped
            influence = own_hits * (outranks[place] - area) / hits
            influence += own_others * (outranked[place] - area) / others
            variance = grouped_variance(influence, groups)
        else:
            variance = self.hits @ (outranks - area) ** 2 / (hits * (hits - 1))
            variance += self.others @ (outranked - area) ** 2 / (others * (others - 1))
        reach = Z95 * np.sqrt(variance) / (area * (1 - area))
        low, high = probabilities(np.log(area / (1 - area)) + np.array([-reach, reach]))
        return Score(area, low, high, 0.5)

    @cached_property
    def calibration(self) -> tuple[Array, NDArray, NDArray]:
        """Mean probability, cases of the class and all cases, in each tenth of the scale in use."""
        tenth, rows = tenth_of(self.p), self.hits + self.others
        sizes = np.bincount(tenth, rows)
        used = sizes > 0
        claimed = np.bincount(tenth, rows * self.p)[used] / sizes[used]
        return claimed, np.bincount(tenth, self.hits)[used], sizes[used]


def mean_auc(score: Array, y: Codes, weights: Array | None) -> float:
    """The AUC of one score or, with one for each class, the mean of each against the rest."""
    by_class = {1: score} if score.ndim == 1 else dict(enumerate(score.T))
    rankings = [Ranking.of(values, values, y == code, weights) for code, values in by_class.items()]
    areas = [ranking.auc.value for ranking in rankings if ranking.defined]
    return float(np.mean(areas)) if areas else np.nan
