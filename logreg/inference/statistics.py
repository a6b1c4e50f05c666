"""How well the model fits, and likelihood-ratio tests of it and of each column."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.inference.fit import Fit
from logreg.inference.profile import Profile


@dataclass(frozen=True)
class FitStatistics:
    log_likelihood: float
    null_log_likelihood: float
    deviance: float
    null_deviance: float
    aic: float
    bic: float
    chi_square: float  # the likelihood-ratio test against the intercept alone
    df: int
    p_value: float
    mcfadden: float
    cox_snell: float
    nagelkerke: float
    tjur: float  # NaN with more than two classes


def fit_statistics(fit: Fit) -> FitStatistics:
    y, size = fit.likelihood.y, fit.likelihood.size
    counts, m = np.bincount(y), len(y)
    own, null = fit.log_likelihood, float(counts @ np.log(counts / m))
    df = size - (len(counts) - 1)
    chi_square = max(2 * (own - null), 0.0)
    if fit.firth and df:
        chi_square = _test_terms(fit, list(range(df)))
    cox_snell = -np.expm1(2 * (null - own) / m)
    p = fit.probabilities[:, 1]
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
        tjur=float(p[y == 1].mean() - p[y == 0].mean()) if len(counts) == 2 else np.nan,
    )


def column_tests(fit: Fit, progress: Callable[[float], object]) -> pd.DataFrame:
    """Each column's terms, tested together by refitting without them."""
    columns, rows = fit.design.columns, []
    for done, positions in enumerate(columns.values()):
        progress(done / len(columns))
        chi_square = _test_terms(fit, positions)
        df = len(positions) * (fit.likelihood.n_classes - 1)
        rows.append((chi_square, df, chdtrc(df, chi_square)))
    progress(1.0)
    return pd.DataFrame(rows, fit.design.column_index, ["chi_square", "df", "p_value"])


def _test_terms(fit: Fit, positions: list[int]) -> float:
    return Profile(fit, fit.by_class(fit.design.unmix[positions])).likelihood_ratio()
