"""The cost as training goes on."""

from collections.abc import Sequence

import numpy as np

from logreg.analysis.replay import Replay, training_loss
from logreg.charts.chart import Chart, Figure, Slices
from logreg.charts.style import (
    ACCENT,
    GREY,
    PALETTE,
    SECOND,
    axis,
    faded,
    figure_of,
    line,
    log_axis,
    round_up,
    text,
    thinned,
)
from logreg.core import Array
from logreg.experiment import Run
from logreg.words import figure

LINEAR_UP_TO = 3.0  # Above this, a linear axis would flatten the part that matters.


def _cost_axis(*curves: Array) -> Figure:
    values = np.concatenate(curves)
    if values.max() <= LINEAR_UP_TO:
        return axis("cost", [0, round_up(values.max() * 1.02)])
    low = 10 ** np.floor(np.log10(max(values.min(), 1e-4)))
    return log_axis("cost (log scale)", low, 10 ** np.ceil(np.log10(values.max())))


def cost_chart(run: Run, test: Replay | None, previous: Array | None = None) -> Chart:
    costs, steps = run.trace.costs, run.trace.steps
    drawn = np.union1d(thinned(costs), steps)
    so_far = np.searchsorted(drawn, steps, side="right")
    frames = np.arange(1, len(steps) + 1)
    trained = training_loss(run)
    end = max(len(costs) - 1, 1)

    def at_frames(loss: Array, name: str, **style: object) -> Figure:
        return line(Slices.growing(steps, frames), Slices.growing(loss, frames), name, **style)

    traces = [
        line(
            Slices.growing(drawn, so_far),
            Slices.growing(costs[drawn], so_far),
            "train + penalty",
            color=ACCENT,
            width=3 if run.trace.status != "oscillating" else 1.5,
        ),
        at_frames(trained, "train", color=ACCENT, width=1.5, dash="dot"),
    ]
    note = f"Log loss ends at {figure(trained[-1])} in training"
    if test:
        traces.append(at_frames(test.loss, "test", color=SECOND, width=2))
        note += f" and {figure(test.loss[-1])} on test"
    in_view = [costs, trained, *([test.loss] if test else [])]
    if run.optimum.status == "converged":
        best = np.full(2, run.optimum.costs[-1])
        traces.append(line(np.array([0, end]), best, "optimum", width=1, dash="dash"))
        in_view.append(best)
    if previous is not None:
        ghost = thinned(previous[: end + 1])
        traces.append(line(ghost, previous[ghost], "previous", color=faded(GREY, 0.45), width=3))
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


def _whole(end: int) -> Figure:
    return {"dtick": 1} if end < 8 else {"tickformat": ",d"}


def live_cost_figure(costs: Array) -> Figure:
    """The curve so far, while a long run is still training."""
    drawn = thinned(costs)
    curve = line(drawn, costs[drawn], color=ACCENT, width=3)
    return figure_of([curve], axis("iteration", **_whole(len(costs))), _cost_axis(costs))


def overlay_chart(runs: Sequence[tuple[str, Array]]) -> Chart:
    traces = [
        line(drawn, costs[drawn], text(name), color=PALETTE[place % len(PALETTE)], width=2.5)
        for place, (name, costs) in enumerate(runs)
        for drawn in [thinned(costs)]
    ]
    name, costs = min(runs, key=lambda run: run[1][-1])
    end = max(len(each) for _, each in runs) - 1
    return Chart(
        "Cost history",
        f"“{name}” ends lowest, at {figure(costs[-1])}. Costs include each run's own penalty.",
        figure_of(
            traces,
            axis("iteration", [0, max(end, 1)], **_whole(end)),
            _cost_axis(*(each for _, each in runs)),
            margin={"r": 20},
        ),
    )
