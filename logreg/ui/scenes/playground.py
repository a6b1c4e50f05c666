"""The Playground: one run, in four charts."""

from dataclasses import replace
from functools import partial

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.evaluation import CROSS_VALIDATED, evaluate
from logreg.analysis.replay import Replay
from logreg.charts.chart import Chart
from logreg.charts.confusion import confusion_chart
from logreg.charts.cost import cost_chart, ghost_line
from logreg.charts.sigmoid import sigmoid_chart
from logreg.charts.weights import weights_chart
from logreg.data.dataset import Dataset
from logreg.experiment import Run, run_experiment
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


def _with_headline(chart: Chart, run: Run) -> Chart:
    """The chart with the cross-validated accuracy as its note, on one's own small table."""
    # Five more descents would hold up every move of a slider.
    if not (run.dataset.private and run.settings.solves):
        return chart
    evaluation = evaluate(run)
    if evaluation.rows_name != CROSS_VALIDATED:
        return chart
    score = evaluation.scores(run.settings.threshold)["accuracy"]
    note = f"Cross-validated accuracy: {score.value:.0%} ({score.low:.0%} to {score.high:.0%})."
    return replace(chart, note=note)


def playground_scene(dataset: Dataset, settings: Settings, rows: str) -> Scene:
    run = run_experiment(dataset, settings)
    design = run.design
    test = Replay.of_test(run)
    shown = test if test and rows == "test" else Replay.of(run, design.train)
    threshold = [Control("threshold")] if design.binary else []
    which_rows = [Control("rows")] if test else []
    return Scene(
        {
            "cost": replace(cost_chart(run, test), button="The maths", ghost=ghost_line(run)),
            "sigmoid": sigmoid_chart(shown),
            "confusion": _with_headline(confusion_chart(shown, test), run),
            "weights": weights_chart(run),
        },
        grid=["cost confusion weights", "sigmoid sigmoid weights"],
        columns="10fr 8.5fr 9fr",
        messages=[
            diagnosis_message(diagnose(run, test), settings, partial(run_experiment, dataset))
        ],
        chart_controls={"sigmoid": [*threshold, *which_rows]},
        **playback(run),
    )
