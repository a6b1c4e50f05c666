"""The charts that judge a trained model. All mark the same threshold."""

from typing import TYPE_CHECKING

import numpy as np

from logreg.analysis.evaluation import CROSS_VALIDATED, Evaluation
from logreg.analysis.intervals import Score
from logreg.charts.chart import Chart, Figure
from logreg.charts.style import (
    ACCENT,
    GREY,
    axis,
    bar_in_group,
    class_colour,
    figure_of,
    line,
    points,
    round_up,
    text,
)
from logreg.core import Array
from logreg.data.weighted import take, tally
from logreg.words import counted, percent, quoted, signif

if TYPE_CHECKING:
    from logreg.analysis.rivals import Contest

MOST_SIDE_BY_SIDE = 3
MOST_STEPS = 400
BINS = 25
UNIT = [-0.03, 1.03]
HERE = {"size": 12, "symbol": "circle-open", "line": {"width": 3}}
ONE_SIDED = "These rows hold none, or nothing but, of this class, so there is no curve."


def _unit_axis(title: str) -> Figure:
    return axis(title, UNIT, tickformat=".0%", dtick=0.25)


def _focus(evaluation: Evaluation) -> str:
    return quoted(evaluation.classes[evaluation.focus], 24)


def _curve(x: Array, y: Array, **style: str) -> Figure:
    drawn = np.unique(np.linspace(0, len(x) - 1, MOST_STEPS).round().astype(np.intp))
    return line(x[drawn], y[drawn], color=ACCENT, width=2.5, **style)


def _here(evaluation: Evaluation, x: float, y: float) -> Figure:
    name = "threshold" if evaluation.binary else "likeliest class"
    return points(
        np.array([x]),
        np.array([y]),
        name,
        HERE,
        cliponaxis=False,
        hovertemplate="%{x:.1%}, %{y:.1%}",
    )


def _chance(start: float, end: float, name: str = "chance") -> Figure:
    return line(np.array([0, 1]), np.array([start, end]), name, color=GREY, width=1, dash="dash")


def roc_chart(evaluation: Evaluation, scores: dict[str, Score]) -> Chart:
    ranking, traces, note = evaluation.ranking, [], ONE_SIDED
    if ranking.defined:
        x, y = (
            np.r_[0, total / total[-1]]
            for total in (ranking.false_positives, ranking.true_positives)
        )
        here = _here(evaluation, 1 - scores["specificity"].value, scores["recall"].value)
        traces = [_chance(0, 1), _curve(x, y), here]
        area = percent(ranking.auc.value)
        note = f"A row of {_focus(evaluation)} outranks another {area} of the time."
    axes = _unit_axis("false positive rate"), _unit_axis("recall")
    return Chart("ROC curve", note, figure_of(traces, *axes))


def precision_recall_chart(evaluation: Evaluation, scores: dict[str, Score]) -> Chart:
    ranking, traces, note = evaluation.ranking, [], ONE_SIDED
    if ranking.defined:
        precision = ranking.true_positives / (ranking.true_positives + ranking.false_positives)
        recall = np.r_[0, ranking.true_positives / ranking.true_positives[-1]]
        traces = [
            _chance(precision[-1], precision[-1]),
            _curve(recall, np.r_[precision[0], precision], shape="vh"),
            _here(evaluation, scores["recall"].value, scores["precision"].value),
        ]
        note = (
            f"Precision averages {percent(ranking.average_precision)}; chance would give "
            f"{percent(precision[-1])}."
        )
    axes = _unit_axis("recall"), _unit_axis("precision")
    return Chart("Precision and recall", note, figure_of(traces, *axes))


def _threshold_line(evaluation: Evaluation, threshold: float, top: float) -> list[Figure]:
    upright = line(np.full(2, threshold), np.array([0, top]), "threshold", width=1.5, dash="dash")
    return [upright] if evaluation.binary else []


def calibration_chart(evaluation: Evaluation, threshold: float) -> Chart:
    claimed, sizes, seen, low, high = evaluation.calibration
    dots = points(
        claimed,
        seen,
        "",
        {"color": ACCENT, "size": 9},
        error_y={"array": high - seen, "arrayminus": seen - low, "width": 0, "color": ACCENT},
        customdata=sizes.astype(int).tolist(),
        hovertemplate="said %{x:.0%}, saw %{y:.0%} in %{customdata:,}"
        + f" {evaluation.noun}s<extra></extra>",
    )
    gap = sizes @ np.abs(seen - claimed) / sizes.sum()
    return Chart(
        "Calibration",
        f"Probabilities are off by {100 * gap:.1f} points on average; bars are 95% intervals.",
        figure_of(
            [_chance(0, 1, ""), dots, *_threshold_line(evaluation, threshold, 1)],
            _unit_axis("predicted probability"),
            _unit_axis("observed share"),
            showlegend=False,
        ),
    )


