"""The cases behind a table's rows: how many each row holds, whose they are, and when they came."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from logreg.arrays import Codes, Mask
from logreg.core import Array
from logreg.data.missing_codes import without_codes
from logreg.data.spellings import class_spellings, respelt
from logreg.data.structure.order import as_times
from logreg.data.structure.table import CodedTable
from logreg.data.values import as_numbers
from logreg.data.weighted import noun_for, take
from logreg.errors import InputError
from logreg.words import plain_number, quoted

if TYPE_CHECKING:
    from logreg.model.specification import Specification

MOST_CASES = 10**15  # Floats count exactly up to here.


@dataclass(frozen=True, eq=False)
class Cases:
    """The table as it is modelled. Each array has one entry for each row of `frame`.

    Missing codes are blank, each class has one spelling, and rows with no cases are gone. A row of
    events out of trials has become two, of class 1 and of class 0, so nothing else knows of trials.
    """

    frame: pd.DataFrame
    source: Codes  # Each row's position in the table as it was given.
    counts: Array | None = None
    groups: Codes | None = None  # From 0, with none skipped.
    times: Codes | None = None  # Ranks from 0, which are equal for rows of one moment.
    spellings: Mapping[str, str] = field(default_factory=dict)  # The target's, that were changed.

    @property
    def split(self) -> Literal["random", "group", "time"]:
        if self.times is not None:
            return "time"
        return "random" if self.groups is None else "group"

    @property
    def noun(self) -> str:
        """What is counted on every page."""
        return noun_for(self.counts)


def cases_of(frame: pd.DataFrame, specification: "Specification") -> Cases:
    """The cases that the specification finds in the table."""
    whole = without_codes(frame, specification.missing_codes)
    return with_dependence(counted_cases(whole, specification), frame, specification)


def with_dependence(cases: Cases, frame: pd.DataFrame, specification: "Specification") -> Cases:
    """The counted cases of `frame`, with their groups and times."""
    groups, times = _groups(CodedTable(frame), specification), _times(frame, specification)
    if groups is not None and cases.counts is not None:
        groups = pd.factorize(groups[cases.source])[0]
    return replace(cases, groups=groups, times=take(times, cases.source))


def counted_cases(frame: pd.DataFrame, specification: "Specification") -> Cases:
    """The cases of a table whose codes are blank, without their groups and times."""
    target, count, trials = specification.target, specification.count, specification.trials
    spellings = class_spellings(frame[target], specification.positive) if trials is None else {}
    frame, source = respelt(frame, target, spellings), np.arange(len(frame))
    if count is None and trials is None:
        return Cases(frame, source, spellings=spellings)
    counts = np.ones(len(frame)) if count is None else _counts(frame[count], "a count of cases")
    if trials is not None:
        outcomes = _events_and_others(frame[target], frame[trials], specification.non_events)
        source, counts = source.repeat(2), (counts[:, None] * outcomes).ravel()
    held = counts > 0
    if not held.any() or counts[held].sum() > MOST_CASES:
        name = quoted(trials if count is None else count)
        raise InputError(f"{name} must add up to between 1 and {MOST_CASES:.0e} cases.")
    rows = frame.iloc[source[held]]
    if trials is not None:
        rows[target] = np.tile([1, 0], len(frame))[held]
    return Cases(rows, source[held], counts[held], spellings=spellings)


def _counts(column: pd.Series, role: str) -> Array:
    values = as_numbers(column)
    if column.dtype.kind in "mM" or np.isnan(values).all():
        raise InputError(f"{quoted(column.name)} holds no numbers, so it cannot be {role}.")
    if len(bad := values[(values < 0) | (values > np.floor(values))]):
        note = " Survey weights are not supported." if bad[0] > 0 else ""
        raise InputError(
            f"{quoted(column.name)} holds {plain_number(bad[0])}, so it cannot be {role}, which "
            f"is a whole number from 0 up.{note}"
        )
    return values


def _events_and_others(target: pd.Series, trials: pd.Series, non_events: bool) -> Array:
    totals = _counts(trials, "a number of trials")
    events = _counts(target, f"a number of events out of {quoted(trials.name)}")
    if non_events:
        return np.column_stack([events, totals])
    if len(over := np.flatnonzero(events > totals)):
        raise InputError(
            f"{quoted(target.name)} cannot be events out of {quoted(trials.name)}: one row has "
            f"{events[over[0]]:,.0f} out of {totals[over[0]]:,.0f}."
        )
    return np.column_stack([events, totals - events])


def _groups(table: CodedTable, specification: "Specification") -> Codes | None:
    name, within = specification.group, specification.group_within
    if name is None:
        return table.patterns(specification.copies) if specification.copies else None
    codes = table.patterns([name] if within is None else [name, within])
    if (blank := table[name].isna().to_numpy()).any():
        codes = with_blanks_apart(codes, blank)
    if codes.max() == 0:
        raise InputError(f"{quoted(name)} has only one value, so it cannot tell groups apart.")
    return codes


def with_blanks_apart(groups: Codes, blank: Mask) -> Codes:
    """The groups, with one for each blank row, since nothing says that those belong together."""
    return pd.factorize(np.where(blank, -1 - np.arange(len(groups)), groups))[0]


def _times(frame: pd.DataFrame, specification: "Specification") -> Codes | None:
    if specification.time is None:
        return np.arange(len(frame)) if specification.row_order else None
    times = as_times(without_codes(frame, specification.missing_codes)[specification.time])
    if not np.fmin.reduce(times) < np.fmax.reduce(times):
        raise InputError(
            f"{quoted(specification.time)} cannot be time: that needs dates or numbers that vary."
        )
    # A row of unknown date is never tested on, since it may not be a late one.
    return np.unique(np.nan_to_num(times, nan=np.nanmin(times)), return_inverse=True)[1]
