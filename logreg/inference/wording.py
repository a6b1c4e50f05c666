"""The tables in words: one sentence for each row. Names are whole, unlike `quoted` ones."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from logreg.inference.design import Predictor, ScaledDesign
from logreg.inference.odds_ratios import Comparison, Where, where_text
from logreg.words import listed, signif

LOGS = ["estimate", "estimate_low", "estimate_high"]


def ratio(log: float) -> str:
    """exp(log), even beyond the range of a float, and never rounded to a misleading 1."""
    if abs(log) > 700:
        return f"1e{log / math.log(10):+.0f}"
    if 1e-10 < abs(log) < 0.05:
        return f"{math.exp(log):.{1 - math.floor(math.log10(abs(log)))}f}"
    return signif(float(f"{math.exp(log):.3g}"))


def step_for(scale: float) -> float:
    """A step of a column's own order of size: "one more" can be nothing, or impossible."""
    return 10.0 ** math.floor(math.log10(scale) + 1e-6)


def describe_coefficients(
    design: ScaledDesign, classes: list[str], table: pd.DataFrame
) -> pd.DataFrame:
    """What each coefficient is about, and what it says."""
    rows: list[tuple] = []
    values = iter(table[LOGS].to_numpy())
    for odds in _odds(classes):
        rows.append((None, None, None, 1.0, _intercept_sentence(design, odds, next(values))))
        for each in design.predictors:
            step = 1.0 if each.term.curved else step_for(each.scale)
            sentence = _coefficient_sentence(design, each, step, odds, next(values) * step)
            rows.append((each.column, each.level, each.reference, step, sentence))
    names = ["column", "level", "reference", "step", "sentence"]
    return pd.DataFrame(rows, table.index, names, dtype=object).astype({"step": float})


def describe_comparisons(
    design: ScaledDesign, classes: list[str], wanted: list[Comparison], table: pd.DataFrame
) -> pd.DataFrame:
    """What each odds ratio compares, and what it says."""
    rows: list[tuple] = []
    values = iter(table[LOGS].to_numpy())
    for odds in _odds(classes):
        for each in wanted:
            raw = design.encoder.column(each.column)
            level, reference = (
                None if each.per_unit else raw.text(x) for x in (each.value, each.reference)
            )
            step = step_for(each.value - each.reference) if each.per_unit else 1.0
            change = _change(design, each.column, each.column, level, reference, step)
            sentence = _sentence(design, each.name, change, each.where, odds, next(values) * step)
            where = where_text(design, each.where)
            rows.append((each.column, level, reference, where, step, sentence))
    names = ["column", "level", "reference", "where", "step", "sentence"]
    return pd.DataFrame(rows, table.index, names, dtype=object).astype({"step": float})


def reference_note(design: ScaledDesign, wanted: list[Comparison]) -> str:
    """A heading for the odds ratios of curves and interactions, with what each is set against."""
    against = {
        each.column: "per unit"
        if each.per_unit
        else "against each group's median"
        if each.where and each.column in design.nonlinear
        else f"against {design.encoder.column(each.column).text(each.reference) or 'blank'}"
        for each in wanted
        if each.column in design.nonlinear or each.where
    }
    parts = "; ".join(f"{column} {words}" for column, words in against.items())
    return (
        f"The coefficients of curves and interactions are best read as these odds ratios ({parts}):"
    )


def _odds(classes: list[str]) -> Iterator[str]:
    against = f" rather than “{classes[0]}”" if len(classes) > 2 else ""
    return (f"the odds of “{name}”{against}" for name in classes[1:])


def _change(
    design: ScaledDesign, column: Hashable, name: Hashable, level: Any, reference: Any, step: float
) -> tuple[str, str]:
    """The words for a change in a column, and for what it is set against."""
    if level is None:
        raw: Any = design.encoder.column(column)
        if name == column:
            return f"“{name}” is {raw.step_text(step)} {raw.rise_word}", ""
        return f"“{name}” is {signif(step, 1)} higher", ""
    if column in design.nonlinear:
        return f"“{column}” is {level}", f" as where it is {reference}"
    return (
        f"“{column}” is “{level}”",
        f" as where it is {f'“{reference}”' if reference else 'blank'}",
    )


def _sentence(
    design: ScaledDesign,
    name: Hashable,
    change: tuple[str, str],
    where: Where,
    odds: str,
    logs: np.ndarray,
) -> str:
    estimate, low, high = logs
    if np.isnan(estimate):
        cause = "no row has that combination, or of separation" if where else "of separation"
        return f"“{name}” has no estimate for {odds}, because {cause}."
    group = listed(
        f"“{column}” is “{design.encoder.column(column).text(value)}”" for column, value in where
    )
    opening = f"Among rows in which {group}, where" if where else "Where"
    others = " and the other columns are the same" if len(design.columns) > 1 + len(where) else ""
    doubt = ", so the data leaves the direction open" if low < 0 < high else ""
    return (
        f"{opening} {change[0]}{others}, {odds} are {ratio(estimate)} times as high{change[1]} "
        f"{_interval(low, high)}{doubt}."
    )


def _coefficient_sentence(
    design: ScaledDesign, predictor: Predictor, step: float, odds: str, logs: np.ndarray
) -> str:
    term, name = predictor.term, predictor.name
    columns = listed(f"“{column}”" for column in term.columns)
    partners = design.partners.get(term.columns[0], [])
    if len(term.factors) > 1:
        return (
            f"“{name}” is part of the interaction of {columns}: it says how one effect changes "
            "with the other column, and is no odds ratio of its own."
        )
    if term.curved or any(partner in design.nonlinear for partner in partners):
        shape = "curve" if term.curved else "effect"
        return f"“{name}” is one part of the {shape} of {columns}, and means nothing alone."
    # A main effect is the effect where its partners' terms are zero.
    where = tuple((partner, design.encoder.column(partner).origin) for partner in partners)
    subject = predictor.column if term.plain else name
    change = _change(design, predictor.column, subject, predictor.level, predictor.reference, step)
    return _sentence(design, name, change, where, odds, logs)


def _intercept_sentence(design: ScaledDesign, odds: str, logs: np.ndarray) -> str:
    estimate, low, high = logs
    if np.isnan(estimate):
        return f"The intercept has no estimate for {odds}, because of separation."
    if design.nonlinear:
        return "The intercept is the log-odds where every term is 0, and means nothing alone."
    origins = {design.encoder.column(column).origin_words for column in design.columns}
    where = " and ".join(sorted(origins, reverse=True))  # Numbers first.
    opening = f"Where {where}" if where else "Over all rows"
    return f"{opening}, {odds} are {ratio(estimate)} to 1 {_interval(low, high)}."


def _interval(low: float, high: float) -> str:
    return f"(95% interval {ratio(low)} to {ratio(high)})"
