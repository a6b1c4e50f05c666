"""The Evaluate page: six views of one model, linked by the threshold."""

from dataclasses import replace

from logreg.analysis.evaluation import CROSS_VALIDATED, Evaluation, evaluate
from logreg.analysis.gains import Costs
from logreg.analysis.threshold import cross_validated_mistakes
from logreg.charts.confusion import matrix_chart, shown_order
from logreg.charts.evaluation import (
    calibration_chart,
    precision_recall_chart,
    probabilities_chart,
    roc_chart,
    scores_table,
)
from logreg.data.dataset import Dataset
from logreg.data.design import target_of
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.settings import Settings
from logreg.ui.options import NO_CELL, EvaluateView
from logreg.ui.scenes.training import unconverged_messages
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.ui.state import change, current_dataset, value_of
from logreg.words import amount, counted, quoted, shortened


def evaluate_controls(dataset: Dataset, settings: Settings, view: EvaluateView) -> list[Control]:
    classes = target_of(dataset, settings.positive).classes
    if len(classes) > 2:
        names = {code: shortened(name, 30) for code, name in enumerate(classes)}
        return [Control("focus", options=names, value=min(view.focus, len(classes) - 1))]
    costs = [Control(name, typed=True) for name in ("miss_cost", "false_alarm_cost")]
    return [Control("threshold"), Control("aim"), *costs]


def _suggestion(run: Run, evaluation: Evaluation, view: EvaluateView) -> Message:
    # Where the page's scores are from folds of every row, the advice rests on those same folds.
    every = evaluation.rows_name == CROSS_VALIDATED
    settings = replace(run.settings, test_share=0.0) if every else run.settings
    try:
        mistakes = cross_validated_mistakes(run.dataset, settings)
    except InputError as error:
        return Message("info", "No threshold can be suggested.", str(error))
    if view.aim == "costs":
        best, aim = mistakes.cheapest(view.miss_cost, view.false_alarm_cost), "costs least"
    else:
        best, aim = mistakes.best_f1(), "gives the best F1"
    misses, alarms = mistakes.at(best.threshold)
    noun = evaluation.noun if every else f"training {evaluation.noun}"
    text = (
        f"in cross-validation on {counted(mistakes.rows, noun)}: "
        f"{counted(misses, 'miss', 'misses')} and {counted(alarms, 'false alarm')}"
    )
    if best.hardly_beats is not None:
        answer = quoted(run.design.classes[best.hardly_beats])
        text += f". Always answering {answer} does about as well for this aim."
    elif best.threshold != Settings.threshold:
        misses, alarms = mistakes.at(Settings.threshold)
        text += f", against {misses:,} and {alarms:,} at {Settings.threshold:g}."
    else:
        text += "."
    use = Action(f"Use {best.threshold:g}", {"threshold": best.threshold})
    return Message(
        "info" if best.hardly_beats is None else "warn",
        f"A threshold of {best.threshold:g} {aim}",
        text,
        [use] if best.threshold != run.settings.threshold else [],
    )


def cell_names(classes: tuple[str, ...]) -> dict[int, str]:
    """Each confusion cell by its number, which is true * classes + predicted."""
    order, names = shown_order(len(classes)), [shortened(name, 16) for name in classes]
    return {
        true * len(classes) + called: f"{names[true]} called {names[called]}"
        for true in order
        for called in order
    }


def pick_cell(_chart: str, x: float, y: float) -> None:
    order = shown_order(len(target_of(current_dataset(), value_of("positive")).classes))
    if 0 <= round(x) < len(order) and 0 <= round(y) < len(order):
        change(cell=order[round(y)] * len(order) + order[round(x)])


def evaluate_scene(dataset: Dataset, settings: Settings, view: EvaluateView) -> Scene:
    run = run_experiment(dataset, settings)
    evaluation, threshold = evaluate(run, view.focus), settings.threshold
    counts = evaluation.counts(threshold)
    scores = evaluation.scores(threshold)
    cells = {NO_CELL: "pick a cell", **cell_names(evaluation.classes)}
    confusion = matrix_chart("Confusion matrix", counts[None], evaluation.classes)
    if evaluation.binary:
        total = Costs(view.miss_cost, view.false_alarm_cost).total(counts[1, 0], counts[0, 1])
        confusion.stats["total cost"] = amount(total)
    return Scene(
        {
            "probabilities": probabilities_chart(evaluation, threshold),
            "confusion": confusion,
            "scores": scores_table(evaluation, scores),
            "roc": roc_chart(evaluation, scores),
            "precision": precision_recall_chart(evaluation, scores),
            "calibration": calibration_chart(evaluation, threshold),
        },
        grid=["probabilities confusion scores", "roc precision calibration"],
        messages=unconverged_messages(run)
        + ([_suggestion(run, evaluation, view)] if evaluation.binary else []),
        chart_controls={"confusion": [Control("cell", options=cells)]},
        clickable=["confusion"],
    )
