"""What was taken for granted about a table, in words, each with the choice that reverses it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from logreg.data.cases import Cases
from logreg.data.meanings import truth_of
from logreg.data.missing_codes import SuspectedCodes
from logreg.data.roles import FREE_TEXT, ColumnRole
from logreg.data.spellings import BLANK
from logreg.data.structure.table import Guess
from logreg.data.target import Target
from logreg.data.values import as_levels, merged_levels
from logreg.data.weighted import cases_in, total
from logreg.findings import Finding, Remedy
from logreg.model.specification import Specification
from logreg.words import counted, listed, quoted


@dataclass(frozen=True)
class Decision:
    finding: Finding
    button: str  # What reversing it does.
    # The arguments of `resolve` that reverse it. Without any, the finding's remedy does.
    reversal: Mapping[str, Any] = field(default_factory=dict)
    doubtful: bool = False  # Whether nothing was changed, and a person should look.


def role_decisions(
    specification: Specification, cases: Cases, guessed: Mapping[str, Guess]
) -> Iterator[Decision]:
    """A decision for each of count, trials, group and time in force, guessed or given."""

    def why(role: str) -> str:
        return f": {guessed[role].reason}" if role in guessed else ""

    size = f"The table holds {counted(total(cases.source, cases.counts), 'case')}."
    if (name := specification.count) is not None:
        message = f"{quoted(name)} counts the cases in each row{why('count')}. {size}"
        yield Decision(Finding("counts", message, (name,)), "One case a row", {"count": False})
    if (name := specification.trials) is not None:
        if specification.non_events:
            relation, button = "beside the non-events in", "Not counts"
        else:
            relation, button = "out of", "Not a total"
        message = f"The target is events {relation} {quoted(name)}{why('trials')}. {size}"
        yield Decision(Finding("counts", message, (name,)), button, {"trials": False})
    if cases.groups is not None:
        kept = "" if cases.split == "time" else "stays on one side of every split, and "
        if (name := specification.group) is not None:
            message = (
                f"{quoted(name)} puts the rows in {counted(int(cases.groups.max()) + 1, 'group')}"
                f"{why('group')}. Each group {kept}counts as one in standard errors."
            )
            finding = Finding("repeated", message, (name,))
        else:
            reason = guessed["copies"].reason
            message = f"{reason}. A row with its copies {kept}counts as one in standard errors."
            finding = Finding("duplicates", message)
        yield Decision(finding, "Treat rows as separate", {"group": False})
    if cases.times is not None:
        name = specification.time
        message = (
            f"{'The order of the rows' if name is None else quoted(name)} is time{why('time')}. "
            "The model is tested on the latest rows, as it will be used on later ones."
        )
        finding = Finding("time", message, () if name is None else (name,))
        yield Decision(finding, "Split at random", {"time": False})


def drift_decision(drift: Guess) -> Decision:
    time = drift.columns[0] if drift.columns else True
    order = quoted(time, 24) if drift.columns else "row order"
    message = (
        f"The outcome drifts: {drift.reason}. If the rows are in order of time, a random split "
        f"flatters the model. Use {order} as time, to test it on the latest rows."
    )
    finding = Finding("drift", message, drift.columns, urgent=True)
    return Decision(finding, f"Use {order} as time", {"time": time}, doubtful=True)


def code_decisions(
    suspects: Sequence[SuspectedCodes], missing: Mapping[Hashable, tuple[float, ...]]
) -> Iterator[Decision]:
    for codes in suspects:
        name, now = codes.column, missing.get(codes.column, ())
        values = listed(f"{value:.12g}" for value in sorted(codes.values))
        found = f"{quoted(name)} holds {values} in {counted(codes.rows, 'row')}"
        if codes.others:
            found += ", and otherwise {:,.6g} to {:,.6g}".format(*codes.others)
        if blanked := set(codes.values) <= set(now):
            message, button = f"{found}. That is read as a code for missing.", "Keep as values"
            then = tuple(value for value in now if value not in codes.values)
        else:
            message = f"{found}. That may be a code for missing, but it is kept as a value."
            button, then = "Treat as missing", (*now, *codes.values)
        finding = Finding("missing_code", message, (name,), urgent=not blanked)
        yield Decision(finding, button, {"missing_codes": {name: then}}, doubtful=not blanked)


def class_decisions(cases: Cases, name: Hashable, target: Target) -> Iterator[Decision]:
    """Decisions on the target's cells that are no class of their own: slips, and non-answers."""
    as_written = {"missing_codes": {name: ()}, "positive": ()}
    if odd := [f"{quoted(a)} as {quoted(b)}" for a, b in cases.spellings.items() if a != BLANK]:
        message = f"In {quoted(name)}, spellings of one class are merged: {listed(odd, 5)}."
        yield Decision(Finding("reading", message, (name,)), "Keep as classes", as_written)
    if target.set_aside:
        size = cases_in(as_levels(cases.frame[name]).isin(target.set_aside), target.counts)
        message = (
            f"{quoted(name)} holds {listed(map(quoted, target.set_aside))} in "
            f"{counted(size, target.noun)}. That is read as missing, which leaves two classes."
        )
        yield Decision(Finding("missing_code", message, (name,)), "Keep as classes", as_written)


