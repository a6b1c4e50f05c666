"""The order of the rows: by a date, or with an outcome that drifts along them."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from logreg.arrays import Codes
from logreg.core import Array
from logreg.data.structure.table import CodedTable, Guess, runs
from logreg.data.target import words_of
from logreg.data.values import as_numbers, learn_style, read_dates
from logreg.words import quoted

_JUDGED_ROWS = 2000
_FEWEST_DATES = 4
_IN_ORDER = 0.97  # The correlation of a date's rank with its row's. A few late entries may stray.
_BLOCKS = 10
_DRIFT_CHI_SQUARE = 40.0  # With nine degrees of freedom, chance passes it once in 130,000 tables.
_DRIFT_SHARE = 0.02  # Of the outcome's variance that the blocks explain.
_BIRTH = re.compile(r"birth|\b(dob|born|geburt\w*|naissance|nacimiento)\b")
CALENDAR_NAME = re.compile(
    r"\b(year|yr|month|week|day|quarter|period|time|season|wave|jahr|année|año)\b"
)


def as_times(column: pd.Series) -> Array:
    """Numbers that grow with time, or NaN: a column's own numbers, or its dates as days."""
    if column.dtype.kind in "iufmM":
        return as_numbers(column)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        return np.where(column.isna(), np.nan, column.cat.codes)
    return as_numbers(read_dates(column, learn_style(column)))


def guess_time(table: CodedTable, dates: Sequence[Hashable], classes: Codes | None) -> Guess | None:
    """The date column that the table is in order of, earliest or latest first."""
    for name in dates:
        if _BIRTH.search(words_of(name)):
            continue
        times = as_times(table[name].iloc[:: len(table) // _JUDGED_ROWS + 1])
        known = times[~np.isnan(times)]
        if len(known) < 0.9 * len(times) or len(np.unique(known)) < _FEWEST_DATES:
            continue
        ranks = np.searchsorted(np.sort(known), known)
        # Against the same ranks in order, so that ties cost nothing.
        for order, first in ((np.sort(ranks), "earliest"), (np.sort(ranks)[::-1], "latest")):
            if np.corrcoef(ranks, order)[0, 1] >= _IN_ORDER:
                if classes is not None and runs(classes) == classes.max() + 1:
                    return None  # Each class has a period of its own, so the past cannot teach.
                return Guess((name,), f"the table is in order of this date, {first} first")
    return None


def guess_drift(
    table: CodedTable, columns: Sequence[Hashable], classes: Codes, names: Sequence[str]
) -> Guess | None:
    """Whether a class's share changes along the rows, with any year or such that they follow."""
    classes = classes[classes >= 0]
    if len(classes) < 10 * _BLOCKS:
        return None
    blocks = np.arange(len(classes)) * _BLOCKS // len(classes)
    counts = np.bincount(blocks * len(names) + classes, minlength=_BLOCKS * len(names))
    counts = counts.reshape(_BLOCKS, -1)
    sizes, overall = counts.sum(axis=1), counts.sum(axis=0) / len(classes)
    shares, spread = counts / sizes[:, None], (overall * (1 - overall)).clip(1e-12)
    chi_square = np.where(overall * sizes[0] >= 3, sizes @ (shares - overall) ** 2 / spread, 0)
    drifting = len(names) - 1 if len(names) == 2 else int(chi_square.argmax())
    if chi_square[drifting] < max(_DRIFT_CHI_SQUARE, _DRIFT_SHARE * len(classes)):
        return None
    if runs(classes) < 0.2 * len(classes) * spread.sum():
        return None  # The rows are sorted by class.
    keys = [name for name in columns if _is_sorted_by(table, name)]
    calendar = [n for n in keys if table.is_numeric(n) and CALENDAR_NAME.search(words_of(n))]
    if keys and not calendar:
        return None  # They are sorted by a predictor, which accounts for the change.
    along = shares[:, drifting]
    earlier, later = along[sorted((along.argmin(), along.argmax()))]
    reason = f"along the rows, the share of {quoted(names[drifting])} goes from {earlier:.0%} in "
    return Guess(tuple(calendar[:1]), reason + f"one tenth to {later:.0%} in a later one")


def _is_sorted_by(table: CodedTable, name: Hashable) -> bool:
    if not table.is_numeric(name):
        return 1 < runs(table.codes(name)) == table.distinct(name)
    steps = np.diff(as_numbers(table[name]))
    return bool((steps > 0).any() != (steps < 0).any())
