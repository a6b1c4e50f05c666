"""Weights and cross-validated loss over lambda."""

from collections.abc import Sequence

import numpy as np

from logreg.analysis.paths import LAMS, Path
from logreg.charts.chart import Chart, Figure
from logreg.charts.style import (
    ACCENT,
    GREY,
    PALETTE,
    SECOND,
    axis,
    band,
    class_colour,
    faded,
    figure_of,
    line,
    log_axis,
    points,
    round_up,
    text,
)
from logreg.core import Array
from logreg.settings import penalty_name
from logreg.words import figure, shortened

MOST_LINES = 40
PENALTY_LINES = (
    {"color": ACCENT},
    {"color": SECOND, "dash": "dash"},
    {"color": PALETTE[3], "dash": "dot"},
)


def _over_lambda(traces: list[Figure], lam: float, y: Figure, span: Sequence[float]) -> Figure:
    now = line(np.full(2, max(lam, LAMS[-1])), np.array(span), width=1.5)
    x = log_axis("lambda (log scale)", LAMS[-1], LAMS[0])
    return figure_of([*traces, now], x, y, margin={"r": 20})


def _nearest(lam: float) -> int:
    return int(np.abs(np.log(LAMS / max(lam, LAMS[-1]))).argmin())


def _bundle(curves: Array, labels: list[str], colour: str, name: str) -> Figure:
    """Many curves as one trace, with gaps between them, which Plotly draws much faster."""
    gap = np.full((len(curves), 1), np.nan)
    x = np.hstack([np.broadcast_to(LAMS, curves.shape), gap]).ravel()
    return line(x, np.hstack([curves, gap]).ravel(), name, color=faded(colour, 0.75), width=1.5) | {
        "hovertext": [label for label in labels for _ in range(len(LAMS) + 1)],
        "hovertemplate": "%{hovertext}: %{y:.3~g} at lambda %{x:.3~g}<extra></extra>",
    }


def weight_reach(paths: Sequence[Path]) -> float:
    """One scale for all. The smallest lambdas' huge weights would flatten the part that matters."""
    return round_up(1.2 * max(np.abs(path.weights[: path.best + 1]).max() for path in paths))


def weight_path_chart(path: Path, classes: Sequence[str], lam: float, reach: float) -> Chart:
    binary = len(classes) == 2
    curves = path.weights.reshape(len(LAMS), -1).T
    drawn = np.argsort(-np.abs(curves).sum(axis=1))[:MOST_LINES]
    terms, codes = np.divmod(drawn, 1 if binary else len(classes))
    if binary:
        codes = (np.sign(curves[drawn]).sum(axis=1) > 0).astype(np.intp)
    traces = [
        _bundle(
            curves[drawn[codes == code]],
            [text(path.terms[term]) for term in terms[codes == code]],
            class_colour(classes, code),
            "favours " * binary + text(name, 18),
        )
        for code, name in enumerate(classes)
    ]
    at = _nearest(lam)
    sizes = np.abs(curves[:, at])
    note = f"At lambda {LAMS[at]:g}, every weight is zero."
    if sizes.any():
        leader = path.terms[int(sizes.argmax()) // (1 if binary else len(classes))]
        note = f"At lambda {LAMS[at]:g}, “{shortened(leader, 26)}” leads."
    if len(drawn) < len(curves):
        note += f" The largest {len(drawn)} of {len(curves):,} are drawn."
    y = axis("weight", [-reach, reach], zerolinecolor=GREY)
    title = f"Weights under {penalty_name(path.l1_ratio).replace('Elastic', 'elastic')}"
    return Chart(title, note, _over_lambda(traces, lam, y, [-reach, reach]))


def nonzero_chart(paths: Sequence[Path], lam: float) -> Chart:
    at, total = _nearest(lam), paths[0].weights[0].size
    traces = [
        line(LAMS, path.nonzero, penalty_name(path.l1_ratio), width=2.5, **style)
        for path, style in zip(paths, PENALTY_LINES, strict=True)
    ]
    span = [0, total * 1.08]
    return Chart(
        "Non-zero weights",
        f"At lambda {LAMS[at]:g}, L1 keeps {paths[-1].nonzero[at]} of {total:,}.",
        _over_lambda(traces, lam, axis("weights", span, dtick=1 if total < 6 else None), span),
    )


def validation_chart(paths: Sequence[Path], chosen: Path, lam: float) -> Chart:
    traces = []
    for path, style in zip(paths, PENALTY_LINES, strict=True):
        if path is chosen:
            spread = path.loss - path.standard_error, path.loss + path.standard_error
            traces.append(band(LAMS, *spread, style["color"]))
        width = 3 if path is chosen else 1.5
        traces.append(line(LAMS, path.loss, penalty_name(path.l1_ratio), width=width, **style))
    best = slice(chosen.best, chosen.best + 1)
    marker = {"size": 12, "symbol": "circle-open", "line": {"width": 3}}
    traces.append(points(LAMS[best], chosen.loss[best], "best", marker))
    lowest = min(path.loss.min() for path in paths)
    span = [lowest * 0.6, min(max(path.loss.max() for path in paths) * 1.05, 5 * lowest + 0.05)]
    at = _nearest(lam)
    return Chart(
        "Cross-validated loss",
        f"{figure(chosen.loss[at])} at lambda {LAMS[at]:g}; the band is one standard error.",
        _over_lambda(traces, lam, axis("log loss", span), span),
    )
