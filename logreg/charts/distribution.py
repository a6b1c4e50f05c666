"""The data before any model: the classes' sizes, and one feature within each class."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.charts.chart import Chart, Figure
from logreg.charts.prediction import MOST_CLASSES, row_bars
from logreg.charts.selection import largest, sample
from logreg.charts.style import (
    axis,
    bar_in_group,
    class_colour,
    figure_of,
    label_axis,
    label_margin,
    text,
)
from logreg.core import Array
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import values_of
from logreg.data.target import Target
from logreg.data.weighted import take, tally
from logreg.model.columns import LARGEST_VALUE, Values
from logreg.words import MISSING_CELL, percent, quoted, shortened, signif

BARS = 48  # Of a histogram, shared among the classes.
MOST_COMPARED = 50
MOST_LEVELS = 12


def balance_chart(target: Target) -> Chart:
    counts = target.sizes
    rarest, share = quoted(target.classes[counts.argmin()], 30), counts.min() / counts.sum()
    note = f"The rarest, {rarest}, is {percent(share)} of the {target.noun}s."
    return row_bars("Class balance", note, target.classes, counts)


def _counts(
    bins: NDArray[np.intp], count: int, target: Target, rows: NDArray | slice = slice(None)
) -> NDArray:
    """Each class's cases in these rows, spread over the bins. Those in bin -1 are not counted."""
    codes, classes = target.codes[rows], len(target.classes)
    kept = (bins >= 0) & (codes >= 0)
    cells = tally(
        codes[kept] * count + bins[kept], take(take(target.counts, rows), kept), classes * count
    )
    return cells.reshape(classes, count)


def _shares(bins: NDArray[np.intp], count: int, target: Target) -> Array:
    table = _counts(bins, count, target)
    return table / np.maximum(table.sum(axis=1, keepdims=True), 1)


@dataset_cache(8, if_large=1)
def most_telling(dataset: Dataset, features: tuple[str, ...], target: Target) -> str:
    """The feature to plot first: of the leading ones, the one in which the classes differ most."""
    rows = sample(len(target.codes), 4000)

    def difference(name: str) -> float:
        values = values_of(dataset, name)[rows]
        if not isinstance(values, pd.Categorical):
            values = pd.Series(values).rank(pct=True).mul(8).round()
        bins, levels = pd.factorize(values, use_na_sentinel=False)
        table = _counts(bins, len(levels), target, rows)
        expected = np.outer(table.sum(axis=1) / max(table.sum(), 1), table.sum(axis=0))
        # Pearson's chi-squared, less what chance alone gives so many cells.
        return ((table - expected) ** 2 / expected.clip(1e-9)).sum() - table[1:, 1:].size

    return max(features[:MOST_COMPARED], key=difference)


@dataset_cache(8, if_large=8)
def feature_chart(dataset: Dataset, name: str, target: Target) -> Chart:
    return distribution_chart(name, values_of(dataset, name), target)


def distribution_chart(name: str, values: Values, target: Target) -> Chart:
    classes, drawn = target.classes, largest(target.sizes, MOST_CLASSES)
    if isinstance(values, pd.Categorical):
        (note, drawing), slot = _levels(values, target), 1.0
    else:
        note, drawing, slot = _histogram(name, values, target, BARS // len(drawn))
    drawing["layout"]["barmode"] = "overlay"
    bar = partial(bar_in_group, count=len(drawn), room=0.85 * slot)
    drawing["data"] = [
        drawing["data"][code]
        | bar(place, name=text(classes[code], 24), colour=class_colour(classes, code))
        for place, code in enumerate(drawn.tolist())
    ]
    if len(drawn) < len(classes):
        note += f" The largest {len(drawn)} of {len(classes)} classes are drawn."
    return Chart(f"{shortened(name, 50)}, by class", note, drawing)


def _histogram(name: str, values: Array, target: Target, most: int) -> tuple[str, Figure, float]:
    """The note, the figure and the width of a bin."""
    x, y = axis(text(name)), axis("share of the class", tickformat=".0%")
    known = ~np.isnan(values) & (target.codes >= 0)
    empty = figure_of([{}] * len(target.classes), x, y)
    if not known.any():
        return "This column holds no numbers.", empty, 1.0
    low, high = values[known].min(), values[known].max()
    if max(-low, high) > LARGEST_VALUE:
        return "This column's numbers are too large to draw or to train on.", empty, 1.0
    if (values[known] % 1).any():
        count, width = most, (high - low) / most or 1.0
        start = low + width / 2
    else:  # Every bin takes as many whole numbers, or some would stand out for taking one more.
        width = np.ceil((high - low + 1) / most)
        count, start = int((high - low) // width) + 1, low + (width - 1) / 2
        x |= {"dtick": 1} if high - low < 8 else {}
    bins = np.where(known, np.minimum((values - low) / width, count - 1), -1).astype(np.intp)
    centres = (start + width * np.arange(count)).tolist()
    sizes = tally(target.codes[known], take(target.counts, known), len(target.classes))
    amounts = values if target.counts is None else values * target.counts
    sums = np.bincount(target.codes[known], amounts[known], minlength=len(target.classes))
    means = sums / np.where(sizes, sizes, np.nan)
    traces = [
        {"x": centres, "y": shares, "hovertemplate": "%{x}: %{y:.1%}"}
        for shares in _shares(bins, count, target)
    ]
    return f"The mean is {_extremes(means, signif, target)}.", figure_of(traces, x, y), float(width)


def _levels(values: pd.Categorical, target: Target) -> tuple[str, Figure]:
    names = [MISSING_CELL, *values.categories]
    shares = _shares(values.codes.astype(np.intp) + 1, len(names), target)
    present = np.flatnonzero(shares.any(axis=0))
    drawn = present[largest(shares.sum(axis=0)[present], MOST_LEVELS)]
    labels = [text(names[index], 24) for index in drawn]
    level = present[np.ptp(shares[:, present], axis=0).argmax()]
    extremes = _extremes(shares[:, level], percent, target)
    note = f"The share of {quoted(names[level], 30)} is {extremes}."
    if len(drawn) < len(present):
        note += f" The commonest {len(drawn)} of {len(present):,} levels are drawn."
    traces = [{"x": row[drawn], "orientation": "h", "hovertemplate": "%{x:.1%}"} for row in shares]
    x = axis("share of the class", tickformat=".0%")
    return note, figure_of(traces, x, label_axis(labels), margin={"l": label_margin(labels)})


def _extremes(by_class: Array, spell: Callable[[float], str], target: Target) -> str:
    """The lowest and highest class in words, as in: 2.1 for “low” and 7.4 for “high”."""
    ranked = np.argsort(by_class)[: np.count_nonzero(~np.isnan(by_class))]
    return " and ".join(
        f"{spell(by_class[code])} for {quoted(target.classes[code], 24)}"
        for code in dict.fromkeys(ranked[[0, -1]].tolist())
    )
