"""The Optimizers page: several solvers on the experiment's problem."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from logreg.analysis.folds import sample_remark
from logreg.analysis.optimizers import (
    MOST_ROWS,
    Course,
    RaceProblem,
    Racer,
    Sweep,
    course_of,
    course_showing,
    leaders,
    race,
    race_steps,
    sweep,
)
from logreg.charts.optimizers import landscape_chart, race_chart, surface_chart, sweep_chart
from logreg.core import Trace, supports_l1
from logreg.data.dataset import Dataset
from logreg.settings import RATES, SOLVER_NAMES, Settings
from logreg.ui.options import RACE_SETTINGS, RACERS, START_REACH, RaceView
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.ui.state import EXPERIMENT, change, current_dataset
from logreg.words import counted, listed


def _problem(settings: Settings) -> RaceProblem:
    return RaceProblem(settings.recipe, settings.lam, settings.l1_ratio)


def race_settings() -> Settings:
    """The experiment's, under the page's own sliders, which leave the experiment as it is."""
    shared = EXPERIMENT.read()
    if shared.learning_rate == Settings.learning_rate:  # At this rate the paths barely move.
        shared = replace(shared, learning_rate=RACE_SETTINGS.defaults.learning_rate)
    return RACE_SETTINGS.read(shared)


def race_controls(settings: Settings, view: RaceView) -> list[Control]:
    def own(name: str) -> Control:
        return Control(RACE_SETTINGS.prefix + name, value=getattr(settings, name))

    unable = [name for name in RACERS if settings.l1_ratio and not supports_l1(name)]
    batches = [own("batch_size")] if "sgd" in view.racers and "sgd" not in unable else []
    racers = Control("racers", without=unable)
    return [own("learning_rate"), Control("passes"), *batches, own("lam"), racers]


def _result(course: Course, traces: Mapping[str, Trace]) -> Message:
    if not traces:
        return Message("info", "No racers.", "Choose a solver.")
    first = leaders(course, traces)
    names, one = listed(SOLVER_NAMES[solver] for solver in first), len(first) == 1
    if (passes := course.finish(traces[first[0]])) is None:
        title, text = f"{names} {'ends' if one else 'end'} lowest,", "short of the optimum."
    else:
        title = f"{names} {'is' if one else 'are'} fastest,"
        text = f"in {counted(passes, 'pass', 'passes')}."
    if first == ["newton"] and len(traces) > 1:
        others = leaders(course, {name: run for name, run in traces.items() if name != "newton"})
        text += " Each is costly, since it measures the curvature too. "
        text += f"Best of the rest, at this rate: {listed(SOLVER_NAMES[name] for name in others)}."
    return Message("info", title, text)


def _message(
    course: Course, traces: Mapping[str, Trace], settings: Settings, actions: list[Action]
) -> Message:
    if not course.has_optimum:
        text = "With lambda 0 the classes are separable, so costs are above the lowest one found."
        return Message("warn", "No optimum.", text, [Action("Raise lambda to 1", {"race_lam": 1})])
    if settings.l1_ratio:
        text = "Of these solvers, only gradient descent can reach L1's exact zeros."
        use_l2 = Action("Use L2 on every page", {"l1_ratio": 0})
        return Message("warn", "A race of one.", text, [use_l2])
    return replace(_result(course, traces), actions=actions)


def _remedies(settings: Settings, rates: Sweep, descend: Callable[[float], Trace]) -> list[Action]:
    """The buttons to offer if the sweep shows gradient descent overshooting at this rate."""
    rate = settings.learning_rate
    if not settings.standardize and rate > rates.safe_rate:
        return [Action("Standardize on every page", {"standardize": True})]
    calmer = rates.calmer_rate(rate)
    if calmer and calmer >= RATES[0] and descend(calmer).costs[-1] < descend(rate).costs[-1]:
        return [Action(f"Lower the rate to {calmer:g}", {"race_learning_rate": calmer})]
    return []


def race_scene(dataset: Dataset, settings: Settings, view: RaceView) -> Scene:
    problem, rate = _problem(settings), settings.learning_rate
    start = view.start_across, view.start_up
    course = course_showing(dataset, problem, start)

    def run(solver: str, rate: float) -> Trace:
        return race(dataset, problem, Racer(solver, rate, view.passes, settings.batch_size, start))

    able = [name for name in view.racers if supports_l1(name) or not settings.l1_ratio]
    traces = {name: run(name, rate) for name in able}
    steps, rates = race_steps(view.passes), sweep(dataset, problem, view.passes)

    message = _message(course, traces, settings, _remedies(settings, rates, partial(run, "gd")))
    rewind = [Action("Start from zeros", {"start_across": 0, "start_up": 0})] if any(start) else []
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
    size = course_of(current_dataset(), _problem(race_settings())).size
    across, up = np.clip(np.array([x, y]) / size, -START_REACH, START_REACH).round(2).tolist()
    change(start_across=across, start_up=up)
