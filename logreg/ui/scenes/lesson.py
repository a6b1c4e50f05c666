"""A lesson's stage, which runs a scratch experiment of its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from logreg.charts.chart import Chart, last_frame
from logreg.charts.teaching import hidden_chart
from logreg.data.design import class_names, target_of
from logreg.lessons.controls import HandSettings
from logreg.lessons.lesson import Lesson, standing
from logreg.lessons.terms import term_choices
from logreg.lessons.trial import Trial
from logreg.lessons.views import CHARTS
from logreg.settings.plane import CURRENT
from logreg.ui.scenes.training import penalty_control, playback, solver_control
from logreg.ui.stage import Control, Message, Scene
from logreg.ui.state import params, value_of

PREFIX = "lesson_"


def learner_changes(lesson: Lesson) -> dict[str, Any]:
    return {name: value_of(PREFIX + name) for name in lesson.controls if PREFIX + name in params()}


def lesson_controls(lesson: Lesson, changes: Mapping[str, Any], *, locked: bool) -> list[Control]:
    trial = lesson.trial(changes)
    settings = trial.settings
    values = vars(settings) | vars(trial.shape) | vars(trial.read(HandSettings()))
    values |= vars(trial.copying)
    special = {
        "solver": solver_control(settings, PREFIX),
        "l1_ratio": penalty_control(settings, PREFIX),
        "shape": Control(PREFIX + "shape", without=[CURRENT]),
    }
    if "terms" in lesson.controls:
        special["terms"] = Control(PREFIX + "terms", options=term_choices(trial))
    if "positive" in lesson.controls:
        classes = {(name,): name for name in class_names(trial.dataset)}
        special["positive"] = Control(PREFIX + "positive", options=classes)
        values["positive"] = settings.positive or target_of(trial.dataset, ()).classes[-1:]
    return [
        replace(special.get(name, Control(PREFIX + name)), value=values[name], disabled=locked)
        for name in lesson.controls
    ]


def _message(lesson: Lesson, trial: Trial, left: tuple[int, ...], met: list[int]) -> Message:
    if not left:
        answer = f"{lesson.question} {lesson.options[lesson.answer - 1]}."
        return Message("good", "Lesson complete.", f"{answer} {standing(lesson.goals, trial)}")
    goal = lesson.goals[(met or left)[0]]
    if met:
        return Message("good", "Goal reached.", standing([goal], trial))
    return Message("info", goal.text, standing([goal], trial))


def _still(chart: Chart) -> Chart:
    parts = {name: last_frame(getattr(chart, name)) for name in ("note", "figure", "stats")}
    return replace(chart, **parts)


def lesson_scene(lesson: Lesson, changes: Mapping[str, Any], left: tuple[int, ...] | None) -> Scene:
    """The lesson's charts and message, with the goals that are met as its result.

    `left` are the goals to reach, or None before the prediction.
    """
    trial = lesson.trial(changes)
    met = [index for index in left or () if lesson.goals[index].met(trial)]
    message = Message(
        "info", "Predict first.", f"{lesson.question} An answer unlocks the controls."
    )
    hidden = lesson.spoilers
    if left is not None:
        message, hidden = _message(lesson, trial, left, met), ()
    charts = {name: CHARTS[name](trial) for name in lesson.charts if name not in hidden}
    frames = playback(trial.run)
    if trial.settings.solves:  # An exact solver's few steps teach nothing here.
        charts, frames = {name: _still(chart) for name, chart in charts.items()}, {}
    charts = {name: charts.get(name) or hidden_chart() for name in lesson.charts}
    # Tall charts take a column each, and the others share one.
    tall = [name for name in charts if name in ("weights", "boundary", "fit")]
    short = [name for name in charts if name not in tall]
    grid = [" ".join([*tall, name]) for name in short] or [" ".join(tall)]
    return Scene(charts, grid, messages=[message], result=met, **frames)
