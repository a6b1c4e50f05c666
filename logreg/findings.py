"""A finding, and what can be done about it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from logreg.model.terms import Term

# In order of harm, here and below. With these, the figures shown may be wrong.
Misleading = Literal[
    "stray_classes",
    "separation",
    "nearly_separated",
    "several_peaks",
    "extreme_values",
    "interaction",
    "nonlinear",
    "nearly_collinear",
    "few_groups",
    "drift",
    "too_many_gaps",
    "missing_rows",
]
# These cost only precision, or say what has already been dealt with.
Mild = Literal[
    "few_events",
    "leak",
    "counts",
    "repeated",
    "duplicates",
    "missing_code",
    "time",
    "reading",
    "collinear",
    "constant",
    "left_out",
]
_BY_HARM = (*get_args(Misleading), *get_args(Mild))


@dataclass(frozen=True)
class Remedy:
    action: Literal[
        "drop_column", "add_column", "add_term", "use_firth", "use_penalty", "change_baseline"
    ]
    column: Hashable | None = None
    baseline: str | None = None
    term: "Term | None" = None


@dataclass(frozen=True)
class Finding:
    kind: Misleading | Mild
    message: str
    columns: tuple[Hashable, ...] = ()
    remedies: tuple[Remedy, ...] = ()  # best first
    rows: tuple[Hashable, ...] = ()  # index labels, where particular rows are the cause
    urgent: bool = False  # whether it is worse than its kind, as a leak is that is still in use

    @property
    def misleading(self) -> bool:
        return self.urgent or self.kind in get_args(Misleading)


def by_harm(findings: Iterable[Finding]) -> list[Finding]:
    """The findings, the most harmful first."""
    return sorted(findings, key=lambda finding: (not finding.urgent, _BY_HARM.index(finding.kind)))
