"""One labelled bar a weight."""

from collections.abc import Sequence

import numpy as np

from logreg.charts.chart import Chart, Figure, Frames
from logreg.charts.selection import largest
from logreg.charts.style import (
    ACCENT,
    GREY,
    axis,
    class_colour,
    doubled_up,
    figure_of,
    label_margin,
    points,
    text,
    too_many,
)
from logreg.core import Array
from logreg.experiment import Run
from logreg.words import quoted, shortened, shortened_apart

MOST_BARS = 30
ROW_HEIGHT = 11  # Pixels. The least that parts the labels, so that 30 fit a window 640 high.
LONGEST_LABEL = 33


def weights_chart(run: Run, most: int = MOST_BARS) -> Chart:
    title = "standardized weight" if run.settings.standardize else "weight per unit"
    weights, design = run.trace.thetas[:, :-1], run.design
    return weight_bars(weights, design.encoder.names, design.classes, title, most)


def _term_text(name: str, length: int) -> str:
    """A term's name, shortened. A product keeps the levels that tell its columns apart."""
    factors = [part.partition("[") for part in name.split(":")]
    if len(name) <= length or len(factors) == 1:
        return text(name, length)
    ends = [shortened(bracket + level, 12) for _, bracket, level in factors]
    room = max(4, (length - len(":".join(ends))) // len(factors))
    starts = (start if len(start) <= room else start[: room - 1] + "…" for start, *_ in factors)
    return text(":".join(map(str.__add__, starts, ends)), length + 8)


def weight_bars(
    weights: Array, terms: Sequence[str], classes: Sequence[str], title: str, most: int = MOST_BARS
) -> Chart:
    """Bars of `weights`, indexed [frame, term] and then by class if there are three or more."""
    binary, by_class = weights.ndim == 2, weights.ndim == 3 and not too_many(classes)
    note = _weights_note(weights[-1].reshape(len(terms), -1), terms, classes)
    if by_class:
        most = max(3, 2 * most // len(classes))
    else:
        weights = weights.reshape(len(weights), -1)
    sizes = np.abs(weights[-1]).max(axis=1) if by_class else np.abs(weights[-1])
    drawn = largest(sizes, most)
    shown = weights[:, drawn]
    places = np.argsort(np.argsort(-(sizes[drawn] if by_class else shown[-1]), kind="stable"))
    if len(drawn) < len(sizes):
        note += f" The largest {len(drawn)} of {len(sizes):,} are drawn."

    def label(index: int, length: int) -> str:
        if binary or by_class:
            return _term_text(terms[index], length)
        term, code = divmod(index, len(classes))
        return f"{_term_text(terms[term], length // 2)}, for {text(classes[code], length // 2)}"

    def bars(lengths: Array, name: str, colour: str) -> Figure:
        return {
            "type": "bar",
            "orientation": "h",
            "x": Frames(lengths),
            "y": places,
            "hovertext": [label(index, 100) for index in drawn],
            "name": name,
            "marker": {"color": colour, "line": {"width": 0}},
            "hovertemplate": "%{hovertext}: %{x:.4~g}<extra></extra>",
        }

    if binary or by_class:
        favours = "favours " if binary else ""
        sides = (np.minimum(shown, 0), np.maximum(shown, 0)) if binary else shown.transpose(2, 0, 1)
        traces = [
            bars(side, favours + text(classes[code], 18), class_colour(classes, code))
            for code, side in enumerate(sides)
        ]
    else:
        traces = [bars(shown, "", ACCENT)]
    least = np.abs(shown).max() / 4
    low, high = -doubled_up(max(-shown.min(), least)), doubled_up(max(shown.max(), least))
    # The labels are a trace, not ticks: Plotly moves a trace far faster than it redraws an axis.
    labels = [label(index, LONGEST_LABEL) for index in drawn]
    if (binary or by_class) and len(set(labels)) < len(labels):
        labels = list(map(text, shortened_apart([terms[index] for index in drawn], LONGEST_LABEL)))
    anchors = np.full(len(labels), low + (high - low) * 1e-6)
    names = points(anchors, places, "", {"size": 4}, hoverinfo="skip", cliponaxis=False)
    names |= {"mode": "text", "text": [f"{label}\u00a0" for label in labels]}
    names |= {"textposition": "middle left", "textfont": {"size": 12}}
    # A few bars should not swell to fill the panel.
    spare = max((3 if by_class else 8) - len(labels), 0) / 2
    return Chart(
        "Weights",
        Frames(["At the end: " + note] * (len(weights) - 1) + [note]),
        figure_of(
            [*traces, names],
            axis(title, [low, high], zerolinecolor=GREY, nticks=6, exponentformat="e"),
            axis("", [len(labels) - 0.5 + spare, -0.5 - spare], visible=False),
            barmode="group" if by_class else "overlay",
            bargap=0.25,
            margin={"l": label_margin(labels)},
        ),
        least_height=48 + ROW_HEIGHT * len(labels),
    )


def _weights_note(final: Array, terms: Sequence[str], classes: Sequence[str]) -> str:
    if not final.any():
        return "Every weight is zero, so the model ignores the features."
    term, code = divmod(int(np.abs(final).argmax()), final.shape[1])
    favours = bool(final[term, code] > 0)
    if final.shape[1] == 1:
        code, favours = int(favours), True
    strongest, name = quoted(terms[term], LONGEST_LABEL), quoted(classes[code], 24)
    note = f"The strongest, {strongest}, {'favours' if favours else 'counts against'} {name}."
    if zeros := int((final == 0).sum()):
        note += f" {zeros:,} of {final.size:,} weights are exactly zero."
    return note
