"""Runs pinned for comparison, and the table of what differs between them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.metrics import rates
from logreg.analysis.replay import Replay
from logreg.core import Array
from logreg.experiment import Run
from logreg.settings import Settings
from logreg.settings.kinds import Choice, Number, kinds_of
from logreg.words import figure, percent


@dataclass(frozen=True, eq=False)
class Pin:
    """Holds no rows, so pinning a run on a large table costs nothing."""

    name: str
    settings: Settings
    described: dict[str, str]
    scores: dict[str, Any]
    costs: Array

    @classmethod
    def of(cls, name: str, run: Run) -> Self:
        scored = Replay.of(run, run.design.scored)
        scores: dict[str, Any] = {
            "Diagnosis": diagnose(run, scored if run.design.test else None).verdict.capitalize(),
            "Cost": run.trace.costs[-1],
            "Scored on": f"{scored.part.name.capitalize()} rows",
            "Log loss": scored.loss[-1],
        }
        scores |= {
            key.capitalize(): float(share) for key, share in rates(scored.counts[-1]).items()
        }
        return cls(name, run.settings, _described(run), scores, run.trace.costs)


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
    described = {}
    for name, kind in kinds_of(Settings).items():
        value = getattr(settings, name)
        if name in known:
            described[kind.label] = known[name]
        elif isinstance(kind, Number):
            described[kind.label] = kind.describe(value)
        elif isinstance(kind, Choice):
            described[kind.label] = kind.options[value]
        else:
            described[kind.label] = "Yes" if value else "No"
    return described


def comparison_table(pins: Sequence[Pin]) -> pd.DataFrame:
    settings = pd.DataFrame([pin.described for pin in pins])
    scores = pd.DataFrame([pin.scores for pin in pins])
    names = pd.Series([pin.name for pin in pins], name="Run")
    return pd.concat([names, settings.loc[:, settings.nunique() > 1], scores], axis=1)


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its scores written as the Playground writes them."""
    writers: dict[str, Any] = dict.fromkeys(("Cost", "Log loss"), figure)
    writers |= dict.fromkeys(("Accuracy", "Precision", "Recall"), percent)
    return table.assign(**{name: table[name].map(write) for name, write in writers.items()})


def unused_name(wanted: str, taken: Collection[str]) -> str:
    numbered = (f"{wanted} ({number})" for number in range(2, len(taken) + 2))
    return next(name for name in (wanted, *numbered) if name not in taken)
