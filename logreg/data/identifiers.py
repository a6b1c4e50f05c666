"""Whole numbers that only name their rows: row numbers and IDs."""

import math
import re

import numpy as np
import pandas as pd

from logreg.arrays import Codes
from logreg.core import Array
from logreg.data.target import words_of
from logreg.data.values import as_numbers

NAMED_ID = "an ID or a row number"
# The reasons that rest on values alone, so that the Data page offers to reverse them.
ROW_NUMBER = "counts the rows, like a row number"
COUNTER = "never repeats, like a row number or an ID"
SERIAL = "long numbers that hardly repeat, like an ID"

_SAMPLE_ROWS = 4000
_EXPECTED_REPEATS = 12  # A measurement shows none of this many repeats once in 160,000 tables.
_TREND = 3.5  # Standard errors. An ID's mean differs so in a class once in 2,000 times.

# A name is not needed, but it settles what values cannot: 1, 2, 3 may be doses, and IDs may repeat.
ID_NAME = re.compile(r"^id\b|\b(id|uuid|guid|name|surname|zip|zipcode|zip code|postcode)$")
_SERIAL_NAME = re.compile(
    r"(customer|user|patient|passenger)id$"
    r"|^(unnamed|index|idx|row|rownames|obs|case|subject|patient|participant|record)$"
)
# These also end the names of amounts, as in "votes no" and "cell number", so the values must agree.
_SERIAL_ENDING = re.compile(r"(\b(no|nr|num|number|code|key|ref|serial|phone)|#)$")
AMOUNT_NAME = re.compile(
    r"\b(dos(e|age|is)|age|time|(second|minute|hour|day|week|month|year)s?|duration|tenure|distance"
    r"|temp(erature?)?|pressure|conc(entration)?|level|score|size|length|height|depth|weight|load"
    r"|speed|price|amount|quantity|percent(ile)?|[mk]?g|ml|[mck]m|rank|income|salary|revenue|sales"
    r"|cost|balance|population|area|alter|edad|idade|âge|età|tage?|días?|jours?|stunden|horas"
    r"|heures|доза|возраст|剂量|年龄|用量|年齢)\b"
)


def identifier_reason(column: pd.Series, classes: Codes, *, first: bool) -> str | None:
    """Why a column of whole numbers is a row number or an ID, or None if it is not one.

    `classes` holds the target's codes, and `first` says that the column opens its table.
    """
    numbers, words = as_numbers(column), words_of(column.name)
    values = numbers[~np.isnan(numbers)]
    sample = values[:: len(values) // _SAMPLE_ROWS + 1]
    distinct = len(pd.unique(sample))
    if distinct < 3:
        return None
    if ID_NAME.search(words) and distinct > min(50, len(sample) / 2):
        return "an ID"
    if distinct < 0.9 * len(sample):
        return None
    if _SERIAL_NAME.search(words) or (
        _SERIAL_ENDING.search(words) and (first or _look_issued(sample))
    ):
        return NAMED_ID
    if AMOUNT_NAME.search(words) or (values.min() >= 1600 and values.max() <= 2100):  # Or years.
        return None
    # A table sorted by class gives its row numbers a trend, so their order alone decides.
    if _counts_rows(values, first):
        return ROW_NUMBER
    if _never_repeats(values):
        reason = COUNTER
    elif _are_serials(sample, first, unnamed=words == "column"):
        reason = SERIAL
    else:
        return None
    in_order = first and reason == COUNTER and np.mean(np.diff(values) > 0) > 0.9
    return reason if in_order or not _has_trend(numbers, classes) else None


def _look_issued(values: Array) -> bool:
    """Whether numbers are in order, close-packed, long and of one length, or evenly spread."""
    steps, span, low = np.diff(values), np.ptp(values), values.min()
    if max(np.mean(steps > 0), np.mean(steps < 0)) > 0.9 or span < 3 * len(values):
        return True
    if low >= 10_000 and values.max() < 10 * low:
        return True
    # Amounts crowd around a typical one, or near zero. This is Kolmogorov's test at 1%.
    strays = np.abs((np.sort(values) - low) / span - np.linspace(0, 1, len(values)))
    return bool(len(values) >= 20 and strays.max() < max(0.1, 1.63 / math.sqrt(len(values))))


def _counts_rows(values: Array, first: bool) -> bool:
    """Whether the values go up by one a row, but for rows that have since been deleted."""
    steps = np.diff(values)
    if len(values) < (5 if first else 10) or steps.min() < 1:
        return False
    if first:
        return bool(np.mean(steps == 1) >= 0.8 and (values[0] <= 2 or len(values) >= 20))
    return bool(values[0] in (0, 1) and np.all(steps == 1))


def _never_repeats(values: Array) -> bool:
    """Whether the values lie so close together that a measurement would have repeated."""
    # The birthday problem: n draws from `span` values repeat about n² / (2 span) times.
    enough = math.sqrt(2 * _EXPECTED_REPEATS * (float(values.max()) - float(values.min()) + 1))
    if len(values) < enough:
        return False
    return all(pd.Index(part).is_unique for part in (values[: int(enough)], values))


def _are_serials(values: Array, first: bool, *, unnamed: bool) -> bool:
    """Whether the values are long, unrounded and of one length, as issued numbers are."""
    if len(values) < 15 or values.min() < 1 or np.mean(values % 10 == 0) > 0.5:
        return False
    digits = np.floor(np.log10(values)) + 1
    usual = np.median(digits)
    one_length = np.mean(digits == usual) >= 0.95
    if not first:
        return bool(one_length and usual >= 8)
    narrow = usual >= 5 and len(values) >= 50 and values.max() < 1.25 * values.min()
    return bool(narrow or (usual >= 6 and (one_length or unnamed)))


def _has_trend(values: Array, classes: Codes) -> bool:
    """Whether some class has higher or lower values than chance would give it."""
    known = (classes >= 0) & ~np.isnan(values)
    if not known.any():
        return False
    centred, counts = values[known] - values[known].mean(), np.bincount(classes[known])
    chance = centred.std() * np.sqrt(counts * (1 - counts / len(centred)))
    return bool(np.any(np.abs(np.bincount(classes[known], centred)) > _TREND * chance + 1e-6))
