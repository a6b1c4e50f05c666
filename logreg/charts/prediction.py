"""Bars for the classes, and how a case's probabilities would change with one of its values."""

from collections.abc import Sequence

import numpy as np

from logreg.charts.chart import Chart, Figure
from logreg.charts.scales import scale_of
from logreg.charts.selection import largest
from logreg.charts.style import (
    GREY,
    axis,
    class_colour,
    class_marker,
    figure_of,
    label_axis,
    label_margin,
    line,
    points,
    text,
)
from logreg.core import Array
from logreg.model.columns import Column
from logreg.words import percent, quoted, shortened, shortened_apart

MOST_CLASSES = 6
ROW_HEIGHT = 26
SHARES = {"tickvals": [0, 0.25, 0.5, 0.75, 1], "ticktext": ["0%", "25%", "50%", "75%", "100%"]}


def chance(p: float) -> str:
    """A probability in words: never 0% or 100%, since the model is never certain."""
    return "under 0.1%" if p < 0.001 else "over 99.9%" if p > 0.999 else percent(p)


def _class_bars(
    title: str,
    note: str,
    classes: Sequence[str],
    shares: Array,
    labels: Sequence[str],
    measure: str,
) -> Chart:
    """A bar for each of the classes with the largest shares."""
    # The positive class goes on top.
    drawn = [1, 0] if len(classes) == 2 else largest(shares, MOST_CLASSES).tolist()
    names = [text(classes[code], 24) for code in drawn]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares[drawn],
        "y": list(range(len(drawn))),
        "text": [labels[code] for code in drawn],
        "textposition": "outside",
        "textfont": {"size": 14},
        "cliponaxis": False,
        "marker": {"color": [class_colour(classes, code) for code in drawn]},
        "hoverinfo": "skip",
    }
    if len(drawn) < len(classes):
        note += f" The top {len(drawn)} of {len(classes)} classes are drawn."
    figure = figure_of(
        [bars],
        axis(measure, [0, 1], **SHARES),
        label_axis(names),
        showlegend=False,
        margin={"l": label_margin(names) + 6, "t": 6, "r": 76},
    )
    return Chart(title, note, figure, least_height=50 + ROW_HEIGHT * len(drawn))


def row_bars(title: str, note: str, classes: Sequence[str], counts: np.ndarray) -> Chart:
    """How many rows each class has."""
    labels = [f"{count:,}" for count in counts]
    return _class_bars(title, note, classes, counts / counts.sum(), labels, "share of the rows")


def answer_chart(
    target: str, classes: Sequence[str], p: Array, code: int, threshold: float | None
) -> Chart:
    """One case's probabilities as bars. `code` is the predicted class."""
    if threshold is None:
        note = f"It is the likeliest of the {len(classes)} classes, at {chance(p[code])}."
    else:
        note = (
            f"The probability of {quoted(classes[1], 30)} is {chance(p[1])}, which is "
            f"{'above' if code else 'not above'} the threshold of {100 * threshold:g}%."
        )
    answer = classes[code].removeprefix(f"{target} = ")
    title = f"Predicted {shortened(target, 30)}: {shortened(answer, 40)}"
    chart = _class_bars(title, note, classes, p, list(map(chance, p)), "probability")
    if threshold is not None:
        # Above the bars, where it cannot cross their labels.
        mark = {"x": threshold, "y": -0.4, "ax": 0, "ay": -20, "text": "threshold"}
        chart.figure["layout"]["annotations"] = [mark | {"arrowcolor": GREY, "arrowhead": 2}]
        chart.figure["layout"]["margin"]["t"] = 28
    return chart


def what_if_curve_chart(
    column: Column,
    classes: Sequence[str],
    x: Sequence[float],
    p: Array,
    value: float | None,
    own: Array,
) -> Chart:
    """The probabilities `p` at each of `x`, with `own` marked at the case's `value`."""
    name, scale = column.name, scale_of(column)
    across = [scale.factor * each for each in x]
    traces: list[Figure] = []
    for code in _followed(p):
        colour = class_colour(classes, code)
        curve = line(
            across, p[:, code], text(classes[code], 18), color=colour, width=3, simplify=False
        )
        traces.append(curve | {"hovertemplate": scale.hover + ": %{y:.1%}<extra></extra>"})
        if value is not None:
            marker = class_marker(classes, code, size=13)
            traces.append(points([scale.factor * value], [own[code]], "", marker, hoverinfo="skip"))
    figure = figure_of(
        traces,
        axis(text(name, 50), zeroline=False, type=scale.type),
        axis("probability", [-0.05, 1.05], **SHARES),
        margin={"l": 60},
    )
    marked = "" if value is None else " The marker is this case."
    return _what_if(name, classes, p, figure, marked)


def what_if_levels_chart(
    name: str, classes: Sequence[str], levels: Sequence[str], p: Array
) -> Chart:
    labels = list(map(text, shortened_apart(levels, 24)))
    traces = [
        points(
            p[:, code],
            list(range(len(levels))),
            text(classes[code], 18),
            class_marker(classes, code, size=13),
            hovertemplate="%{x:.1%}<extra></extra>",
        )
        for code in _followed(p)
    ]
    figure = figure_of(
        traces,
        axis("probability", [-0.03, 1.03], zerolinecolor=GREY, **SHARES),
        label_axis(labels, showgrid=True),
        margin={"l": label_margin(labels) + 6},
    )
    return _what_if(name, classes, p, figure, "")


def _followed(p: Array) -> list[int]:
    """The positive class of two, or else those that get likeliest."""
    if p.shape[1] == 2:
        return [1]
    return largest(p.max(axis=0), MOST_CLASSES).tolist()


def drawn_classes_note(p: Array) -> str:
    count = p.shape[1]
    if count <= MOST_CLASSES:
        return ""
    return f" The {MOST_CLASSES} likeliest of {count} classes are drawn."


def _what_if(name: str, classes: Sequence[str], p: Array, figure: Figure, aside: str) -> Chart:
    code = max(_followed(p), key=lambda code: np.ptp(p[:, code]))
    low, high = chance(p[:, code].min()), chance(p[:, code].max())
    moves = f"stays at {low}" if low == high else f"ranges from {low} to {high}"
    note = f"With all else as it is, {quoted(classes[code], 30)} {moves}.{aside}"
    note += drawn_classes_note(p)
    return Chart(f"What if {quoted(name, 32)} were different?", note, figure)
