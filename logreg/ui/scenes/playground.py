"""The Playground: one run, in four charts."""

from dataclasses import dataclass, replace
from weakref import ref

import streamlit as st

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.replay import Replay
from logreg.charts.confusion import confusion_chart
from logreg.charts.cost import cost_chart
from logreg.charts.sigmoid import sigmoid_chart
from logreg.charts.weights import weights_chart
from logreg.core import Trace
from logreg.data.dataset import Dataset
from logreg.experiment import effective, run_experiment
from logreg.settings import Settings
from logreg.ui.scenes.training import (
    descent_controls,
    diagnosis_message,
    penalty_control,
    playback,
    solver_control,
)
from logreg.ui.stage import Control, Scene
from logreg.ui.stage.mount import dragging


def playground_controls(settings: Settings) -> list[Control]:
    menus = [penalty_control(settings), solver_control(settings)]
    return [*descent_controls(settings), Control("lam"), *menus]


def playground_scene(dataset: Dataset, settings: Settings, rows: str, ghost: Trace | None) -> Scene:
    run = run_experiment(dataset, settings)
    design = run.design
    test = Replay.of_test(run)
    shown = test if test and rows == "test" else Replay.of(run, design.train)
    cost = cost_chart(run, test, ghost.costs if ghost else None)
    return Scene(
        {
            "cost": replace(cost, button="The maths"),
            "sigmoid": sigmoid_chart(shown),
            "confusion": confusion_chart(shown, test),
            "weights": weights_chart(run),
        },
        grid=["cost confusion weights", "sigmoid sigmoid weights"],
        columns="10fr 8.5fr 9fr",
        messages=[diagnosis_message(settings, diagnose(run, test))],
        chart_controls={
            "sigmoid": [Control("threshold")] * design.binary + [Control("rows")] * bool(test)
        },
        result=run.trace,
        **playback(run),
    )


@dataclass
class Ghost:
    """Remembers the run before the last change. A whole drag counts as one change."""

    data: ref[Dataset] | None = None  # Weak, so that a table that was replaced can be freed.
    settled: tuple[Settings, Trace] | None = None
    trace: Trace | None = None

    @staticmethod
    def of_visitor() -> "Ghost":
        return st.session_state.setdefault("ghost", Ghost())

    def behind(self, dataset: Dataset, settings: Settings) -> Trace | None:
        if not self.data or self.data() is not dataset:
            self.data, self.settled, self.trace = ref(dataset), None, None
        if self.settled and self.settled[0] != effective(settings):
            self.trace = self.settled[1]
        return self.trace

    def remember(self, settings: Settings, scene: Scene | None) -> None:
        if scene and scene.result and not dragging():
            self.settled = effective(settings), scene.result
