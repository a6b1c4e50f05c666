"""Scores with their 95% intervals. Rows may stand for several cases, or come in groups."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from logreg.analysis.metrics import Z95
from logreg.arrays import Codes, Mask
from logreg.core import Array


@dataclass(frozen=True)
class Score:
    """A value with its 95% interval, and what the baseline scores. NaN where undefined."""

    value: float
    low: float
    high: float
    baseline: float


def wilson(hits: ArrayLike, trials: ArrayLike) -> tuple[Array, Array, Array]:
    """A share and its 95% interval, which stays sensible at 0, at 1 and on few rows."""
    n = np.where(np.asarray(trials) > 0, trials, np.nan)
    share, pull = np.asarray(hits) / n, Z95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    reach = Z95 * np.sqrt(share * (1 - share) / n + pull / (4 * n)) / (1 + pull)
    return share, (centre - reach).clip(0, 1), (centre + reach).clip(0, 1)


def grouped_variance(influence: Array, groups: Codes) -> float:
    """The cluster-robust variance of an estimate, from how far each row moves it."""
    sums, count = np.bincount(groups, influence), np.count_nonzero(np.bincount(groups))
    return float(sums @ sums) * count / (count - 1) if count > 1 else np.nan


def design_effect(hit: Mask, cases: Array, groups: Codes) -> float:
    """How many grouped cases tell as much about a share as one independent case would."""
    if not (size := cases.sum()):
        return 1.0
    share = cases @ hit / size
    variance = grouped_variance(cases * (hit - share) / size, groups)
    if share in (0, 1) or np.isnan(variance):  # Nothing shows that a group's cases can differ.
        return float((np.bincount(groups, cases) ** 2).sum() / size)
    return max(1.0, variance * size / (share * (1 - share)))


def mean_score(
    values: Array, weights: Array | None, groups: Codes | None, baseline: float
) -> Score:
    """The mean of a loss, which cannot be negative."""
    cases = np.ones(len(values)) if weights is None else weights
    size = cases.sum()
    mean = float(cases @ values / size)
    if groups is not None:
        variance = grouped_variance(cases * (values - mean) / size, groups)
    else:
        variance = cases @ (values - mean) ** 2 / (size * (size - 1)) if size > 1 else np.nan
    reach = Z95 * np.sqrt(variance)
    return Score(mean, np.maximum(mean - reach, 0), mean + reach, baseline)
