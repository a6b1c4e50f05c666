"""The app's whole pipeline as one call: default roles, encoding, a fit, and held-out scores."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.export.model import scored_model
from logreg.findings import by_harm
from logreg.model.defaults import LEAVING_OUT, resolve_call
from logreg.model.fitted import Model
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

    The arguments from `target` to `missing_codes` are those of `analyze`. The others are:

    time           the column whose latest rows are the ones scored, or True for the rows' order
    lam, l1_ratio  the penalty on the standardized terms
    threshold      the probability above which a row is called positive
    seed           of the split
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
    columns = {"features": features, "categorical": categorical, "missing_codes": missing_codes}
    roles = {"count": count, "trials": trials, "group": group, "time": time}
    resolved = resolve_call(frame, target, None, positive=positive, **columns, **roles)
    if not resolved.specification.terms:
        reasons = (each.message for each in resolved.findings if each.kind in LEAVING_OUT)
        raise InputError(" ".join(["There is no column to predict from.", *reasons]))

    dataset = Dataset("", frame, resolved.specification, private=True)
    model = scored_model(dataset, settings, refit=True)
    return replace(model, split=resolved.cases.split, findings=tuple(by_harm(resolved.findings)))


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
