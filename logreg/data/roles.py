"""What each column is to the model by default: a number, a category, or left out, and why."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.core import Array
from logreg.data.identifiers import COUNTER, ID_NAME, ROW_NUMBER, SERIAL, identifier_reason
from logreg.data.leaks import find_leak, rough_levels
from logreg.data.target import TICK_BOX_BLANKS, Target, words_of
from logreg.data.values import as_levels, as_numbers, holds_numbers, is_text, level_key

SAMPLE_ROWS = 4000  # A sample rules most things out; only what it suspects is checked in full.
_CODED_CATEGORY = range(3, 7)
_MANY_LEVELS = 50
_FEWEST_ROWS = 5
_MOST_LEVELS = 100
DATES = "dates"
FREE_TEXT = "free text, which is not modelled"

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"-?\d{1,5}:\d\d(:\d\d)?([.,]\d+)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}([-/.])\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?/\d{4}"
    rf"|\d\d?[- ]{_MONTH}"
    rf"|([a-z]+,? )?(\d\d?(st|nd|rd|th|\.)?[- /]?)?{_MONTH}[- /]?(\d\d?(st|nd|rd|th)?,? )?\d{{2,4}}"
)
_DATE = re.compile(rf"({_DAY})(,?[ t]{_TIME})?|{_TIME}", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnRole:
    kind: Literal["number", "category"]  # What the column is if it is used.
    used: bool
    reason: str
    guess: bool = False  # A few whole numbers, which could be codes or amounts.
    counter: bool = False  # Taken for a row number or an ID by its values alone.
    leak: bool = False  # Whether it gives the target away, or nearly. It may be in use even so.
    label: bool = False  # Whether it names rows, or people, rather than describes them.
    plays: str | None = None  # Its part if it has one: count, trials, group or time.


def roles_by_values(frame: pd.DataFrame, target: Target) -> dict[Hashable, ColumnRole]:
    """The roles before any leak is looked for."""
    sample = _sample_rows(target)
    return {
        name: _role(column, column if sample is None else column.iloc[sample], target, place == 0)
        for place, (name, column) in enumerate(frame.items())
        if str(name) != target.name
    }


def with_leaks(
    frame: pd.DataFrame, target: Target, roles: dict[Hashable, ColumnRole]
) -> dict[Hashable, ColumnRole]:
    sample, marked, searched = _sample_rows(target), dict(roles), frame[list(roles)]
    for name, role in roles.items():
        # A column of too many levels to use is still worth naming for what it gives away.
        if not role.used and (role.label or role.reason in ("empty", "constant", DATES)):
            continue
        leak = find_leak(frame[name], role.kind, target, sample, searched)
        if leak and (role.used or leak.left_out):
            marked[name] = replace(role, used=not leak.left_out, leak=True, reason=leak.reason)
    return marked


def with_last_resort(roles: dict[Hashable, ColumnRole]) -> dict[Hashable, ColumnRole]:
    """The roles, where no column is usable with the leaks or else the row numbers in use."""
    if any(role.used for role in roles.values()):
        return roles
    leaks = [name for name, role in roles.items() if role.leak]
    names = leaks or [name for name, role in roles.items() if role.counter]
    reason = "{}, but no other column is usable"
    return roles | {
        name: replace(roles[name], used=True, reason=reason.format(roles[name].reason))
        for name in names
    }


def _sample_rows(target: Target) -> NDArray[np.intp] | None:
    """Rows from all over a large table, with every class among them however rare."""
    rows = len(target.codes)
    if rows <= SAMPLE_ROWS:
        return None
    spread = np.random.default_rng(0).integers(rows, size=SAMPLE_ROWS)
    firsts = [np.flatnonzero(target.codes == code)[:50] for code in range(len(target.classes))]
    drawn = np.sort(np.concatenate([spread, *firsts]))
    return drawn[np.diff(drawn, prepend=-1) > 0]  # np.unique hashes them, which is far slower.


def _role(column: pd.Series, sample: pd.Series, target: Target, first: bool) -> ColumnRole:
    if len(sample) < len(column) and sample.count() < SAMPLE_ROWS // 10:
        sample = column.dropna().iloc[:SAMPLE_ROWS]  # Too sparse for the sample to speak for it.
    if column.dtype.kind == "M":
        return ColumnRole("category", False, DATES)
    if column.dtype.kind in "iufm" or _holds_measurements(sample):
        return _number_role(column, sample, target, first)
    return _text_role(column, sample)


def _holds_measurements(sample: pd.Series) -> bool:
    """Whether text is numbers after all, as when pandas has read a column with one blank."""
    if not is_text(sample):
        return False
    some = [cell for cell in sample.array[:: len(sample) // 40 + 1].tolist() if not pd.isna(cell)]
    if len(some) >= 10 and not re.search(r"\d", "".join(map(str, some))):
        return False  # Sooner than a full reading would find.
    return holds_numbers(sample) and len(_distinct(sample)) >= _CODED_CATEGORY.stop


def _number_role(column: pd.Series, sample: pd.Series, target: Target, first: bool) -> ColumnRole:
    some = as_numbers(sample)[:50]
    if (some > np.floor(some)).any() and np.fmin.reduce(some) < np.fmax.reduce(some):
        return ColumnRole("number", True, "numbers")  # As most columns are, found sooner.
    seen = _distinct(sample)
    if len(seen) < _CODED_CATEGORY.stop:
        seen = _distinct(column)
    if len(seen) < 2:
        return _single_value_role(np.isnan(as_numbers(column)), "number")
    if np.any(seen != np.round(seen)):
        return ColumnRole("number", True, "numbers")

    words = words_of(column.name)
    if _are_dates(seen, words):
        return ColumnRole("number", False, DATES)
    if len(seen) > 2 and (reason := identifier_reason(column, target.codes, first=first)):
        counter = reason in (ROW_NUMBER, COUNTER, SERIAL)
        return ColumnRole("number", False, reason, counter=counter, label=True)
    if ID_NAME.search(words) and len(seen) > 2:
        return ColumnRole("category", True, "named like a code", guess=True)
    if len(seen) in _CODED_CATEGORY and len(seen) < sample.count():
        if _thins_out(as_numbers(column), seen):
            return ColumnRole("number", True, "thins out from 0, like a count", guess=True)
        return ColumnRole("category", True, f"only {len(seen)} different whole numbers", guess=True)
    return ColumnRole("number", True, "numbers")


def _are_dates(seen: Array, words: str) -> bool:
    """Whether whole numbers are dates: as 20240501, or days or seconds under a date's name."""
    low, high = seen.min(), seen.max()
    if low > 19e6 and high < 21e6 and len(seen) > 5:
        months, days = seen // 100 % 100, seen % 100
        if np.all((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)):
            return True
    if low > 1e9 and re.search(r"\b(at|time|created|updated)$", words):
        return True
    return bool(low > 10_000 and re.search(r"\b(date|timestamp|datum|fecha)\b", words))


