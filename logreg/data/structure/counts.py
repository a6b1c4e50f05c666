"""Tables whose rows stand for many cases: a column of counts, or events out of a total."""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from logreg.core import Array
from logreg.data.identifiers import AMOUNT_NAME
from logreg.data.meanings import counted_event
from logreg.data.structure.table import (
    JUDGED_ROWS,
    CodedTable,
    Guess,
    agreement,
    joined,
    pairs_within,
)
from logreg.data.target import encode_target, words_of
from logreg.data.values import as_numbers
from logreg.errors import InputError
from logreg.words import quoted

# Counts are known without a telling name only in a table as small as a cross-tabulation.
_MOST_UNNAMED_ROWS, _MOST_UNNAMED_COLUMNS = 600, 10
_MOST_SCORES = 20
_COUNT_NAME = re.compile(
    r"(total |cell )?(freq\w*|counts?|cnt|n|num|number|cases|tally|total|size|wt|weights?|people"
    r"|persons|anzahl|häufigkeit|effectifs?|fréquence|nombre|frecuencia|recuento|conteggio|aantal"
    r"|antal|liczba|частота|количество|频数|人数|度数|件数)"
    r"|(n|no|num|number|count|#) (of )?(obs\w*|cases|people|persons|patients|subjects|rows|records)"
    r"|(count|freq)( of)? \w+"
)
_TOTAL_NAME = re.compile(
    r"m|((n|no|num|number|total) ?(of )?)?(n|num|number|size|count|cases|tot(al)?e?s?|trials|tested"
    r"|exposed|attempts|at risk|examined|treated|screened|sampled|(sample|group|batch|litter) size"
    r"|denominator|out of|subjects|patients|people|applicants|sent|impressions|visitors|gesamt"
    r"|totaal|всего|总数)"
)
_EVENTS_NAME = re.compile(
    r"^[rxyk]$|\b(events?|success(es)?|cases|deaths?|dead|died|killed|positives?|incidence|affected"
    r"|infected|surviv\w*|germinated|responders|admitted|conversions|clicks|hits|defects|failures)\b"
)
_SHARE_NAME = re.compile(r"\b(percent(age)?|pct|perc|prop(ortion)?|share|rate|fraction)\b|^p$|^$")
_UNIT_NAME = re.compile(r"\b(id|pair|stratum|subj(ect)?|patient|trial|rep(licate)?|run|block)\b")


def guess_count(
    table: CodedTable, target: Hashable, columns: Sequence[Hashable], candidates: Sequence[Hashable]
) -> Guess | None:
    """The candidate that counts cases, then any that are shares worked out from it.

    A table of counts lists each combination of its other columns once, and mostly once with each
    class. Among single cases, rows that were otherwise alike would often be of one class too.
    """
    few = len(columns) <= _MOST_UNNAMED_COLUMNS and len(table) <= _MOST_UNNAMED_ROWS
    head = table.head(JUDGED_ROWS)
    named = [name for name in candidates if _COUNT_NAME.fullmatch(words_of(name))]
    shares = [name for name in candidates if _is_share(table, name)] if named else []
    for name in named + [name for name in candidates if few and name not in named][::-1]:
        derived = shares if name in named else []
        others = [other for other in columns if other != name and other not in derived]
        if others and _counts_cases(table, head, name, target, others, named=name in named):
            reason = "the other columns list each combination once, as a table of counts does"
            return Guess((name, *derived), reason)
    return None


def _is_share(table: CodedTable, name: Hashable) -> bool:
    return table[name].dtype.kind == "f" and bool(_SHARE_NAME.search(words_of(name)))


