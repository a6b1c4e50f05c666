"""Weights and cross-validated loss over lambda."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from logreg.analysis.paths import LAMS, LambdaPath
from logreg.charts.chart import Chart, Figure
from logreg.charts.style import (
    GREY,
    SERIES,
    axis,
    band,
    class_colour,
    faded,
    figure_of,
    line,
    log_axis,
    points,
    text,
    too_many,
)
from logreg.core import Array
from logreg.settings import penalty_name
from logreg.words import quoted, signif

MOST_LINES = 40
LINEAR_UP_TO = 4  # The ratio of sizes beyond which an axis is compressed.
PENALTY_LINES = (
    {"color": SERIES[0]},
    {"color": SERIES[1], "dash": "dash"},
    {"color": SERIES[2], "dash": "dot"},
)


def _over_lambda(traces: list[Figure], lam: float, y: Figure, name: str = "") -> Figure:
    """A figure over lambda, with a line at the one in use unless that is off the axis."""
    span = 10 ** np.array(y["range"]) if y.get("type") == "log" else np.array(y["range"])
    now = [line(np.full(2, lam), span, name, width=1.5)] if lam >= LAMS[-1] else []
    x = log_axis("lambda (log scale)", LAMS[-1], LAMS[0])
    return figure_of(traces + now, x, y, margin={"r": 20})


def _nearest(lam: float) -> tuple[int, str]:
    """The place in LAMS nearest to the lambda in use, and how to refer to it."""
    at = int(np.abs(np.log(LAMS / max(lam, LAMS[-1]))).argmin())
    return at, f"At lambda {LAMS[at]:g}"


@dataclass(frozen=True)
class WeightScale:
    """The scale of all three paths, on which a tiny lambda's huge weights flatten nothing."""

    reach: float
    unit: float | None  # The scale is linear well below this, and logarithmic above.

    @classmethod
    def of(cls, paths: Sequence[LambdaPath]) -> Self:
        reach = max(np.abs(path.weights).max() for path in paths) or 1.0
        usual = max(np.abs(path.weights[: path.best + 1]).max() for path in paths)
        if reach <= LINEAR_UP_TO * usual or not usual:
            return cls(reach, None)
        return cls(reach, 10.0 ** math.floor(math.log10(max(usual, reach / 1000))))

    def heights(self, weights: Array) -> Array:
        return np.arcsinh(2 * weights / self.unit) if self.unit else weights

    @property
    def axis(self) -> Figure:
        span = 1.05 * self.heights(np.array([-self.reach, self.reach]))
        if not self.unit:
            return axis("weight", span.tolist(), zerolinecolor=GREY)
        sizes = self.unit * 10.0 ** np.arange(math.floor(math.log10(self.reach / self.unit)) + 1)
        ticks = np.r_[-sizes, 0, sizes]
        labels = [f"{tick:,g}".replace("-", "\N{MINUS SIGN}") for tick in ticks]
        marks = {"tickvals": self.heights(ticks).tolist(), "ticktext": labels}
        return axis("weight (log-like)", span.tolist(), zerolinecolor=GREY, **marks)


def _bundle(curves: Array, scale: WeightScale, labels: list[str], colour: str, name: str) -> Figure:
    """Many curves as one trace, with gaps between them, which Plotly draws much faster."""
    gap = np.full((len(curves), 1), np.nan)
    x = np.hstack([np.broadcast_to(LAMS, curves.shape), gap]).ravel()
    weights = np.hstack([curves, gap]).ravel()
    return line(x, scale.heights(weights), name, color=faded(colour, 0.75), width=1.5) | {
        "customdata": weights,
        "hovertext": [label for label in labels for _ in range(len(LAMS) + 1)],
        "hovertemplate": "%{hovertext}: %{customdata:.3~g} at lambda %{x:.3~g}",
    }


def _largest(curves: Array) -> np.ndarray:
    return np.argsort(-np.abs(curves).sum(axis=1))[:MOST_LINES]


