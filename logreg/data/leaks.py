"""Columns that give the target away, and so were probably filled in once it was known."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from logreg.arrays import Codes
from logreg.core import Array
from logreg.data.structure.table import is_time_series, trend
from logreg.data.target import Target
from logreg.data.values import as_numbers

_LEAK_CHANCE = 1e-4  # How rarely a table of unrelated columns may be said to have a leak.
# How much of the agreement that chance leaves open a rule must reach: Cohen's kappa.
_NEARLY = 0.85
_NEARLY_FOR_A_FLAG = 0.95  # In a column of 0 and 1, zero is an answer like any other.
_MOST_CODES = 30  # More different numbers are measurements, which repeat only in copied rows.
_FIRST_LOOK = 300  # Rows in which classes that are mixed clear a column.
_FEWEST_ROWS = 10  # Of each side of a rule, for it to be more than luck.
_NONE = {"0", "0.0", "-", "–", "--", ".", "?", "na", "n/a", "null", "none", "not applicable"}


@dataclass(frozen=True)
class Leak:
    reason: str
    left_out: bool


def find_leak(
    column: pd.Series,
    kind: str,
    target: Target,
    sample: NDArray[np.intp] | None,
    searched: pd.DataFrame,
) -> Leak | None:
    """How the column, one of those `searched`, alone gives the target away, if it does."""
    values = _values(column, kind, sample)
    classes = target.codes if sample is None else target.codes[sample]
    if classes.min() < 0:
        values, classes = values[classes >= 0], classes[classes >= 0]
    some = slice(None, None, len(values) // _FIRST_LOOK + 1)
    if _is_well_mixed(values[some], classes[some]):
        return _gives_by_absence(values, classes)
    # A number gives the class by cut-offs or, like a category, value by value.
    coded = kind == "category" or len(pd.unique(values)) <= _MOST_CODES
    luck = math.log(_LEAK_CHANCE / (searched.shape[1] + 1))
    for ordered in ([True] if kind == "number" else []) + ([False] if coded else []):
        if _log_chance_of_fit(values, classes, ordered) < luck:
            rows = _independent_rows(column, searched, target.codes)
            if _log_chance_of_fit(_values(column, kind)[rows], target.codes[rows], ordered) < luck:
                return Leak("alone gives the target perfectly", True)
    return _gives_by_absence(values, classes) or _nearly_gives(values, classes, kind)


def _independent_rows(
    column: pd.Series, searched: pd.DataFrame, classes: Codes
) -> NDArray[np.intp] | slice:
    """The rows that are separate evidence: all, or in a time series one for each run of a class.

    Whatever grows with time sets the early rows apart from the late ones, and leaks nothing.
    """
    trends = column.dtype.kind in "iuf" and len(trend(column, classes))
    if trends and is_time_series(searched, classes):
        return np.flatnonzero(np.diff(classes, prepend=-2))
    return slice(None)


def _is_well_mixed(values: Array, classes: Codes) -> bool:
    """Whether classes alternate along the sorted values. One sort so clears most columns."""
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    if len(order) < 2 * _FEWEST_ROWS:
        return False
    values, classes = values[order], classes[order]
    changes, ties = classes[1:] != classes[:-1], values[1:] == values[:-1]
    shares = np.bincount(classes) / len(classes)
    alternate = np.count_nonzero(changes) > len(shares) + (1 - shares @ shares) * len(classes) / 2
    return bool(alternate and (np.count_nonzero(ties) < len(ties) / 2 or (changes & ties).any()))


def _gives_by_absence(values: Array, classes: Codes) -> Leak | None:
    """The leak of a column that is filled in only after the outcome, as a refund is."""
    if np.count_nonzero((abs(values) > 0) & (values != -1)) > len(values) - _FEWEST_ROWS:
        return None
    blank, sizes = np.isnan(values), np.bincount(classes)
    rules = {"blank": blank}
    if len(sizes) == 2:  # Among many classes, zeros often mark one.
        # Below numbers that are never negative, -1 stands for "none" as well.
        zero = (values == 0) | ((values == -1) & (values[values < 0] == -1).all())
        rules["blank or zero" if blank.any() else "zero"] = blank | zero
    for words, absent in rules.items():
        present = len(values) - absent.sum()
        if not _FEWEST_ROWS <= present <= len(values) - _FEWEST_ROWS:
            continue
        held = np.bincount(classes[~absent], minlength=len(sizes))
        flag = words != "blank" and np.ptp(values[~absent]) == 0
        kappa = _kappa(held, present, sizes, len(values))
        if kappa.max() >= (_NEARLY_FOR_A_FLAG if flag else _NEARLY):
            return Leak(f"nearly gives the target by being {words} or not", True)
        if words == "blank" and _is_one_sided(held, sizes) and np.ptp(values[~absent]):
            return Leak("is hardly ever filled in but for one class", True)
    return None


def _is_one_sided(held: NDArray[np.intp], sizes: NDArray[np.intp]) -> bool:
    """Whether, of two classes, one has nearly all the values, as the dead have body numbers."""
    if len(sizes) != 2 or not sizes.all():
        return False
    rates = held / sizes
    own, other = rates.max(), rates.min()
    lopsided = (own >= 0.5 and other <= own / 25) or (own >= 0.1 and not other)
    # The other class would have had so many values at the same rate.
    return bool(lopsided and held.sum() * sizes[rates.argmin()] / sizes.sum() >= 2 * _FEWEST_ROWS)


def _nearly_gives(values: Array, classes: Codes, kind: str) -> Leak | None:
    """Whether one cut-off, or each level's commonest class, gets nearly every row right."""
    known = ~np.isnan(values)
    values, classes = values[known], classes[known]
    sizes = np.bincount(classes)
    if known.mean() < 0.5 or len(sizes) < 2 or np.sort(sizes)[-2] < _FEWEST_ROWS:
        return None
    if kind == "number" and len(sizes) == 2:
        order = np.argsort(values)
        cuts = np.flatnonzero(np.diff(values[order]))
        hits = np.cumsum(classes[order])[cuts]
        kappa = _kappa(hits, cuts + 1, sizes[1], len(values)).max(initial=0)
    else:
        levels = pd.factorize(values)[0]
        if 10 * levels.max() > len(levels):
            return None
        cells = np.bincount(
            levels * len(sizes) + classes, minlength=(levels.max() + 1) * len(sizes)
        )
        called = cells.reshape(-1, len(sizes)).argmax(axis=1)[levels]
        by_chance = np.bincount(called, minlength=len(sizes)) @ sizes / len(values) ** 2
        kappa = (np.mean(called == classes) - by_chance) / (1 - by_chance)
    return Leak("alone nearly gives the target", False) if kappa >= _NEARLY else None


