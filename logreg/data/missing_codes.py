"""Numbers such as -999 that stand for a missing value."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from logreg.arrays import Mask
from logreg.core import Array
from logreg.data.values import as_numbers

MissingCodes = Iterable[tuple[Hashable, Sequence[float]]]

# As surveys write them: 99 or 999.9, and 98 or 777 for "refused" and "does not know".
# Instruments write -200, -999.25 or -32768. But -100 is a total loss, in per cent.
_NINES = re.compile(r"-?9+(\.9+)?|-1")
_COMPANIONS = re.compile(r"-?(9*[5-8]|(\d)\2+)|-\d|-32768|-999\.25|-[2-9]00|-\d000+")
_TEXT_CODE = re.compile(r"-9+|99+")
_JUDGED_ROWS = 4000
_FEWEST_WITHOUT_NINES = 5


@dataclass(frozen=True)
class SuspectedCodes:
    column: Hashable
    values: tuple[float, ...]
    rows: int
    sure: bool  # Whether the column could not really hold them.
    others: tuple[float, float] | None  # The range of its other values, if they are numbers.


def without_codes(frame: pd.DataFrame, missing_codes: MissingCodes) -> pd.DataFrame:
    """The table with each column's codes made blank. It is the same object if none is there."""
    for name, codes in missing_codes:
        if name in frame.columns and (coded := is_code(frame[name], codes)).any():
            frame = frame.copy(deep=False)
            column = frame[name]
            # As floats, the classes 0 and 1 would be reported as 0.0 and 1.0.
            frame[name] = (column.astype("Int64") if column.dtype.kind == "i" else column).mask(
                coded
            )
    return frame


def is_code(column: pd.Series, codes: Sequence[float]) -> np.ndarray:
    if column.dtype.kind in "iuf":
        return np.isin(as_numbers(column), codes)
    places, cells = pd.factorize(column.astype("str"))
    return np.append(pd.to_numeric(cells, errors="coerce").isin(codes), False)[places]


def suspect_codes(columns: Iterable[pd.Series]) -> list[SuspectedCodes]:
    """The codes in these columns. One that stands only once in the whole table is never sure."""
    columns = list(columns)
    found = [codes for column in columns for codes in _codes_in(column)]
    sure = Counter(codes.values for codes in found if codes.sure)
    kept = []
    for codes in found:
        if codes.sure and sure[codes.values] > 1:  # The table has a convention.
            kept.append(codes)
        elif codes.rows > 1:
            kept.append(replace(codes, sure=codes.sure and not _could_be_a_loss(codes)))
        elif codes.sure and abs(codes.values[0]) >= 99:
            kept.append(replace(codes, sure=False))
    return kept + _zeros_for_missing(columns)


def _could_be_a_loss(codes: SuspectedCodes) -> bool:
    """Whether a round code is no larger than a fee or a loss among the other amounts might be."""
    size = max(map(abs, codes.others or [0]))
    return all(value % 100 == 0 and -value < 10 * size for value in codes.values)


