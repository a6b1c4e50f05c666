"""Every row placed on the sigmoid, at its score."""

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.replay import Replay
from logreg.charts.chart import Chart, Figure, Frames, Slices
from logreg.charts.selection import sample, sample_note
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

MOST_BOLD_RINGS = 25
MOST_MISTAKES_ON_CURVE = 50  # More would merge into one band, so the rows then leave the curve.


def _ring(mistakes: int) -> Figure:
    size, width = (16, 2) if mistakes <= MOST_BOLD_RINGS else (10, 1)
    return {"symbol": "circle-open", "size": size, "color": MISTAKE, "line": {"width": width}}


def _strips(on_top: NDArray) -> Array:
    """Heights that scatter the rows over a strip at the top and another at the bottom."""
    return np.abs(on_top - 0.3 * np.random.default_rng(0).random(on_top.shape[1]))


def sigmoid_chart(replay: Replay) -> Chart:
    design, part = replay.run.design, replay.part
    classes, shown = design.classes, sample(len(part.y))
    z, y, rows = replay.log_odds[:, shown], part.y[shown], part.rows[shown] + 1
    wrong = replay.predicted[:, shown] != y
    # Judged without the threshold, so that moving it never rearranges the chart.
    crowded = ((z[-1] > 0) != y if design.binary else wrong[-1]).sum() > MOST_MISTAKES_ON_CURVE
    on_top = np.broadcast_to(y, z.shape) if design.binary else ~wrong
    heights = _strips(on_top) if crowded else sigmoid(z)
    low, high = -doubled_up(max(-z.min() * 1.03, 7.5)), doubled_up(max(z.max() * 1.03, 7.5))
    curve = np.r_[low, np.linspace(-7.5, 7.5, 61), high]

    def dots(chosen: NDArray, name: str, marker: Figure, labels: list) -> Figure:
        hover = "row %{customdata}<br>z = %{x:.2f}" + "<br>probability %{y:.3f}" * (not crowded)
        places = Frames(z[:, chosen]), Frames(heights[:, chosen])
        marker |= {"color": faded(marker["color"], 0.75), "size": 6 if crowded else 8}
        return points(*places, name, marker, customdata=labels, hovertemplate=hover)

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
            corner = np.full(2, cut), np.array([-0.08, 1.08])
        traces.append(line(*corner, "threshold", width=1, dash="dash"))
        x_title, y_title = "score z = w·x + b", f"P({text(classes[1], 20)})"
    else:
        x_title, y_title = "log-odds of the row's true class", "P(true class)"

    total = len(part.y)
    mistakes = total - np.trace(replay.counts, axis1=1, axis2=2)
    ending = f"of {total:,} {part.name} rows misclassified.{sample_note(len(shown), total)}"
    if crowded:
        ending += f" Rows lie in strips, by {'class' if design.binary else 'right or wrong'}."
    return Chart(
        "Sigmoid and samples",
        Frames([f"{n:,} {ending}" for n in mistakes.tolist()]),
        figure_of(
            traces,
            axis(x_title, [low, high]),
            axis(y_title, [-0.08, 1.08], tickvals=[0, 0.25, 0.5, 0.75, 1]),
        ),
    )
