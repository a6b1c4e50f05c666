"""Why the trained model predicts what it does: a row's waterfall, and one column's effect."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logreg.analysis.explanation import Effect, Explanation, original_theta, standardized_theta
from logreg.charts.chart import Chart, Figure
from logreg.charts.prediction import (
    chance,
    drawn_classes_note,
    what_if_curve_chart,
    what_if_levels_chart,
)
from logreg.charts.style import (
    GREY,
    axis,
    class_colour,
    figure_of,
    label_axis,
    label_margin,
    line,
    points,
    text,
)
from logreg.charts.weights import weight_bars
from logreg.core import probabilities
from logreg.experiment import Run
from logreg.model.terms.category import RARE_LEVELS
from logreg.words import counted, quoted, shortened, shortened_apart

MOST_STEPS = 12
MOST_LEVELS = 12


def waterfall_chart(explanation: Explanation, code: int, rival: int) -> Chart:
    """The log-odds of one class against another, from the average row to this one."""
    classes = explanation.classes
    cells = list(zip(explanation.case, explanation.texts, strict=True))
    contributions = explanation.contributions[:, code] - explanation.contributions[:, rival]
    order = np.argsort(-np.abs(contributions), kind="stable")
    drawn = order if len(order) <= MOST_STEPS + 1 else order[:MOST_STEPS]
    names = dict(zip(drawn, shortened_apart([cells[j][0] for j in drawn], 23), strict=True))
    labels = [text(f"{names[j]} = {shortened(cells[j][1], 14)}") for j in drawn]
    steps = contributions[drawn]
    if len(rest := order[len(drawn) :]):
        labels.append(counted(len(rest), "other column"))
        steps = np.append(steps, contributions[rest].sum())
    levels = explanation.start[code] - explanation.start[rival] + np.r_[0, steps.cumsum()]
    labels = ["average training row", *labels, "this row"]

    def bars(favoured: int, chosen: np.ndarray) -> Figure:
        return {
            "type": "bar",
            "orientation": "h",
            "name": f"towards {text(classes[favoured], 24)}",
            "y": (np.flatnonzero(chosen) + 1).tolist(),
            "x": steps[chosen].tolist(),
            "base": levels[:-1][chosen].tolist(),
            "text": [
                f"{step:+.2f}" if abs(step) < 1e4 else f"{step:+.3g}" for step in steps[chosen]
            ],
            "textposition": "outside",
            "textfont": {"size": 12},
            "constraintext": "none",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "width": 0.66,
            "marker": {"color": class_colour(classes, favoured), "line": {"width": 0}},
        }

    # The bars set two classes against each other, so the ends leave any others out as well.
    before, after = map(chance, probabilities(levels[[0, -1]]).tolist())
    ends = points(levels[[0, -1]].tolist(), [0, len(labels) - 1], "", {"size": 11})
    ends |= {"mode": "markers+text", "text": [f"<b>{before}</b>", f"<b>{after}</b>"]}
    ends |= {"textposition": ["top center", "bottom center"], "cliponaxis": False}
    ends["hovertemplate"] = "log-odds %{x:.3f}<extra></extra>"
    links = line(
        [x for level in levels.tolist() for x in (level, level, None)],
        [y for place in range(len(levels)) for y in (place, place + 1, None)],
        color=GREY,
        width=1,
    )
    low, high = min(levels.min(), 0), max(levels.max(), 0)
    room = 0.18 * (high - low) or 1
    name, other = classes[code], classes[rival]
    change = f"goes from {before} for the average row to {after} here"
    note = f"The probability of {quoted(name, 24)} {change}."
    title = f"log-odds of {text(name, 24)}"
    if len(classes) > 2:
        note = (
            f"Against {quoted(other, 24)} alone, the probability of {quoted(name, 24)} {change} "
            f"({chance(explanation.probabilities[1, code])} among all {len(classes)} classes)."
        )
        title += f" against {text(other, 24)}"
    if contributions.any():
        favoured = name if contributions[order[0]] > 0 else other
        note += f" {quoted(cells[order[0]][0], 30)} pushes hardest, towards {quoted(favoured, 24)}."
    return Chart(
        "Each column's push, added up in log-odds",
        note,
        figure_of(
            [links, bars(rival, steps < 0), bars(code, steps >= 0), ends],
            axis(title, [low - room, high + room], zerolinecolor=GREY, nticks=7),
            label_axis(labels, range=[len(labels) + 0.1, -1.1], ticklabelstandoff=16),
            barmode="overlay",
            margin={"l": label_margin(labels) + 8, "r": 22},
        ),
        least_height=60 + 21 * len(labels),
    )


def _level_names(effect: Effect) -> list[str]:
    """The names of the effect's levels. A measurement has none."""
    column = effect.column
    if not column.choices:
        return []
    rare = column.pooled[:1]
    return [RARE_LEVELS if value in rare else column.text(value) for value in effect.values]


def effect_chart(effect: Effect, classes: Sequence[str]) -> Chart:
    column, p = effect.column, effect.probabilities
    moved = 1 if len(classes) == 2 else int(np.ptp(p, axis=0).argmax())
    first, last = sorted((int(p[:, moved].argmin()), int(p[:, moved].argmax())))
    if names := _level_names(effect):
        drawn = np.delete(np.argsort(-p[:, moved]), slice(MOST_LEVELS // 2, -MOST_LEVELS // 2))
        chart = what_if_levels_chart(column.name, classes, [names[j] for j in drawn], p[drawn])
        chart = replace(chart, least_height=50 + 15 * len(drawn))
        ends = [f"for {quoted(names[j], 20)}" for j in (first, last)]
        cut = f" The extremes of {len(names)} levels are drawn." if len(drawn) < len(names) else ""
    else:
        chart = what_if_curve_chart(column, classes, effect.values, p, None, p[0])
        ends, cut = [f"at {column.text(effect.values[j])}" for j in (first, last)], ""
    note = (
        f"{quoted(classes[moved], 24)} goes from {chance(p[first, moved])} {ends[0]} to "
        f"{chance(p[last, moved])} {ends[1]}.{cut}"
    )
    if effect.collinear:
        note += " Other columns nearly give it, so even this direction may mislead."
    note += drawn_classes_note(p)
    if first == last:
        note = "It makes no difference to the model."
    return replace(chart, title=shortened(column.name, 40), note=note)


def final_weights_chart(run: Run, *, standardized: bool) -> Chart:
    theta = standardized_theta(run) if standardized else original_theta(run)
    title = "standardized weight" if standardized else "weight per unit"
    chart = weight_bars(theta[None, :-1], run.design.encoder.names, run.design.classes, title)
    if standardized:
        return chart
    return replace(chart, note="Each is in its own units, so a longer bar need not matter more.")
