"""Where a model changes its mind: contours over two features, or the S-curve over one."""

import numpy as np

from logreg.analysis.replay import Replay, frame_scores
from logreg.charts.chart import Chart, Figure, Frames
from logreg.charts.selection import sample_cases, sample_note
from logreg.charts.style import (
    GREY,
    axis,
    class_colour,
    class_marker,
    faded,
    figure_of,
    line,
    points,
    text,
    too_many,
)
from logreg.core import Array, probabilities
from logreg.data.plane import Plane
from logreg.data.weighted import total
from logreg.experiment import Run
from logreg.words import percent

GRID = 56
CURVE_POINTS = 160
CLEAR = "rgba(0,0,0,0)"
ODDS_OF_3 = float(np.log(3))  # Steps of this in log-odds fall at 50%, 75% and 90%.


def _spans(plane: Plane, reach: float | None) -> Array:
    if reach:
        return np.array([[-reach, reach]] * 2) * 1.04
    low, high = plane.places.min(axis=0), plane.places.max(axis=0)
    pad = np.where(high > low, 0.06 * (high - low), 1)
    return np.column_stack([low - pad, high + pad])


def _scores_at(run: Run, plane: Plane, places: Array) -> Array:
    values = dict(zip(plane.axes, places.T, strict=True))
    return frame_scores(run.design.encoder.encode(values), run.trace.thetas)


def _dots(run: Run, across: Array, up: Array, hover: str) -> tuple[list[Figure], str]:
    """The rows as dots, filled for training and hollow for test, and a note on them."""
    design, cases, traces = run.design, run.dataset.cases, []
    drawn, listed = sample_cases(len(across), cases.counts), not too_many(design.classes)
    for part in design.parts:
        for code, name in enumerate(design.classes):
            rows = drawn[np.isin(drawn, part.rows[part.y == code])]
            marker = class_marker(design.classes, code, size=9, line={"width": 1.6})
            if part is design.train:
                marker["line"] = {"width": 0.8, "color": "rgba(255,255,255,0.8)"}
            else:
                marker["symbol"] += "-open"
            label = text(name, 20) + ("" if part is design.train else ", test")
            # Lists, not arrays: real measurements can need more digits than float32 has.
            x, y = across[rows].tolist(), up[rows].tolist()
            in_legend = listed and (design.binary or part is design.train)
            traces.append(points(x, y, label, marker, hovertemplate=hover, showlegend=in_legend))
    if design.test and not design.binary:
        traces.append(points([], [], "test rows", {"symbol": "circle-open"}))
    advice = "" if listed else " Hover over or tap a row for its class."
    return traces, sample_note(len(drawn), total(across, cases.counts)) + advice


def _accuracy_notes(replays: list[Replay]) -> list[str]:
    columns = [
        [f"{percent(share)} of {replay.part.name} {replay.part.noun}s" for share in right.tolist()]
        for replay in replays
        for right in [replay.part.mean(replay.predicted == replay.part.y)]
    ]
    return ["Right on " + " and ".join(words) + "." for words in zip(*columns, strict=True)]


def _coarse(grids: Array) -> Array:
    """Each frame's grid to about three digits. That moves no contour, and halves what is sent."""
    spread = np.ptp(grids, axis=(1, 2), keepdims=True)
    step = np.ldexp(1.0, np.frexp(np.minimum(np.abs(grids), spread / 4))[1] - 9)
    return np.round(grids / step) * step


def _contour(xs: Array, ys: Array, z: Array, start: float, end: float, **look: object) -> Figure:
    levels = {"start": start, "end": end + 1e-6, "size": ODDS_OF_3, "coloring": look.pop("fill")}
    grid = {"x": xs.tolist(), "y": ys.tolist(), "z": Frames(_coarse(z)), "contours": levels}
    return {"type": "contour", "showscale": False, "hoverinfo": "skip", **grid, **look}


