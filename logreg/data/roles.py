"""What each column is to the model by default: a number, a category, or left out, and why."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.data.target import Target, name_words
from logreg.data.values import as_levels, as_numbers

SAMPLE_ROWS = 4000  # A sample rules most things out; only what it suspects is checked in full.
_CODED_CATEGORY = range(3, 7)
_MANY_LEVELS = 50
_LEAK_CHANCE = 1e-4  # How rarely a table of unrelated columns may be said to have a leak.
_EXPECTED_REPEATS = 12  # A measurement shows none of this many repeats once in 160,000 tables.

# Names that mark a label however often it repeats, and names that do only if it hardly repeats.
_LABEL_NAME = re.compile(r"^id\b|\b(id|uuid|guid|name|surname|zip|zipcode|zip code|postcode)$")
_SERIAL_NAME = re.compile(
    r"(\b(no|nr|num|number|code|key|ref|serial|phone)|(customer|user|patient|passenger)id|#)$"
    r"|^(unnamed|index|idx|row|rownames|obs|case|subject|patient|participant|record)$"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}([-/.])\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d\d?/\d{4}"
    rf"|([a-z]+,? )?(\d\d?(st|nd|rd|th|\.)?[- /]?)?{_MONTH}[- /]?(\d\d?(st|nd|rd|th)?,? )?\d{{2,4}}"
)
_DATE = re.compile(rf"({_DAY})(,?[ t]{_TIME})?|{_TIME}", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnRole:
    kind: Literal["number", "category"]  # What the column is if it is used.
    used: bool
    reason: str
    guess: bool = False  # Small whole numbers, taken as a category.
    leak: bool = False


_COUNTER = ColumnRole("number", False, "never repeats, like a row number or an ID")


def suggest_roles(frame: pd.DataFrame, target: Target) -> dict[Hashable, ColumnRole]:
    """A role for every column but the target."""
    sample = _sample_rows(target)
    roles = {}
    for name, column in frame.items():
        if str(name) == target.name:
            continue
        role = _role(column, column.iloc[sample])
        if role.used and _leaks(column, role, target, sample, frame.shape[1]):
            role = replace(role, used=False, leak=True, reason="alone gives the target perfectly")
        roles[name] = role
    if not any(role.used for role in roles.values()):
        for name, role in roles.items():
            if role.leak:
                reason = f"{role.reason}, but no other column is usable"
                roles[name] = replace(role, used=True, reason=reason)
    return roles


def _sample_rows(target: Target) -> NDArray[np.intp]:
    """Rows from all over the table, with every class among them however rare."""
    rows = len(target.codes)
    if rows <= SAMPLE_ROWS:
        return np.arange(rows)
    spread = np.random.default_rng(0).integers(rows, size=SAMPLE_ROWS)
    firsts = [np.flatnonzero(target.codes == code)[:20] for code in range(len(target.classes))]
    return np.unique(np.concatenate([spread, *firsts]))


def _role(column: pd.Series, sample: pd.Series) -> ColumnRole:
    if sample.count() < SAMPLE_ROWS // 10:  # Too sparse for the sample to speak for it.
        sample = column.dropna().iloc[:SAMPLE_ROWS]
    if column.dtype.kind == "M":
        return ColumnRole("category", False, "dates")
    if column.dtype.kind in "iufm":
        return _number_role(column, sample)
    return _text_role(column, sample)


def _number_role(column: pd.Series, sample: pd.Series) -> ColumnRole:
    seen = _distinct(sample)
    if len(seen) < _CODED_CATEGORY.stop:
        seen = _distinct(column)
    if len(seen) < 2:
        return _single_value_role(np.isnan(as_numbers(column)), "number")
    if np.any(seen != np.round(seen)):
        return ColumnRole("number", True, "numbers")

    words = " ".join(name_words(column.name))
    rarely_repeats = len(seen) >= 0.9 * sample.count()
    if _LABEL_NAME.search(words) and len(seen) > 2:
        if len(seen) > min(_MANY_LEVELS, sample.count() / 2):
            return ColumnRole("number", False, "an ID")
        return ColumnRole("category", True, "named like a code", guess=True)
    if _SERIAL_NAME.search(words) and rarely_repeats:
        return ColumnRole("number", False, "an ID or a row number")
    if re.search(r"\b(date|timestamp)\b", words) and seen.min() > 10_000:
        return ColumnRole("number", False, "dates")
    if rarely_repeats and _is_counter(as_numbers(column)):
        return _COUNTER
    if len(seen) in _CODED_CATEGORY and len(seen) < sample.count():
        return ColumnRole("category", True, f"only {len(seen)} different whole numbers", guess=True)
    return ColumnRole("number", True, "numbers")


def _distinct(column: pd.Series) -> NDArray[np.float64]:
    values = pd.unique(as_numbers(column))
    return values[~np.isnan(values)]


def _is_counter(values: NDArray[np.float64]) -> bool:
    """Whether whole numbers lie so close together that a measurement would have repeated."""
    values = values[~np.isnan(values)]
    # The birthday problem: n draws from `span` values repeat about n² / (2 span) times.
    enough = math.sqrt(2 * _EXPECTED_REPEATS * (float(values.max()) - float(values.min()) + 1))
    if len(values) < enough:
        return False
    return all(pd.Index(part).is_unique for part in (values[: int(enough)], values))


def _text_role(column: pd.Series, sample: pd.Series) -> ColumnRole:
    levels = as_levels(sample)
    if len(levels.categories) < 2:
        levels = as_levels(column)
    names, filled = levels.categories, np.count_nonzero(levels.codes >= 0)
    if len(names) < 2:
        return _single_value_role(levels.codes < 0, "category")
    if (
        np.mean([_DATE.fullmatch(name) is not None for name in names[:: len(names) // 200 + 1]])
        > 0.8
    ):
        return ColumnRole("category", False, "dates")

    words = np.mean(names.str.count(" ")) + 1
    if len(names) > _MANY_LEVELS and words >= 5:
        return ColumnRole("category", False, "free text")
    if len(names) > _MANY_LEVELS and _LABEL_NAME.search(" ".join(name_words(column.name))):
        return ColumnRole("category", False, "an ID or a name")
    hardly_repeats = len(names) > max(10, filled / 2) or 3 < len(names) == filled
    if hardly_repeats and column.astype("str").nunique() > column.count() / 2:
        reason = "free text" if words >= 3 else "hardly repeats, like an ID or a name"
        return ColumnRole("category", False, reason)
    return ColumnRole("category", True, "true or false" if column.dtype.kind == "b" else "text")


def _single_value_role(
    missing: NDArray[np.bool_], kind: Literal["number", "category"]
) -> ColumnRole:
    if missing.all():
        return ColumnRole(kind, False, "empty")
    if missing.mean() < 0.1:
        return ColumnRole(kind, False, "constant")
    return ColumnRole("category", True, "one value or blank, like a tick box")


def _leaks(
    column: pd.Series, role: ColumnRole, target: Target, sample: NDArray[np.intp], columns: int
) -> bool:
    """Whether the column alone gives every row's class, and too neatly for that to be luck."""
    for rows in (sample, slice(None)):
        part, classes = column.iloc[rows], target.codes[rows]
        if role.kind == "number":
            values = as_numbers(part)
        else:
            codes = as_levels(part).codes
            values = np.where(codes < 0, np.nan, codes)
        values, classes = values[classes >= 0], classes[classes >= 0]
        log_chance = _log_chance_of_fit(values, classes, ordered=role.kind == "number")
        if log_chance is None:
            return False
    return log_chance is not None and log_chance < math.log(_LEAK_CHANCE / columns)


