"""Charts that make one point each, for the lessons."""

from collections.abc import Mapping

import numpy as np

from logreg.analysis.replay import Replay
from logreg.charts.chart import Chart, Frames, Slices
from logreg.charts.selection import sample_cases, thinned
from logreg.charts.style import (
    ACCENT,
    GREY,
    SECOND,
    axis,
    class_marker,
    figure_of,
    line,
    log_axis,
    points,
    round_up,
    text,
)
from logreg.core import Array
from logreg.experiment import Run
from logreg.words import counted, percent, signif


def hidden_chart() -> Chart:
    mark = points([0], [0], "", {}, mode="text", text=["?"], hoverinfo="skip")
    mark["textfont"] = {"size": 96, "color": GREY}
    return Chart(
        "Hidden until you predict",
        "This chart would give the answer away.",
        figure_of([mark], {"visible": False}, {"visible": False}, margin={"l": 14}),
    )


def row_loss_chart(replay: Replay) -> Chart:
    classes = replay.run.design.classes
    shown = sample_cases(len(replay.part.y), replay.part.weights)
    losses, y = replay.row_losses[:, shown], replay.part.y[shown]
    top = round_up(max(losses.max() * 1.05, 3))
    curve = np.linspace(0, 1, 120) ** 2 * top
    traces = [line(np.exp(-curve), curve, color=GREY, width=2)]
    traces += [
        points(
            Frames(np.exp(-losses[:, y == code])),
            Frames(losses[:, y == code]),
            text(name, 24),
            class_marker(classes, code, size=11, opacity=0.8),
            hovertemplate="gave the truth %{x:.1%}, costs %{y:.2f}",
        )
        for code, name in enumerate(classes)
    ]
    worst = replay.row_losses.max(axis=1) / (replay.loss * replay.part.size).clip(1e-300)
    rows = counted(replay.part.size, replay.part.noun)
    return Chart(
        "Each row's loss",
        Frames([f"The worst of {rows} makes {percent(share)} of the loss." for share in worst]),
        figure_of(
            traces,
            axis("probability given to the true class", [-0.03, 1.03], tickformat=".0%"),
            axis("log loss", [-0.04 * top, top]),
        ),
    )


def duel_chart(own: Run, trained: Run) -> Chart:
    costs, yours = trained.trace.costs, own.trace.costs[-1]
    drawn, end = thinned(costs), max(len(costs) - 1, 1)
    traces = [
        line(drawn, costs[drawn], "the solver", color=ACCENT, width=3),
        line(np.array([0, end]), np.full(2, yours), "you", color=SECOND, width=3),
    ]
    return Chart(
        "You against the solver",
        f"Your cost is {signif(yours)}; the solver's is {signif(costs[-1])} after "
        f"{counted(len(costs) - 1, 'step')}.",
        figure_of(
            traces,
            axis("iteration", [0, end]),
            axis("cost", [0, round_up(max(costs.max(), yours) * 1.02)]),
        ),
    )


def lambda_chart(lams: Array, losses: Mapping[str, Array], lam: float) -> Chart:
    """The loss over lambda. `losses` are by the name of the rows, with any test rows last."""
    curves = np.array(list(losses.values())).clip(1e-4)
    low, high = curves.min() / 1.3, curves.max() * 1.3
    traces = [
        line(lams, curve, rows, color=colour, width=3)
        for rows, curve, colour in zip(losses, curves, (ACCENT, SECOND), strict=False)
    ]
    here = np.full(2, max(lam, lams.min()))
    traces.append(line(here, np.array([low, high]), "your lambda", width=1.5, dash="dash"))
    rows, best = list(losses)[-1], curves[-1].argmin()
    return Chart(
        "Loss at each lambda",
        f"The {rows} loss is lowest, {signif(curves[-1, best])}, at lambda {lams[best]:,g}.",
        figure_of(
            traces,
            log_axis("lambda (log scale)", lams.min() / 1.3, lams.max() * 1.3),
            log_axis("log loss (log scale)", low, high),
        ),
    )


def growth_chart(run: Run) -> Chart:
    steps, thetas = run.trace.steps, run.trace.thetas
    sizes = np.linalg.norm(thetas[:, :-1].reshape(len(steps), -1), axis=1)
    frames = np.arange(1, len(steps) + 1)
    curve = line(
        Slices.growing(steps, frames), Slices.growing(sizes, frames), color=ACCENT, width=3
    )
    half = np.interp(steps[-1] / 2, steps, sizes)
    return Chart(
        "Size of the weights",
        f"It is {signif(half)} halfway and {signif(sizes[-1])} at the end.",
        figure_of(
            [curve],
            axis("iteration", [0, max(steps[-1], 1)], tickformat=",d"),
            axis("length of the weight vector", [0, round_up(sizes.max() * 1.05)]),
            margin={"r": 22},
        ),
    )
