"""How good a trained model is on its scored rows, with the uncertainty of each figure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logreg.analysis.metrics import Z95, Codes, confusion, decide
from logreg.core import Array, probabilities, row_losses, scores
from logreg.data.dataset import Dataset, remembered
from logreg.data.design import Design
from logreg.experiment import Run, effective, run_experiment
from logreg.settings import Settings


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


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest: the rows grouped by its score, highest first."""

    p: Array  # The probability in each group.
    hits: NDArray  # Rows of the class in each group.
    others: NDArray

    @classmethod
    def of(cls, score: Array, p: Array, is_class: np.ndarray) -> "Ranking":
        _, first, group = np.unique(-score, return_index=True, return_inverse=True)
        return cls(p[first], np.bincount(group, is_class), np.bincount(group, ~is_class))

    @property
    def defined(self) -> bool:
        return bool(self.hits.any() and self.others.any())

    @cached_property
    def caught(self) -> Array:
        return np.cumsum(self.hits)

    @cached_property
    def alarms(self) -> Array:
        return np.cumsum(self.others)

    @cached_property
    def average_precision(self) -> float:
        return float(self.hits @ (self.caught / (self.caught + self.alarms)) / self.caught[-1])

    @cached_property
    def auc(self) -> Score:
        """With DeLong's interval, made on the logit scale so that it stays within 0 and 1."""
        if not self.defined:
            return Score(np.nan, np.nan, np.nan, 0.5)
        hits, others = self.caught[-1], self.alarms[-1]
        outranks = 1 - (self.alarms - self.others / 2) / others
        outranked = (self.caught - self.hits / 2) / hits
        area = float(self.hits @ outranks / hits)
        if min(hits, others) < 2 or not 0 < area < 1:
            return Score(area, np.nan, np.nan, 0.5)
        variance = self.hits @ (outranks - area) ** 2 / (hits * (hits - 1))
        variance += self.others @ (outranked - area) ** 2 / (others * (others - 1))
        reach = Z95 * np.sqrt(variance) / (area * (1 - area))
        low, high = probabilities(np.log(area / (1 - area)) + np.array([-reach, reach]))
        return Score(area, low, high, 0.5)

    @cached_property
    def calibration(self) -> tuple[Array, NDArray, NDArray]:
        """Mean probability, rows of the class and all rows, in each tenth of the scale in use."""
        tenth, rows = np.minimum(self.p * 10, 9).astype(np.intp), self.hits + self.others
        sizes = np.bincount(tenth, rows)
        used = sizes > 0
        claimed = np.bincount(tenth, rows * self.p)[used] / sizes[used]
        return claimed, np.bincount(tenth, self.hits)[used], sizes[used]


@dataclass(frozen=True, eq=False)
class Evaluation:
    classes: tuple[str, ...]
    rows_name: str  # "test" or "training"
    y: Codes
    z: Array
    training_shares: Array  # The baseline knows these and nothing else.
    focus: int  # The class that precision, recall and the curves are about.

    @classmethod
    def of(cls, design: Design, theta: Array, focus: int = 1) -> "Evaluation":
        part, shares = design.scored, np.bincount(design.train.y, minlength=len(design.classes))
        z = scores(part.X, theta)
        return cls(design.classes, part.name, part.y, z, shares / shares.sum(), focus)

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @cached_property
    def p(self) -> Array:
        return probabilities(self.z)

    @property
    def focus_p(self) -> Array:
        return self.p if self.binary else self.p[:, self.focus]

    @cached_property
    def ranking(self) -> Ranking:
        # By z where there is one, since far-out probabilities all round to 1.
        return Ranking.of(
            self.z if self.binary else self.focus_p, self.focus_p, self.y == self.focus
        )

    @cached_property
    def log_loss(self) -> Score:
        losses = row_losses(self.z, self.y)
        mean = float(losses.mean())
        reach = Z95 * losses.std(ddof=1) / np.sqrt(len(losses)) if len(losses) > 1 else np.nan
        baseline = -np.log(self.training_shares.clip(1e-15))[self.y].mean()
        return Score(mean, np.maximum(mean - reach, 0), mean + reach, baseline)

    def predicted(self, threshold: float) -> Codes:
        return decide(self.p, threshold, binary=self.binary)

    def counts(self, threshold: float) -> Codes:
        return confusion(self.y, self.predicted(threshold), len(self.classes))

    def scores(self, counts: Codes) -> dict[str, Score]:
        """Beside a baseline that always answers the training rows' commonest class."""
        majority = np.zeros_like(counts)
        majority[:, self.training_shares.argmax()] = counts.sum(axis=1)
        ours, theirs = self._tallies(counts), self._tallies(majority)
        result = {
            name: Score(*map(float, (*wilson(*ours[name]), wilson(*theirs[name])[0])))
            for name in ours
        }
        # F1 is an increasing function of TP / (TP + FP + FN), which is a plain share.
        result["F1"] = Score(*(2 * v / (1 + v) for v in vars(result["F1"]).values()))
        return result | {"ROC AUC": self.ranking.auc, "log loss": self.log_loss}

    def _tallies(self, counts: Codes) -> dict[str, tuple[int, int]]:
        total, hit = counts.sum(), counts[self.focus, self.focus]
        actual, called = counts[self.focus].sum(), counts[:, self.focus].sum()
        return {
            "accuracy": (np.trace(counts), total),
            "precision": (hit, called),
            "recall": (hit, actual),
            "specificity": (total - actual - called + hit, total - actual),
            "F1": (hit, actual + called - hit),
        }


@remembered(8, if_large=1)
def _evaluation(dataset: Dataset, settings: Settings, focus: int) -> Evaluation:
    run = run_experiment(dataset, settings)
    return Evaluation.of(run.design, run.trace.theta, focus)


def evaluate(run: Run, focus: int = 0) -> Evaluation:
    """`focus` picks one of three or more classes. Of two, it is always the positive one."""
    focus = 1 if run.design.binary else min(focus, len(run.design.classes) - 1)
    return _evaluation(run.dataset, effective(run.settings), focus)
