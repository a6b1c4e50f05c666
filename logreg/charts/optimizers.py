"""The race, the landscape and the learning-rate sweep."""

from collections.abc import Mapping

import numpy as np

from logreg.analysis.optimizers import SMALLEST_GAP, Course, Sweep
from logreg.charts.chart import Chart, Figure, Slices
from logreg.charts.selection import thinned
from logreg.charts.style import (
    ACCENT,
    GREY,
    MISTAKE,
    PALETTE,
    SECOND,
    axis,
    faded,
    figure_of,
    line,
    log_axis,
    points,
    text,
)
from logreg.core import Array, Trace
from logreg.core.optimizers import OPTIMIZERS
from logreg.settings import SOLVER_NAMES
from logreg.words import counted, listed, signif

# Gradient descent is wider, since stochastic descent with one batch runs exactly on top of it.
SOLVER_LINES: dict[str, Figure] = {
    solver: {"color": optimizer.colour, "width": 4.5 if solver == "gd" else 2.5}
    for solver, optimizer in OPTIMIZERS.items()
} | {"newton": {"color": GREY, "width": 2.5}}
OUTCOMES = {
    "too slow": {"color": GREY, "symbol": "circle"},
    "right": {"color": SECOND, "symbol": "square"},
    "overshooting": {"color": PALETTE[5], "symbol": "diamond"},
    "diverged": {"color": MISTAKE, "symbol": "x"},
}
HIGHEST_GAP = 1e3


def _gap_axis(course: Course, gaps: Array) -> Figure:
    # Whole pairs of decades, so that the axis seldom changes under a moving slider.
    low = 100.0 ** np.floor(np.log10(max(gaps.min(), SMALLEST_GAP) / 1.5) / 2)
    high = 10.0 ** np.ceil(np.log10(np.clip(gaps.max(), 1, HIGHEST_GAP) * 1.2))
    floor = "optimum" if course.has_optimum else "lowest found"
    return log_axis(f"cost above {floor}", max(low, SMALLEST_GAP / 3), high)


def _race_note(course: Course, traces: Mapping[str, Trace]) -> str:
    finished = {
        name: n for name, trace in traces.items() if (n := course.finish(trace)) is not None
    }
    if not finished:
        return "No solver gets within 0.1% of the optimum and stays there."
    order = sorted(finished, key=finished.__getitem__)
    results = ", ".join(f"{SOLVER_NAMES[name]} {finished[name]:,}" for name in order)
    return f"Passes to get within 0.1% of the optimum: {results}."


def race_chart(course: Course, traces: Mapping[str, Trace], steps: list[int]) -> Chart:
    curves, in_view = [], [np.ones(1)]
    for solver, trace in traces.items():
        gaps = course.gap(trace.costs)
        drawn = thinned(gaps)
        so_far = np.searchsorted(drawn, steps, side="right")
        x, y = Slices.growing(drawn, so_far), Slices.growing(gaps[drawn], so_far)
        curve = line(x, y, SOLVER_NAMES[solver], **SOLVER_LINES[solver])
        curves.append(curve | {"hovertemplate": "%{y:.2~g}"})
        if solver != "newton" or len(traces) == 1:  # Its dive would flatten the others.
            in_view.append(gaps / 3)
    x_axis = axis("passes over the data", [0, steps[-1]], tickformat=",d")
    x_axis["unifiedhovertitle"] = {"text": "After pass %{x:,d}"}
    y_axis = _gap_axis(course, np.concatenate(in_view))
    drawing = figure_of(curves, x_axis, y_axis, margin={"l": 62, "r": 20}, hovermode="x unified")
    return Chart("The race", _race_note(course, traces), drawing)


def _axis_titles(course: Course) -> tuple[str, str]:
    if course.whole:
        return f"weight of {text(course.terms[0], 30)}", "bias"
    return "from zero towards the optimum", "sideways, where the first step pulls"


def _landscape_note(course: Course) -> str:
    if course.whole:
        return "The whole cost surface, since this model has just a weight and a bias."
    return (
        f"True costs on one slice through {course.optimum.theta.size:,} dimensions; the paths are "
        "projected onto it."
    )


