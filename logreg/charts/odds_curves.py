"""A measurement's odds ratio as a curve, and pictures of the terms that a table lacks."""

import math
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from logreg.charts.chart import Chart
from logreg.charts.forest import forest_of, ratio_axis
from logreg.charts.scales import scale_of
from logreg.charts.style import GREY, SERIES, axis, band, class_colour, figure_of, line, text
from logreg.inference import Analysis
from logreg.inference.wording import ratio
from logreg.model.terms import Term
from logreg.words import quoted, shortened, shortened_apart

MOST_CURVES = 6
BAND_ROOM = 2.0  # In log-odds. A band that flares wider would flatten the curve, and is cut off.


def curve_charts(analysis: Analysis) -> list[Chart]:
    """One for each of the first few columns that are bent."""
    charts = (curve_chart(analysis, column) for column in analysis.curved[:MOST_CURVES])
    return [chart for chart in charts if chart]


def curve_chart(
    analysis: Analysis, column: Hashable, before: Analysis | None = None
) -> Chart | None:
    """The curve with its interval, beside that of a simpler model. None if it has no estimate."""
    table, classes = analysis.curve(column), analysis.classes
    curves = [
        (key, rows)
        for key, rows in table.dropna().groupby(["class", "where"], sort=False)
        if len(rows) > 1
    ]
    if not curves:
        return None
    drawn, raw = curves[: len(SERIES)], analysis.column(column)
    scale = scale_of(raw)

    def across(rows: pd.DataFrame) -> np.ndarray:
        return rows["value"].to_numpy() * scale.factor

    def named(name: str, where: str) -> str:
        return ", ".join(filter(None, [name if len(classes) > 2 else "", where]))

    names = shortened_apart([named(*key) for key, _ in drawn], 32)
    traces = [
        line(np.sort(across(table))[[0, -1]].tolist(), [0, 0], color=GREY, width=1, dash="dot")
    ]
    for place, ((name, where), rows) in enumerate(drawn):
        by_class = len(classes) > 2 and not where
        colour = class_colour(classes, classes.index(name)) if by_class else SERIES[place]
        x = across(rows)
        area = band(x, rows["estimate_low"].to_numpy(), rows["estimate_high"].to_numpy(), colour)
        hover = [
            f"{text(raw.text(row.value))}: {ratio(row.estimate)} "
            f"({ratio(row.estimate_low)} to {ratio(row.estimate_high)})"
            for row in rows.itertuples()
        ]
        # As lists, since float32 cannot tell timestamps apart.
        traces += [
            area | {"x": area["x"].tolist()},
            line(x.tolist(), rows["estimate"].tolist(), text(names[place]), color=colour, width=2.5)
            | {"hovertext": hover, "hoverinfo": "text"},
        ]
    every = pd.concat(rows for _, rows in drawn)
    if before and table["reference"].nunique() == 1:  # Otherwise they have no point in common.
        simpler = before.curve(column).dropna().groupby(["class", "where"], sort=False)
        for place, (_, rows) in enumerate(list(simpler)[: len(SERIES)]):
            label, x = "" if place else "in the table now", across(rows).tolist()
            traces.append(line(x, rows["estimate"].tolist(), label, color=GREY, dash="dash"))
    reach = every["estimate"].min() - BAND_ROOM, every["estimate"].max() + BAND_ROOM
    logs = every[["estimate_low", "estimate_high"]].to_numpy().clip(*reach)

    references = table["reference"].unique()
    middle = raw.text(references[0]) if len(references) == 1 else "each group's median"
    ends = (every.iloc[place] for place in (every["estimate"].argmin(), every["estimate"].argmax()))
    places = 1 - math.floor(math.log10(np.ptp(table["value"])))
    low, high = (
        f"{ratio(end['estimate'])} near {raw.text(round(end['value'], places))}" for end in ends
    )
    odds = f" for {quoted(classes[1], 24)}" if len(classes) == 2 else ""
    note = f"Against {middle}, the odds ratio{odds} runs from {low} to {high}."
    if len(drawn) < len(curves):
        note += f" The first {len(drawn)} of {len(curves)} curves are drawn."
    return Chart(
        f"{shortened(str(column), 40)}: odds ratio with its 95% interval",
        note,
        figure_of(
            traces,
            axis(text(column, 40), zeroline=False, type=scale.type),
            ratio_axis("odds ratio (log scale)", logs),
        ),
        least_height=190,
    )


def missing_term_chart(analysis: Analysis, term: Term) -> Chart | None:
    """What the table would say with the term, beside what it says now."""
    wider = analysis.with_term(term)
    if bent := [column for column in term.columns if column in wider.curved]:
        return curve_chart(wider, bent[0], analysis)

    def effects(result: Analysis, column: Hashable) -> pd.DataFrame:
        return result.odds_ratios[result.odds_ratios["column"].isin([column])]

    def keys(rows: pd.DataFrame) -> list[tuple]:
        """Each row's class and level."""
        classes = np.repeat(analysis.classes[1:], len(rows) // len(analysis.classes[1:]))
        return list(zip(classes, rows["level"], strict=True))

    # The column with the fewest effects in each group, of two alike a measurement.
    column = min(
        term.columns, key=lambda name: (len(effects(analysis, name)), name in analysis.levels)
    )
    table = effects(wider, column)
    before = None
    if column not in analysis.interactions:
        now = effects(analysis, column)
        estimates = dict(zip(keys(now), now["estimate"], strict=True))
        before = np.array([estimates.get(key, np.nan) for key in keys(table)])
    if not (chart := forest_of(wider, table, before)):
        return None
    ends = (table.iloc[place] for place in (table["estimate"].argmin(), table["estimate"].argmax()))
    low, high = (
        f"{ratio(end['estimate'] * end['step'])} where {shortened(end['where'], 40)}"
        for end in ends
    )
    title = f"The effect of {shortened(str(column), 40)} in each group"
    return replace(chart, title=title, note=f"The odds ratio runs from {low} to {high}.")
