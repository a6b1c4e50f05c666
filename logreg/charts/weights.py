"""One labelled bar a weight."""

from collections.abc import Sequence

import numpy as np

from logreg.charts.chart import Chart, Figure, Frames
from logreg.charts.style import (
    GREY,
    axis,
    class_colour,
    doubled_up,
    figure_of,
    label_margin,
    points,
    text,
)
from logreg.core import Array
from logreg.experiment import Run
from logreg.words import shortened

MOST_BARS = 30
ROW_HEIGHT = 12


def weights_chart(run: Run, most: int = MOST_BARS) -> Chart:
    units = "per standard deviation" if run.settings.standardize else "per unit"
    weights, design = run.trace.thetas[:, :-1], run.design
    return weight_bars(weights, design.encoder.terms, design.classes, f"weight {units}", most)


def weight_bars(
    weights: Array, terms: Sequence[str], classes: Sequence[str], title: str, most: int = MOST_BARS
) -> Chart:
    """`weights` is indexed [frame, term], and then by class if there are three or more."""
    binary = weights.ndim == 2
    final = weights[-1].reshape(len(terms), -1)
    sizes = np.abs(final).max(axis=1)
    most = most if binary else max(3, 2 * most // len(classes))
    drawn = np.sort(np.argsort(-sizes, kind="stable")[:most])
    shown = weights[:, drawn]
    places = np.argsort(np.argsort(-(final[drawn, 0] if binary else sizes[drawn]), kind="stable"))

    def bars(lengths: Array, code: int) -> Figure:
        return {
            "type": "bar",
            "orientation": "h",
            "x": Frames(lengths),
            "y": places,
            "hovertext": [text(terms[index], 100) for index in drawn],
            "name": f"favours {text(classes[code], 18)}" if binary else text(classes[code], 18),
            "marker": {"color": class_colour(classes, code), "line": {"width": 0}},
            "hovertemplate": "%{hovertext}: %{x:.4~g}<extra></extra>",
        }

    if binary:
        traces = [bars(np.minimum(shown, 0), 0), bars(np.maximum(shown, 0), 1)]
    else:
        traces = [bars(shown[:, :, code], code) for code in range(len(classes))]
    least = np.abs(shown).max() / 4
    low, high = -doubled_up(max(-shown.min(), least)), doubled_up(max(shown.max(), least))
    # The labels are a trace, not ticks: Plotly moves a trace far faster than it redraws an axis.
    labels = [text(terms[index], 26) for index in drawn]
    anchors = np.full(len(labels), low + (high - low) * 1e-6)
    names = points(anchors, places, "", {"size": 4}, hoverinfo="skip", cliponaxis=False)
    names |= {"mode": "text", "text": [f"{label}\u00a0" for label in labels]}
    names |= {"textposition": "middle left", "textfont": {"size": 12}}
    spare = (
        max((8 if binary else 3) - len(labels), 0) / 2
    )  # A few bars should not swell to fill the panel.
    note, unfinished = _weights_note(final, terms, classes, len(drawn)), "At the end: "
    return Chart(
        "Weights",
        Frames([unfinished + note] * (len(weights) - 1) + [note]),
        figure_of(
            [*traces, names],
            axis(title, [low, high], zerolinecolor=GREY, nticks=6, exponentformat="e"),
            axis("", [len(labels) - 0.5 + spare, -0.5 - spare], visible=False),
            barmode="overlay" if binary else "group",
            bargap=0.25,
            margin={"l": label_margin(labels)},
        ),
        least_height=48 + ROW_HEIGHT * len(labels),
    )


def _weights_note(final: Array, terms: Sequence[str], classes: Sequence[str], shown: int) -> str:
    if not final.any():
        return "Every weight is zero, so the model ignores the features."
    if final.shape[1] == 1:
        term = int(np.abs(final).argmax())
        favoured = int(final[term, 0] > 0)
    else:
        term, favoured = divmod(int(final.argmax()), final.shape[1])
    strongest, name = shortened(terms[term], 30), shortened(classes[favoured], 24)
    note = f"The strongest, “{strongest}”, favours “{name}”."
    if zeros := int((final == 0).sum()):
        note += f" {zeros} of {final.size} weights are exactly zero."
    return note + (f" The largest {shown} of {len(terms):,} are drawn." * (shown < len(terms)))
