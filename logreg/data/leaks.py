"""Columns that give the target away, and so were probably filled in once it was known."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.data.target import Target
from logreg.data.values import as_levels, as_numbers

_LEAK_CHANCE = 1e-4  # How rarely a table of unrelated columns may be said to have a leak.


def gives_target(
    column: pd.Series, kind: str, target: Target, sample: NDArray[np.intp], columns: int
) -> bool:
    """Whether the column alone gives every row's class, and too neatly for that to be luck."""
    # A number gives the class by cut-offs or, like a category, value by value.
    for ordered in (True, False) if kind == "number" else (False,):
        chances = (
            _log_chance_of_fit(_values(column.iloc[rows], kind), target.codes[rows], ordered)
            for rows in (sample, slice(None))
        )
        if all(chance < math.log(_LEAK_CHANCE / columns) for chance in chances):
            return True
    return False


def _values(column: pd.Series, kind: str) -> NDArray[np.float64]:
    if kind == "number":
        return as_numbers(column)
    codes = as_levels(column).codes
    return np.where(codes < 0, np.nan, codes)


def _log_chance_of_fit(
    values: NDArray[np.float64], classes: NDArray[np.intp], ordered: bool
) -> float:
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
