"""The table of coefficients in the columns' own units."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.analysis.metrics import Z95
from logreg.inference.design import INTERCEPT, label_index
from logreg.inference.fit import Fit
from logreg.inference.profile import Profile


def coefficient_table(
    fit: Fit, classes: list[str], profile: bool, progress: Callable[[float], object]
) -> pd.DataFrame:
    contrasts, scales = _contrasts(fit)
    exists = fit.exists(contrasts)
    estimate = np.where(exists, contrasts @ fit.top.theta, np.nan)
    error = np.where(exists, standard_errors(contrasts, fit.covariance), np.nan)
    chi_square = (estimate / error) ** 2
    below, above = Z95 * error, Z95 * error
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
