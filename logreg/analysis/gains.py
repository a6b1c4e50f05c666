"""What acting on ranked rows is worth: how many of a class the top holds, and what mistakes cost.

Each row has a `size`, its number of cases, and `hits`, those of them that are of the class. Where
the outcome is unknown, size times probability stands in for the hits, and gives what to expect.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from logreg.core import Array


@dataclass(frozen=True, eq=False)
class Gains:
    """The highest-ranked share `taken[i]` of the cases holds the share `caught[i]` of the hits."""

    taken: Array
    caught: Array
    cases: float
    hits: float

    @classmethod
    def of(cls, score: Array, hits: Array, size: Array) -> Self | None:
        """The gains of rows ranked by `score`. None if there are no hits to catch."""
        if not hits.sum() > 0:
            return None
        # Tied rows are taken together, so that their order in the file earns nothing.
        _, tie = np.unique(-score, return_inverse=True)
        taken, caught = (np.r_[0, np.bincount(tie, each).cumsum()] for each in (size, hits))
        return cls(taken / taken[-1], caught / caught[-1], taken[-1], caught[-1])

    def at(self, shares: Array | float) -> Array:
        """The share of the hits that each top share of the cases holds."""
        return np.asarray(np.interp(shares, self.taken, self.caught))


@dataclass(frozen=True)
class Costs:
    miss: float
    false_alarm: float

    @property
    def break_even(self) -> float:
        """The probability at which either answer costs the same on average."""
        return self.false_alarm / (self.miss + self.false_alarm)

    def total(self, misses: Any, false_alarms: Any) -> Any:
        return self.miss * misses + self.false_alarm * false_alarms


def mistakes(called: np.ndarray, hits: Array, size: Array) -> tuple[float, float]:
    """The misses and the false alarms, if the rows that `called` marks are called positive."""
    return float(hits[~called].sum()), float((size - hits)[called].sum())