def _zeros_for_missing(columns: list[pd.Series]) -> list[SuspectedCodes]:
    """Zeros far below a measurement's other values, and zeros that go with those in other columns.

    They are never sure, since a wage or a dose may really be none or much.
    """
    zeros, apart = {}, []
    for place, column in enumerate(columns):
        if column.dtype.kind not in "iuf":
            continue
        values = column.array[:: len(column) // _JUDGED_ROWS + 1].to_numpy(float, na_value=np.nan)
        rest = values[values > 0] if np.fmin.reduce(values) == 0 else values[:0]
        # A count goes on down to zero in even steps.
        if len(seen := np.unique(rest)) >= 10 and seen[0] > 2 * np.median(np.diff(seen[:10])):
            zeros[place] = values == 0
            low, lower, upper = np.quantile(rest, [0.01, 0.25, 0.75])
            # The way down to zero is long beside the lower tail, and beside the middle half.
            far = lower < 1.7 * low < 5 * seen[0] and upper - lower < 3 * low
            if far and zeros[place].sum() < len(rest) / 2:
                apart.append(place)

    def go_together(own: Mask, other: Mask) -> bool:
        shared = np.count_nonzero(own & other)
        return bool(shared >= 0.9 * other.sum() and own.mean() ** shared < 1e-6)

    found = []
    for place, own in zeros.items():
        if place in apart or any(go_together(own, zeros[other]) for other in apart):
            values = as_numbers(columns[place])
            rows, rest = int(np.sum(values == 0)), values[abs(values) > 0]
            ends = (rest.min(), rest.max())
            found.append(SuspectedCodes(columns[place].name, (0.0,), rows, False, ends))
    return found


def _codes_in(column: pd.Series) -> list[SuspectedCodes]:
    if column.dtype.kind not in "iuf":
        return _codes_among_words(column)
    values = as_numbers(column)
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    suspect = [end for end in ends if _looks_like_code(_written(end))]
    # The last of 999 row numbers, say, needs no sorting to be cleared.
    if all(end > 0 and (values == end).sum() == (values == end - 1).sum() == 1 for end in suspect):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    found = []
    for sure in (True, False):
        # Twice from below, since a code at either end hides how far out the other one lies.
        for top in (False, True, False):
            if taken := _outlying_codes(distinct, counts, top=top, sure=sure):
                codes = slice(-taken, None) if top else slice(taken)
                rest = slice(-taken) if top else slice(taken, None)
                found.append((tuple(distinct[codes].tolist()), int(counts[codes].sum()), sure))
                distinct, counts = distinct[rest], counts[rest]
    return [SuspectedCodes(column.name, *each, (distinct[0], distinct[-1])) for each in found]


def _written(value: float) -> str:
    return f"{value:.12g}"


def _looks_like_code(written: str) -> bool:
    return bool(_NINES.fullmatch(written) or _COMPANIONS.fullmatch(written))


def _outlying_codes(distinct: Array, counts: np.ndarray, *, top: bool, sure: bool) -> int:
    """How many of the sorted values at this end are codes."""
    outward = distinct[::-1] if top else distinct
    if len(outward) < 3 or (outward[0] > 0) != top:
        return 0
    looks = [_written(value) for value in outward[:5]]
    for taken in range(min(4, len(outward) - 2), 0, -1):
        written = looks[:taken]
        if not all(_looks_like_code(each) for each in written):
            continue
        code, rest = outward[taken - 1], slice(-taken) if top else slice(taken, None)
        # With no nines among them, they must recur. A lone 8 must also be rare, beside two answers.
        rows = counts.sum() - counts[rest].sum()
        beside_answers = len(distinct) - taken == 2 and 5 * rows < counts.sum()
        alone = rows >= _FEWEST_WITHOUT_NINES and (beside_answers or not 0 < code < 10)
        # Among round numbers, such as sums of money, -200 is one more.
        if code % 100 == 0 and np.mean(distinct[rest] % 5 == 0) > 0.5:
            continue
        plausible = alone or any(map(_NINES.fullmatch, written))
        if plausible and _is_impossible(code, distinct[rest], counts[rest]):
            return taken if sure else 0
    if sure or not _NINES.fullmatch(looks[0]):
        return 0
    return int(_stands_apart(outward, counts[::-1] if top else counts))


def _is_impossible(code: float, rest: Array, counts: np.ndarray) -> bool:
    low, high = rest[0], rest[-1]
    if code == -1:  # Often a value in its own right, as in -1, 0, 1.
        return bool(low >= 5)
    if code < 0:
        return bool(low >= 0 and code <= -7) or code < min(4 * low, low - 2 * (high - low))
    if len(rest) > 1 and np.mean(np.floor(rest) % 10 == 9) > 0.5:
        return False  # Prices.
    median = rest[np.searchsorted(np.cumsum(counts), counts.sum() / 2)]
    # A long tail, as of incomes, leaves room for a true value far above the others.
    long_tail = high > 2 and high - median > 5 * (median - low)
    return bool(
        code > max(high, -low) * (10 if long_tail else 2 if code > 100 else 3) and code >= 7
    )


def _stands_apart(outward: Array, counts: np.ndarray) -> bool:
    """Whether the end value lies beyond a gap, or is far commoner than its neighbours."""
    gap, next_gap = abs(outward[0] - outward[1]), abs(outward[1] - outward[2])
    reach = abs(outward[1] - outward[-1])
    if abs(outward[0]) < 99:  # Small numbers are everyday values.
        return bool(
            gap >= max(2, 2 * next_gap) and (gap > reach / 2 or outward[0] < 0 <= outward[1])
        )
    piled_up = counts[0] > 3 + 3 * counts[1:4].max()
    return bool(piled_up or gap > max(reach / 5, 2 * next_gap))


def _codes_among_words(column: pd.Series) -> list[SuspectedCodes]:
    if column.dtype.kind != "O":
        return []
    some = (
        column if len(column) <= _JUDGED_ROWS else column.iloc[:: len(column) // _JUDGED_ROWS + 1]
    )
    cells = pd.unique((some if some.dtype == "str" else some.astype("str")).array)
    names = [cell.strip() for cell in cells[:50].tolist() if isinstance(cell, str)]
    codes = sorted({float(name) for name in names if _TEXT_CODE.fullmatch(name)})
    words = [name for name in names if not _TEXT_CODE.fullmatch(name)]
    if not codes or len(words) < 2 or any(re.search(r"\d", word) for word in words):
        return []
    return [
        SuspectedCodes(column.name, tuple(codes), int(is_code(column, codes).sum()), True, None)
    ]