def _counts_cases(
    table: CodedTable,
    head: CodedTable,
    name: Hashable,
    target: Hashable,
    others: list[Hashable],
    *,
    named: bool,
) -> bool:
    counts = head.whole_numbers(name)
    if (
        counts is None
        or np.nanmax(counts) < 2
        or (len(table) == len(head) and any(_never_repeats(head, n) for n in others))
    ):
        return False
    if head.is_numeric(target) and head.distinct(target) > np.clip(len(head) / 2, 3, _MOST_SCORES):
        return False  # Replicates differ in their number of events too.
    classes, alike = head.codes(target), head.patterns(others)
    if joined(alike, classes).max() + 1 < len(head) or table.whole_numbers(name) is None:
        return False
    if any(_UNIT_NAME.search(words_of(other)) for other in others):
        return False  # Each subject or block has each treatment once, and one measurement.
    paired = np.mean(np.bincount(alike)[alike] > 1)
    log_chance = pairs_within(alike) * math.log(max(agreement(classes), 1 / head.distinct(target)))
    if named and not AMOUNT_NAME.search(words_of(name)):
        return bool(paired >= 0.6 or log_chance < math.log(0.01))
    # A designed experiment with one measurement has the same shape, but measurements vary less.
    varied = np.nanstd(counts) > 0.35 * np.nanmean(counts) and len(set(counts)) >= 4
    measured = AMOUNT_NAME.search(words_of(name)) and not named
    complete = paired == 1 or (paired >= 0.75 and log_chance < math.log(1e-3))
    worded = len(others) > 1 and not any(map(head.is_numeric, others))
    tabulated = (head.distinct(target) == 2 or worded) and all(_is_margin(head, n) for n in others)
    return bool(complete and varied and tabulated and not measured and _uneven(head, name))


def _is_margin(table: CodedTable, name: Hashable) -> bool:
    """Whether a cross-tabulation could be by this column, which is then no ID of matched pairs."""
    amount = table[name].dtype.kind == "f" or AMOUNT_NAME.search(words_of(name))
    return table.distinct(name) <= 8 or bool(amount and table.is_numeric(name))


def _never_repeats(table: CodedTable, name: Hashable) -> bool:
    return table.distinct(name) == len(table)


def _uneven(table: CodedTable, name: Hashable) -> bool:
    """Whether the values are not the equally frequent levels of a designed experiment."""
    return bool(np.ptp(sizes := np.bincount(table.codes(name))) > 0 or sizes[0] == 1)


@dataclass(frozen=True)
class _TotalSigns:
    """The signs that a column, which the target never exceeds, is its total."""

    named: bool = False  # As a total.
    counted: bool = False  # The target is named as events are.
    reached: bool = False  # Some row's events are all of it.
    follows: bool = False  # Other rows' totals would have been exceeded.

    @property
    def count(self) -> int:
        return self.named + self.counted + (self.reached or self.follows)

    def outweigh_classes(self, rows: int) -> bool:
        capped = self.reached and self.follows
        return (capped and self.count > 1) or (self.named and self.counted and rows <= 100)


def guess_trials(table: CodedTable, target: Hashable, columns: Sequence[Hashable]) -> Guess | None:
    """The total that the target's whole numbers are events out of, or else the non-events."""
    events = table.whole_numbers(target)
    if events is None or np.nanmax(events) < 2:
        return None
    others = next((name for name in columns if are_non_events(table, target, name)), None)
    if others is not None:
        sums = events + as_numbers(table[others])
        for name in filter(table.is_numeric, columns):
            if np.array_equal(as_numbers(table[name]), sums, equal_nan=True):
                return Guess((name,), f"it is the sum of {quoted(target)} and {quoted(others)}")
        return Guess((others,), "the two are whole numbers, and are named as opposites")
    signs = {name: _signs_of_total(table, target, events, name) for name in columns}
    best = max(signs, key=lambda name: signs[name].count, default=None)
    if best is None or not signs[best].count:
        return None
    # Classes numbered 1, 2, 3 lie below most columns, so they need more than one sign.
    if _could_be_classes(table, target) and not signs[best].outweigh_classes(len(table)):
        return None
    return Guess((best,), f"{quoted(target)} is a whole number that never exceeds it")


