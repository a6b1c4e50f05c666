"""The statistical table: logistic regression as R's glm reports it, with what it lets pass."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from logreg.errors import InputError
from logreg.findings import Finding, Remedy
from logreg.inference.gaps import IncompleteColumns
from logreg.inference.result import Analysis, Intervals, OnProgress
from logreg.inference.sample import baseline_code, complete_sample, read_columns
from logreg.inference.statistics import FitStatistics
from logreg.model.columns import Values
from logreg.model.defaults import Resolved, resolve_call

__all__ = ["Analysis", "Finding", "FitStatistics", "Remedy", "analyze"]


def analyze(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    positive: Any = None,
    features: Iterable[Hashable] | None = None,
    categorical: Iterable[Hashable] | None = None,
    count: Any = None,
    trials: Any = None,
    group: Any = None,
    missing_codes: Mapping[Hashable, Sequence[float]] | None = None,
    reference: Mapping[Hashable, Any] | None = None,
    baseline: Any = None,
    firth: bool = False,
    intervals: Intervals | None = None,
    progress: OnProgress = None,
) -> Analysis:
    """Fit a target or a formula on the complete rows, with no penalty unless it is Firth's.

    target         a column, or a formula such as "survived ~ sex * C(pclass) + ns(age, 4)"
    positive       the class to model, or a list of classes that count together
    features       the columns to use, if there is no formula
    categorical    those to treat as categories, to which any columns of text are added
    count          the column that says how many cases each row stands for
    trials         the column that the target is a number of events out of
    group          the column whose rows belong together, for cluster-robust errors
    missing_codes  {column: values} that stand for a gap, in place of the guess for that column
    reference      {column: level} to compare with; otherwise the first level in order
    baseline       of three or more classes, the one to compare with; otherwise the first
    firth          use Firth's correction, whose estimates are always finite (two classes only)
    intervals      "wald" or "profile"; by default Wald, and profile with Firth's correction
    progress       called with the fraction done during slow work; it may raise to cancel

    From `positive` to `missing_codes`, None means the Data page's default. False means no count,
    trials or group. The default features, and a formula's ".", also do without any column whose
    gaps would leave under half of the rows complete.
    """
    intervals = intervals or ("profile" if firth else "wald")
    if intervals not in ("wald", "profile"):
        raise InputError(f"intervals must be 'wald' or 'profile', not {intervals!r}.")
    read: dict[Hashable, Values] = {}

    def mostly_complete(default: Resolved) -> Resolved:
        read.update(read_columns(default.cases.frame, default.specification.terms))
        incomplete = IncompleteColumns.among(read, default.target)
        kept = default.specification.with_features(n for n in read if n not in incomplete.missing)
        findings = (*default.findings, *incomplete.findings())
        return replace(default, specification=kept, findings=findings)

    columns = {"features": features, "categorical": categorical, "missing_codes": missing_codes}
    roles = {"count": count, "trials": trials, "group": group, "time": False}
    resolved = resolve_call(frame, target, mostly_complete, positive=positive, **columns, **roles)
    specification, cases, outcome = resolved.specification, resolved.cases, resolved.target
    if not read or specification.target != target:  # A formula may read a column in another way.
        read = read_columns(cases.frame, specification.terms)
    values = {name: read[name] for name in specification.features}
    first = baseline_code(cases.frame[specification.target], outcome, baseline)
    return Analysis(
        frame,
        specification,
        complete_sample(cases, outcome, values, reference or {}, first),
        firth=firth,
        intervals=intervals,
        findings=resolved.findings,
        progress=progress,
    )
