"""The forest plot: each term's odds ratio and its interval."""

import math

import numpy as np

from logreg.charts.chart import Chart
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
from logreg.inference.wording import ratio
from logreg.words import counted, figure, plain_number, quoted, shortened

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


def forest_chart(analysis: Analysis) -> Chart | None:
    """None if no term has an estimate."""
    classes, terms = analysis.classes, analysis.terms
    by_class = len(classes) - 1, -1
    steps = terms["step"].to_numpy().reshape(by_class)
    logs = analysis.coefficients[["estimate", "estimate_low", "estimate_high"]].to_numpy()
    logs = logs.reshape(*by_class, 3) * steps[:, :, None]
    exists = np.isfinite(logs).all(axis=2)
    exists[:, 0] = False  # The intercept is no ratio.
    candidates = np.flatnonzero(exists.any(axis=0))
    if not len(candidates):
        return None
    p_values = analysis.coefficients["p_value"].fillna(1).to_numpy().reshape(by_class).min(axis=0)
    most = max(MOST_TERMS // (len(classes) - 1), 3)
    drawn = candidates[largest(-p_values[candidates], most)]
    names = terms.index.get_level_values("term")
    labels = [
        text(names[j], 30)
        if steps[0, j] == 1
        else text(f"{shortened(names[j], 20)}, per {figure(steps[0, j], 1)}")
        for j in drawn
    ]

    traces = [line([0, 0], [-0.5, len(drawn) - 0.5], color=GREY, width=1.5, dash="dot")]
    for k, (own, known) in enumerate(zip(logs[:, drawn], exists[:, drawn], strict=True)):
        estimate, lower, upper = own[known].T
        places = np.flatnonzero(known) + 0.7 * ((k + 0.5) / len(logs) - 0.5)
        several = len(classes) > 2
        marker = class_marker(classes, k + 1) if several else {"color": ACCENT, "size": 9}
        spread = {"array": (upper - estimate).tolist(), "arrayminus": (estimate - lower).tolist()}
        traces.append(
            points(
                estimate.tolist(),
                places.tolist(),
                text(classes[k + 1], 24) if several else "",
                marker,
                error_x={"type": "data", "color": marker["color"], "width": 0, **spread},
                hovertext=["{} ({} to {})".format(*map(ratio, each)) for each in own[known]],
                hoverinfo="text",
            )
        )
    shown = logs[:, drawn][exists[:, drawn]]
    low, high = min(shown.min(), -LEAST_REACH), max(shown.max(), LEAST_REACH)
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    ticks = _ticks(low, high)
    clear = int(((logs[exists][:, 1] > 0) | (logs[exists][:, 2] < 0)).sum())
    note = (
        f"Right of 1, the odds of {quoted(classes[1], 24)} are higher."
        if len(classes) == 2
        else f"Right of 1, a class's odds against {quoted(classes[0], 24)} are higher."
    )
    verb = "does" if clear == 1 else "do"
    note += f" {clear:,} of {counted(int(exists.sum()), 'interval')} {verb} not cross it."
    if len(drawn) < len(candidates):
        note += f" The {len(drawn)} terms with the smallest p-values are drawn."
    scale = {"tickvals": ticks, "ticktext": list(map(_tick_text, ticks)), "tickangle": 0}
    tall = len(labels) > TALL  # Its foot may be off the screen.
    return Chart(
        f"Odds ratios with 95% {INTERVAL_NAMES[analysis.intervals]} intervals",
        note,
        figure_of(
            traces,
            axis("odds ratio (log scale)", [low, high], zeroline=False, **scale)
            | {"side": "top" if tall else "bottom"},
            label_axis(labels),
            margin={"l": label_margin(labels), "r": 20} | ({"t": 44, "b": 6} if tall else {}),
        ),
        least_height=60 + (16 + 8 * len(logs)) * len(labels),
    )