def weight_path_chart(
    path: LambdaPath, classes: Sequence[str], lam: float, scale: WeightScale
) -> Chart:
    binary = len(classes) == 2
    curves = path.weights.reshape(len(LAMS), -1).T
    drawn = _largest(curves)
    terms, codes = np.divmod(drawn, 1 if binary else len(classes))
    if binary:  # By its sign around the best lambda, since a tiny one can flip it.
        leaning = np.sign(curves[drawn]) @ 0.5 ** np.abs(np.arange(len(LAMS)) - path.best)
        codes = (leaning > 0).astype(np.intp)
    traces = [
        _bundle(
            curves[drawn[codes == code]],
            scale,
            [text(path.terms[term]) for term in terms[codes == code]],
            class_colour(classes, code),
            ("favours " if binary else "") + text(classes[code], 18),
        )
        | {"showlegend": not too_many(classes)}
        for code in np.unique(codes)
    ]
    at, where = _nearest(lam)
    sizes = np.abs(curves[:, at])
    note = f"{where}, every weight is zero."
    if sizes.any():
        leader = path.terms[int(sizes.argmax()) // (1 if binary else len(classes))]
        note = f"{where}, {quoted(leader, 26)} leads."
    if len(drawn) < len(curves):
        note += f" The largest {len(drawn)} of {len(curves):,} are drawn."
    title = f"Weights under {penalty_name(path.l1_ratio).replace('Elastic', 'elastic')}"
    return Chart(title, note, _over_lambda(traces, lam, scale.axis))


def weight_path_preview(terms: Sequence[str], weights: Array, lam: float) -> Figure:
    """The largest weights alone, while cross-validation is still finding the best lambda."""
    curves = weights.reshape(len(LAMS), -1).T
    drawn = _largest(curves)
    scale = WeightScale(np.abs(curves).max(initial=0) or 1.0, None)
    labels = [text(terms[place * len(terms) // len(curves)]) for place in drawn]
    return _over_lambda([_bundle(curves[drawn], scale, labels, SERIES[0], "")], lam, scale.axis)


def nonzero_chart(paths: Sequence[LambdaPath], lam: float) -> Chart:
    (at, where), total = _nearest(lam), paths[0].weights[0].size
    traces = [
        line(LAMS, path.nonzero, penalty_name(path.l1_ratio), width=2.5, **style)
        for path, style in zip(paths, PENALTY_LINES, strict=True)
    ]
    y = axis("weights", [0, total * 1.08], dtick=1 if total < 6 else None)
    return Chart(
        "Non-zero weights",
        f"{where}, L1 keeps {paths[-1].nonzero[at]} of {total:,}.",
        _over_lambda(traces, lam, y),
    )


def validation_chart(paths: Sequence[LambdaPath], chosen: LambdaPath, lam: float) -> Chart:
    low = max(min(path.loss.min() for path in paths), 1e-4)
    high = max(low, *(path.loss.max() for path in paths))
    below, above = chosen.loss - chosen.standard_error, chosen.loss + chosen.standard_error
    if high > LINEAR_UP_TO * low:
        y, below = log_axis("log loss (log scale)", low / 2, high * 1.1), below.clip(low / 2)
    else:
        y = axis("log loss", [0.97 * max(min(low, below.min()), 0), 1.03 * max(high, above.max())])
    traces = []
    for path, style in zip(paths, PENALTY_LINES, strict=True):
        if path is chosen:
            traces.append(band(LAMS, below, above, style["color"]))
        width = 3 if path is chosen else 1.5
        traces.append(line(LAMS, path.loss, penalty_name(path.l1_ratio), width=width, **style))
    best = slice(chosen.best, chosen.best + 1)
    marker = {"size": 12, "symbol": "circle-open", "line": {"width": 3}}
    traces.append(points(LAMS[best], chosen.loss[best], "best", marker))
    at, where = _nearest(lam)
    return Chart(
        "Cross-validated loss",
        f"{where}, it is {signif(chosen.loss[at])}. The band is one standard error.",
        _over_lambda(traces, lam, y, "your lambda"),
    )
