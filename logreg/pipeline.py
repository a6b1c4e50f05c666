"""The app's whole pipeline as one call: default roles, encoding, a fit, and held-out scores."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from logreg.data.attrs import notes_of
from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.export.model import scored_model
from logreg.findings import Finding, by_harm
from logreg.model.defaults import resolve
from logreg.model.fitted import Model
from logreg.model.formula import is_formula, parse_formula
from logreg.model.request import check_frame
from logreg.settings import Settings
from logreg.settings.kinds import kinds_of


def fit_model(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    positive: Any = None,
    features: Iterable[Hashable] | None = None,
    categorical: Iterable[Hashable] | None = None,
    count: Any = None,
    trials: Any = None,
    group: Any = None,
    time: Any = None,
    missing_codes: Mapping[Hashable, Sequence[float]] | None = None,
    lam: float = Settings.lam,
    l1_ratio: float = Settings.l1_ratio,
    threshold: float = Settings.threshold,
    seed: int = Settings.seed,
) -> Model:
    """A model for predicting, fitted on all rows, with `scores` from rows that their fit never saw.

    target         a column, or a formula such as "y ~ ns(age, 4) + sex * C(class)"
    positive       the class to model, or a list of classes that count together
    features       the columns to use
    categorical    those to treat as categories, to which any columns of text are added
    count          the column that says how many cases each row stands for
    trials         the column that the target is a number of events out of
    group          the column whose rows stay on one side of every split
    time           the column whose latest rows are the ones scored, or True for the rows' order
    missing_codes  {column: values} that stand for a gap
    lam, l1_ratio  the penalty on the standardized terms
    threshold      the probability above which a row is called positive
    seed           of the split

    None means the Data page's default, and False means that no column has the role.
    """
    check_frame(frame)
    if not all(isinstance(name, str) for name in frame.columns):
        # A saved model finds its columns by their names as text.
        frame, target = frame.rename(columns=str), str(target)
        features, categorical, count, trials, group, time = map(
            _as_text, (features, categorical, count, trials, group, time)
        )
        missing_codes = {str(name): codes for name, codes in (missing_codes or {}).items()}
    settings = _settings(lam=lam, l1_ratio=l1_ratio, threshold=threshold, seed=seed)
    resolving = partial(
        resolve,
        frame,
        positive=positive,
        features=features,
        categorical=categorical,
        count=count,
        trials=trials,
        group=group,
        time=time,
        missing_codes=missing_codes,
    )
    findings = [Finding("reading", note) for note in notes_of(frame)]
    if not is_formula(target, frame):
        resolved = resolving(target)
    elif features is None and categorical is None:
        defaults = []

        def everything(name: Hashable) -> Iterable[Hashable]:
            defaults.append(resolving(name))
            return defaults[0].specification.features

        resolved = resolving(parse_formula(str(target), frame, everything))
        used = set(resolved.specification.features)
        findings += (
            finding
            for finding in (defaults[0].findings if defaults else ())
            if finding.kind in ("leak", "left_out") and used.isdisjoint(finding.columns)
        )
    else:
        raise InputError("A formula names its own columns. Leave out features and categorical.")
    findings += resolved.findings
    if not resolved.specification.terms:
        reasons = (each.message for each in findings if each.kind in ("leak", "left_out"))
        raise InputError(" ".join(["There is no column to predict from.", *reasons]))

    dataset = Dataset("", frame, resolved.specification, private=True)
    model = scored_model(dataset, settings, refit=True)
    return replace(model, split=resolved.cases.split, findings=tuple(by_harm(findings)))


def _as_text(names: Any) -> Any:
    if names is None or isinstance(names, bool):
        return names
    return list(map(str, names)) if pd.api.types.is_list_like(names) else str(names)


def _settings(**values: Any) -> Settings:
    """The settings, each checked as it would be in a link."""
    for name, value in values.items():
        try:
            values[name] = kinds_of(Settings)[name].parse(str(value))
        except ValueError as error:
            raise InputError(f"{name} must be {error}, not {value!r}.") from None
    return Settings(solver="exact", **values)
