"""The Optimizers page: several solvers on the experiment's problem."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from logreg.analysis.folds import sample_remark
from logreg.analysis.optimizers import (
    MOST_ROWS,
    Course,
    Entry,
    Problem,
    course_of,
    leaders,
    race,
    race_steps,
    sweep,
)
from logreg.charts.optimizers import landscape_chart, race_chart, surface_chart, sweep_chart
from logreg.core import Trace, supports_l1
from logreg.data.dataset import Dataset
from logreg.settings import RATES, SOLVER_NAMES, Settings
from logreg.ui.options import RACE_RATE, RACERS, START_REACH, RaceView
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.ui.state import EXPERIMENT, change, current_dataset
from logreg.words import counted, listed


def _problem(settings: Settings) -> Problem:
    return Problem(settings.recipe, settings.lam, settings.l1_ratio)


def race_settings() -> Settings:
    """The experiment's, but for the reference rate, at which the paths would barely move."""
    shared = EXPERIMENT.read()
    changed = shared.learning_rate != Settings.learning_rate
    own = RACE_RATE.read(shared if changed else None)
    return replace(shared, learning_rate=own.learning_rate)


def race_controls(settings: Settings, view: RaceView) -> list[Control]:
    unable = [name for name in RACERS if settings.l1_ratio and not supports_l1(name)]
    batches = [Control("batch_size")] * ("sgd" in view.racers and "sgd" not in unable)
    rate = Control("race_learning_rate", value=settings.learning_rate)
    return [rate, Control("passes"), *batches, Control("lam"), Control("racers", without=unable)]


def _result(course: Course, traces: Mapping[str, Trace]) -> Message:
    if not traces:
        return Message("info", "No racers.", "Choose a solver.")
    first = leaders(course, traces)
    names, one = listed(SOLVER_NAMES[solver] for solver in first), len(first) == 1
    if (passes := course.finish(traces[first[0]])) is None:
        title, text = f"{names} end{'s' * one} lowest,", "short of the optimum."
    else:
        title = f"{names} {'is' if one else 'are'} fastest,"
        text = f"in {counted(passes, 'pass', 'passes')}."
    if first == ["newton"] and len(traces) > 1:
        others = leaders(course, {name: run for name, run in traces.items() if name != "newton"})
        text += " Each is costly, since it measures the curvature too. "
        text += f"Best of the rest, at this rate: {listed(SOLVER_NAMES[name] for name in others)}."
    return Message("info", title, text)


def _message(
    course: Course, traces: Mapping[str, Trace], settings: Settings, safe: float
) -> Message:
    if not course.has_optimum:
        text = "With lambda 0 the classes are separable, so costs are above the lowest one found."
        return Message("warn", "No optimum.", text, [Action("Raise lambda to 1", {"lam": 1})])
    if settings.l1_ratio:
        text = "Of these solvers, only gradient descent can reach L1's exact zeros."
        return Message("warn", "A race of one.", text, [Action("Use L2", {"l1_ratio": 0})])
    actions, calm = [], min(safe, RACE_RATE.defaults.learning_rate)
    wild = settings.learning_rate > safe or not all(map(course.shows, traces.values()))
    if wild and not settings.standardize:
        actions = [Action("Standardize", {"standardize": True})]
    elif wild and settings.learning_rate > calm >= RATES[0]:
        actions = [Action(f"Lower the rate to {calm:g}", {"race_learning_rate": calm})]
    return replace(_result(course, traces), actions=actions)


def race_scene(dataset: Dataset, settings: Settings, view: RaceView) -> Scene:
    problem, rate = _problem(settings), settings.learning_rate
    course, start = course_of(dataset, problem), (view.start_across, view.start_up)
    traces = {
        name: race(dataset, problem, Entry(name, rate, view.passes, settings.batch_size, start))
        for name in view.racers
        if supports_l1(name) or not settings.l1_ratio
    }
    steps, rates = race_steps(view.passes), sweep(dataset, problem, view.passes)

    message = _message(course, traces, settings, rates.safe_rate)
    rewind = [Action("Start from zeros", {"start_across": 0, "start_up": 0})] * any(start)
    text = message.text + sample_remark(dataset, settings.recipe, MOST_ROWS)
    message = replace(message, text=text, actions=[*message.actions, *rewind])
    landscape = (
        surface_chart(course, traces) if view.solid else landscape_chart(course, traces, steps)
    )
    return Scene(
        {
            "landscape": landscape,
            "race": race_chart(course, traces, steps),
            "sweep": sweep_chart(course, rates, view.passes, rate),
        },
        grid=["landscape race", "landscape sweep"],
        messages=[message],
        frames=[f"Pass {step:,} of {view.passes:,}" for step in steps],
        run=str(hash((dataset, problem, rate, view.passes, start))),
        chart_controls={
            "landscape": [Control("start_across"), Control("start_up"), Control("solid")]
        },
        clickable=[] if view.solid else ["landscape"],
    )


def choose_start(_chart: str, x: float, y: float) -> None:
    size = course_of(current_dataset(), _problem(EXPERIMENT.read())).size
    across, up = np.clip(np.array([x, y]) / size, -START_REACH, START_REACH).round(2).tolist()
    change(start_across=across, start_up=up)
