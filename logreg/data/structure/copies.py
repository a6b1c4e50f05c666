"""Copies of rows that chance cannot explain."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from logreg.arrays import Codes
from logreg.core import Array
from logreg.data.structure.table import CodedTable, Guess, agreement, joined, pairs_within
from logreg.data.values import as_numbers

_WORTHWHILE = 0.03  # The share of the rows that must be copies for scores to be flattered.
_FEWEST = 8
_JUDGED_ROWS = 4000


def guess_copies(table: CodedTable, target: Hashable, columns: Sequence[Hashable]) -> Guess | None:
    """The columns in which rows are copies, if far more rows have one than should."""
    if not columns or _surely_distinct(table, columns):
        return None
    alike = table.patterns(columns)
    rows = joined(alike, table.codes(target))
    sizes = np.bincount(rows)
    copies, copied = len(table) - len(sizes), np.count_nonzero(sizes > 1)
    if copies < _WORTHWHILE * len(table) or copied < _FEWEST:
        return None
    # Different cases that merely look alike would often differ in their class.
    differing = pairs_within(alike) - pairs_within(rows)
    if differing > 0.5 * pairs_within(alike) * (1 - agreement(table.codes(target))):
        return None
    if copied < 3 * _copied_by_chance(table, [*columns, target], rows) + _FEWEST:
        return None
    reason = f"{copies:,} of {len(table):,} rows are copies of another, too many to be chance"
    return Guess((*columns, target), reason)


@np.errstate(over="ignore", invalid="ignore")  # Rows that overflow only look less distinct.
def _surely_distinct(table: CodedTable, columns: Sequence[Hashable]) -> bool:
    """Whether a few numeric columns already tell the rows apart, which is quick to find."""
    mixed = np.zeros(len(table))
    numeric = [name for name in columns if table.is_numeric(name)]
    numeric.sort(key=lambda name: table[name].dtype.kind != "f")
    for place, name in enumerate(numeric[:8]):
        mixed += np.sqrt(place + np.pi) * as_numbers(table[name])
        if place in (1, min(len(numeric), 8) - 1):
            steps = np.diff(np.sort(mixed))
            if np.count_nonzero(steps > 0) > (1 - _WORTHWHILE) * len(table):
                return True
    return False


def _copied_by_chance(table: CodedTable, columns: list[Hashable], rows: Codes) -> float:
    """How many of the different rows should have a copy, were all of them different cases.

    Columns depend on each other, so each row is judged by its neighbours as well: if 30 rows
    differ from it in age alone, and a fifth of all ages equal its own, it should have 7 copies.
    """
    sizes = np.bincount(rows).astype(float)
    firsts = np.empty(len(sizes), np.intp)
    firsts[rows] = np.arange(len(rows))
    rng = np.random.default_rng(0)
    judged = rng.permutation(len(sizes))[:_JUDGED_ROWS]
    own, rest = sizes[judged], len(rows) - sizes[judged]

    def hashed(name: Hashable) -> Codes:
        salts = np.random.default_rng(columns.index(name)).integers(
            2**63, size=table.distinct(name)
        )
        return salts[table.codes(name)[firsts]]

    # A value that no other row has is still about as likely as any of the column's values.
    shares = [
        np.maximum((np.bincount(codes)[codes[firsts[judged]]] - own) / rest, 1 / (codes.max() + 2))
        for codes in map(table.codes, columns)
    ]
    expected = rest * np.prod(shares, axis=0)
    if np.mean(-np.expm1(-expected)) < np.mean(own > 1) / 3:  # Or else they are explained already.
        whole = sum(map(hashed, columns), np.zeros(len(sizes), np.intp))
        for name, share in zip(columns, shares, strict=True):
            near = pd.factorize(whole - hashed(name))[0]
            neighbours: Array = np.bincount(near, sizes)[near[judged]] - own
            expected = np.maximum(expected, neighbours * share / (1 - share).clip(1e-9))
    return float(np.mean(-np.expm1(-expected))) * len(sizes)
