"""Every row placed on the sigmoid, at its score."""

import numpy as np

from logreg.analysis.replay import Replay
from logreg.charts.chart import Chart, Frames, Slices
from logreg.charts.style import (
    GREY,
    MISTAKE,
    axis,
    class_colour,
    class_marker,
    doubled_up,
    faded,
    figure_of,
    line,
    points,
    sample,
    sample_note,
    text,
)
from logreg.core import sigmoid

MISTAKE_RING = {"symbol": "circle-open", "size": 16, "color": MISTAKE, "line": {"width": 2}}


def sigmoid_chart(replay: Replay) -> Chart:
    design, part = replay.run.design, replay.part
    shown = sample(len(part.y))
    z, y, rows = replay.log_odds[:, shown], part.y[shown], part.rows[shown] + 1
    p = sigmoid(z)
    low, high = -doubled_up(max(-z.min() * 1.03, 7.5)), doubled_up(max(z.max() * 1.03, 7.5))
    curve = np.r_[low, np.linspace(-7.5, 7.5, 61), high]

    traces = [line(curve, sigmoid(curve), color=GREY, width=2)]
    traces += [
        points(
            Frames(z[:, y == code]),
            Frames(p[:, y == code]),
            text(name, 24),
            class_marker(
                design.classes, code, color=faded(class_colour(design.classes, code), 0.75)
            ),
            customdata=rows[y == code].tolist(),
            hovertemplate="row %{customdata}<br>z = %{x:.2f}<br>probability %{y:.3f}",
        )
        for code, name in enumerate(design.classes)
    ]
    wrong = replay.predicted[:, shown] != y
    rings = Slices.where(z, wrong), Slices.where(p, wrong)
    traces.append(points(*rings, "mistake", MISTAKE_RING, hoverinfo="skip"))

    if design.binary:
        cut = np.log(replay.threshold / (1 - replay.threshold))
        corner = np.array([low, cut, cut]), np.array([replay.threshold] * 2 + [-0.08])
        traces.append(line(*corner, "threshold", width=1, dash="dash"))
        x_title, y_title = "score z = w·x + b", f"P({text(design.classes[1], 20)})"
    else:
        x_title, y_title = "log-odds of the row's true class", "P(true class)"

    total = len(part.y)
    mistakes = total - np.trace(replay.counts, axis1=1, axis2=2)
    ending = f"of {total:,} {part.name} rows misclassified.{sample_note(len(shown), total)}"
    return Chart(
        "Sigmoid and samples",
        Frames([f"{n:,} {ending}" for n in mistakes.tolist()]),
        figure_of(
            traces,
            axis(x_title, [low, high]),
            axis(y_title, [-0.08, 1.08], tickvals=[0, 0.25, 0.5, 0.75, 1]),
        ),
    )
