"""Estimates with their errors, tests and intervals, in the columns' own units."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.analysis.metrics import Z95
from logreg.inference.design import INTERCEPT, label_index
from logreg.inference.fit import Fit
from logreg.inference.profile import Profile
from logreg.progress import report_progress

RATIOS = ["odds_ratio", "ci_low", "ci_high"]


def coefficient_table(fit: Fit, classes: list[str], profile: bool) -> pd.DataFrame:
    predictors, unmix = fit.design.predictors, fit.design.unmix
    at_zero = np.array([*(-each.centre / each.scale for each in predictors), 1])
    scales = np.array([1, *(each.scale for each in predictors)])
    columns = estimates(fit, np.vstack([at_zero @ unmix, unmix[:-1]]), scales, profile)
    curved = np.tile([False, *(each.term.curved for each in predictors)], len(classes) - 1)
    for name in RATIOS:
        columns[name][curved] = np.nan
    names = [INTERCEPT, *(each.name for each in predictors)]
    figures = np.column_stack(list(columns.values()))
    return pd.DataFrame(figures, term_index(names, classes[1:]), pd.Index(columns, dtype=object))


def estimates(
    fit: Fit, rows: np.ndarray, scales: np.ndarray, profile: bool
) -> dict[str, np.ndarray]:
    """The table's columns for `rows @ weights / scales`, one class's weights after another's."""
    classes = np.eye(fit.likelihood.n_classes - 1)
    contrasts = rows if len(classes) == 1 else np.vstack([np.kron(rows, own) for own in classes])
    scales = np.tile(scales, len(classes))
    exists = fit.exists(contrasts)
    estimate = np.where(exists, contrasts @ fit.top.theta, np.nan)
    error = np.where(exists, standard_errors(contrasts, fit.covariance), np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):  # a value against itself has no error
        z = estimate / error
    chi_square, below, above = z**2, Z95 * error, Z95 * error
    if profile:
        for j in np.flatnonzero(error > 0):
            report_progress("Working out profile-likelihood intervals", j / len(exists))
            upward = Profile(fit, contrasts[[j]])
            below[j], above[j] = Profile(fit, -contrasts[[j]]).reach(), upward.reach()
            if fit.firth:  # Wald's test is poor just where Firth's correction is needed
                chi_square[j] = upward.likelihood_ratio()

    with np.errstate(over="ignore"):  # in tiny units an odds ratio can be beyond any float
        return {
            "estimate": estimate / scales,
            "std_error": error / scales,
            "z": z,
            "p_value": chdtrc(1, chi_square),
            "odds_ratio": np.exp(estimate / scales),
            "ci_low": np.exp((estimate - below) / scales),
            "ci_high": np.exp((estimate + above) / scales),
            "estimate_low": (estimate - below) / scales,
            "estimate_high": (estimate + above) / scales,
        }


def standard_errors(contrasts: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    return np.sqrt(np.abs(np.einsum("ij,ij->i", contrasts @ covariance, contrasts)))


def term_index(names: list, classes: list[str]) -> pd.Index:
    """The terms, under each class if there are several."""
    index = label_index(names, "term")
    if len(classes) == 1:
        return index
    class_codes, term_codes = np.divmod(np.arange(len(classes) * len(names)), len(names) or 1)
    return pd.MultiIndex([classes, index], [class_codes, term_codes], names=["class", "term"])
