"""The forest plot: each odds ratio and its interval."""

import math

import numpy as np
import pandas as pd

from logreg.charts.chart import Chart, Figure
from logreg.charts.selection import largest
from logreg.charts.style import (
    ACCENT,
    GREY,
    axis,
    class_marker,
    figure_of,
    label_axis,
    label_margin,
    line,
    points,
    text,
)
from logreg.inference import Analysis
from logreg.inference.wording import LOGS, ratio
from logreg.words import counted, plain_number, quoted, shortened_apart, signif

MOST_TERMS = 40
TALL = 10
LEAST_REACH = math.log(2)
INTERVAL_NAMES = {"wald": "Wald", "profile": "profile-likelihood"}


def _ticks(low: float, high: float) -> list[float]:
    """The logs of round ratios. The axis holds logs, as a ratio itself can overflow."""
    decade = math.log(10)
    stride = math.ceil((high - low) / decade / 5)
    within = (1, 2, 5) if high - low < 2.4 * decade else (1,)
    powers = range(math.floor(low / decade / stride) * stride, math.ceil(high / decade) + 1, stride)
    ticks = [power * decade + math.log(each) for power in powers for each in within]
    return [tick for tick in ticks if low <= tick <= high]


def _tick_text(tick: float) -> str:
    power = round(tick / math.log(10))
    return plain_number(math.exp(tick)) if abs(power) < 5 else f"10<sup>{power}</sup>"


def ratio_axis(title: str, logs: np.ndarray) -> Figure:
    """An axis for these log odds ratios, labelled with the ratios themselves."""
    low, high = min(logs.min(), -LEAST_REACH), max(logs.max(), LEAST_REACH)
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    ticks = _ticks(low, high)
    scale = {"tickvals": ticks, "ticktext": list(map(_tick_text, ticks)), "tickangle": 0}
    return axis(title, [low, high], zeroline=False, **scale)


def _apart(names: pd.Series, length: int) -> list[str]:
    """The names, cut so that different ones still look different."""
    texts = [" ".join(str(name).split()) for name in names]
    distinct = list(dict.fromkeys(texts))
    cut = dict(zip(distinct, shortened_apart(distinct, length), strict=True))
    return [text(cut[each]) for each in texts]


def _labels(rows: pd.DataFrame) -> list[list[str]]:
    """The lines of each row's label."""
    columns, levels = _apart(rows["column"], 24), _apart(rows["level"], 16)
    labels = []
    for row, column, level, where in zip(
        rows.itertuples(), columns, levels, _apart(rows["where"], 32), strict=True
    ):
        per = "" if row.step == 1 else f", per {signif(row.step, 1)}"
        effect = column + (per if row.level is None else f"[{level}]")
        labels.append([effect, where] if where else [effect])
    return labels


def forest_chart(analysis: Analysis) -> Chart | None:
    """Every odds ratio but those along a curve. None if there is none to draw."""
    table = analysis.odds_ratios
    return forest_of(analysis, table[~table["column"].isin(analysis.curved)])


def forest_of(
    analysis: Analysis, table: pd.DataFrame, before: np.ndarray | None = None
) -> Chart | None:
    """Some rows of `odds_ratios`, and perhaps the estimates that a simpler model has for them."""
    classes = analysis.classes
    by_class = len(classes) - 1, len(table) // (len(classes) - 1)
    steps = table["step"].to_numpy().reshape(by_class)
    logs = table[LOGS].to_numpy().reshape(*by_class, 3) * steps[:, :, None]
    exists = np.isfinite(logs).all(axis=2)
    candidates = np.flatnonzero(exists.any(axis=0))
    if not len(candidates):
        return None
    p_values = table["p_value"].fillna(1).to_numpy().reshape(by_class).min(axis=0)
    most = max(MOST_TERMS // (len(classes) - 1), 3)
    drawn = candidates[largest(-p_values[candidates], most)]
    lines = _labels(table.iloc[drawn])

    several, shown = len(classes) > 2, logs[:, drawn][exists[:, drawn]].ravel()
    places = np.arange(len(drawn)) + 0.7 * ((np.arange(len(logs))[:, None] + 0.5) / len(logs) - 0.5)
    traces = [line([0, 0], [-0.5, len(drawn) - 0.5], color=GREY, width=1.5, dash="dot")]
    for k, (own, known) in enumerate(zip(logs[:, drawn], exists[:, drawn], strict=True)):
        estimate, lower, upper = own[known].T
        marker = class_marker(classes, k + 1) if several else {"color": ACCENT, "size": 9}
        spread = {"array": (upper - estimate).tolist(), "arrayminus": (estimate - lower).tolist()}
        traces.append(
            points(
                estimate.tolist(),
                places[k, known].tolist(),
                text(classes[k + 1], 24) if several else "",
                marker,
                error_x={"type": "data", "color": marker["color"], "width": 0, **spread},
                hovertext=["{} ({} to {})".format(*map(ratio, each)) for each in own[known]],
                hoverinfo="text",
            )
        )
    if before is not None:
        simpler = (before.reshape(by_class) * steps)[:, drawn]
        known, ring = np.isfinite(simpler), {"color": GREY, "symbol": "circle-open", "size": 10}
        x, y = simpler[known].tolist(), places[known].tolist()
        traces.append(points(x, y, "in the table now", ring, hoverinfo="skip"))
        shown = np.append(shown, x)
    clear = int(((logs[exists][:, 1] > 0) | (logs[exists][:, 2] < 0)).sum())
    note = (
        f"Right of 1, a class's odds against {quoted(classes[0], 24)} are higher."
        if several
        else f"Right of 1, the odds of {quoted(classes[1], 24)} are higher."
    )
    verb = "does" if clear == 1 else "do"
    note += f" {clear:,} of {counted(int(exists.sum()), 'interval')} {verb} not cross it."
    if len(drawn) < len(candidates):
        note += f" The {len(drawn)} with the smallest p-values are drawn."
    tall = len(lines) > TALL  # Its foot may be off the screen.
    margin = {"l": label_margin([each for label in lines for each in label]), "r": 20}
    return Chart(
        f"Odds ratios with 95% {INTERVAL_NAMES[analysis.intervals]} intervals",
        note,
        figure_of(
            traces,
            ratio_axis("odds ratio (log scale)", shown) | {"side": "top" if tall else "bottom"},
            label_axis(["<br>".join(label) for label in lines]),
            margin=margin | ({"t": 44, "b": 6} if tall else {}),
        ),
        least_height=60 + (6 + 10 * max(map(len, lines)) + 8 * len(logs)) * len(lines),
    )
