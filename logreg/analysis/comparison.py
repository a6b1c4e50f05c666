"""Runs pinned for comparison, and the table of what differs between them."""

from collections.abc import Sequence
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
            "verdict": diagnose(run, scored if run.design.test else None).verdict,
            "cost": run.trace.costs[-1],
            "scored on": f"{scored.part.name} rows",
            "log loss": scored.loss[-1],
        }
        scores |= {key: float(value) for key, value in rates(scored.counts[-1]).items()}
        return cls(name, run.settings, _described(run), scores, run.trace.costs)


def _described(run: Run) -> dict[str, str]:
    settings, design = run.settings, run.design
    used = [column.name for column in design.encoder.columns]
    known = {
        "data": run.dataset.title,
        "features": ", ".join(used)
        if len(used) < 4 or settings.features
        else f"{len(used)} columns",
        "positive": design.classes[1] if design.binary else "none",
        **dict.fromkeys(settings.unused, "–"),
    }
    described = {}
    for name, kind in kinds_of(Settings).items():
        value = getattr(settings, name)
        if name in known:
            described[kind.label] = known[name]
        elif isinstance(kind, Number):
            described[kind.label] = kind.describe(value)
        else:
            described[kind.label] = kind.options[value] if isinstance(kind, Choice) else str(value)
    return described


def comparison_table(pins: Sequence[Pin]) -> pd.DataFrame:
    settings = pd.DataFrame([pin.described for pin in pins])
    scores = pd.DataFrame([pin.scores for pin in pins])
    names = pd.Series([pin.name for pin in pins], name="run")
    return pd.concat([names, settings.loc[:, settings.nunique() > 1], scores], axis=1)