def landscape_chart(course: Course, traces: Mapping[str, Trace], steps: list[int]) -> Chart:
    xs, ys = course.axes
    contours = {
        "type": "contour",
        "x": xs,
        "y": ys,
        "z": np.log10(course.landscape.clip(1e-12)),
        "ncontours": 18,
        "contours": {"coloring": "fill"},
        "colorscale": [[0, faded(ACCENT, 0.03)], [1, faded(ACCENT, 0.03)]],
        "line": {"color": faded(GREY, 0.5), "width": 0.8},
        "showscale": False,
        "hoverinfo": "skip",
    }
    drawn: list[Figure] = [contours]
    for solver, trace in traces.items():
        so_far = np.searchsorted(trace.steps, steps, side="right")
        x, y = (Slices.growing(values, so_far) for values in course.project(trace.thetas).T.copy())
        head = {"color": SOLVER_LINES[solver]["color"], "size": 10}
        head_x, head_y = (Slices(each.values, so_far - 1, so_far) for each in (x, y))
        path = line(x, y, SOLVER_NAMES[solver], **SOLVER_LINES[solver])
        drawn.append(path | {"hoverinfo": "name"})
        drawn.append(points(head_x, head_y, "", head, hoverinfo="skip"))
    marks = [(trace.thetas[0], "start", "circle-open") for trace in list(traces.values())[:1]]
    marks.append((course.optimum.theta, "optimum" if course.has_optimum else "lowest found", "x"))
    for theta, name, symbol in marks:
        marker = {"symbol": symbol, "size": 12, "line": {"width": 2 * (name == "start")}}
        across, up = course.project(theta[None]).T
        drawn.append(points(across, up, name, marker, hoverinfo="name"))
    axes = (
        axis(title, values[[0, -1]], showgrid=False, zeroline=False)
        for title, values in zip(_axis_titles(course), course.axes, strict=True)
    )
    gone = [SOLVER_NAMES[solver] for solver, trace in traces.items() if not course.shows(trace)]
    note = _landscape_note(course) + " Click to choose the start."
    if gone:
        note += f" Partly out of view: {listed(gone)}."
    return Chart("The cost landscape", note, figure_of(drawn, *axes), least_height=280)


def surface_chart(course: Course, traces: Mapping[str, Trace]) -> Chart:
    (xs, ys), heights = course.axes, course.landscape
    drawn: list[Figure] = [
        {
            "type": "surface",
            "x": xs,
            "y": ys,
            "z": heights,
            "colorscale": [[0, "#e6e1fb"], [1, "#8d83c4"]],
            "lighting": {"ambient": 0.95, "diffuse": 0.1},
            "opacity": 0.7,
            "showscale": False,
            "hoverinfo": "skip",
        }
    ]
    for solver, trace in traces.items():
        path = line(*course.project(trace.thetas).T, color=SOLVER_LINES[solver]["color"], width=7)
        drawn.append(path | {"type": "scatter3d", "z": trace.costs[trace.steps].clip(1e-12)})
    across, up = ("weight", "bias") if course.whole else ("towards the optimum", "sideways")
    span = np.log10([max(heights.min() * 0.8, 1e-12), max(heights.max(), 1e-11)]).tolist()
    scene = {
        "xaxis": {"title": {"text": across}, "range": xs[[0, -1]].tolist()},
        "yaxis": {"title": {"text": up}, "range": ys[[0, -1]].tolist()},
        "zaxis": {"title": {"text": "cost"}, "type": "log", "range": span, "dtick": 1},
        "aspectmode": "cube",
        "camera": {"eye": {"x": 1.0, "y": -1.4, "z": 1.35}, "center": {"x": 0, "y": 0, "z": -0.2}},
    }
    layout = {"scene": scene, "uirevision": "kept", "margin": {"l": 0, "r": 0, "t": 0, "b": 0}}
    note = _landscape_note(course) + " Their heights are true."
    return Chart("The cost landscape", note, {"data": drawn, "layout": layout}, least_height=280)


def _right_rates(sweep: Sweep) -> str:
    right = sweep.rates[np.array(sweep.outcomes) == "right"]
    if len(right) > 1:
        return f" Rates from {signif(right[0], 2)} to {signif(right[-1], 2)} do well here."
    return "".join(f" A rate of {signif(rate, 2)} does best here." for rate in right)


def sweep_chart(course: Course, sweep: Sweep, passes: int, rate: float) -> Chart:
    gaps, outcomes = sweep.gaps.clip(max=HIGHEST_GAP / 2), np.array(sweep.outcomes)
    y_axis = _gap_axis(course, gaps)
    span = 10 ** np.array(y_axis["range"])
    traces = [line(sweep.rates, gaps, color=faded(GREY, 0.5), width=1)]
    for name, marker in OUTCOMES.items():
        chosen = outcomes == name
        dots = points(sweep.rates[chosen], gaps[chosen], name, marker | {"size": 8})
        traces.append(dots | {"hovertemplate": "rate %{x:.2~g}"})
    traces.append(line(np.full(2, sweep.safe_rate), span, "safe rate", color=SECOND, dash="dash"))
    traces.append(line(np.full(2, rate), span, "the race's rate", width=1.5))
    x_axis = log_axis("learning rate", sweep.rates[0] / 1.5, sweep.rates[-1] * 1.5)
    return Chart(
        f"Gradient descent after {counted(passes, 'pass', 'passes')}, by rate",
        f"The curvature guarantees descent up to {sweep.safe_rate:g}.{_right_rates(sweep)}",
        figure_of(traces, x_axis, y_axis, margin={"l": 62}),
    )
