"""What each column is to the model by default: a number, a category, or left out, and why."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from logreg.data.leaks import gives_target
from logreg.data.target import Target, name_words
from logreg.data.values import as_levels, as_numbers

SAMPLE_ROWS = 4000  # A sample rules most things out; only what it suspects is checked in full.
_CODED_CATEGORY = range(3, 7)
_MANY_LEVELS = 50
_FEWEST_ROWS = 5
_EXPECTED_REPEATS = 12  # A measurement shows none of this many repeats once in 160,000 tables.
_LEAK_REASON = "alone gives the target perfectly"
_COUNTER_REASON = "never repeats, like a row number or an ID"
_TREND = 3.5  # Standard errors. A row number's mean differs so in a class once in 2,000 times.

# Names that mark a label however often it repeats, and names that do only if it hardly repeats.
_LABEL_NAME = re.compile(r"^id\b|\b(id|uuid|guid|name|surname|zip|zipcode|zip code|postcode)$")
_SERIAL_NAME = re.compile(
    r"(\b(no|nr|num|number|code|key|ref|serial|phone)|(customer|user|patient|passenger)id|#)$"
    r"|^(unnamed|index|idx|row|rownames|obs|case|subject|patient|participant|record)$"
)
# Names under which 1, 2, 3, ... is an amount, and no row number.
_AMOUNT_NAME = re.compile(
    r"\b(dos(e|age)|age|time|(second|minute|hour|day|week|month|year)s?|duration|tenure|distance"
    r"|temp(erature)?|pressure|conc(entration)?|level|score|size|length|height|depth|weight|load"
    r"|speed|price|amount|quantity|percent(ile)?|[mk]?g|ml|[mck]m)\b"
)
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
    counter: bool = False  # Whole numbers that never repeat, under a name that does not say why.
    leak: bool = False


def suggest_roles(frame: pd.DataFrame, target: Target) -> dict[Hashable, ColumnRole]:
    """A role for every column but the target."""
    sample, width = _sample_rows(target), frame.shape[1]
    roles = {}
    for name, column in frame.items():
        if str(name) == target.name:
            continue
        role = _role(column, column.iloc[sample])
        if role.used and gives_target(column, role.kind, target, sample, width):
            role = replace(role, used=False, leak=True, reason=_LEAK_REASON)
        elif role.counter and _has_trend(as_numbers(column), target.codes):
            # Unless it is the order of a table that is sorted by class.
            used = not gives_target(column, role.kind, target, sample, width)
            reason = "never repeats, like a row number, but the target changes along it"
            role = replace(role, used=True, reason=reason) if used else role
        roles[name] = role
    for last_resort in (_LEAK_REASON, _COUNTER_REASON):
        if not any(role.used for role in roles.values()):
            reason = f"{last_resort}, but no other column is usable"
            for name, role in roles.items():
                if role.reason == last_resort:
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
    if _holds_measurements(sample):
        return _number_role(column, sample)
    return _text_role(column, sample)


def _holds_measurements(sample: pd.Series) -> bool:
    """Whether text is numbers after all, as when pandas has read a column with one blank."""
    if sample.dtype != object and not isinstance(sample.dtype, pd.StringDtype):
        return False
    # Imported here, so that the built-in data sets do not wait for the reader.
    from logreg.data.reading.columns import convert

    values = convert(pa.chunked_array(sample.astype("str")), ".").values
    return values.dtype.kind in "if" and len(_distinct(sample)) >= _CODED_CATEGORY.stop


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
    if rarely_repeats and not _AMOUNT_NAME.search(words) and _is_counter(as_numbers(column)):
        return ColumnRole("number", False, _COUNTER_REASON, counter=True)
    if len(seen) in _CODED_CATEGORY and len(seen) < sample.count():
        if _thins_out(as_numbers(column), seen):
            return ColumnRole("number", True, "thins out from 0, like a count", guess=True)
        return ColumnRole("category", True, f"only {len(seen)} different whole numbers", guess=True)
    return ColumnRole("number", True, "numbers")


def _distinct(column: pd.Series) -> NDArray[np.float64]:
    values = pd.unique(as_numbers(column))
    return values[~np.isnan(values)]


def _thins_out(values: NDArray[np.float64], seen: NDArray[np.float64]) -> bool:
    """Whether 0 is commonest, and the top too rare for a level: it would separate by chance."""
    rows = [np.count_nonzero(values == value) for value in np.sort(seen)]
    thin = rows[0] == max(rows) and rows[-1] < min(_FEWEST_ROWS, rows[0] / 10)
    return bool(thin and seen.min() == 0)


def _is_counter(values: NDArray[np.float64]) -> bool:
    """Whether whole numbers lie so close together that a measurement would have repeated."""
    values = values[~np.isnan(values)]
    if len(values) >= 10 and values[0] in (0, 1) and np.all(np.diff(values[:100]) == 1):
        return pd.Index(values).is_unique
    # The birthday problem: n draws from `span` values repeat about n² / (2 span) times.
    enough = math.sqrt(2 * _EXPECTED_REPEATS * (float(values.max()) - float(values.min()) + 1))
    if len(values) < enough:
        return False
    return all(pd.Index(part).is_unique for part in (values[: int(enough)], values))


def _has_trend(values: NDArray[np.float64], classes: NDArray[np.intp]) -> bool:
    """Whether some class has higher or lower values than chance would give it."""
    known = (classes >= 0) & ~np.isnan(values)
    if not known.any():
        return False
    centred, counts = values[known] - values[known].mean(), np.bincount(classes[known])
    chance = centred.std() * np.sqrt(counts * (1 - counts / len(centred)))
    return bool(np.any(np.abs(np.bincount(classes[known], centred)) > _TREND * chance + 1e-6))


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
    if hardly_repeats and (
        len(names) == filled or column.astype("str").nunique() > column.count() / 2
    ):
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
