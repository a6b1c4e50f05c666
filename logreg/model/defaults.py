"""From a table, a target and a caller's arguments to the specification that is modelled."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.attrs import notes_of, was_read
from logreg.data.cases import Cases, counted_cases, with_dependence
from logreg.data.missing_codes import SuspectedCodes, suspect_codes, without_codes
from logreg.data.roles import (
    DATES,
    SAMPLE_ROWS,
    ColumnRole,
    roles_by_values,
    with_last_resort,
    with_leaks,
)
from logreg.data.spellings import BLANK
from logreg.data.structure.copies import guess_copies
from logreg.data.structure.counts import (
    are_non_events,
    events_column,
    guess_count,
    guess_trials,
    worked_out_from,
)
from logreg.data.structure.groups import guess_group
from logreg.data.structure.order import guess_drift, guess_time
from logreg.data.structure.table import CodedTable, Guess, joined
from logreg.data.target import Target, encode_target, suggest_target
from logreg.data.values import as_levels
from logreg.errors import InputError
from logreg.findings import Finding
from logreg.model import guesses
from logreg.model.formula import is_formula, parse_formula
from logreg.model.guesses import Decision
from logreg.model.request import ModelRequest, check_frame, known
from logreg.model.specification import Specification, plain_term

ColumnRoles = dict[Hashable, ColumnRole]
_PARTS = {
    "count": "counts the cases",
    "trials": "the number of trials",
    "group": "tells groups apart",
    "time": "puts the rows in order",
}
LEAVING_OUT = ("leak", "left_out", "too_many_gaps")  # The findings that say why a column is unused.
_DERIVED = "worked out from the counts"
_BOXED_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True, eq=False)
class Resolved:
    specification: Specification
    cases: Cases
    target: Target  # Of the rows of `cases.frame`.
    roles: ColumnRoles  # As suggested, for every column but the target.
    guesses: tuple[Decision, ...]
    findings: tuple[Finding, ...]


def default_target(frame: pd.DataFrame) -> Hashable | None:
    """The likeliest column to predict: one of events beside its total, or else one of classes."""
    table, classes = CodedTable(frame), suggest_target(frame)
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
    positive = None if isinstance(positive, tuple) and not positive else positive
    formula = target if isinstance(target, Specification) else None
    name, features = (formula.target, formula.features) if formula else (target, features)
    request = ModelRequest.of(
        frame, name, features, categorical, count=count, trials=trials, group=group, time=time
    )
    table, chosen, predictors = CodedTable(frame), request.features, request.predictors
    by_default = chosen is None or every_column
    looked_at = list(frame.columns) if by_default else [name, *(chosen or ())]

    # Counts and codes come first, since they decide what the classes and the values are.
    guessed = _guess_counting(table, request)
    parts: dict[str, Any] = request.named | {role: g.columns[0] for role, g in guessed.items()}
    suspects = suspect_codes(table[each] for each in looked_at if not _is_tally(each, name, parts))
    missing = _missing_codes(frame, suspects, missing_codes or {})
    cleaned = without_codes(frame, missing.items())
    non_events = "trials" in parts and are_non_events(table, name, parts["trials"])
    of_rows = Specification(name, (), _as_names(positive), **parts, non_events=non_events)
    counted = counted_cases(cleaned, of_rows)
    outcome = encode_target(counted.frame[name], positive, counted.counts)
    as_written = positive is None and name in (missing_codes or {}) and name not in missing
    if as_written and (outcome.set_aside or counted.spellings.keys() - {BLANK}):
        # Naming every class is how a specification says that each stays as it is written.
        of_rows = replace(of_rows, positive=tuple(as_levels(cleaned[name]).categories))
        counted = counted_cases(cleaned, of_rows)
        outcome = encode_target(counted.frame[name], list(of_rows.positive), counted.counts)
    roles = _roles_by_values(cleaned, counted, outcome)
    derived = _derived_columns(table, name, parts, guessed)
    roles |= {each: replace(roles[each], used=False, reason=_DERIVED) for each in derived}

    spare = {each: roles[each] for each in roles if each not in (*parts.values(), *derived)}
    guessed |= _guess_dependence(table, request, spare, counted.counts is not None)
    parts |= {role: guessed[role].columns[0] for role in _PARTS if role in guessed}
    for role, each in parts.items():
        roles[each] = ColumnRole(roles[each].kind, False, _PARTS[role], plays=role)
    of_rows = replace(
        of_rows,
        **parts,
        group_within=(*guessed["group"].columns, None)[1] if "group" in guessed else None,
        copies=guessed["copies"].columns if "copies" in guessed else (),
        row_order=time is True,
        missing_codes=tuple((n, missing[n]) for n in missing if n != parts.get("group")),
    )
    cases = with_dependence(counted, frame, of_rows)

    searched = {n: roles[n] for n in looked_at if n in spare and not roles[n].plays}
    roles = with_last_resort(roles | with_leaks(*_separate_cases(cases, outcome), searched))
    used = [n for n, r in roles.items() if r.used or n in predictors] if chosen is None else chosen
    kinds = ((each, _kind(table[each], roles[each], request.categorical)) for each in used)
    terms = formula.terms if formula else tuple(plain_term(*each) for each in kinds)

    decisions = [
        *guesses.role_decisions(of_rows, cases, guessed),
        *guesses.leak_decisions(roles, used, by_default=by_default),
        *guesses.code_decisions([c for c in suspects if c.column in (name, *used)], missing),
        *guesses.class_decisions(cases, name, outcome),
    ]
    if time is None and cases.split == "random" and cases.counts is None:
        keys = [each for each, role in roles.items() if role.used]
        if drift := guess_drift(table, keys, outcome.codes, outcome.classes):
            decisions.append(guesses.drift_decision(drift))
    findings = [decision.finding for decision in decisions]
    findings += guesses.doubts_on_classes(cases, name, outcome)
    findings += guesses.left_out(roles, used) if chosen is None else ()
    if not was_read(frame):  # The reader has said so already.
        worded = [name, *(each for each in used if roles[each].kind == "category")]
        findings += guesses.merged_spellings(table[each] for each in worded)
    specification = replace(of_rows, terms=terms)
    return Resolved(specification, cases, outcome, roles, tuple(decisions), tuple(findings))


def resolve_call(
    frame: pd.DataFrame,
    target: Hashable,
    narrowed: Callable[[Resolved], Resolved] | None,
    **arguments: Any,
) -> Resolved:
    """`resolve` for a column or a formula, with the reader's notes among the findings.

    The default features, which a formula's "." stands for too, go through `narrowed`.
    """
    check_frame(frame)
    findings = [Finding("reading", note) for note in notes_of(frame)]

    def of_column(name: Hashable) -> Resolved:
        resolved = resolve(frame, name, **arguments)
        return narrowed(resolved) if narrowed and arguments["features"] is None else resolved

    if not is_formula(target, frame):
        resolved = of_column(target)
        return replace(resolved, findings=(*findings, *resolved.findings))
    if arguments["features"] is not None or arguments["categorical"] is not None:
        raise InputError(
            "A formula names its own columns, with C() around any number that is a category. "
            "Leave out features and categorical."
        )
    left_out: list[Finding] = []

    def everything(name: Hashable) -> Iterable[Hashable]:
        default = of_column(name)
        left_out.extend(each for each in default.findings if each.kind in LEAVING_OUT)
        return default.specification.features

    resolved = resolve(frame, parse_formula(str(target), frame, everything), **arguments)
    used = set(resolved.specification.features)
    unused = (each for each in left_out if used.isdisjoint(each.columns))
    return replace(resolved, findings=(*findings, *resolved.findings, *unused))


def _guess_counting(table: CodedTable, request: ModelRequest) -> dict[str, Guess]:
    """The count or else the trials, unless the caller has named either."""
    if request.named.keys() & {"count", "trials"}:
        return {}
    target, taken = request.target, request.predictors | set(request.named.values())
    columns = [name for name in table.unnumbered() if name != target]
    free = [name for name in columns if name not in taken]
    if request.roles["count"] is None and (guess := guess_count(table, target, columns, free)):
        return {"count": guess}
    if request.roles["trials"] is None and (guess := guess_trials(table, target, free)):
        return {"trials": guess}
    return {}


def _is_tally(name: Hashable, target: Hashable, parts: Mapping[str, Hashable]) -> bool:
    """Whether the column holds numbers of cases, or of groups, among which 999 is no code."""
    tallies = [parts[role] for role in ("count", "trials", "group") if role in parts]
    return name in tallies or (name == target and "trials" in parts)


def _derived_columns(
    table: CodedTable, target: Hashable, parts: Mapping[str, Hashable], guessed: Mapping[str, Guess]
) -> Sequence[Hashable]:
    if "trials" in parts:
        return worked_out_from(table, target, parts["trials"])
    return guessed["count"].columns[1:] if "count" in guessed else ()


def _guess_dependence(
    table: CodedTable, request: ModelRequest, roles: ColumnRoles, counted: bool
) -> dict[str, Guess]:
    """The group or else the copies, and the time, where the caller has left them open."""
    guessed: dict[str, Guess | None] = {}
    target, dates = request.target, [name for name, role in roles.items() if role.reason == DATES]
    if request.roles["group"] is None:
        taken = request.predictors.union(dates)
        # In a table of counts every column repeats as an ID would, so only a label can be one.
        candidates = [n for n, r in roles.items() if n not in taken and (r.label or not counted)]
        others = [name for name, role in roles.items() if not role.label]
        guessed["group"] = guess_group(table, candidates, others, table.codes(target))
        if not (guessed["group"] or counted):
            # A copy may have been given a row number or an ID of its own.
            compared = [n for n, role in roles.items() if not (role.label and table[n].is_unique)]
            guessed["copies"] = guess_copies(table, target, compared)
    if request.roles["time"] is None and dates:
        guessed["time"] = guess_time(table, dates, None if counted else table.codes(target))
    return {role: guess for role, guess in guessed.items() if guess}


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


def _separate_cases(cases: Cases, target: Target) -> tuple[pd.DataFrame, Target]:
    """One row of each class from each group, since what repeats in a group gives nothing away."""
    if cases.groups is None:
        return _some_cases(cases, target)
    # A row at random, since a group's first rows of each class may differ by their order.
    cells = joined(cases.groups, target.codes + 1)
    order = np.random.default_rng(0).permutation(len(cells))
    rows = np.empty(cells.max() + 1, np.intp)
    rows[cells[order]] = order
    return cases.frame.iloc[rows], replace(target, codes=target.codes[rows], counts=None)


def _roles_by_values(frame: pd.DataFrame, cases: Cases, target: Target) -> ColumnRoles:
    roles = roles_by_values(*_some_cases(cases, target))
    if cases.counts is None:
        return roles
    # What numbers the rows shows only in the rows as they were given.
    given = roles_by_values(frame, replace(target, codes=np.zeros(len(frame), np.intp)))
    unnumbered = CodedTable(frame).unnumbered()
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