def _log_chance_of_fit(
    values: NDArray[np.float64], classes: NDArray[np.intp], ordered: bool
) -> float | None:
    """If the values give the classes, a bound on how often shuffled classes would fit as well."""
    missing = np.isnan(values)
    if missing.any() and np.ptp(classes[missing]) > 0:
        # Blanks in several classes say nothing, so a column that is mostly filled is judged without.
        if missing.mean() > 0.5:
            return None
        values, classes, missing = values[~missing], classes[~missing], missing[~missing]
    counts = np.bincount(classes)
    present = np.flatnonzero(counts)
    if ordered:
        groups = (values[(classes == code) & ~missing] for code in present)
        ranges = sorted((group.min(), group.max()) for group in groups if len(group))
        if any(low[1] >= high[0] for low, high in zip(ranges, ranges[1:], strict=False)):
            return None
        pieces = len(ranges) + missing.any()
    else:
        levels = np.where(missing, -1, values).astype(np.intp)
        pieces = len(pd.unique(levels))
        if len(pd.unique(levels * len(counts) + classes)) > pieces:
            return None
    # Each piece of the column can take any class, out of all the ways to arrange the classes.
    arrangements = math.lgamma(len(classes) + 1) - sum(math.lgamma(count + 1) for count in counts)
    return pieces * math.log(len(present)) - arrangements
