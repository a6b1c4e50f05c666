"""The cost as training goes on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from logreg.analysis.replay import Replay, training_loss
from logreg.charts.chart import Chart, Figure, Slices
from logreg.charts.selection import thinned
from logreg.charts.style import (
    ACCENT,
    GREY,
    SECOND,
    SERIES,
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
from logreg.experiment import Run
from logreg.words import listed, quoted, signif

LINEAR_UP_TO = 4.0  # Above this, a linear axis would flatten the part that matters.
STRAY = 0.1  # The share of the cost by which a line through the frames may miss it.


def _cost_axis(*curves: Array) -> Figure:
    values = np.concatenate(curves)
    if values.max() <= LINEAR_UP_TO:
        return axis("cost", [0, round_up(values.max() * 1.02)])
    low = 10 ** np.floor(np.log10(max(values.min(), 1e-4)))
    return log_axis("cost (log scale)", low, 10 ** np.ceil(np.log10(values.max())))


def _frames_follow(costs: Array, steps: NDArray) -> bool:
    """Whether a line through the playback frames alone would have the cost's true shape."""
    joined = np.interp(np.arange(len(costs)), steps, costs[steps])
    return bool((np.abs(joined - costs) <= STRAY * costs).all())


def cost_chart(run: Run, test: Replay | None) -> Chart:
    costs, steps = run.trace.costs, run.trace.steps
    drawn = np.union1d(thinned(costs), steps)
    so_far = np.searchsorted(drawn, steps, side="right")
    frames = np.arange(1, len(steps) + 1)
    trained = training_loss(run)
    end = max(len(costs) - 1, 1)

    # The cost is known at every iteration, but the plain losses at the frames alone.
    bounces = run.trace.status == "oscillating"
    joined = len(steps) == len(costs) or (not bounces and _frames_follow(costs, steps))

    def at_frames(loss: Array, name: str, symbol: str, **style: object) -> Figure:
        x, y = Slices.growing(steps, frames), Slices.growing(loss, frames)
        if joined:
            return line(x, y, name, **style)
        marker = {"color": style["color"], "symbol": symbol, "size": 5}
        return points(x, y, name, marker)

    traces = [
        line(
            Slices.growing(drawn, so_far),
            Slices.growing(costs[drawn], so_far),
            "train + penalty",
            color=faded(ACCENT, 0.45) if bounces else ACCENT,
            width=1 if bounces else 3,
        ),
        at_frames(trained, "train", "diamond", color=ACCENT, width=1.5, dash="dot"),
    ]
    note = f"Log loss ends at {signif(trained[-1])} in training"
    if test:
        traces.append(at_frames(test.loss, "test", "circle", color=SECOND, width=2))
        note += f" and {signif(test.loss[-1])} on test"
    in_view = [costs, trained, *([test.loss] if test else [])]
    if run.optimum.status == "converged":
        best = np.full(2, run.optimum.costs[-1])
        traces.append(line(np.array([0, end]), best, "optimum", width=1, dash="dash"))
        in_view.append(best)
    return Chart(
        "Cost history",
        f"{note}, before the penalty.",
        figure_of(
            traces,
            axis("solver step" if run.settings.solves else "iteration", [0, end], **_whole(end)),
            _cost_axis(*in_view),
            margin={"r": 20},
        ),
    )


def ghost_line(run: Run) -> Figure:
    """The run's cost, as the next run's chart shows it."""
    costs = run.trace.costs
    drawn = np.union1d(thinned(costs), run.trace.steps)  # The next run may be a short one.
    # A thick line that bounces would fill the chart.
    strength, width = (0.25, 0.5) if run.trace.status == "oscillating" else (0.45, 3)
    return line(drawn, costs[drawn], "previous", color=faded(GREY, strength), width=width)


def _whole(end: int) -> Figure:
    return {"dtick": 1} if end < 8 else {"tickformat": ",d"}


def live_cost_figure(costs: Array) -> Figure:
    """The curve so far, while a long run is still training."""
    drawn = thinned(costs)
    curve = line(drawn, costs[drawn], color=ACCENT, width=3)
    return figure_of([curve], axis("iteration", **_whole(len(costs))), _cost_axis(costs))


def overlay_chart(runs: Sequence[tuple[str, Array, Array]]) -> Chart:
    """Each named run's costs at its steps. On a log axis, a solver's few show beside thousands."""
    traces, colours = [], SERIES[:4]
    for place, (name, steps, costs) in enumerate(runs):
        colour, drawn = colours[place % len(colours)], steps > 0
        dash = {"dash": "dot"} if place >= len(colours) else {}
        traces.append(line(steps[drawn], costs[drawn], text(name), color=colour, width=2.5, **dash))
        traces.append(points(steps[-1:], costs[-1:], "", {"color": colour}, hoverinfo="skip"))
    lowest = signif(min(costs[-1] for *_, costs in runs))
    leaders = [quoted(name) for name, _, costs in runs if signif(costs[-1]) == lowest]
    end = max(10, *(int(steps[-1]) + 1 for _, steps, _ in runs))
    return Chart(
        "Cost history",
        f"Lowest at the end: {listed(leaders, 2)}, at {lowest}. Each includes its own penalty.",
        figure_of(
            traces,
            log_axis("iteration or solver step (log scale)", 0.9, 1.1 * end),
            _cost_axis(*(costs for *_, costs in runs)),
            margin={"r": 20},
        ),
    )