def doubts_on_classes(cases: Cases, name: Hashable, target: Target) -> Iterator[Finding]:
    """Findings on a target of ticks and blanks, and on one that has two classes but for strays."""
    if denial := cases.spellings.get(BLANK):
        message = f"{quoted(name)} has one value, like a tick box, so a blank is {quoted(denial)}."
        yield Finding("reading", f"{message} Remove any rows whose outcome is unknown.", (name,))
    rare = [each for each, size in zip(target.classes, target.sizes, strict=True) if size < 5]
    strays = rare if len(target.classes) - len(rare) == 2 else []
    if {True, False} <= set(map(truth_of, target.classes)):  # 1 and 2 could be either way round.
        strays += [each for each in target.classes if each.startswith(f"{name} = ")]
    if named := listed(map(quoted, dict.fromkeys(strays))):
        message = (
            f"{quoted(name)} would have two classes but for {named}. Correct any slips, or choose "
            "the positive class to set against the rest."
        )
        yield Finding("stray_classes", message, (name,))


def leak_decisions(
    roles: Mapping[Hashable, ColumnRole], used: Sequence[Hashable], *, by_default: bool
) -> Iterator[Decision]:
    """A decision for each leak. Those left out get one only if the columns were not listed."""
    for name, role in roles.items():
        if role.leak and name in used:
            message = (
                f"{quoted(name)} is in use, and {role.reason}. Leave it out if it is known only "
                "once the outcome is."
            )
            finding = Finding("leak", message, (name,), (Remedy("drop_column", name),), urgent=True)
            yield Decision(finding, "Leave it out", doubtful=True)
        elif role.leak and by_default and not role.used:
            message = (
                f"{quoted(name)} was left out because it {role.reason}, so it is probably the "
                "outcome in another form. Put it back if it is really known beforehand."
            )
            finding = Finding("leak", message, (name,), (Remedy("add_column", name),))
            yield Decision(finding, "Put it back")


def left_out(roles: Mapping[Hashable, ColumnRole], used: Sequence[Hashable]) -> Iterator[Finding]:
    """One finding for the columns that have no part in the model, leaks aside."""
    in_use = set(used)
    out = {n: r for n, r in roles.items() if not (n in in_use or r.leak or r.plays)}
    if out:
        named = listed(f"{quoted(name)} ({role.reason})" for name, role in out.items())
        # As a category, text would only be a list of the rows.
        remedies = (Remedy("add_column", n) for n, r in out.items() if r.reason != FREE_TEXT)
        yield Finding("left_out", f"Left out: {named}.", tuple(out), tuple(remedies))


def merged_spellings(columns: Iterable[pd.Series]) -> Iterator[Finding]:
    """A finding for each column in which levels differ only in letter case, and so are one."""
    for column in columns:
        if merged := merged_levels(column):
            spellings = listed(map(quoted, merged), 4)
            message = f"In {quoted(column.name)}, spellings such as {spellings} are one level."
            yield Finding("reading", message, (column.name,))
