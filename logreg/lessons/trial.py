"""A lesson's experiment at given settings, and the measures that goals may ask about."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.metrics import rates
from logreg.analysis.replay import Replay
from logreg.analysis.shapes import Losses
from logreg.core import Trace
from logreg.data.builtin import built_in
from logreg.data.dataset import Dataset
from logreg.data.plane import Plane, plane_of
from logreg.data.toys import toy
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment, run_on_plane
from logreg.lessons.controls import CopySettings, HandSettings
from logreg.lessons.copying import with_copies
from logreg.settings import Settings
from logreg.settings.kinds import kinds_of
from logreg.settings.plane import CURRENT, PlaneSettings

if TYPE_CHECKING:
    from logreg.analysis.rivals import Contest

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Trial:
    values: Mapping[str, Any]  # The lesson's start, with the learner's changes.
    flat: bool  # Whether the model sees only the first two features, so that it can be drawn.
    table: Dataset | None = None  # In place of a built-in data set.

    def read(self, defaults: T) -> T:
        names = kinds_of(type(defaults)).keys() & self.values.keys()  # type: ignore[arg-type]
        return replace(defaults, **{name: self.values[name] for name in names})  # type: ignore[type-var]

    @cached_property
    def settings(self) -> Settings:
        return self.read(Settings())

    @cached_property
    def shape(self) -> PlaneSettings:
        return self.read(PlaneSettings(shape=CURRENT, degree=1))

    @cached_property
    def copying(self) -> CopySettings:
        return self.read(CopySettings())

    @cached_property
    def dataset(self) -> Dataset:
        if self.shape.shape == CURRENT:
            dataset = self.table or built_in(self.settings.data)
        else:
            dataset = toy(self.shape.shape, self.shape.size, self.shape.noise)
        copying = self.copying
        return (
            with_copies(dataset, copying.copies, copying.together)
            if copying.copies > 1
            else dataset
        )

    @cached_property
    def plane(self) -> Plane:
        used = self.settings.features or self.dataset.features
        if not (axes := tuple(name for name in used if name not in self.dataset.categorical)[:2]):
            raise InputError("A boundary needs a feature that is a number.")
        return plane_of(self.dataset, self.settings.recipe, axes, self.shape.degree)

    @cached_property
    def trained(self) -> Run:
        if self.flat:
            return run_on_plane(self.plane, self.settings)
        return run_experiment(self.dataset, self.settings)

    @property
    def by_hand(self) -> bool:
        return "weight" in self.values or "bias" in self.values

    @cached_property
    def run(self) -> Run:
        """The learner's model: the trained one, unless they set it by hand."""
        if not self.by_hand:
            return self.trained
        if self.trained.trace.theta.shape != (2,):
            raise InputError("A weight and a bias set by hand need one feature and two classes.")
        hand = self.read(HandSettings())
        theta = np.array([hand.weight, hand.bias])
        costs = np.array([self.trained.objective.cost(theta)])
        trace = Trace(theta, costs, np.zeros(1, np.intp), theta[None], "descending")
        return replace(self.trained, trace=trace)

    @cached_property
    def train(self) -> Replay:
        return Replay.of(self.run, self.run.design.train)

    @cached_property
    def test(self) -> Replay | None:
        return Replay.of_test(self.run)

    @property
    def scored(self) -> Replay:
        return self.test or self.train

    @cached_property
    def losses(self) -> Losses:
        return Losses.of(self.dataset, self.settings)

    @cached_property
    def contest(self) -> "Contest":
        from logreg.analysis.rivals import contest  # scikit-learn's trees are slow to import.

        if not self.flat:
            return contest(self.run.dataset, self.run.settings)
        straight = plane_of(self.dataset, self.settings.recipe, self.plane.axes, 1)
        return contest(self.run.dataset, self.run.settings, straight.expanded)


def _rate(replay: Replay, name: str) -> float:
    return float(rates(replay.counts[-1])[name])


def _mistakes(replay: Replay, true: int, called: int) -> int:
    """The cases in one cell of the confusion matrix, or of several classes all mistakes."""
    counts = replay.counts[-1]
    return int(counts[true, called] if len(counts) == 2 else counts.sum() - counts.trace())


# Each measure's name in a lesson file, its words on the screen, and how it is found.
# A setting has no words, as its control already shows it.
MEASURES: dict[str, tuple[str, Callable[[Trial], Any]]] = {
    "verdict": ("Run", lambda t: diagnose(t.run, t.test).verdict),
    "positive": ("Positive class", lambda t: t.run.design.classes[-1]),
    "cost": ("Cost", lambda t: t.run.trace.costs[-1]),
    "train_loss": ("Training loss", lambda t: t.train.loss[-1]),
    "test_loss": ("Test loss", lambda t: t.scored.loss[-1]),
    "worst_loss": ("Worst row's loss", lambda t: t.train.row_losses[-1].max()),
    "train_accuracy": ("Training accuracy", lambda t: _rate(t.train, "accuracy")),
    "test_accuracy": ("Test accuracy", lambda t: _rate(t.scored, "accuracy")),
    "precision": ("Precision", lambda t: _rate(t.scored, "precision")),
    "recall": ("Recall", lambda t: _rate(t.scored, "recall")),
    "false_positives": ("False positives", lambda t: _mistakes(t.scored, true=0, called=1)),
    "false_negatives": ("False negatives", lambda t: _mistakes(t.scored, true=1, called=0)),
    "nonzero_weights": (
        "Weights in use",
        lambda t: int(np.count_nonzero(t.run.trace.theta[:-1])),
    ),
    "weight_size": ("Size of the weights", lambda t: np.linalg.norm(t.run.trace.theta[:-1])),
    "lead": (
        "Your lead",
        lambda t: t.trained.trace.costs[-1] - t.run.trace.costs[-1],
    ),
    "fold_loss": ("Cross-validated loss", lambda t: t.losses.own.mean()),
    "rival_lead": (
        "Best rival's lead in AUC",
        lambda t: np.nanmean(t.contest.auc[1:] - t.contest.auc[0], axis=1).max(),
    ),
    "learning_rate": ("", lambda t: t.settings.learning_rate),
    "iterations": ("", lambda t: t.settings.iterations),
    "lam": ("", lambda t: t.settings.lam),
    "l1_ratio": ("", lambda t: t.settings.l1_ratio),
    "threshold": ("", lambda t: t.settings.threshold),
    "degree": ("", lambda t: t.shape.degree),
    "copies": ("", lambda t: t.copying.copies),
    "shape": ("", lambda t: t.shape.shape),
}
WORDED_MEASURES = ("verdict", "positive", "shape")
