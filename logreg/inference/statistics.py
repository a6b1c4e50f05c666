"""How well the model fits, and tests of it, of each column and of each curve and interaction."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.inference.design import centre_and_scale, label_index
from logreg.inference.fit import Fit
from logreg.inference.likelihood import with_bias
from logreg.inference.newton import solve
from logreg.inference.profile import Profile
from logreg.inference.sample import Sample
from logreg.progress import report_progress


@dataclass(frozen=True)
class FitStatistics:
    log_likelihood: float
    null_log_likelihood: float
    deviance: float
    null_deviance: float
    aic: float
    bic: float
    chi_square: float  # the test against the intercept alone
    df: int
    p_value: float
    mcfadden: float
    cox_snell: float
    nagelkerke: float
    tjur: float  # NaN with more than two classes


def fit_statistics(fit: Fit) -> FitStatistics:
    y, counts, size = fit.likelihood.y, fit.likelihood.counts, fit.likelihood.size
    sizes, m = np.bincount(y, counts), counts.sum()
    own, null = fit.log_likelihood, float(sizes @ np.log(sizes / m))
    df = size - (len(sizes) - 1)
    chi_square = max(2 * (own - null), 0.0)
    if df and (fit.firth or fit.groups is not None):
        chi_square = _test(fit, fit.design.unmix[:-1])
    cox_snell = -np.expm1(2 * (null - own) / m)
    mean_p = np.bincount(y, counts * fit.probabilities[:, 1]) / sizes
    return FitStatistics(
        log_likelihood=own,
        null_log_likelihood=null,
        deviance=abs(2 * own),
        null_deviance=-2 * null,
        aic=2 * size - 2 * own,
        bic=float(np.log(m) * size - 2 * own),
        chi_square=chi_square,
        df=df,
        p_value=float(chdtrc(df, chi_square)) if df else np.nan,
        mcfadden=1 - own / null,
        cox_snell=float(cox_snell),
        nagelkerke=float(cox_snell / -np.expm1(2 * null / m)),
        tjur=float(mean_p[1] - mean_p[0]) if len(sizes) == 2 else np.nan,
    )


def column_tests(fit: Fit) -> pd.DataFrame:
    """Each raw column as a whole: all the terms that read it, tested together."""
    held = {column: fit.design.unmix[own] for column, own in fit.design.columns.items()}
    return _tests(fit, held, "column")


def term_tests(sample: Sample, fit: Fit) -> pd.DataFrame:
    """Each curve against a straight line, and each interaction against none."""
    return _tests(fit, dict(_departures(sample, fit)), "term")


def _departures(sample: Sample, fit: Fit) -> Iterator[tuple[Hashable, np.ndarray]]:
    """For each such term, the rows that are zero on its weights when it adds nothing."""
    design = fit.design
    for term, own in design.terms.items():
        if len(term.factors) > 1:
            wider = [other for other in design.terms if set(term.factors) <= set(other.factors)]
            yield term.name, design.unmix[[j for other in wider for j in design.terms[other]]]
        elif term.curved and len(own) > 1:
            x = np.asarray(sample.columns[term.columns[0]])
            centre, scale = centre_and_scale(x, sample)
            basis = with_bias(np.column_stack([design.scaled(j) for j in own]))
            straight = np.linalg.lstsq(basis, (x - centre) / scale)[0][:-1, None]
            yield term.name, np.linalg.qr(straight, "complete").Q[:, 1:].T @ design.unmix[own]


def _tests(fit: Fit, held: Mapping[Hashable, np.ndarray], subject: str) -> pd.DataFrame:
    tests = []
    for done, rows in enumerate(held.values()):
        report_progress(f"Refitting without each {subject}", done / len(held))
        chi_square, df = _test(fit, rows), len(rows) * (fit.likelihood.n_classes - 1)
        tests.append((chi_square, df, chdtrc(df, chi_square)))
    return pd.DataFrame(tests, label_index(held, subject), ["chi_square", "df", "p_value"])


def _test(fit: Fit, rows: np.ndarray) -> float:
    """The χ² of `rows @ weights` being zero: by a refit, or with groups by the robust errors."""
    held = fit.by_class(rows)
    if fit.groups is None or fit.firth:
        return Profile(fit, held).likelihood_ratio()
    # G groups give a covariance of rank G - 1 at most.
    if len(held) > fit.groups.max() or not fit.exists(held).all():
        return np.nan
    held = np.linalg.qr(held.T).Q.T
    estimate = held @ fit.top.theta
    return float(estimate @ solve(held @ fit.covariance @ held.T, estimate))
