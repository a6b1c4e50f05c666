"""Runs pinned for comparison: what differs between them, and all that it takes to rebuild them."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.metrics import rates
from logreg.analysis.replay import Replay
from logreg.charts.selection import thinned
from logreg.experiment import Run
from logreg.settings import Settings
from logreg.settings.kinds import Choice, Numeric, kinds_of
from logreg.words import percent, signif
from logreg.workspace.changes import DatasetOf, Revision, changed, texts_of_data, without
from logreg.workspace.groups import as_texts
from logreg.workspace.value import Pin, Source, Workspace

MOST_PINS = 8


def pin_of(name: str, run: Run, source: Source | None = None) -> Pin:
    scored = Replay.of(run, run.design.scored)
    shares = {key.capitalize(): share for key, share in rates(scored.counts[-1]).items()}
    scores = {
        "Diagnosis": diagnose(run, scored if run.design.test else None).verdict.capitalize(),
        "Cost": _number(run.trace.costs[-1]),
        "Scored on": f"{scored.part.name.capitalize()} rows",
        "Log loss": _number(scored.loss[-1]),
        **{key: _number(share) for key, share in shares.items()},
    }
    costs = run.trace.costs
    steps = tuple(step for step in thinned(costs).tolist() if math.isfinite(costs[step]))
    drawn = tuple(float(f"{costs[step]:.7g}") for step in steps)
    specification = run.design.specification
    return Pin(name, run.settings, source, specification, _described(run), scores, steps, drawn)


def _number(value: Any) -> float | None:
    return float(value) if math.isfinite(value) else None


def _described(run: Run) -> dict[str, str]:
    settings, design = run.settings, run.design
    used = [column.name for column in design.encoder.columns]
    known = {
        "data": run.dataset.title,
        "features": ", ".join(used)
        if len(used) < 4 or settings.features
        else f"{len(used)} columns",
        "terms": settings.terms or "–",
        "positive": design.classes[1] if design.binary else "–",
        **dict.fromkeys(settings.unused, "–"),
    }
    described = {"Target": str(design.specification.target)}
    for name, kind in kinds_of(Settings).items():
        value = getattr(settings, name)
        if name in known:
            described[kind.label] = known[name]
        elif isinstance(kind, Numeric):
            described[kind.label] = kind.describe(value)
        elif isinstance(kind, Choice):
            described[kind.label] = kind.options[value]
        else:
            described[kind.label] = "Yes" if value else "No"
    return described


def restored(workspace: Workspace, pin: Pin, dataset_of: DatasetOf) -> Revision:
    """The workspace with the pin's data and settings."""
    texts = as_texts(vars(pin.settings))
    if pin.source and pin.source != workspace.source:
        workspace = without(workspace, texts_of_data(workspace))
        workspace = replace(workspace, source=pin.source, set_aside={})
    workspace, _ = changed(workspace, {"data": texts["data"]}, dataset_of)
    return changed(without(workspace, texts.keys() - {"data"}), texts, dataset_of, "of the run")


def comparison_table(pins: Sequence[Pin]) -> pd.DataFrame:
    """The settings that differ and the scores, in words, as the Playground writes them."""
    settings = pd.DataFrame([pin.described for pin in pins])
    scores = pd.DataFrame([pin.scores for pin in pins])
    writers: dict[str, Any] = dict.fromkeys(("Cost", "Log loss"), signif)
    writers |= dict.fromkeys(("Accuracy", "Precision", "Recall"), percent)
    for name in writers.keys() & set(scores):
        scores[name] = pd.to_numeric(scores[name], errors="coerce").map(writers[name])
    names = pd.Series([pin.name for pin in pins], name="Run")
    return pd.concat([names, settings.loc[:, settings.nunique() > 1], scores], axis=1)


def runs_table(pins: Sequence[Pin]) -> pd.DataFrame:
    """A row a run: each setting under its name in a link, the model, the file, and the scores."""
    return pd.DataFrame([{"Run": pin.name, **_recipe(pin), **pin.scores} for pin in pins])


def _recipe(pin: Pin) -> dict[str, Any]:
    values = vars(pin.settings)
    row = values | as_texts({name: each for name, each in values.items() if type(each) is tuple})
    row["formula"] = pin.specification.formula
    if source := pin.source:
        row |= as_texts({"positive": pin.specification.positive})
        roles = pin.specification.to_json().items()
        row |= {name: _cell(each) for name, each in roles if name not in row}
        row |= {"file": source.file.name, "sha256": source.file.digest}
        row["read_options"] = _cell(source.layout.arguments())
    return row


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return value


def unused_name(wanted: str, taken: Collection[str]) -> str:
    numbered = (f"{wanted} ({number})" for number in range(2, len(taken) + 2))
    return next(name for name in (wanted, *numbered) if name not in taken)
