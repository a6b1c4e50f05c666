"""A lesson's stage, which runs a scratch experiment of its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from logreg.data.design import class_names, target_of
from logreg.lessons.knobs import HandSettings
from logreg.lessons.lesson import Lesson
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
    special = {
        "solver": solver_control(settings, PREFIX),
        "l1_ratio": penalty_control(settings, PREFIX),
        "shape": Control(PREFIX + "shape", without=[CURRENT]),
    }
    if "positive" in lesson.controls:
        classes = {(name,): name for name in class_names(trial.dataset)}
        special["positive"] = Control(PREFIX + "positive", options=classes)
        values["positive"] = settings.positive or target_of(trial.dataset, ()).classes[-1:]
    return [
        replace(special.get(name, Control(PREFIX + name)), value=values[name], disabled=locked)
        for name in lesson.controls
    ]


def lesson_scene(lesson: Lesson, changes: Mapping[str, Any], goal: int | None) -> Scene:
    """`goal` is the one being worked on. The result says whether it is met."""
    trial = lesson.trial(changes)
    message = Message("info", "Predict first.", "Choosing an answer unlocks the controls.")
    met = False
    if goal is not None:
        aim = lesson.goals[goal]
        met = aim.met(trial)
        title = "Goal reached." if met else aim.text
        message = Message("good" if met else "info", title, aim.standing(trial))
    charts = {name: CHARTS[name](trial) for name in lesson.charts}
    # Tall charts take a column each, and the others share one.
    tall = [name for name in charts if name in ("weights", "boundary")]
    short = [name for name in charts if name not in tall]
    grid = [" ".join([*tall, name]) for name in short] or [" ".join(tall)]
    return Scene(charts, grid, messages=[message], result=met, **playback(trial.run))
