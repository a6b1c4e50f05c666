"""A finding, and what can be done about it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "separation",
    "nearly_separated",
    "several_peaks",
    "collinear",
    "constant",
    "nearly_collinear",
    "few_events",
    "extreme_values",
    "too_many_gaps",
    "missing_rows",
    "counts",
    "repeated",
    "duplicates",
    "time",
    "drift",
    "leak",
    "missing_code",
    "nonlinear",
    "interaction",
    "left_out",
]


@dataclass(frozen=True)
class Remedy:
    action: Literal["drop_column", "add_column", "use_firth", "use_penalty", "change_baseline"]
    column: Hashable | None = None
    baseline: str | None = None


@dataclass(frozen=True)
class Finding:
    kind: Kind
    message: str
    columns: tuple[Hashable, ...] = ()
    remedies: tuple[Remedy, ...] = ()  # best first
    rows: tuple[Hashable, ...] = ()  # index labels, where particular rows are the cause
