"""A whole room on one chart."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logreg.charts.chart import Chart, Figure
from logreg.charts.style import (
    ACCENT,
    GREY,
    SECOND,
    axis,
    faded,
    figure_of,
    line,
    log_axis,
    points,
    round_up,
    text,
)
from logreg.core import Array
from logreg.settings.kinds import Numeric
from logreg.words import counted, signif

_LARGE = {"font": {"size": 16}, "margin": {"l": 72, "r": 18, "t": 24, "b": 54}}  # For a projector.


class Curve(NamedTuple):
    nickname: str
    steps: Array
    costs: Array


class Dot(NamedTuple):
    nickname: str
    setting: float | str  # Text for a setting that is a choice.
    result: float
    is_latest: bool


def _projected(traces: list[Figure], x: Figure, y: Figure) -> Figure:
    for each in (x, y):
        each["tickfont"], each["title"]["font"] = {"size": 15}, {"size": 16}
    return figure_of(traces, x, y, **_LARGE)


def _result_axis(title: str, values: Array) -> Figure:
    """The axis of results: logarithmic once a few far above would flatten the rest."""
    if not len(values):
        return axis(title, [0, 1])
    low, high = values.min(), values.max()
    if low > 0 and high > 30 * low:
        return log_axis(title, 10 ** np.floor(np.log10(low)), 10 ** np.ceil(np.log10(high)))
    return axis(title, [-round_up(-1.05 * low) if low < 0 else 0, round_up(1.05 * high)])


def curves_chart(curves: Sequence[Curve], remark: str = "") -> Chart:
    """Each learner's cost history, with the lowest end picked out."""
    note, traces = "No learner has a run here yet.", []
    if curves:
        best = min(curves, key=lambda curve: curve.costs[-1])
        # Equal runs are drawn once, and all in one trace, which keeps a large room quick.
        distinct = list({id(curve.costs): curve for curve in curves}.values())
        steps, costs = (
            np.concatenate([np.append(getattr(curve, part), np.nan) for curve in distinct])
            for part in ("steps", "costs")
        )
        everyone = line(steps, costs, "everyone", color=faded(ACCENT, 0.55), width=2)
        lowest = line(best.steps, best.costs, text(best.nickname), color=SECOND, width=4)
        traces = [everyone | {"hoverinfo": "skip"}, lowest]
        note = (
            f"{counted(len(curves), 'learner')}, with {counted(len(distinct), 'different run')}. "
            f"{best.nickname} ends lowest, at {signif(best.costs[-1])}."
        )
    longest = max((curve.steps[-1] for curve in curves), default=1)
    heights = np.concatenate([[], *(curve.costs for curve in curves)])
    axes = axis("iteration", [0, max(longest, 1)]), _result_axis("cost", heights)
    return Chart("Everyone's cost curve", f"{note} {remark}".strip(), _projected(traces, *axes))


def _setting_axis(label: str, kind: Numeric | None, dots: Sequence[Dot]) -> tuple[Figure, list]:
    """The axis, which holds still at the slider's whole range, and each dot's place on it."""
    if kind is None:
        names = sorted({str(dot.setting) for dot in dots})
        ticks = {"tickvals": list(range(len(names))), "ticktext": [text(n, 24) for n in names]}
        places = [names.index(str(dot.setting)) for dot in dots]
        return axis(label, [-0.5, max(len(names), 1) - 0.5], zeroline=False, **ticks), places
    values, (first, second, *_, last) = [float(dot.setting) for dot in dots], kind.stops
    if first < 0 or last / (first or second) < 1000 or last < 1:
        spare = 0.03 * (last - first)
        return axis(label, [first - spare, last + spare]), values
    low = first or second / 2  # A logarithmic axis has no zero, so that stands at its left end.
    title = label if first else f"{label} (0 is at the far left)"
    return log_axis(title, low / 1.4, last * 1.4), [max(value, low) for value in values]


def dots_chart(
    dots: Sequence[Dot], label: str, kind: Numeric | None, measure: str, remark: str = ""
) -> Chart:
    """Each learner's setting against their result, over their earlier tries."""
    across, places = _setting_axis(label.lower(), kind, dots)
    x, y = np.array(places, float), np.array([dot.result for dot in dots])
    latest = np.array([dot.is_latest for dot in dots], bool)
    traces = [
        points(x[~latest], y[~latest], "earlier tries", {"color": faded(GREY, 0.6), "size": 9}),
        points(
            x[latest],
            y[latest],
            "now",
            {"color": faded(ACCENT, 0.8), "size": 15},
            text=[text(dot.nickname) for dot in dots if dot.is_latest],
            hovertemplate="%{text}: %{y:.4g}<extra></extra>",
        ),
    ]
    note = "No learner has tried a setting here yet."
    if dots:
        low, high = (pick(dots, key=lambda dot: dot.result) for pick in (min, max))
        low_at, high_at = (kind.describe(d.setting) if kind else d.setting for d in (low, high))
        learners = counted(len({dot.nickname for dot in dots}), "learner")
        note = f"{counted(len(dots), 'try', 'tries')} by {learners}."
        if low.result < high.result:
            note += f" Lowest: {signif(low.result)} at {low_at}."
            note += f" Highest: {signif(high.result)} at {high_at}."
    figure = _projected(traces, across, _result_axis(measure[0].lower() + measure[1:], y))
    return Chart(f"{measure} against {label.lower()}", f"{note} {remark}".strip(), figure)


def shake_up_chart(names: Sequence[str], ranks: Sequence[int], final: Sequence[int]) -> Chart:
    """Each learner's rank on the leaderboard against that on the rows which it never used."""
    spare = max(0.5, len(names) / 25)  # For the dots at either end.
    first, last = 1 - spare, len(names) + spare
    marker = {"color": faded(ACCENT, 0.8), "size": 15}
    traces = [
        line(
            np.array([first, last]), np.array([first, last]), "no change", color=GREY, dash="dash"
        ),
        points(
            np.array(ranks, float),
            np.array(final, float),
            "a learner",
            marker,
            text=list(map(text, names)),
            hovertemplate="%{text}: from %{x} to %{y}<extra></extra>",
        ),
    ]
    leader, moved = int(np.argmin(ranks)), np.count_nonzero(np.subtract(ranks, final))
    fate = "stayed first" if final[leader] == 1 else f"fell to place {final[leader]}"
    note = f"{moved} of {len(names)} changed places. {names[leader]} led, and {fate}."
    labelled = range(1, len(names) + 1, math.ceil(len(names) / 12))
    ticks = {"tickvals": list(labelled), "zeroline": False}
    x = axis("rank on the leaderboard", [last, first], **ticks)
    return Chart(
        "The shake-up", note, _projected(traces, x, axis("final rank", [last, first], **ticks))
    )
