"""The data before any model: the classes' sizes, and one feature within each class."""

import numpy as np
import pandas as pd

from logreg.charts.chart import Chart
from logreg.charts.style import axis, class_colour, figure_of, label_axis, label_margin, text
from logreg.core import Array
from logreg.data.encoding import Values
from logreg.data.target import Target
from logreg.words import figure, percent, shortened

BINS = 30
MOST_LEVELS = 12


def balance_chart(target: Target) -> Chart:
    classes = target.classes
    counts = np.bincount(target.codes[target.codes >= 0], minlength=len(classes))
    names = [text(name, 20) for name in classes]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": counts,
        "text": [f"{n:,}" for n in counts],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {"color": [class_colour(classes, code) for code in range(len(classes))]},
    }
    rarest = int(counts.argmin())
    return Chart(
        "Class balance",
        f"The rarest, “{shortened(classes[rarest], 30)}”, is "
        f"{percent(counts[rarest] / counts.sum())} of the rows.",
        figure_of(
            [bars],
            axis("rows", [0, counts.max() * 1.2], nticks=5),
            label_axis(names),
            margin={"l": label_margin(names), "t": 4},
        ),
        least_height=44 + 18 * len(classes),
    )


def _shares(bins: np.ndarray, count: int, target: Target) -> Array:
    """Each class's rows, spread over the bins. Rows in bin -1 are not drawn."""
    kept = (bins >= 0) & (target.codes >= 0)
    cells = target.codes[kept] * count + bins[kept]
    table = np.bincount(cells, minlength=len(target.classes) * count).reshape(-1, count)
    return table / np.maximum(table.sum(axis=1, keepdims=True), 1)


def distribution_chart(name: str, values: Values, target: Target) -> Chart:
    draw = _levels if isinstance(values, pd.Categorical) else _histogram
    note, traces, x, y, layout = draw(name, values, target)
    for code, trace in enumerate(traces):
        trace |= {"type": "bar", "name": text(target.classes[code], 24)}
        trace["marker"] = {"color": class_colour(target.classes, code), "line": {"width": 0}}
    return Chart(f"{shortened(name, 50)}, by class", note, figure_of(traces, x, y, **layout))


def _histogram(name: str, values: Array, target: Target) -> tuple:
    known = ~np.isnan(values) & (target.codes >= 0)
    if not known.any():
        return "This column holds no numbers.", [], axis(text(name)), axis("share"), {}
    low, high = values[known].min(), values[known].max()
    whole = high - low < 2 * BINS and not (values[known] % 1).any()
    count, width = (int(high - low) + 1, 1.0) if whole else (BINS, (high - low) / BINS or 1.0)
    bins = np.where(known, np.minimum((values - low) / width, count - 1), -1).astype(np.intp)
    centres = low + width * (np.arange(count) + (0 if whole else 0.5))
    sizes = np.bincount(target.codes[known], minlength=len(target.classes))
    sums = np.bincount(target.codes[known], values[known], minlength=len(target.classes))
    means = sums / np.where(sizes, sizes, np.nan)
    least, most = (
        f"{figure(means[code])} for “{shortened(target.classes[code], 24)}”"
        for code in (np.nanargmin(means), np.nanargmax(means))
    )
    traces = [
        {"x": centres.tolist(), "y": shares, "opacity": 0.65}
        for shares in _shares(bins, count, target)
    ]
    y = axis("share of the class", tickformat=".0%")
    layout = {"barmode": "overlay", "bargap": 0.04}
    return f"The mean is {least} and {most}.", traces, axis(text(name)), y, layout


def _levels(name: str, values: pd.Categorical, target: Target) -> tuple:
    names = ["(missing)", *values.categories]
    shares = _shares(values.codes.astype(np.intp) + 1, len(names), target)
    present = np.flatnonzero(shares.any(axis=0))
    drawn = np.sort(present[np.argsort(-shares.sum(axis=0)[present])[:MOST_LEVELS]])
    labels = [text(names[index], 24) for index in drawn]
    level = names[np.ptp(shares, axis=0).argmax()]
    note = f"The classes differ most in “{shortened(level, 30)}”."
    if len(drawn) < len(present):
        note += f" The commonest {len(drawn)} of {len(present):,} levels are drawn."
    traces = [{"x": row[drawn], "orientation": "h"} for row in shares]
    x = axis("share of the class", tickformat=".0%")
    return note, traces, x, label_axis(labels), {"margin": {"l": label_margin(labels)}}
