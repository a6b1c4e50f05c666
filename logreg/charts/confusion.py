"""The confusion matrix, beside the scores that come from it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from logreg.analysis.metrics import rates
from logreg.analysis.replay import Replay
from logreg.arrays import Codes
from logreg.charts.chart import Chart, Frames
from logreg.charts.style import (
    MISTAKE,
    SECOND,
    axis,
    faded,
    figure_of,
    label_axis,
    label_margin,
    text,
)
from logreg.words import counted, percent, quoted, shortened_apart, signif

CELL_NAMES = ("TP", "FN", "FP", "TN")
MOST_WRITTEN = 20  # Classes. With more, a cell is too small for its count, which is then on hover.
MOST_BESIDE_SCORES = 6  # Classes, in the matrix that shares its panel.
SHADES = [
    [0, faded(MISTAKE, 0.6)],
    [0.499, faded(MISTAKE, 0.12)],
    [0.5, "rgba(138,146,163,0.08)"],
    [0.501, faded(SECOND, 0.12)],
    [1, faded(SECOND, 0.5)],
]


def shown_order(n_classes: int) -> list[int]:
    """The class at each row and column. The positive one leads, to give [[TP, FN], [FP, TN]]."""
    return [1, 0] if n_classes == 2 else list(range(n_classes))


def _cell_text(frames: Codes) -> list:
    cells = frames.ravel().tolist()
    if frames.shape[1] == 2:
        written = [f"<b>{n:,}</b><br>{name}" for n, name in zip(cells, cycle(CELL_NAMES))]
    else:
        zero = "" if 3 < frames.shape[1] <= MOST_WRITTEN else "0"
        written = [f"{n:,}" if n else zero for n in cells]
    return np.array(written, dtype=object).reshape(frames.shape).tolist()


def _commonest_mistake(counts: Codes, classes: Sequence[str]) -> list[str]:
    mistakes = (counts * (1 - np.eye(len(classes), dtype=int))).reshape(len(counts), -1)
    names, most = [quoted(name, 24) for name in classes], mistakes.max(axis=1)

    def sentence(n: int, ties: int, cell: int) -> str:
        if not n:
            return "Every row is classified correctly."
        if ties > 1 and len(names) == 2:
            return f"{counted(n, 'mistake')} each way."
        if ties > 1:
            return f"{ties:,} kinds of mistake tie for commonest, at {n:,} each."
        true, called = divmod(cell, len(names))
        return f"Commonest mistake: {n:,} {names[true]} called {names[called]}."

    ties = (mistakes == most[:, None]).sum(axis=1)
    return list(map(sentence, most.tolist(), ties.tolist(), mistakes.argmax(axis=1).tolist()))


def _most_confused(counts: Codes, most: int) -> list[int]:
    """The classes in the commonest mistakes, in their usual order."""
    mistakes = counts - np.diag(counts.diagonal())
    pairs = np.divmod(np.argsort(-mistakes, axis=None, kind="stable"), len(counts))
    return sorted(list(dict.fromkeys(np.column_stack(pairs).ravel().tolist()))[:most])


def matrix_chart(
    title: str, frames: Codes, classes: Sequence[str], most: int | None = None
) -> Chart:
    """The confusion matrix of counts that are indexed [frame, true class, predicted class]."""
    order, notes = shown_order(len(classes)), _commonest_mistake(frames, classes)
    if most and len(classes) > most:
        order = _most_confused(frames[-1], most)
        notes = [f"{note} The {most} most confused of {len(classes)} are drawn." for note in notes]
    counts = frames[:, order][:, :, order]
    shares = counts / np.maximum(frames[:, order].sum(axis=2, keepdims=True), 1)
    short = shortened_apart(classes, 16 if len(order) == 2 else 11)
    names = [text(short[code]) for code in order]
    heatmap = {
        "type": "heatmap",
        "z": Frames(np.round(shares * (2 * np.eye(len(order)) - 1), 3).tolist()),
        "text": Frames(_cell_text(counts)),
        "colorscale": SHADES,
        "zmin": -1,
        "zmax": 1,
        "showscale": False,
    }
    crowded = len(order) > 3
    if len(order) > MOST_WRITTEN:
        heatmap["hovertemplate"] = "%{y} called %{x}: %{text}<extra></extra>"
    else:
        size = 11 if crowded else 16
        heatmap |= {"texttemplate": "%{text}", "textfont": {"size": size}, "hoverinfo": "none"}
    columns = label_axis(names, tickangle=-90 if crowded else 0)
    columns |= axis("predicted", [-0.5, len(order) - 0.5])
    margin = {"l": label_margin(names) + 20, "t": 4, "r": 2}
    margin["b"] = label_margin(names) + 20 if crowded else 40
    return Chart(
        title,
        Frames(notes),
        figure_of([heatmap], columns, label_axis(names) | axis("true class"), margin=margin),
        least_height=margin["b"] + 14 * len(order),
    )


def confusion_chart(replay: Replay, test: Replay | None) -> Chart:
    classes = replay.run.design.classes
    mean = "" if len(classes) == 2 else "mean "
    stats: dict[str, str | Frames] = {
        name if name == "accuracy" else mean + name: Frames([percent(v) for v in values.tolist()])
        for name, values in rates(replay.counts).items()
    }
    scored = test or replay
    stats[f"{scored.part.name} log loss"] = Frames([signif(v) for v in scored.loss.tolist()])
    title = f"Confusion matrix, {replay.part.name} {replay.part.noun}s"
    return replace(matrix_chart(title, replay.counts, classes, MOST_BESIDE_SCORES), stats=stats)
