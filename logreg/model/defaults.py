"""From a table, a target and a caller's arguments to the specification that is modelled."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.cases import Cases, cases_of, counted_cases
from logreg.data.missing_codes import SuspectedCodes, suspect_codes, without_codes
from logreg.data.roles import (
    DATES,
    SAMPLE_ROWS,
    ColumnRole,
    roles_by_values,
    with_last_resort,
    with_leaks,
)
from logreg.data.structure.copies import guess_copies
from logreg.data.structure.counts import events_column, guess_count, guess_trials, worked_out_from
from logreg.data.structure.groups import guess_group
from logreg.data.structure.order import guess_drift, guess_time
from logreg.data.structure.table import Guess, Table
from logreg.data.target import Target, encode_target, suggest_target
from logreg.errors import InputError
from logreg.findings import Finding
from logreg.model import guesses
from logreg.model.guesses import Decision
from logreg.model.specification import Specification, plain_term
from logreg.words import listed, quoted

Roles = dict[Hashable, ColumnRole]
_PARTS = {
    "count": "counts the cases",
    "trials": "the number of trials",
    "group": "tells groups apart",
    "time": "puts the rows in order",
}
_BOXED_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True, eq=False)
class Resolved:
    specification: Specification
    cases: Cases
    target: Target  # Of the rows of `cases.frame`.
    roles: Roles  # As suggested, for every column but the target.
    guesses: tuple[Decision, ...]
    findings: tuple[Finding, ...]


def default_target(frame: pd.DataFrame) -> Hashable | None:
    """The likeliest column to predict: one of events beside its total, or else one of classes."""
    table, classes = Table(frame), suggest_target(frame)
    if classes is not None and len(frame) > 100 and table.distinct(classes) == 2:
        return classes
    events = events_column(table, last_resort=classes is None)
    return classes if events is None else events


def resolve(
    frame: pd.DataFrame,
    target: Hashable | Specification,
    *,
    positive: Any = None,
    features: Iterable[Hashable] | None = None,
    categorical: Iterable[Hashable] | None = None,
    count: Any = None,
    trials: Any = None,
    group: Any = None,
    time: Any = None,
    missing_codes: Mapping[Hashable, Sequence[float]] | None = None,
    every_column: bool = False,
) -> Resolved:
    """The model that the arguments ask for, with a guess wherever one is None.

    A specification, such as a parsed formula, gives the target and the terms. For count, trials,
    group and time, a name is obeyed and False means none; `time=True` is the order of the rows.
    `missing_codes` replaces the guess for the columns that it names. With `every_column`,
    leaks are sought and reported beyond the features that were listed.
    """
    check_frame(frame)
    formula = target if isinstance(target, Specification) else None
    name = known(frame, [formula.target if formula else target])[0]
    listing = formula.features if formula else features
    chosen = None if listing is None else known(frame, listing)
    categories = None if categorical is None else known(frame, categorical)
    predictors = {*(chosen or ()), *(categories or () if chosen is None else ())}
    asked = {"count": count, "trials": trials, "group": group, "time": time}
    _check_roles(frame, name, asked, predictors)
    parts = {role: each for role, each in asked.items() if not isinstance(each, bool | None)}

    table = Table(frame)
    guessed = _guess_counting(table, name, asked, predictors | set(parts.values()))
    parts |= {role: guess.columns[0] for role, guess in guessed.items()}
    counting = {parts.get("count"), parts.get("trials"), name if "trials" in parts else None}
    suspects = suspect_codes(
        table[each]
        for each in ([name, *chosen] if chosen is not None and not every_column else frame.columns)
        if each not in counting and each != parts.get("group")
    )
    missing = _missing_codes(frame, suspects, missing_codes or {})

    cleaned = without_codes(frame, missing.items())
    counted = counted_cases(cleaned, name, parts.get("count"), parts.get("trials"))
    outcome = encode_target(counted.frame[name], positive, counted.counts)
    roles = _roles_by_values(cleaned, counted, outcome)
    shares = guessed["count"].columns[1:] if "count" in guessed else ()
    if "trials" in parts:
        shares = tuple(worked_out_from(table, name, parts["trials"]))
    for share in shares:
        roles[share] = replace(roles[share], used=False, reason="worked out from the counts")
    spare = {each: role for each, role in roles.items() if each not in (*parts.values(), *shares)}
    if group is None:
        guessed |= _guess_grouping(table, name, spare, predictors, counted.counts is not None)
    if time is None and (
        dated := guess_time(
            table,
            [n for n in spare if spare[n].reason == DATES],
            table.codes(name) if counted.counts is None else None,
        )
    ):
        guessed["time"] = dated
    parts |= {role: guessed[role].columns[0] for role in _PARTS if role in guessed}
    for role, each in parts.items():
        roles[each] = replace(
            roles[each], used=False, counter=False, reason=_PARTS[role], plays=role
        )
    by_default = chosen is None or every_column
    searched = {
        n: r
        for n, r in roles.items()
        if n in spare and not r.plays and (by_default or n in predictors)
    }
    roles |= with_leaks(*_some_cases(counted, outcome), searched)
    roles = with_last_resort(roles)

    used = [n for n, r in roles.items() if r.used or n in predictors] if chosen is None else chosen
    kinds = ((each, _kind(table[each], roles[each], categories)) for each in used)
    specification = Specification(
        name,
        formula.terms if formula else tuple(plain_term(*each) for each in kinds),
        positive=_as_names(positive),
        **parts,
        group_within=(*guessed["group"].columns, None)[1] if "group" in guessed else None,
        copies=guessed["copies"].columns if "copies" in guessed else (),
        row_order=time is True,
        missing_codes=tuple((n, missing[n]) for n in missing if n != parts.get("group")),
    )
    cases = cases_of(frame, specification)
    decisions = [
        *guesses.role_decisions(specification, cases, guessed),
        *guesses.leak_decisions(roles, used, by_default=by_default),
        *guesses.code_decisions([c for c in suspects if c.column in (name, *used)], missing),
    ]
    if time is None and cases.times is None and cases.counts is None and "group" not in parts:
        keys = [each for each, role in roles.items() if role.used]
        if drift := guess_drift(table, keys, outcome.codes, outcome.classes):
            decisions.append(guesses.drift_decision(drift))
    findings = [decision.finding for decision in decisions]
    findings += guesses.left_out(roles, used) if chosen is None else ()
    return Resolved(specification, cases, outcome, roles, tuple(decisions), tuple(findings))


def check_frame(frame: Any) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. logreg.read_table makes one.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"Several columns are called {quoted(repeated)}. Give each its own name.")
    if not len(frame):
        raise InputError("The table is empty: it has no rows.")


def known(frame: pd.DataFrame, names: Any) -> list[Hashable]:
    """The names without repeats, all of which are columns. A lone name stands for a list of one."""
    names = list(names) if pd.api.types.is_list_like(names) else [names]
    columns = set(frame.columns)
    for name in names:
        if not isinstance(name, Hashable) or name not in columns:
            present = listed(map(quoted, frame.columns), 20)
            raise InputError(f"The table has no column {quoted(name)}. Its columns are {present}.")
    return list(dict.fromkeys(names))


def _check_roles(
    frame: pd.DataFrame, target: Hashable, asked: Mapping[str, Any], predictors: set[Hashable]
) -> None:
    if target in predictors:
        raise InputError(f"{quoted(target)} is the target, so it cannot also be a feature.")
    taken = {target: "the target"}
    for role, name in asked.items():
        if name is None or name is False or (name is True and role == "time"):
            continue
        if name is True:
            raise InputError(f"{role} must be a column's name, None for the default, or False.")
        known(frame, [name])
        other = taken.get(name, "a feature" if name in predictors and role != "time" else None)
        if other:
            raise InputError(f"{quoted(name)} cannot be both the {role} and {other}.")
        taken[name] = f"the {role}"


def _guess_counting(
    table: Table, target: Hashable, asked: Mapping[str, Any], taken: set[Hashable]
) -> dict[str, Guess]:
    """The trials or else the count, unless the caller has named either."""
    if any(asked[role] is not None and asked[role] is not False for role in ("count", "trials")):
        return {}
    columns = [name for name in table.unnumbered() if name != target]
    free = [name for name in columns if name not in taken]
    if asked["count"] is None and (guess := guess_count(table, target, columns, free)):
        return {"count": guess}
    if asked["trials"] is None and (guess := guess_trials(table, target, free)):
        return {"trials": guess}
    return {}


def _guess_grouping(
    table: Table, target: Hashable, roles: Roles, predictors: set[Hashable], counted: bool
) -> dict[str, Guess]:
    """The repeated ID, or else the copies."""
    # In a table of counts every column repeats as an ID would, so only a label can be one.
    candidates = [
        name
        for name, role in roles.items()
        if name not in predictors and role.reason != DATES and (role.label or not counted)
    ]
    others = [name for name, role in roles.items() if not role.label]
    if guess := guess_group(table, candidates, others, table.codes(target)):
        return {"group": guess}
    # A copy may have been given a row number or an ID of its own.
    compared = [n for n, role in roles.items() if not (role.label and table[n].is_unique)]
    guess = None if counted else guess_copies(table, target, compared)
    return {"copies": guess} if guess else {}


def _missing_codes(
    frame: pd.DataFrame, suspects: list[SuspectedCodes], given: Mapping[Hashable, Sequence[float]]
) -> dict[Hashable, tuple[float, ...]]:
    missing: dict[Hashable, tuple[float, ...]] = {}
    for codes in suspects:
        if codes.sure:
            missing[codes.column] = missing.get(codes.column, ()) + codes.values
    missing |= {name: tuple(map(float, given[name])) for name in known(frame, list(given))}
    return {name: codes for name, codes in missing.items() if codes}


def _some_cases(cases: Cases, target: Target) -> tuple[pd.DataFrame, Target]:
    """Rows of one case each: all of them, or some thousands in proportion with no row lost."""
    if cases.counts is None:
        return cases.frame, target
    repeats = np.ceil(cases.counts * min(1, SAMPLE_ROWS / cases.counts.sum())).astype(np.intp)
    rows = np.arange(len(repeats)).repeat(repeats)
    return cases.frame.iloc[rows], replace(target, codes=target.codes[rows], counts=None)


def _roles_by_values(frame: pd.DataFrame, cases: Cases, target: Target) -> Roles:
    roles = roles_by_values(*_some_cases(cases, target))
    if cases.counts is None:
        return roles
    # What numbers the rows shows only in the rows as they were given.
    given = roles_by_values(frame, replace(target, codes=np.zeros(len(frame), np.intp)))
    unnumbered = Table(frame).unnumbered()
    return roles | {n: r for n, r in given.items() if r.label and n not in unnumbered}


def _kind(column: pd.Series, role: ColumnRole, categories: list[Hashable] | None) -> str:
    if categories is not None and column.name in categories:
        return "category"
    if column.dtype.kind == "M":
        return "date"
    if categories is None:
        return role.kind
    numeric = column.dtype.kind in "biufm" or pd.api.types.infer_dtype(column) in _BOXED_NUMBERS
    return "number" if numeric else "category"


def _as_names(positive: Any) -> tuple[str, ...]:
    if positive is None:
        return ()
    return tuple(map(str, positive if pd.api.types.is_list_like(positive) else [positive]))
