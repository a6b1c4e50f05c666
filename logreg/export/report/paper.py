"""The tables that a paper prints. Every row has every cell, so they paste as plain grids."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from logreg.export.report.cells import fixed, p_text, refits_are_quick
from logreg.export.report.markup import footnote, table
from logreg.inference import Analysis
from logreg.inference.wording import LOGS
from logreg.words import percent

INDENT = "\N{EM SPACE}"
LARGEST = 9999
MEASURES = {
    "auc": ("AUC", "0.5 is chance, and 1 is a perfect ranking."),
    "brier": ("Brier score", "The mean squared error of the probabilities."),
    "calibration_slope": ("Calibration slope", "Under 1, the predictions are too extreme."),
}


def paper_table(analysis: Analysis) -> str:
    """Each level's cases and events, and its crude and adjusted odds ratios."""
    if not len(ratios := analysis.crude_and_adjusted()):
        return footnote("The model has no predictors, and so no odds ratios.")
    logs = ratios[[*LOGS, *(f"crude_{name}" for name in LOGS)]].mul(ratios["step"], axis=0)
    places = _places(logs.to_numpy().reshape(-1, 3))
    rows: list[Sequence[str]] = []
    several = len(analysis.classes) > 2
    for name, part in ratios.groupby(level=0, sort=False) if several else [("", ratios)]:
        if several:
            rows.append([f"“{name}” against “{analysis.baseline}”", *[""] * 6])
        rows += _rows(analysis, part, places)
    header = [
        "Variable",
        "Cases",
        "Events (%)",
        "Crude OR (95% CI)",
        "p",
        "Adjusted OR (95% CI)",
        "p",
    ]
    note = "OR, odds ratio; CI, confidence interval. Adjusted ratios allow for all the variables."
    if analysis.interactions:
        note += " In an interaction, a crude ratio allows only for the crossed variables."
    if analysis.curved:
        note += " A curve is read near its 2.5th, 25th, 75th and 97.5th percentiles."
    if any(row[-1] and not row[-2] for row in rows):
        note += f" A p-value beside a variable's name is its {analysis.test_name} test as a whole."
    return table(header, rows, "paper") + footnote(note)


def _places(logs: np.ndarray) -> int:
    """Decimals for the whole table: two, unless an interval would then say little."""
    _, low, high = np.exp(logs.clip(-20, 20)).T
    return 3 if ((high - low < 0.05) | (low < 0.005)).any() else 2


def _rows(analysis: Analysis, ratios: pd.DataFrame, places: int) -> Iterator[Sequence[str]]:
    def cells(row: Any) -> list[str]:
        return [
            text
            for prefix in ("crude_", "")
            for text in (
                _interval([getattr(row, prefix + name) * row.step for name in LOGS], places),
                p_text(getattr(row, f"{prefix}p_value")),
            )
        ]

    for (column, where), group in groupby(ratios.itertuples(), lambda row: (row.column, row.where)):
        first, *_ = rows = list(group)
        suffix, sizes = f", where {where}" if where else "", _sizes(first.cases, first.events)
        if first.level is None:
            raw: Any = analysis.column(column)
            yield [f"{column}, per {raw.step_text(first.step)}{suffix}", *sizes, *cells(first)]
            continue
        # Points on a curve have no cases of their own.
        bent, none = column in analysis.curved, ["", ""]
        whole = ""
        if (
            len(rows) > 1
            and not where
            and len(analysis.classes) == 2
            and refits_are_quick(analysis)
        ):
            whole = p_text(analysis.column_tests()["p_value"][column])
        yield [f"{column}{suffix}", *(sizes if bent else none), *none, "", whole]
        sizes = none if bent else _sizes(first.reference_cases, first.reference_events)
        lines = [[INDENT + (first.reference or "(blank)"), *sizes, *["1 (reference)", ""] * 2]]
        for row in rows:
            sizes = none if bent else _sizes(row.cases, row.events)
            lines.append([INDENT + (row.level or "(blank)"), *sizes, *cells(row)])
        below = sum(row.below_reference for row in rows)  # A curve's points go in rising order.
        yield from [*lines[1 : below + 1], lines[0], *lines[below + 1 :]]


def _sizes(cases: int, events: int) -> list[str]:
    return [f"{cases:,}", f"{events:,} ({percent(events / cases)[:-1]})" if cases else "0"]


def _interval(logs: list[float], places: int) -> str:
    def write(log: float) -> str:
        if log > math.log(LARGEST):
            return f">{LARGEST:,}"
        least = 10.0**-places
        return f"<{least}" if math.exp(log) < least / 2 else fixed(math.exp(log), places)

    return "–" if math.isnan(logs[0]) else "{} ({} to {})".format(*map(write, logs))


def performance_table(analysis: Analysis) -> str:
    """The AUC, Brier score and calibration slope of the odds table's own model."""
    scores = analysis.validation()
    if scores["apparent"].isna().all():
        return footnote("A model with no predictors, or with blank estimates, has no such scores.")
    rows = [
        (name, *(fixed(value, 3) for value in scores.loc[measure].iloc[:3]), meaning)
        for measure, (name, meaning) in MEASURES.items()
    ]
    note = (
        "This table's own model. Optimism is how much better it scores on the rows that it is "
        f"fitted to, over {scores['resamples'].iloc[0]} bootstrap resamples. Quote the corrected "
        "value."
    )
    if len(analysis.classes) > 2:
        note += " Each class is set against the rest, and the scores are averaged."
    header = ["Measure", "Apparent", "Optimism", "Corrected", "Meaning"]
    return table(header, rows, "words") + footnote(note)
