"""The teacher's chart of the whole room, for a lesson or for the Playground."""

import math
from collections import Counter
from typing import Any

from logreg.charts.chart import Chart
from logreg.charts.room import Curve, Dot, curves_chart, dots_chart
from logreg.lessons.controls import GROUPS, SETTING_KINDS
from logreg.lessons.lesson import Lesson
from logreg.lessons.trial import MEASURES, WORDED_MEASURES
from logreg.room.learner import Attempt
from logreg.room.room import Room
from logreg.settings.kinds import Choice, Numeric, Toggle
from logreg.words import counted

CURVES = "curves"
_SLIDERS = ("learning_rate", "iterations", "lam", "threshold")
_RESULTS = ("cost", "train_loss", "test_loss", "test_accuracy", "precision", "recall")
_DEFAULTS = {name: value for group in reversed(GROUPS) for name, value in vars(group).items()}


def across_choices(lesson: Lesson | None) -> dict[str, str]:
    """What the chart can have across, by label. The first is the default."""
    settings = {
        name: SETTING_KINDS[name].label for name in (lesson.controls if lesson else _SLIDERS)
    }
    curves = {CURVES: "Iteration: cost curves"}
    if not lesson:
        return curves | settings
    return settings if lesson.trial({}).by_hand else settings | curves


def measure_choices(lesson: Lesson | None) -> dict[str, str]:
    """The results that it can have up, those of the lesson's goals first."""
    asked = [each[0] for goal in (lesson.goals if lesson else ()) for each in goal.conditions]
    names = [name for name in (*asked, *_RESULTS) if name not in WORDED_MEASURES]
    return {name: MEASURES[name][0] for name in names if MEASURES[name][0]}


def _data(attempt: Attempt) -> Any:
    return attempt.source.file if attempt.source else dict(attempt.values).get("data")


def _setting(lesson: Lesson | None, attempt: Attempt, name: str) -> float | str:
    value = {**_DEFAULTS, **(lesson.start if lesson else {}), **dict(attempt.values)}[name]
    kind = SETTING_KINDS[name]
    if isinstance(kind, Numeric):
        return float(value)
    if isinstance(kind, Toggle):
        return "On" if value else "Off"
    return kind.options[value] if isinstance(kind, Choice) else kind.to_text(value) or "Default"


def class_chart(room: Room, lesson: Lesson | None, across: str, measure: str) -> Chart:
    activity, remark = lesson.name if lesson else "", ""
    tries = {each.nickname: own for each in room.learners if (own := each.tries.get(activity))}
    if tries and not lesson:  # Costs on different data do not compare.
        [(common, count)] = Counter(_data(own[-1]) for own in tries.values()).most_common(1)
        if count < len(tries):
            remark = f"Not drawn: {counted(len(tries) - count, 'learner')} on other data."
        tries = {
            name: tuple(each for each in own if _data(each) == common)
            for name, own in tries.items()
            if _data(own[-1]) == common
        }
    latest = [own[-1] for own in tries.values()]
    earlier = [] if across == CURVES else [each for own in tries.values() for each in own[:-1]]
    file = room.table.file if room.table else None
    known = room.outcomes.of(lesson, latest + earlier, measure, file)
    if across == CURVES:
        ready = {name: known[own[-1]] for name, own in tries.items() if own[-1] in known}
        return curves_chart([Curve(name, o.steps, o.costs) for name, o in ready.items()], remark)
    dots = [
        Dot(name, _setting(lesson, attempt, across), outcome.result, attempt is own[-1])
        for name, own in tries.items()
        for attempt in own
        if (outcome := known.get(attempt)) and math.isfinite(outcome.result)
    ]
    kind = SETTING_KINDS[across]
    number = kind if isinstance(kind, Numeric) else None
    return dots_chart(dots, kind.label, number, MEASURES[measure][0], remark)
