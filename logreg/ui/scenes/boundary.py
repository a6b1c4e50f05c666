"""The Boundary page: a model of two features, on toy data or on the experiment's."""

from dataclasses import replace

import numpy as np

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.replay import Replay
from logreg.charts.boundary import boundary_chart
from logreg.charts.cost import cost_chart
from logreg.charts.weights import weights_chart
from logreg.data.dataset import Dataset
from logreg.data.plane import MOST_ROWS, plane_of
from logreg.data.toys import AXES, REACH, toy
from logreg.errors import InputError
from logreg.experiment import run_on_plane
from logreg.settings import Settings
from logreg.settings.kinds import MOST_POINTS
from logreg.settings.plane import CURRENT
from logreg.ui.options import BOUNDARY, NO_FEATURE, SCRATCH, BoundaryView
from logreg.ui.scenes.training import (
    descent_controls,
    diagnosis_message,
    playback,
    solver_control,
)
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.ui.state import EXPERIMENT, change
from logreg.words import counted, shortened

ERASER_RADIUS = 0.25

_XOR = {"shape": "xor", "size": 200, "noise": 0.1, "toy_lam": 1}
_NOISY = {"shape": "moons", "size": 100, "noise": 0.7, "degree": 8}
PRESETS = {
    "XOR fails": _XOR | {"degree": 1},
    "XOR succeeds": _XOR | {"degree": 2},
    "Overfit": _NOISY | {"toy_lam": 0.001},
    "Rescue it": _NOISY | {"toy_lam": 2},
}
_UNEDITED = {"drawn": (), "erased": ()}


def boundary_settings(view: BoundaryView) -> Settings:
    """Toy data has settings of its own. The experiment's data keeps all but its solver."""
    scratch = SCRATCH.read()
    if view.shape != CURRENT:
        return scratch
    shared = EXPERIMENT.read()
    solver = "exact" if shared.l1_ratio and scratch.solver != "gd" else scratch.solver
    rate, iterations = scratch.learning_rate, scratch.iterations
    return replace(shared, solver=solver, learning_rate=rate, iterations=iterations)


def _numeric(dataset: Dataset, settings: Settings) -> list[str]:
    return [f for f in settings.features or dataset.features if f not in dataset.categorical]


def _places(view: BoundaryView, features: int) -> tuple[int, int]:
    across = min(view.across, features - 1)
    return across, view.up if view.up < features and view.up != across else NO_FEATURE


def boundary_controls(dataset: Dataset, settings: Settings, view: BoundaryView) -> list[Control]:
    if view.shape == CURRENT:
        names = {i: shortened(name, 28) for i, name in enumerate(_numeric(dataset, settings))}
        across, up = _places(view, len(names))
        data = [
            Control("across", options=names, value=across),
            Control("up", options={NO_FEATURE: "Nothing", **names}, without=[across], value=up),
        ] * bool(names)
    else:
        data = [Control("size"), Control("noise")]
    lam = Control("lam" if view.shape == CURRENT else "toy_lam")
    descent = [] if settings.solves else descent_controls(replace(settings, solver="gd"), "toy_")
    solver = replace(solver_control(settings, "toy_"), value=settings.solver)
    return [Control("shape"), *data, Control("degree"), lam, *descent, solver]


def toy_of(view: BoundaryView) -> Dataset:
    return toy(view.shape, view.size, view.noise, view.drawn, view.erased)


def boundary_scene(dataset: Dataset, settings: Settings, view: BoundaryView) -> Scene:
    own = view.shape == CURRENT
    if own:
        if not (numeric := _numeric(dataset, settings)):
            raise InputError("This picture needs a feature that is a number. Choose a toy shape.")
        axes = tuple(numeric[i] for i in _places(view, len(numeric)) if i != NO_FEATURE)
    else:
        dataset, axes = toy_of(view), AXES
    plane = plane_of(dataset, settings.recipe, axes, view.degree)
    run = run_on_plane(plane, settings)
    test = Replay.of(run, run.design.test) if run.design.test else None
    replays = [Replay.of(run, run.design.train), *([test] if test else [])]

    if own:
        used = " and ".join(f"“{shortened(name, 30)}”" for name in axes)
        sampled = f", on a sample of {MOST_ROWS:,} rows" * plane.sampled
        letters = " and ".join(AXES[: len(axes)])
        about = Message("info", f"This model uses just {used}", f"as {letters}{sampled}.")
    else:
        actions = [
            Action(label, preset | _UNEDITED | {"toy_solver": "exact", "toy_threshold": 0.5})
            for label, preset in PRESETS.items()
        ]
        edits = len(view.drawn) + len(view.erased)
        actions += [Action(f"Undo {counted(edits, 'edit')}", _UNEDITED)] * bool(edits)
        about = Message("info", "Try:", "", actions)
    messages = [about]
    diagnosis = diagnose(run, test)
    if diagnosis.verdict != "converged":
        message = diagnosis_message(run, diagnosis, "toy_", "lam" if own else "toy_lam")
        messages.append(message)
    if not own and len(view.drawn) == MOST_POINTS:
        messages.append(Message("warn", "That is the most:", f"a link holds {MOST_POINTS} points."))
    threshold = [Control("threshold" if own else "toy_threshold")] * run.design.binary
    return Scene(
        {
            "boundary": boundary_chart(run, plane, replays, None if own else REACH),
            "cost": cost_chart(run, test),
            "weights": weights_chart(run, most=10),
        },
        grid=["boundary cost", "boundary weights"],
        columns="3fr 2fr",
        messages=messages,
        chart_controls={"boundary": threshold + [Control("tool")] * (not own)},
        clickable=[] if own else ["boundary"],
        result=run,
        **playback(run),
    )


def edit_points(_chart: str, x: float, y: float) -> None:
    view = BOUNDARY.read()
    if view.tool != "erase":
        add_point(x, y, int(view.tool == "orange"))
        return
    frame = toy_of(view).frame
    distances = np.hypot(frame["x"] - x, frame["y"] - y)
    if distances.min() > ERASER_RADIUS:
        return
    if (number := int(distances.idxmin())) < view.size:
        change(erased=(*view.erased, number))
    else:
        change(drawn=tuple(p for i, p in enumerate(view.drawn, view.size) if i != number))


def add_point(x: float, y: float, code: int) -> None:
    drawn = BOUNDARY.read().drawn
    if len(drawn) < MOST_POINTS:
        change(drawn=(*drawn, (*np.clip([x, y], -REACH, REACH).tolist(), code)))
