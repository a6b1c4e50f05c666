"""An ID that repeats: the same person, or the same thing, in several rows."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.arrays import Codes
from logreg.data.identifiers import AMOUNT_NAME
from logreg.data.structure.order import CALENDAR_NAME
from logreg.data.structure.table import (
    JUDGED_ROWS,
    CodedTable,
    Guess,
    agreement,
    is_time_series,
    joined,
    pairs_within,
    runs,
)
from logreg.data.target import words_of
from logreg.data.values import as_numbers
from logreg.words import quoted

_FEWEST_NAMED, _FEWEST_UNNAMED = 10, 20  # Fewer groups are better used as a category.
_MANY = 50
_JUDGED_GROUPS, _JUDGED_COLUMNS = 1000, 30
_UNLIKELY = 12  # Events that chance would have given, where none is seen.

_WHO = (
    r"(subj(ect)?|pat(ient)?|pt|participant|person|individual|respondent|customer|cust|client|user"
    r"|member|student|pupil|child|employee|household|hh|family|account|animal|mouse|cluster|proband"
    r"|kunden?|teilnehmer|paciente|cliente|sujeto|sujet|paziente|пациент|клиент|患者)"
)
_PERSON_NAME = re.compile(
    rf"^(id|pid|uid|mrn|usubjid|idn[or]|{_WHO} ?(id|n[or]|num(ber)?|code|#)?)$"
)
_ID_NAME = re.compile(r"^id\b|\b(id|uuid|guid)$")
_NOT_WHO = re.compile(r"\b(zip|zipcode|postcode|visit|wave|period|trial|round|item|date|quarter)\b")
_CODE = re.compile(r"\D{0,12}\d{2,}\D{0,2}|[0-9a-f-]{8,}", re.IGNORECASE)


@dataclass(frozen=True)
class _GroupSigns:
    together: bool  # Each value's rows are neighbours.
    visit: list[Hashable]  # Columns that never repeat within a value, as a visit's number.
    traits: list[Hashable]  # Columns that never change within a value, as a person's sex.

    @property
    def count(self) -> int:
        return self.together + bool(self.visit) + min(len(self.traits), 2)


def guess_group(
    table: CodedTable, candidates: Sequence[Hashable], others: Sequence[Hashable], classes: Codes
) -> Guess | None:
    """The repeated ID, then the column in which its numbers start again, if there is one."""
    found = []
    for place, name in enumerate(candidates):
        words = words_of(name)
        named = 2 if _PERSON_NAME.search(words) else int(bool(_ID_NAME.search(words)))
        if not (named or place < _JUDGED_COLUMNS) or not _could_be_id(table, name, named):
            continue
        rows, head = _whole_groups(table, name), table.head(JUDGED_ROWS)
        is_head = len(rows) == len(head) and rows[-1] == len(head) - 1
        part = head if is_head else table.rows(rows)
        beside = [other for other in others if other != name][:_JUDGED_COLUMNS]
        if signs := _judge(part, name, beside, named, classes[rows]):
            is_sure = signs.together or bool(signs.traits)
            rank = is_sure, named, signs.together, signs.count, -place
            found.append((rank, name, signs, part, beside))
    if not found:
        return None
    _, name, signs, part, beside = max(found, key=lambda each: each[0])
    within = () if signs.traits else tuple(_numbered_within(part, name, beside))[:1]
    if within:
        reason = f"it repeats like an ID, and its numbers start again in each {quoted(within[0])}"
    elif signs.visit:
        reason = f"it repeats like an ID, once for each {quoted(signs.visit[0])}"
    elif signs.traits:
        reason = f"it repeats like an ID, and always with the same {quoted(signs.traits[0])}"
    else:
        reason = "it is an ID, and it repeats"
    return Guess((name, *within), reason)


def _could_be_id(table: CodedTable, name: Hashable, named: int) -> bool:
    words, head = words_of(name), table.head(JUDGED_ROWS)
    if head[name].dtype.kind in "bmM" or _NOT_WHO.search(words):
        return False
    if head.is_numeric(name):
        values = head.whole_numbers(name)
        if values is None or (AMOUNT_NAME.search(words) and not named):
            return False
        low, high = np.nanmin(values), np.nanmax(values)
        numbered = low <= 1 and head.distinct(name) > high / 2
        together = runs(head.codes(name)) == head.distinct(name) > _MANY
        if not (named or numbered or together or low >= 100) or (
            not named and 1800 <= low <= high <= 2100
        ):
            return False
        if head.distinct(name) == len(head) and table[name].is_monotonic_increasing:
            return head is not table and not table[name].is_unique
    together = runs(head.codes(name)) == head.distinct(name)
    balanced = np.ptp(np.bincount(head.codes(name))) <= 1
    fewest = _FEWEST_NAMED if named or together or balanced else _FEWEST_UNNAMED
    return head.distinct(name) >= fewest or _has_long_runs(table, name)


def _has_long_runs(table: CodedTable, name: Hashable) -> bool:
    """Whether a large table opens with so many rows of each value that few values show."""
    head = table.head(JUDGED_ROWS)
    return head is not table and runs(head.codes(name)) == head.distinct(name) < _MANY


def _whole_groups(table: CodedTable, name: Hashable) -> Codes:
    """The rows to judge by: those with a value, and of a large table those of its first values."""
    head = table.head(JUDGED_ROWS)
    if _has_long_runs(table, name):
        return np.flatnonzero(pd.notna(table[name].array))[:: len(table) // JUDGED_ROWS]
    if len(table) == len(head) or head.distinct(name) < _JUDGED_GROUPS:
        return np.flatnonzero(pd.notna(head[name].array))
    # So many values may well repeat only further down.
    firsts = head[name][head.codes(name) < _JUDGED_GROUPS].dropna()
    return np.flatnonzero(table[name].isin(firsts))[: 4 * JUDGED_ROWS]


def _judge(
    table: CodedTable, name: Hashable, others: list[Hashable], named: int, classes: Codes
) -> _GroupSigns | None:
    """The signs that the column is a repeated ID, if they are enough."""
    if not len(table):
        return None
    codes, groups = table.codes(name), table.distinct(name)
    sizes = np.bincount(codes)
    # Where each value has one class, as each animal has one diet, it can be no predictor.
    one_class = _is_constant_within(codes, classes + 1)
    if groups < _FEWEST_NAMED or groups > 0.98 * len(table):
        return None
    if sizes.max() > 0.3 * len(table) or (not named and np.mean(sizes[codes] > 1) < 0.8):
        return None
    numeric = table.is_numeric(name)
    coded = not numeric and all(_CODE.fullmatch(str(cell)) for cell in table[name].iloc[:50])
    visit = [other for other in others if _never_repeats_within(codes, table.codes(other))]
    traits = [other for other in others if _is_trait(table, name, other, visited=bool(visit))]
    signs = _GroupSigns(runs(codes) <= 1.05 * groups, visit, traits)
    # In a panel, each firm or country is followed through the years. But so is each month.
    in_blocks = signs.together and np.ptp(sizes) == 0
    panel = not _is_time(table, name) and (
        any(_is_time(table, other) for other in visit)
        or (in_blocks and not numeric and is_time_series(table.frame[others], codes))
    )
    if groups < _FEWEST_UNNAMED and not (named == 2 or one_class or panel):
        return None
    if named:
        # A subject may be a school subject, and a store's ID a category.
        even = sizes.max() <= 2.5 * sizes.mean()  # And a family may be a number of people.
        sure = groups > _MANY or (named == 2 and even and (numeric or coded))
        return signs if sure or panel or signs.count >= 3 - named else None
    if one_class and signs.together and signs.visit:
        return signs
    if numeric and not signs.traits and groups <= _MANY and _has_slope(table, name, classes):
        return None  # Doses, each with its replicates.
    if table.patterns([name, *others]).max() < 1.2 * groups:
        return None  # Its rows are only copies, in which every column repeats.
    if panel or groups < _FEWEST_UNNAMED:
        return signs if panel else None
    regular = coded or numeric or np.ptp(sizes) == 0  # Sorted makers of cars are not.
    enough = signs.count + coded >= 2 and (
        bool(signs.visit) or groups > _MANY or (signs.together and regular)
    )
    return signs if enough else None


def _is_time(table: CodedTable, name: Hashable) -> bool:
    words = words_of(name)
    return table[name].dtype.kind == "M" or bool(CALENDAR_NAME.search(words) or words == "date")


def _never_repeats_within(groups: Codes, values: Codes) -> bool:
    by_chance = pairs_within(groups) * agreement(values)
    return by_chance >= _UNLIKELY and pairs_within(joined(groups, values)) <= by_chance / 100


def _is_constant_within(groups: Codes, values: Codes) -> bool:
    typical = np.empty(groups.max() + 1, np.intp)
    typical[groups] = values
    by_chance = (len(groups) - len(typical)) * (1 - agreement(values))
    changed = int(np.count_nonzero(values != typical[groups]))
    return by_chance >= _UNLIKELY and changed <= by_chance / 50


def _is_trait(table: CodedTable, name: Hashable, other: Hashable, *, visited: bool) -> bool:
    """Whether the other column is constant within the ID, and is not just worked out from it."""
    codes = table.codes(other)
    if table.distinct(other) >= table.distinct(name):
        return False
    if not _is_constant_within(table.codes(name), codes):
        return False
    if not table.is_numeric(name):
        return True
    # Bands of a number, or its square, follow its order. So do arms whose members were numbered.
    values, groups = as_numbers(table[name]), table.distinct(name)
    numbered = groups > _MANY or (visited and values.min() == 1 and values.max() == groups)
    return runs(codes[np.argsort(values)]) > 2 * table.distinct(other) - 1 or (
        numbered and runs(table.codes(name)) == groups
    )


def _has_slope(table: CodedTable, name: Hashable, classes: Codes) -> bool:
    """Whether the first class's share rises or falls along the column's values."""
    codes = table.codes(name)
    values, shares = (
        np.bincount(codes, each) / np.bincount(codes)
        for each in (as_numbers(table[name]), classes == classes[0])
    )
    return bool(np.ptp(shares) and np.corrcoef(values, shares)[0, 1] ** 2 * len(values) > 4)


def _numbered_within(
    table: CodedTable, name: Hashable, others: list[Hashable]
) -> Iterator[Hashable]:
    """Columns, such as a centre, in each of whose values the same ID is somebody else."""
    for within in others:
        if not _is_constant_within(table.codes(name), table.codes(within)):
            pairs = table.patterns([name, within])
            if table.distinct(within) <= table.distinct(name) and any(
                _is_constant_within(pairs, table.codes(trait))
                and not _is_constant_within(table.codes(within), table.codes(trait))
                for trait in others
                if runs(table.codes(within)) == table.distinct(within)
            ):
                yield within
