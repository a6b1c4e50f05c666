"""The table of coefficients in the columns' own units, and one sentence for each row."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.analysis.inference.design import INTERCEPT, Design, Term, label_index
from logreg.analysis.inference.fit import Fit
from logreg.analysis.inference.profile import Z_95, Profile
from logreg.analysis.inference.wording import exponential, number


def coefficient_table(
    fit: Fit, classes: list[str], profile: bool, progress: Callable[[float], object]
) -> pd.DataFrame:
    contrasts, scales = _contrasts(fit)
    exists = fit.exists(contrasts)
    estimate = np.where(exists, contrasts @ fit.top.theta, np.nan)
    error = np.where(exists, standard_errors(contrasts, fit.covariance), np.nan)
    chi_square = (estimate / error) ** 2
    below, above = Z_95 * error, Z_95 * error
    if profile:
        for j in np.flatnonzero(exists):
            progress(j / len(exists))
            upward = Profile(fit, contrasts[[j]])
            below[j], above[j] = Profile(fit, -contrasts[[j]]).reach(), upward.reach()
            if fit.firth:  # Wald's test is poor just where Firth's correction is needed
                chi_square[j] = upward.likelihood_ratio()

    with np.errstate(over="ignore"):  # in tiny units an odds ratio can be beyond any float
        columns = {
            "estimate": estimate / scales,
            "std_error": error / scales,
            "z": estimate / error,
            "p_value": chdtrc(1, chi_square),
            "odds_ratio": np.exp(estimate / scales),
            "ci_low": np.exp((estimate - below) / scales),
            "ci_high": np.exp((estimate + above) / scales),
            "estimate_low": (estimate - below) / scales,
            "estimate_high": (estimate + above) / scales,
        }
    names = [INTERCEPT, *(term.name for term in fit.design.terms)]
    return pd.DataFrame(columns, term_index(names, classes[1:]))


def standard_errors(contrasts: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    return np.sqrt(np.abs(np.einsum("ij,ij->i", contrasts @ covariance, contrasts)))


def term_index(names: list, classes: list[str]) -> pd.Index:
    """The terms, under each class if there are several."""
    index = label_index(names, "term")
    if len(classes) == 1:
        return index
    class_codes, term_codes = np.divmod(np.arange(len(classes) * len(names)), len(names))
    return pd.MultiIndex([classes, index], [class_codes, term_codes], names=["class", "term"])


def _contrasts(fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """Row i of the table is contrasts[i] @ theta / scales[i]."""
    terms, unmix = fit.design.terms, fit.design.unmix
    at_zero = np.array([*(-term.centre / term.scale for term in terms), 1])
    rows = np.vstack([at_zero @ unmix, unmix[:-1]])
    classes = np.eye(fit.likelihood.n_classes - 1)
    scales = np.tile([1, *(term.scale for term in terms)], len(classes))
    return np.vstack([np.kron(rows, own) for own in classes]), scales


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
        where, than = f"Where “{term.column}” is {number(step)} higher", ""
    else:
        where = f"Where “{term.column}” is “{term.level}”"
        than = f" as where it is {f'“{term.reference}”' if term.reference else 'blank'}"
    return (
        f"{where}{' and the other columns are the same' if adjusted else ''}, {odds} are "
        f"{exponential(estimate)} times as high{than} {_interval(low, high)}"
        f"{', so the data leaves the direction open' if low < 0 < high else ''}."
    )


def _intercept_sentence(design: Design, odds: str, logs: np.ndarray) -> str:
    estimate, low, high = logs
    if np.isnan(estimate):
        return f"The intercept has no estimate for {odds}, because of separation."
    kinds = {term.level is None for term in design.terms}
    conditions = {True: "every number is 0", False: "every category is at its reference level"}
    where = " and ".join(text for kind, text in conditions.items() if kind in kinds)
    opening = f"Where {where}" if where else "Over all rows"
    return f"{opening}, {odds} are {exponential(estimate)} to 1 {_interval(low, high)}."


def _interval(low: float, high: float) -> str:
    return f"(95% interval {exponential(low)} to {exponential(high)})"
