"""How good a model is on cases that it has not seen, with the uncertainty of each figure."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.folds import folds
from logreg.analysis.intervals import Score, design_effect, mean_score, wilson
from logreg.analysis.metrics import confusion, decide
from logreg.analysis.ranking import Ranking, mean_auc, tenth_of
from logreg.arrays import Codes, Mask
from logreg.core import Array, probabilities, row_losses, scores
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Design, target_of
from logreg.data.weighted import noun_for, take, tally, total
from logreg.errors import InputError
from logreg.experiment import Run, effective, fit, run_experiment
from logreg.settings import Settings

SMALL_TABLE = 5000  # With fewer cases, one split's scores depend too much on its seed.
CROSS_VALIDATED = "cross-validated"


@dataclass(frozen=True, eq=False)
class Evaluation:
    classes: tuple[str, ...]
    rows_name: str  # "test", "latest", "training" or CROSS_VALIDATED
    y: Codes
    z: Array
    training_shares: Array  # The baseline knows these and nothing else.
    focus: int  # The class that precision, recall and the curves are about.
    weights: Array | None = None  # The cases that each row stands for.
    groups: Codes | None = None
    rows: Codes | None = None  # Positions in the table of the data set's cases.

    @classmethod
    def of(cls, dataset: Dataset, name: str, fits: Iterable[tuple[Design, Array]]) -> "Evaluation":
        """The scored rows of each design under its own parameters, all taken together."""
        parts, sizes = [], []
        for design, theta in fits:
            part, train = design.scored, design.train
            parts.append((part.y, scores(part.X, theta), part.rows, part.weights))
            sizes.append(tally(train.y, train.weights, len(design.classes)))
        y, z, rows, weights = zip(*parts, strict=True)
        shares, every = np.sum(sizes, axis=0) / np.sum(sizes), np.concatenate(rows)
        return cls(
            design.classes,
            name,
            np.concatenate(y),
            np.concatenate(z),
            shares,
            focus=1,
            weights=None if weights[0] is None else np.concatenate(weights),
            groups=take(dataset.cases.groups, every),
            rows=every,
        )

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def size(self) -> int:
        return total(self.y, self.weights)

    @property
    def noun(self) -> str:
        return noun_for(self.weights)

    @cached_property
    def p(self) -> Array:
        return probabilities(self.z)

    @property
    def focus_p(self) -> Array:
        return self.p if self.binary else self.p[:, self.focus]

    @cached_property
    def ranking(self) -> Ranking:
        # By z where there is one, since far-out probabilities all round to 1.
        score = self.z if self.binary else self.focus_p
        return Ranking.of(score, self.focus_p, self.y == self.focus, self.weights, self.groups)

    @cached_property
    def log_loss(self) -> Score:
        guessed = -np.log(self.training_shares.clip(1e-15))[self.y]
        baseline = float(np.average(guessed, weights=self.weights))
        return mean_score(row_losses(self.z, self.y), self.weights, self.groups, baseline)

    @cached_property
    def calibration(self) -> tuple[Array, Array, Array, Array, Array]:
        """In each tenth of the scale: mean probability, cases, and the share with its interval."""
        claimed, hits, sizes = self.ranking.calibration
        effects = np.ones(len(sizes))
        if self.groups is not None:
            tenths, inside = tenth_of(self.focus_p), self.y == self.focus
            effects[:] = [self._design_effect(inside, tenths == t) for t in np.unique(tenths)]
        return claimed, sizes, *wilson(hits / effects, sizes / effects)

    def predicted(self, threshold: float) -> Codes:
        return decide(self.p, threshold, binary=self.binary)

    def counts(self, threshold: float) -> Codes:
        return confusion(self.y, self.predicted(threshold), len(self.classes), self.weights)

    def scores(self, threshold: float) -> dict[str, Score]:
        """Each score, beside a baseline that always answers the commonest training class."""
        predicted, counts = self.predicted(threshold), self.counts(threshold)
        true, called = np.meshgrid(*[np.arange(len(counts))] * 2, indexing="ij")
        majority = np.full_like(called, self.training_shares.argmax())
        ours, theirs = self._shares(true, called), self._shares(true, majority)
        by_row = {} if self.groups is None else self._shares(self.y, predicted)
        result = {}
        for name, (hit, among) in ours.items():
            effect = self._design_effect(*by_row[name]) if by_row else 1.0
            ends = wilson(counts[hit & among].sum() / effect, counts[among].sum() / effect)
            hit, among = theirs[name]
            baseline = wilson(counts[hit & among].sum(), counts[among].sum())[0]
            result[name] = Score(*map(float, (*ends, baseline)))
        # F1 is an increasing function of TP / (TP + FP + FN), which is a plain share.
        result["F1"] = Score(*(2 * v / (1 + v) for v in vars(result["F1"]).values()))
        return result | {"ROC AUC": self.ranking.auc, "log loss": self.log_loss}

    def summary(self, threshold: float = 0.5) -> dict[str, float]:
        """The four scores that a model keeps.

        Of several classes, the AUC is the mean of each against the rest, and Brier's the sum.
        """
        truth = self.y if self.binary else self.y[:, None] == np.arange(len(self.classes))
        squares = ((self.p - truth) ** 2).reshape(len(self.y), -1).sum(axis=1)
        area = self.ranking.auc.value if self.binary else mean_auc(self.p, self.y, self.weights)
        return {
            "auc": area,
            "log_loss": self.log_loss.value,
            "brier": float(np.average(squares, weights=self.weights)),
            "accuracy": float(np.trace(self.counts(threshold)) / self.size),
        }

    def on(self, focus: int) -> "Evaluation":
        """The same predictions, with precision, recall and the curves about another class."""
        return self if focus == self.focus else replace(self, focus=focus)

    def _shares(self, true: NDArray, called: NDArray) -> dict[str, tuple[Mask, Mask]]:
        """For each score that is a share: which count towards it, and which it is a share of."""
        actual, chosen = true == self.focus, called == self.focus
        return {
            "accuracy": (true == called, true >= 0),
            "precision": (actual, chosen),
            "recall": (chosen, actual),
            "specificity": (~chosen, ~actual),
            "F1": (actual & chosen, actual | chosen),
        }

    def _design_effect(self, hit: Mask, among: Mask) -> float:
        if self.groups is None:
            return 1.0
        cases = np.ones(len(hit)) if self.weights is None else self.weights
        return design_effect(hit[among], cases[among], self.groups[among])


@dataset_cache(8, if_large=1)
def _on_split(dataset: Dataset, settings: Settings) -> Evaluation:
    run = run_experiment(dataset, settings)
    latest = run.design.test and dataset.cases.split == "time"
    name = "latest" if latest else run.design.scored.name
    return Evaluation.of(dataset, name, [(run.design, run.trace.theta)])


@dataset_cache(16, if_large=2)
def _on_folds(dataset: Dataset, settings: Settings) -> Evaluation:
    fits = ((fold, fit(fold, settings).theta) for fold in folds(dataset, settings.recipe))
    return Evaluation.of(dataset, CROSS_VALIDATED, fits)


def cross_validate(dataset: Dataset, settings: Settings) -> Evaluation:
    """Each training case, as predicted by the fold's model that did not learn from it."""
    return _on_folds(dataset, effective(settings))


def validate(dataset: Dataset, settings: Settings) -> Evaluation:
    """Predictions of unseen cases: the latest ones, a large test set, or else all by folds."""
    if dataset.cases.split == "time":
        share = settings.test_share or Settings.test_share
        return _on_split(dataset, effective(replace(settings, test_share=share)))
    if settings.test_share and target_of(dataset, settings.positive).sizes.sum() >= SMALL_TABLE:
        return _on_split(dataset, effective(settings))
    return cross_validate(dataset, replace(settings, test_share=0.0))


@dataset_cache(8, if_large=1)
def _evaluation(dataset: Dataset, settings: Settings, focus: int) -> Evaluation:
    # A built-in set keeps its one split, which every page and lesson shows.
    if dataset.private:
        with suppress(InputError):  # Too few rows for folds.
            return validate(dataset, settings).on(focus)
    return _on_split(dataset, settings).on(focus)


def evaluate(run: Run, focus: int = 0) -> Evaluation:
    """The scores to quote. `focus` picks a class if there are three or more."""
    focus = 1 if run.design.binary else min(focus, len(run.design.classes) - 1)
    return _evaluation(run.dataset, effective(run.settings), focus)
