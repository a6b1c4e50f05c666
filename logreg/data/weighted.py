"""Summaries of rows that each stand for several cases. Each equals that of the expanded rows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logreg.core import Array


def total(rows: NDArray, weights: Array | None) -> int:
    """The number of cases that the rows stand for."""
    return len(rows) if weights is None else round(weights.sum())


def cases_in(rows: NDArray[np.bool_], weights: Array | None) -> int:
    """The number of cases in a mask of rows."""
    return int(np.count_nonzero(rows) if weights is None else weights[rows].sum())


def noun_for(weights: Array | None) -> str:
    """What is counted: rows, or the cases that they stand for."""
    return "row" if weights is None else "case"


def take(values: NDArray | None, rows: NDArray | slice) -> NDArray | None:
    """Some rows' weights or groups, where there are any."""
    return None if values is None else values[rows]


def tally(codes: NDArray, weights: Array | None, length: int = 0) -> NDArray[np.intp]:
    """The number of cases with each code."""
    return np.bincount(codes, weights, length).astype(np.intp, copy=False)


def quantile(values: Array, q: ArrayLike, weights: Array | None) -> Array:
    """`np.quantile` of the cases, interpolated as it is by default."""
    if weights is None:
        return np.asarray(np.quantile(values, np.asarray(q)))
    order = np.argsort(values)
    ends = np.cumsum(weights[order])
    place = np.asarray(q) * (ends[-1] - 1)
    below, above = (
        values[order[np.searchsorted(ends, whole(place), "right")]] for whole in (np.floor, np.ceil)
    )
    return below + (above - below) * (place % 1)