def probabilities_chart(evaluation: Evaluation, threshold: float) -> Chart:
    classes, p = evaluation.classes, evaluation.focus_p
    inside = evaluation.y == evaluation.focus
    groups = [(name, class_colour(classes, code)) for code, name in enumerate(classes)]
    codes = evaluation.y
    if len(classes) > MOST_SIDE_BY_SIDE:
        groups, codes = [("the others", GREY), groups[evaluation.focus]], inside.astype(np.intp)
    cells = codes * BINS + np.minimum(p * BINS, BINS - 1).astype(np.intp)
    counts = tally(cells, evaluation.weights, len(groups) * BINS).reshape(-1, BINS)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    centres = (np.arange(BINS) + 0.5) / BINS
    bars = [
        bar_in_group(place, len(groups), 0.9 / BINS, text(name, 20), colour)
        | {"x": centres, "y": shares[place], "hovertemplate": "%{y:.1%} of these rows"}
        for place, (name, colour) in enumerate(groups)
    ]
    own, others = (
        percent(
            np.average(p[rows], weights=take(evaluation.weights, rows)) if rows.any() else np.nan
        )
        for rows in (inside, ~inside)
    )
    top = min(round_up(shares.max()), 1)
    return Chart(
        "Probabilities by class",
        f"Rows of {_focus(evaluation)} average {own}; the others, {others}.",
        figure_of(
            bars + _threshold_line(evaluation, threshold, top),
            _unit_axis(f"P({text(classes[evaluation.focus], 24)})"),
            axis("share of the class", [0, top], tickformat=".0%"),
            barmode="overlay",
        ),
    )


def scores_table(evaluation: Evaluation, scores: dict[str, Score]) -> Chart:
    rows = [["", "model", "95% interval", "baseline"]]
    for name, score in scores.items():
        show = signif if name in ("log loss", "ROC AUC") else percent
        interval = "–" if np.isnan(score.low) else f"{show(score.low)} to {show(score.high)}"
        overall = name in ("accuracy", "log loss") and not evaluation.binary
        rows.append(
            [
                f"{name}, all classes" if overall else name,
                show(score.value),
                interval,
                show(score.baseline),
            ]
        )
    lacking = "" if evaluation.ranking.defined else "These rows lack a class, so distrust them. "
    majority = quoted(evaluation.classes[evaluation.training_shares.argmax()], 24)
    size, noun = evaluation.size, evaluation.noun
    title = f"Scores on {counted(size, f'{evaluation.rows_name} {noun}')}"
    if evaluation.rows_name == CROSS_VALIDATED:
        title = f"Cross-validated on {counted(size, noun)}"
    elif evaluation.rows_name == "latest":
        title = f"Scores on the latest {counted(size, noun)}"
    return Chart(
        title,
        f"{lacking}For {_focus(evaluation)}. The baseline always answers {majority}.",
        {},
        table=rows,
    )


def contest_chart(contest: "Contest") -> Chart:
    auc, spread = np.nanmean(contest.auc, axis=1), np.nanstd(contest.auc, axis=1, ddof=1)
    bars = {
        "type": "bar",
        "x": [name.replace(" ", "<br>") for name in contest.models],
        "y": auc.tolist(),
        "text": [
            f"<b>AUC {mean:.3f}</b><br>± {deviation:.3f}<br>{percent(accuracy)} right"
            for mean, deviation, accuracy in zip(
                auc, spread, contest.accuracy.mean(axis=1), strict=True
            )
        ],
        "textposition": "outside",
        "constraintext": "none",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "width": 0.6,
        "marker": {"color": [ACCENT, GREY, GREY], "line": {"width": 0}},
    }
    title = "Logistic regression is enough here"
    if contest.better:
        title = f"The {contest.better} did clearly better"
    note = (
        f"Mean and deviation over {contest.auc.shape[1]} folds of the training rows. A coin's "
        "AUC is 0.5, and the rivals are untuned."
    )
    axes = axis("", tickangle=0), axis("ROC AUC", [0, 1], dtick=0.25)
    drawing = figure_of([bars], *axes, showlegend=False, margin={"t": 58})
    return Chart(title, note + contest.remark, drawing)
