"""How the model follows the data along one column, and what its terms do to the loss."""

import numpy as np

from logreg.analysis.intervals import wilson
from logreg.analysis.shapes import FitAlong, Losses
from logreg.charts.chart import Chart, Figure
from logreg.charts.scales import scale_of
from logreg.charts.style import (
    ACCENT,
    GREY,
    SERIES,
    SYMBOLS,
    axis,
    class_colour,
    faded,
    figure_of,
    label_axis,
    line,
    points,
    round_up,
    text,
)
from logreg.words import quoted, shortened

STRAIGHT, SHAPED = "all straight", "yours"


def fit_chart(fit: FitAlong) -> Chart:
    traces: list[Figure] = []
    column, shown, scale = fit.column, fit.classes[fit.code], scale_of(fit.column)
    missed, bins, top = 0, 0, 0.01
    for place, group in enumerate(fit.groups):
        colour = SERIES[place] if fit.partner else class_colour(fit.classes, fit.code)
        _, low, high = wilson(group.observed * group.cases, group.cases)
        top = max(top, high.max(), group.curve.max())
        missed += int(np.sum((group.modelled < low - 1e-3) | (group.modelled > high + 1e-3)))
        bins += len(group.x)
        # Side by side within a level, so that the groups' bars do not hide each other.
        aside = 0.08 * (place - (len(fit.groups) - 1) / 2) if fit.levels else 0
        x, curve_x = ((scale.factor * each + aside).tolist() for each in (group.x, group.curve_x))
        bars = line(
            [each for at in x for each in (at, at, None)],
            [
                each
                for ends in zip(low.tolist(), high.tolist(), strict=True)
                for each in (*ends, None)
            ],
            color=faded(colour, 0.35),
            width=2,
        )
        curve = line(curve_x, group.curve, "" if fit.partner else "model", color=colour, width=3)
        name = (
            text(f"{shortened(fit.partner, 18)}: {shortened(group.name, 20)}")
            if fit.partner
            else "observed"
        )
        marker = {"color": colour, "size": 9, "symbol": SYMBOLS[place]}
        dots = points(x, group.observed, name, marker, hovertemplate="%{y:.1%}<extra></extra>")
        traces += [bars, curve | {"hoverinfo": "skip"}, dots]

    across = axis(text(column.name), zeroline=False, type=scale.type)
    if fit.levels:
        labels = [text(level, max(6, 64 // len(fit.levels))) for level in fit.levels]
        across |= label_axis(labels, range=[-0.5, len(labels) - 0.5], automargin=True)
    top = min(1, round_up(top))  # A rare class would lie flat along the floor of a full scale.
    up = axis(f"share of {text(shown, 28)}", [-0.04 * top, 1.04 * top], tickformat=".1~%")
    verdict = f"misses {missed} of the {bins}" if missed else f"passes through all {bins}"
    return Chart(
        f"The fit along {shortened(column.name, 50)}",
        f"Dots are the share of {quoted(shown, 24)} in training, with 95% bars. "
        f"The model's mean prediction {verdict}.",
        figure_of(traces, across, up, margin={"l": 60}),
    )


def losses_chart(losses: Losses, *, shaped: bool) -> Chart:
    """The loss of each fold and their mean, with straight terms and, if `shaped`, the person's."""
    table = np.column_stack([losses.straight, losses.own])[:, : 1 + shaped]
    places, means = list(range(table.shape[1])), table.mean(axis=0).tolist()
    each = line(
        [*places, None] * len(table),
        [loss for fold in table.tolist() for loss in (*fold, None)],
        "each fold",
        color=faded(GREY, 0.6),
        width=1,
    )
    each |= {"mode": "lines+markers", "marker": {"size": 5}, "hoverinfo": "skip"}
    mean = line(places, means, "mean", color=ACCENT, width=3) | {
        "mode": "lines+markers+text",
        "marker": {"size": 12},
        "text": [f"<b> {loss:.3f} </b>" for loss in means],
        "textposition": ["middle left", "middle right"][: len(means)],
        "textfont": {"size": 15},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    note = "Lower is better. Bend or cross a column, and see whether it falls."
    if shaped:
        verdict = {1: "They help", 0: "No clear difference", -1: "They hurt"}[losses.verdict]
        note = f"{verdict}: your terms lower the loss in {losses.wins} of {len(table)} folds."
    across = axis("terms") | label_axis([STRAIGHT, SHAPED], range=[-0.65, 1.65])
    figure = figure_of([each, mean], across, axis("log loss on rows left out"), margin={"l": 60})
    return Chart("Cross-validated loss", note + losses.remark, figure)