def _kappa(hits: NDArray, called: ArrayLike, size: ArrayLike, rows: int) -> Array:
    """Cohen's kappa of a rule that picks `called` rows, `hits` in a class, or of its opposite."""
    picked, actual = np.divide(called, rows), np.divide(size, rows)
    excess = 2 * (hits / rows - picked * actual)
    wrong_by_chance = picked + actual - 2 * picked * actual
    return np.maximum(excess / wrong_by_chance, -excess / (1 - wrong_by_chance))


def rough_levels(column: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """Each cell's code, -1 if blank, and the names: unsorted, and with spellings left apart."""
    codes, cells = pd.factorize((column if column.dtype == "str" else column.astype("str")).array)
    names = [cell.strip() for cell in cells.tolist()]
    if all(names):
        return codes, names
    filled = np.array([*map(bool, names), False])
    return np.where(filled, np.cumsum(filled) - 1, -1)[codes], list(filter(None, names))


def _values(column: pd.Series, kind: str, rows: NDArray[np.intp] | None = None) -> Array:
    if rows is not None:
        if column.dtype == np.float64:  # Quicker than through pandas.
            values = column.to_numpy()[rows]
            return np.where(np.isinf(values), np.nan, values)
        column = column.take(rows)
    if kind == "number":
        return as_numbers(column)
    codes, names = rough_levels(column)
    # The levels that say "none" are the category's zero.
    numbers = [0 if name.casefold() in _NONE else place for place, name in enumerate(names, 1)]
    return np.array([*numbers, np.nan])[codes]


def _log_chance_of_fit(values: Array, classes: Codes, ordered: bool) -> float:
    """A bound on how often shuffled classes would fit the values as well. 0 if they do not fit."""
    values, classes = values[classes >= 0], classes[classes >= 0]
    missing = np.isnan(values)
    if missing.any() and np.ptp(classes[missing]) > 0:
        # Blanks in several classes say nothing, so a mostly filled column is judged without them.
        if missing.mean() > 0.5:
            return 0
        values, classes, missing = values[~missing], classes[~missing], missing[~missing]
    counts = np.bincount(classes)
    present = np.flatnonzero(counts)
    if ordered:
        groups = (values[(classes == code) & ~missing] for code in present)
        ranges = sorted((group.min(), group.max()) for group in groups if len(group))
        if any(low[1] >= high[0] for low, high in pairwise(ranges)):
            return 0
        pieces = len(ranges) + int(missing.any())
    else:
        levels = pd.factorize(values)[0]
        pieces = len(pd.unique(levels))
        # Levels of a row or two identify the rows, and so their classes, without leaking anything.
        if 4 * pieces > len(levels) or len(pd.unique(levels * len(counts) + classes)) > pieces:
            return 0
    # Each piece of the column can take any class, out of all the ways to arrange the classes.
    arrangements = math.lgamma(len(classes) + 1) - sum(math.lgamma(count + 1) for count in counts)
    return pieces * math.log(len(present)) - arrangements
