"""The statistical table: logistic regression as R's glm reports it, with what it lets pass."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from logreg.errors import InputError
from logreg.findings import Finding, Remedy
from logreg.inference.design import build_design
from logreg.inference.fit import fit_design
from logreg.inference.result import Analysis, Intervals, Progress, ignore_progress
from logreg.inference.sample import select_sample
from logreg.inference.statistics import FitStatistics
from logreg.words import quoted

__all__ = ["Analysis", "Finding", "FitStatistics", "Remedy", "analyze"]


def analyze(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    positive: Any = None,
    features: Iterable[Hashable] | None = None,
    categorical: Iterable[Hashable] | None = None,
    reference: Mapping[Hashable, Any] | None = None,
    baseline: Any = None,
    firth: bool = False,
    intervals: Intervals | None = None,
    progress: Progress = ignore_progress,
) -> Analysis:
    """Fit `target` on the complete rows of `features`, with no penalty unless it is Firth's.

    positive     the class to model, or a list of classes that count together
    features     the columns to use
    categorical  those to treat as categories, to which any columns of text are added
    reference    {column: level} to compare with; otherwise the first level in sorted order
    baseline     of three or more classes, the one to compare with; otherwise the first
    firth        use Firth's correction, whose estimates are always finite (two classes only)
    intervals    "wald" or "profile"; by default Wald, and profile with Firth's correction
    progress     called with the fraction done during slow work; it may raise to cancel

    For the first three, None means the Data page's default. The default features also do without
    any column whose gaps would leave under half of the rows complete.
    """
    intervals = intervals or ("profile" if firth else "wald")
    if intervals not in ("wald", "profile"):
        raise InputError(f"intervals must be 'wald' or 'profile', not {intervals!r}.")
    sample = select_sample(
        frame, target, positive, features, categorical, reference or {}, baseline
    )
    if firth and len(sample.classes) > 2:
        raise InputError(
            f"Firth's correction is for two classes, and {quoted(target)} has "
            f"{len(sample.classes)}. Choose a positive class, or use the penalized model."
        )
    fit = fit_design(
        build_design(sample), sample.y, len(sample.classes), firth, lambda: progress(0.0)
    )
    result = Analysis(sample, fit, intervals, progress)
    progress(1.0)
    return result
