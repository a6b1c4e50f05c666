"""The statistical table: logistic regression as R's glm reports it, with what it lets pass."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from logreg.data.attrs import notes_of
from logreg.errors import InputError
from logreg.findings import Finding, Remedy
from logreg.inference.gaps import IncompleteColumns
from logreg.inference.result import Analysis, Intervals
from logreg.inference.sample import baseline_code, complete_sample, read_columns
from logreg.inference.statistics import FitStatistics
from logreg.inference.table import OnProgress, ignore_progress
from logreg.model.defaults import resolve
from logreg.model.formula import is_formula, parse_formula
from logreg.model.request import check_frame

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
    progress: OnProgress = ignore_progress,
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
    check_frame(frame)
    findings = [Finding("reading", note) for note in notes_of(frame)]
    roles = {"positive": positive, "count": count, "trials": trials, "group": group, "time": False}
    roles["missing_codes"] = missing_codes
    left_out: list[Finding] = []

    def default_features(name: Hashable) -> list[Hashable]:
        default = resolve(frame, name, **roles)
        columns = read_columns(default.cases.frame, default.specification.terms)
        incomplete = IncompleteColumns.among(columns, default.target)
        left_out.extend(each for each in default.findings if each.kind in ("leak", "left_out"))
        left_out.extend(incomplete.findings())
        return [name for name in columns if name not in incomplete.missing]

    wanted: Any = target
    if formula := is_formula(target, frame):
        if features is not None or categorical is not None:
            raise InputError(
                "A formula names its own columns, with C() around any number that is a category. "
                "Leave out features and categorical."
            )
        wanted = parse_formula(str(target), frame, cache(default_features))
    resolved = resolve(frame, wanted, features=features, categorical=categorical, **roles)
    specification, cases, outcome = resolved.specification, resolved.cases, resolved.target
    findings += resolved.findings
    findings += (each for each in left_out if not set(each.columns) & set(specification.features))

    columns = read_columns(cases.frame, specification.terms)
    if features is None and not formula:
        incomplete = IncompleteColumns.among(columns, outcome)
        findings += incomplete.findings()
        columns = {name: each for name, each in columns.items() if name not in incomplete.missing}
        specification = specification.with_features(columns)
    first = baseline_code(cases.frame[specification.target], outcome, baseline)
    sample = complete_sample(cases, outcome, columns, reference or {}, first)
    return Analysis(
        frame,
        specification,
        sample,
        firth=firth,
        intervals=intervals,
        findings=findings,
        progress=progress,
    )
