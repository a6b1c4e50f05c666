"""Every row placed on the sigmoid, at its score."""

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.replay import Replay
from logreg.charts.chart import Chart, Figure, Frames, Slices
from logreg.charts.selection import sample_cases, sample_note
from logreg.charts.style import (
    ACCENT,
    GREY,
    MISTAKE,
    axis,
    class_marker,
    doubled_up,
    faded,
    figure_of,
    line,
    points,
    text,
    too_many,
)
from logreg.core import Array, sigmoid
from logreg.words import quoted

MOST_BOLD_RINGS = 25
MOST_MISTAKES_ON_CURVE = 50  # More would merge into one band, so the rows then leave the curve.
STRIP = 0.5
FARTHEST_SCORE = 30  # A wider axis would squeeze the curve into a step.


def _ring(mistakes: int) -> Figure:
    size, width = (16, 2) if mistakes <= MOST_BOLD_RINGS else (10, 1)
    return {"symbol": "circle-open", "size": size, "color": MISTAKE, "line": {"width": width}}


def _strips(on_top: NDArray) -> Array:
    """Heights in a strip above 1 and another below 0, where none can pass for a probability."""
    beyond = STRIP * np.random.default_rng(0).uniform(0.2, 0.9, on_top.shape[1])
    return np.where(on_top, 1 + beyond, -beyond)


def sigmoid_chart(replay: Replay) -> Chart:
    design, part = replay.run.design, replay.part
    classes, shown = design.classes, sample_cases(len(part.y), part.weights)
    z, y = replay.log_odds[:, shown], part.y[shown]
    rows = replay.run.dataset.row_numbers(part.rows[shown])
    wrong = replay.predicted[:, shown] != y
    # Judged without the threshold, so that moving it never rearranges the chart.
    crowded = ((z[-1] > 0) != y if design.binary else wrong[-1]).sum() > MOST_MISTAKES_ON_CURVE
    on_top = np.broadcast_to(y, z.shape) if design.binary else ~wrong
    heights = _strips(on_top) if crowded else sigmoid(z)
    is_cut = np.abs(z).max() > FARTHEST_SCORE
    z = z.clip(-FARTHEST_SCORE, FARTHEST_SCORE)
    low, high = -doubled_up(max(-z.min() * 1.03, 7.5)), doubled_up(max(z.max() * 1.03, 7.5))
    curve = np.r_[low, np.linspace(-7.5, 7.5, 61), high]

    def dots(chosen: NDArray, name: str, marker: Figure, labels: list) -> Figure:
        hover = "row %{customdata}"
        hover += "" if is_cut else "<br>z = %{x:.2f}"
        hover += "" if crowded else "<br>probability %{y:.3f}"
        places = Frames(z[:, chosen]), Frames(heights[:, chosen])
        marker |= {"color": faded(marker["color"], 0.75), "size": 6 if crowded else 8}
        return points(*places, name, marker, customdata=labels, hovertemplate=hover)

    y_axis: Figure = {"range": [-0.08, 1.08], "tickvals": [0, 0.25, 0.5, 0.75, 1]}
    if crowded:
        y_axis = {"range": [-STRIP, 1 + STRIP], "tickvals": [0, 0.5, 1]}
    traces = [line(curve, sigmoid(curve), color=GREY, width=2)]
    if too_many(classes):
        labels = [f"{row}, {text(classes[code], 24)}" for row, code in zip(rows, y, strict=True)]
        traces.append(dots(y >= 0, "any class", {"color": ACCENT}, labels))
    else:
        traces += [
            dots(y == code, text(name, 24), class_marker(classes, code), rows[y == code].tolist())
            for code, name in enumerate(classes)
        ]
    rings = Slices.where(z, wrong), Slices.where(heights, wrong)
    traces.append(points(*rings, "mistake", _ring(wrong[-1].sum()), hoverinfo="skip"))

    if design.binary:
        cut = np.log(replay.threshold / (1 - replay.threshold))
        corner = np.array([low, cut, cut]), np.array([replay.threshold] * 2 + [-0.08])
        if crowded:
            corner = np.full(2, cut), np.array(y_axis["range"])
        traces.append(line(*corner, "threshold", width=1, dash="dash"))
        x_title, y_title = "score z = w·x + b", f"P({text(classes[1], 20)})"
    else:
        x_title, y_title = "log-odds of the row's true class", "P(true class)"
    if is_cut:
        x_title += f", cut off at ±{FARTHEST_SCORE}"

    total = part.size
    mistakes = total - np.trace(replay.counts, axis1=1, axis2=2)
    ending = f"of {total:,} {part.name} {part.noun}s misclassified.{sample_note(len(shown), total)}"
    if crowded:
        upper = quoted(classes[1], 20) if design.binary else "correct"
        ending += f" The {upper} rows lie above the curve."
    return Chart(
        "Sigmoid and samples",
        Frames([f"{n:,} {ending}" for n in mistakes.tolist()]),
        figure_of(
            traces,
            axis(x_title, [low, high]),
            axis(y_title, **y_axis),
        ),
    )
