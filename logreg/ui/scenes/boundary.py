"""The Boundary page: a model of two features, on toy data or on the experiment's."""

from dataclasses import replace
from functools import partial

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.replay import Replay
from logreg.charts.boundary import boundary_chart
from logreg.charts.cost import cost_chart
from logreg.charts.weights import weights_chart
from logreg.data.dataset import Dataset
from logreg.data.plane import MOST_ROWS, Plane, numeric_features, plane_of, suggested_axes
from logreg.data.toys import AXES, REACH, toy
from logreg.errors import InputError
from logreg.experiment import Run, run_on_plane
from logreg.settings import Settings
from logreg.settings.kinds import MOST_POINTS
from logreg.settings.plane import CURRENT
from logreg.ui.options import BOUNDARY, BOUNDARY_AXES, NO_FEATURE, SCRATCH, BoundaryView
from logreg.ui.scenes.training import (
    descent_controls,
    diagnosis_message,
    playback,
    solver_control,
)
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.ui.state import EXPERIMENT, current_dataset, value_of
from logreg.words import counted, listed, quoted, shortened

UNEDITED = {"drawn": (), "erased": ()}
# The toy shapes that need degree 2, and why.
BEYOND_A_LINE = {
    "xor": "Each colour holds two opposite corners, and at degree 1 the boundary is straight. "
    "Degree 2 adds x·y, whose sign tells the colours apart.",
    "circles": "One colour surrounds the other, and at degree 1 the boundary is straight. "
    "Degree 2 adds x² and y², which measure the distance from the centre.",
}


def shows_toys() -> bool:
    return value_of("shape") != CURRENT


def read_boundary() -> tuple[Dataset, Settings, BoundaryView, tuple[str, ...]]:
    """The page's data, settings, view and axes. Its controls never change the experiment."""
    dataset, scratch = current_dataset(), SCRATCH.read()
    if shows_toys():
        return dataset, scratch, BOUNDARY.read(BoundaryView()), AXES
    shared = EXPERIMENT.read()
    own = SCRATCH.read(replace(scratch, lam=shared.lam, threshold=shared.threshold))
    if shared.l1_ratio and own.solver != "gd":
        own = replace(own, solver="exact")
    settings = replace(shared, standardize=True, **{key: getattr(own, key) for key in SCRATCH.only})
    view = BOUNDARY.read(BoundaryView(degree=1))
    return dataset, settings, view, _axes(numeric_features(dataset, settings.features))


def _axes(variety: dict[str, int]) -> tuple[str, ...]:
    if not variety:
        return ()
    chosen, suggested = BOUNDARY_AXES.read(), suggested_axes(variety)
    named: dict[int | None, str] = dict(enumerate(variety))
    across = named.get(chosen.across, suggested[0])
    others = [named[chosen.up]] if chosen.up in named else []
    ups = [name for name in (*others, *suggested[::-1]) if name != across]
    return (across,) if chosen.up == NO_FEATURE else (across, *ups[:1])


def boundary_controls(
    dataset: Dataset, settings: Settings, view: BoundaryView, axes: tuple[str, ...]
) -> list[Control]:
    data = []
    if view.shape != CURRENT:
        data = [Control("size"), Control("noise")]
    elif axes:
        numeric = list(numeric_features(dataset, settings.features))
        names = {place: shortened(name, 28) for place, name in enumerate(numeric)}
        across, up = [*map(numeric.index, axes), NO_FEATURE][:2]
        data = [
            Control("across", options=names, value=across),
            Control("up", options={NO_FEATURE: "Nothing", **names}, without=[across], value=up),
        ]
    lam = Control("toy_lam", value=settings.lam)
    descent = [] if settings.solves else descent_controls(replace(settings, solver="gd"), "toy_")
    solver = replace(solver_control(settings, "toy_"), value=settings.solver)
    return [Control("shape"), *data, Control("degree", value=view.degree), *descent, lam, solver]


def toy_of(view: BoundaryView) -> Dataset:
    return toy(view.shape, view.size, view.noise, view.drawn, view.erased)


def _invitation(plane: Plane, view: BoundaryView) -> Message:
    """What the page says while the run has no problem to report."""
    bend = "A higher degree lets the line bend more, and a higher lambda smooths it."
    if view.shape == CURRENT:
        return Message(
            "info", f"A separate model, of {listed(map(quoted, plane.axes))} alone.", bend
        )
    if view.degree == 1 and view.shape in BEYOND_A_LINE and not (view.drawn or view.erased):
        bent = Action("Raise the degree to 2", {"degree": 2})
        return Message("info", "No line can split these.", BEYOND_A_LINE[view.shape], [bent])
    return Message("info", "Click the chart to add a point.", bend)


def boundary_run(
    dataset: Dataset, settings: Settings, view: BoundaryView, axes: tuple[str, ...]
) -> tuple[Plane, Run]:
    if not axes:
        raise InputError("This picture needs a feature that is a number. Choose a toy shape.")
    points = dataset if view.shape == CURRENT else toy_of(view)
    plane = plane_of(points, settings.recipe, axes, view.degree)
    return plane, run_on_plane(plane, settings)


def boundary_scene(
    dataset: Dataset, settings: Settings, view: BoundaryView, axes: tuple[str, ...]
) -> Scene:
    own = view.shape == CURRENT
    plane, run = boundary_run(dataset, settings, view, axes)
    test = Replay.of_test(run)
    replays = [Replay.of(run, run.design.train), *([test] if test else [])]

    message, diagnosis = _invitation(plane, view), diagnose(run, test)
    if diagnosis.verdict != "converged":
        message = diagnosis_message(diagnosis, settings, partial(run_on_plane, plane), "toy_")
    if plane.share < 1:
        message = replace(message, text=f"{message.text} Fitted on a sample of {MOST_ROWS:,} rows.")
    if not own and len(view.drawn) == MOST_POINTS:
        message = Message("warn", "That is the most:", f"a link holds {MOST_POINTS} points.")
    if not own and (edits := len(view.drawn) + len(view.erased)):
        undo = Action(f"Clear {counted(edits, 'edit')}", UNEDITED)
        message = replace(message, actions=[*message.actions, undo])
    chart = boundary_chart(run, plane, replays, None if own else REACH)
    if own:
        used = "these two features" if len(axes) == 2 else "this feature"
        chart = replace(chart, title=f"{chart.title}, from {used} alone")
    tools = [Control("toy_threshold", value=settings.threshold)] if run.design.binary else []
    return Scene(
        {"boundary": chart, "cost": cost_chart(run, test), "weights": weights_chart(run, most=8)},
        grid=["boundary cost", "boundary weights"],
        columns="3fr 2fr",
        messages=[message],
        chart_controls={"boundary": tools if own else [*tools, Control("tool")]},
        clickable=[] if own else ["boundary"],
        **playback(run),
    )
