"""The table in words: one sentence for each row. Names are whole, unlike `quoted` ones."""

import math

import numpy as np
import pandas as pd

from logreg.inference.design import Design, Term
from logreg.words import figure


def ratio(log: float) -> str:
    """exp(log), even beyond the range of a float, and never rounded to a misleading 1."""
    if abs(log) > 700:
        return f"1e{log / math.log(10):+.0f}"
    if 1e-10 < abs(log) < 0.05:
        return f"{math.exp(log):.{1 - math.floor(math.log10(abs(log)))}f}"
    return figure(float(f"{math.exp(log):.3g}"))


def describe_terms(design: Design, classes: list[str], table: pd.DataFrame) -> pd.DataFrame:
    """What each row of the table is about, and what it says."""
    rows: list[tuple] = []
    values = iter(table[["estimate", "estimate_low", "estimate_high"]].to_numpy())
    for name in classes[1:]:
        odds = f"the odds of “{name}”"
        if len(classes) > 2:
            odds += f" rather than “{classes[0]}”"
        rows.append((None, None, None, 1.0, _intercept_sentence(design, odds, next(values))))
        for term in design.terms:
            # A step of the column's own order of size: "one more" can be nothing, or impossible.
            step = 10.0 ** math.floor(math.log10(term.scale) + 1e-9)
            sentence = _sentence(term, step, odds, next(values) * step, len(design.columns) > 1)
            rows.append((term.column, term.level, term.reference, step, sentence))
    names = ["column", "level", "reference", "step", "sentence"]
    return pd.DataFrame(rows, table.index, names, dtype=object).astype({"step": float})


def _sentence(term: Term, step: float, odds: str, logs: np.ndarray, adjusted: bool) -> str:
    estimate, low, high = logs
    if np.isnan(estimate):
        return f"“{term.name}” has no estimate for {odds}, because of separation."
    if term.level is None:
        where, than = f"Where “{term.column}” is {figure(step, 1)} higher", ""
    else:
        where = f"Where “{term.column}” is “{term.level}”"
        than = f" as where it is {f'“{term.reference}”' if term.reference else 'blank'}"
    return (
        f"{where}{' and the other columns are the same' if adjusted else ''}, {odds} are "
        f"{ratio(estimate)} times as high{than} {_interval(low, high)}"
        f"{', so the data leaves the direction open' if low < 0 < high else ''}."
    )


def _intercept_sentence(design: Design, odds: str, logs: np.ndarray) -> str:
    estimate, low, high = logs
    if np.isnan(estimate):
        return f"The intercept has no estimate for {odds}, because of separation."
    kinds = {term.numeric for term in design.terms}
    conditions = {True: "every number is 0", False: "every category is at its reference level"}
    where = " and ".join(text for kind, text in conditions.items() if kind in kinds)
    opening = f"Where {where}" if where else "Over all rows"
    return f"{opening}, {odds} are {ratio(estimate)} to 1 {_interval(low, high)}."


def _interval(low: float, high: float) -> str:
    return f"(95% interval {ratio(low)} to {ratio(high)})"