def _distinct(column: pd.Series) -> Array:
    values = pd.unique(as_numbers(column))
    return values[~np.isnan(values)]


def _thins_out(values: Array, seen: Array) -> bool:
    """Whether 0 is commonest, and the top too rare for a level: it would separate by chance."""
    rows = [np.count_nonzero(values == value) for value in np.sort(seen)]
    thin = rows[0] == max(rows) and rows[-1] < min(_FEWEST_ROWS, rows[0] / 10)
    return bool(thin and seen.min() == 0)


def _text_role(column: pd.Series, sample: pd.Series) -> ColumnRole:
    codes, names = rough_levels(sample)
    if len({level_key(name) for name in names[:_MANY_LEVELS]}) < 2:
        levels = as_levels(column)
        codes, names = levels.codes, levels.categories.tolist()
    if len(names) < 2:
        return _single_value_role(codes < 0, "category")
    filled, some = np.count_nonzero(codes >= 0), names[:: len(names) // 200 + 1]
    if sum(_DATE.fullmatch(name) is not None for name in some) > 0.8 * len(some):
        return ColumnRole("category", False, DATES)

    words = sum(len(name.split()) for name in some) / len(some)
    if len(names) > _MANY_LEVELS and words >= 5:
        return ColumnRole("category", False, FREE_TEXT)
    if len(names) > _MANY_LEVELS and ID_NAME.search(words_of(column.name)):
        return ColumnRole("category", False, "an ID or a name", label=True)
    hardly_repeats = len(names) > max(10, filled / 2) or 3 < len(names) == filled
    if hardly_repeats and (
        len(names) == filled or column.astype("str").nunique() > column.count() / 2
    ):
        if words >= 3:
            return ColumnRole("category", False, FREE_TEXT)
        return ColumnRole("category", False, "hardly repeats, like an ID or a name", label=True)
    if len(names) > _MOST_LEVELS:
        about = "" if len(sample) == len(column) else "at least "
        return ColumnRole("category", False, f"{about}{len(names):,} levels, too many to estimate")
    return ColumnRole("category", True, "true or false" if column.dtype.kind == "b" else "text")


def _single_value_role(
    missing: NDArray[np.bool_], kind: Literal["number", "category"]
) -> ColumnRole:
    if missing.all():
        return ColumnRole(kind, False, "empty")
    if missing.mean() < TICK_BOX_BLANKS:
        return ColumnRole(kind, False, "constant")
    return ColumnRole("category", True, "one value or blank, like a tick box")
