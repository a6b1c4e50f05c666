"""The Playground: one run, in four charts."""

from dataclasses import replace
from functools import partial

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.replay import Replay
from logreg.charts.confusion import confusion_chart
from logreg.charts.cost import cost_chart, ghost_line
from logreg.charts.sigmoid import sigmoid_chart
from logreg.charts.weights import weights_chart
from logreg.data.dataset import Dataset
from logreg.experiment import run_experiment
from logreg.settings import Settings
from logreg.ui.scenes.training import (
    descent_controls,
    diagnosis_message,
    penalty_control,
    playback,
    solver_control,
)
from logreg.ui.stage import Control, Scene


def playground_controls(settings: Settings) -> list[Control]:
    menus = [penalty_control(settings), solver_control(settings)]
    return [*descent_controls(settings), Control("lam"), *menus]


def playground_scene(dataset: Dataset, settings: Settings, rows: str) -> Scene:
    run = run_experiment(dataset, settings)
    design = run.design
    test = Replay.of_test(run)
    shown = test if test and rows == "test" else Replay.of(run, design.train)
    return Scene(
        {
            "cost": replace(cost_chart(run, test), button="The maths", ghost=ghost_line(run)),
            "sigmoid": sigmoid_chart(shown),
            "confusion": confusion_chart(shown, test),
            "weights": weights_chart(run),
        },
        grid=["cost confusion weights", "sigmoid sigmoid weights"],
        columns="10fr 8.5fr 9fr",
        messages=[
            diagnosis_message(diagnose(run, test), settings, partial(run_experiment, dataset))
        ],
        chart_controls={
            "sigmoid": [Control("threshold")] * design.binary + [Control("rows")] * bool(test)
        },
        **playback(run),
    )