def are_non_events(table: CodedTable, target: Hashable, name: Hashable) -> bool:
    """Whether the column counts the cases that the target does not, as `alive` beside `dead`."""
    if counted_event(str(target), str(name)) is None:
        return False
    if any(AMOUNT_NAME.search(w) or _SHARE_NAME.search(w) for w in map(words_of, (target, name))):
        return False
    events, others = table.whole_numbers(target), table.whole_numbers(name)
    if events is None or others is None:
        return False
    # Two ratings from 1 to 5, such as of a positive and a negative mood, count nothing.
    lowest, highest = np.nanmin([events, others]), np.nanmax([events, others])
    return bool(highest >= 2 and (lowest == 0 or highest > 10))


def _signs_of_total(
    table: CodedTable, target: Hashable, events: Array, name: Hashable
) -> _TotalSigns:
    totals, words = table.whole_numbers(name), words_of(name)
    if totals is None or np.any(events > totals) or table.distinct(target) < 3:
        return _TotalSigns()
    known = ~np.isnan(events + totals)
    events, totals = events[known], totals[known]
    if not known.any() or np.mean(events == totals) > 0.8:
        return _TotalSigns()
    # A measurement, or one of two marks that add up, is never a small share of its bound.
    plausible = np.any(events <= totals / 4) and not AMOUNT_NAME.search(words)
    reached = plausible and np.any((events == totals) & (totals > 2))
    within = 1 - np.searchsorted(np.sort(totals), events) / len(totals)
    follows = plausible and (
        np.log(within).sum() < math.log(1e-3) or (reached and not np.ptp(totals))
    )
    named, counted = _TOTAL_NAME.fullmatch(words), _EVENTS_NAME.search(words_of(target))
    return _TotalSigns(
        bool(named and (counted or np.any(abs(2 * events - totals) > totals / 4))),
        bool(counted and (named or reached or follows or "total" in words)),
        bool(reached),
        bool(follows),
    )


def worked_out_from(table: CodedTable, target: Hashable, trials: Hashable) -> list[Hashable]:
    """Columns that hold the events in another form: the other cases, or either's share."""
    head = table.head(JUDGED_ROWS)
    events, totals = as_numbers(head[target]), as_numbers(head[trials])
    if are_non_events(table, target, trials):
        totals = totals + events
    known = (totals > 0) & (events >= 0)
    events, totals = events[known], totals[known]
    shares = (events / totals, 1 - events / totals)
    forms = [
        (totals - events, 0.0),
        *((s, 0.006) for s in shares),
        *((100 * s, 0.6) for s in shares),
    ]
    return [
        name
        for name in table.frame.columns
        if name not in (target, trials) and table.is_numeric(name)
        if any(np.all(abs(as_numbers(head[name])[known] - form) <= gap) for form, gap in forms)
    ]


def _could_be_classes(table: CodedTable, target: Hashable) -> bool:
    try:
        return bool(np.median(encode_target(table[target]).sizes) >= 5)
    except InputError:
        return False


def events_column(table: CodedTable, *, last_resort: bool) -> Hashable | None:
    """The column to predict in a table of events out of a total.

    As a `last_resort`, where no column holds classes, one sign will do and names are not needed.
    """
    columns = table.unnumbered()
    for pair in permutations(columns, 2) if len(columns) <= _MOST_UNNAMED_COLUMNS else ():
        if counted_event(*map(str, pair)) == 0 and are_non_events(table, *pair):
            return pair[0]
    totals = [name for name in columns if _TOTAL_NAME.fullmatch(words_of(name))]
    unnamed = columns if last_resort and len(columns) <= _MOST_UNNAMED_COLUMNS else []
    scores = {}
    for name in reversed(columns) if totals or unnamed else ():
        events = table.whole_numbers(name)
        if name not in totals and events is not None and not AMOUNT_NAME.search(words_of(name)):
            signs = [_signs_of_total(table, name, events, total) for total in totals or unnamed]
            enough = (each for each in signs if totals or (each.reached and each.follows))
            scores[name] = max((each.count for each in enough), default=0)
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < (1 if last_resort else 2):
        return None
    return best if guess_trials(table, best, totals or unnamed) else None
