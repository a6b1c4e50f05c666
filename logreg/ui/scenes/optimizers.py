"""The Optimizers page: several solvers on the experiment's problem."""

import numpy as np

from logreg.analysis.folds import sample_remark
from logreg.analysis.optimizers import (
    MOST_ROWS,
    Entry,
    Problem,
    course_of,
    race,
    race_steps,
    sweep,
)
from logreg.charts.optimizers import landscape_chart, race_chart, surface_chart, sweep_chart
from logreg.core import supports_l1
from logreg.data.dataset import Dataset
from logreg.settings import Settings
from logreg.ui.options import RACERS, START_REACH, RaceView
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.ui.state import EXPERIMENT, change, current_dataset


def _problem(settings: Settings) -> Problem:
    return Problem(settings.recipe, settings.lam, settings.l1_ratio)


def race_controls(settings: Settings, view: RaceView) -> list[Control]:
    unable = [name for name in RACERS if settings.l1_ratio and not supports_l1(name)]
    batches = [Control("batch_size")] * ("sgd" in view.racers and "sgd" not in unable)
    sliders = [Control("learning_rate"), Control("passes"), Control("lam"), *batches]
    return [*sliders, Control("racers", without=unable)]


def race_scene(dataset: Dataset, settings: Settings, view: RaceView) -> Scene:
    problem, rate = _problem(settings), settings.learning_rate
    course, start = course_of(dataset, problem), (view.start_across, view.start_up)
    traces = {
        name: race(dataset, problem, Entry(name, rate, view.passes, settings.batch_size, start))
        for name in view.racers
        if supports_l1(name) or not settings.l1_ratio
    }
    steps, rates = race_steps(view.passes), sweep(dataset, problem, view.passes)

    best = float(f"{np.clip(rates.rates[rates.gaps.argmin()], 1e-4, 100):.2g}")
    safe = float(f"{np.clip(0.9 * rates.safe_rate, 1e-4, 100):.2g}")
    actions = [Action(f"Use a safe rate, {safe:g}", {"learning_rate": safe})] * (rate != safe)
    actions += [Action(f"Plain descent's best, {best:g}", {"learning_rate": best})] * (rate != best)
    actions += [Action("Start from zeros", {"start_across": 0, "start_up": 0})] * any(start)
    text = "All but Newton share the learning rate." + sample_remark(
        dataset, settings.recipe, MOST_ROWS
    )
    message = Message("info", "One problem, one start.", text, actions)
    if not course.has_optimum:
        text = "With lambda 0 the classes are separable, so costs are above the lowest one found."
        message = Message("warn", "No optimum.", text, [Action("Set lambda to 1", {"lam": 1})])
    elif settings.l1_ratio:
        text = "Of these solvers, only gradient descent can reach L1's exact zeros."
        message = Message("warn", "A race of one.", text, [Action("Use L2", {"l1_ratio": 0})])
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