def boundary_chart(run: Run, plane: Plane, replays: list[Replay], reach: float | None) -> Chart:
    """The boundary among the rows.

    `reach` fixes both axes around zero, or else they fit the data.
    """
    if len(plane.axes) == 1:
        return _s_curve(run, plane, replays)
    classes, spans = run.design.classes, _spans(plane, reach)
    xs, ys = (np.linspace(low, high, GRID) for low, high in spans)
    z = _scores_at(run, plane, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    z = z.reshape(len(z), GRID, GRID, -1)
    if run.design.binary:
        odds = [-z[..., 0], z[..., 0]]
        threshold = run.settings.threshold
        borders = [(odds[1], float(np.log(threshold / (1 - threshold))))]
    else:
        rivals = [np.delete(z, code, axis=-1) for code in range(len(classes))]
        odds = [z[..., k] - np.logaddexp.reduce(rest, axis=-1) for k, rest in enumerate(rivals)]
        borders = [(z[..., k] - rest.max(axis=-1), 0.0) for k, rest in enumerate(rivals)]

    traces = []
    for code, log_odds in enumerate(odds):
        # Plotly stacks each band on the one below, so one translucent colour deepens by itself.
        tint = faded(class_colour(classes, code), 0.11)
        scale = [[0, CLEAR], [0.2, CLEAR], [0.21, tint], [1, tint]]
        look = {"colorscale": scale, "line": {"width": 0}, "showlegend": False}
        traces.append(_contour(xs, ys, log_odds, 0, 2 * ODDS_OF_3, fill="fill", **look))
    for margin, level in borders:
        look = {"line": {"width": 2.5, "color": GREY}, "showlegend": False}
        traces.append(_contour(xs, ys, margin, level, level, fill="none", **look))
    dots, sampled = _dots(run, plane.places[:, 0], plane.places[:, 1], "%{x:.4~g}, %{y:.4~g}")
    shading = " More colour is surer: over 50%, 75%, 90%."
    return Chart(
        "Decision boundary",
        Frames([note + shading + sampled for note in _accuracy_notes(replays)]),
        figure_of(
            traces + dots,
            *(
                axis(text(name), span, showgrid=False, zeroline=False)
                for name, span in zip(plane.axes, spans, strict=True)
            ),
        ),
        least_height=300,
    )


def _s_curve(run: Run, plane: Plane, replays: list[Replay]) -> Chart:
    design, (span,) = run.design, _spans(plane, None)
    xs = np.linspace(span[0], span[1], CURVE_POINTS)
    p = np.array([probabilities(z) for z in _scores_at(run, plane, xs[:, None])])
    codes = design.target.codes
    if design.binary:
        traces = [line(xs.tolist(), Frames(p), "fitted curve", width=3)]
        level = np.full(2, run.settings.threshold)
        traces.append(line(span.tolist(), level, "threshold", color=GREY, width=1.5, dash="dash"))
        heights, title = codes * 1.0, f"P({text(design.classes[1], 24)})"
    else:
        traces = [
            line(xs.tolist(), Frames(p[..., k]), color=class_colour(design.classes, k), width=3)
            for k in range(len(design.classes))
        ]
        heights, title = 1.04 + 0.06 * codes / len(design.classes), "probability of each class"
    # Rows with the same value would hide one another.
    jitter = 0.025 * (np.argsort(np.lexsort((plane.places[:, 0], codes))) % 3 - 1) * design.binary
    dots, sampled = _dots(run, plane.places[:, 0], heights + jitter, "%{x:.4~g}")
    return Chart(
        "Fitted S-curve" if plane.degree == 1 else "Fitted curve",
        Frames([note + sampled for note in _accuracy_notes(replays)]),
        figure_of(
            traces + dots,
            axis(text(plane.axes[0]), span, zeroline=False),
            axis(title, [-0.06, 1.12], tickvals=[0, 0.25, 0.5, 0.75, 1]),
        ),
    )
