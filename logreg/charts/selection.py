"""What to draw when there is too much: the largest bars, some rows, a curve's turning points."""

import math

import numpy as np
from numpy.typing import NDArray

MOST_POINTS = 600
MOST_CURVE_POINTS = 400


def largest(values: NDArray, most: int) -> NDArray[np.intp]:
    """The places of the largest values, in their own order. The first of equals wins."""
    return np.sort(np.argsort(-values, kind="stable")[:most])


def sample(count: int, most: int = MOST_POINTS) -> NDArray[np.intp]:
    """Which rows to draw: all, or always the same random few."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def sample_cases(count: int, weights: NDArray | None, most: int = MOST_POINTS) -> NDArray[np.intp]:
    """The row of each case to draw, among `count` rows that stand for `weights` cases."""
    if weights is None:
        return sample(count, most)
    return np.searchsorted(np.cumsum(weights), sample(round(weights.sum()), most), "right")


def sample_note(shown: int, count: int) -> str:
    return f" A sample of {shown:,} is drawn." if shown < count else ""


def thinned(curve: NDArray, most: int = MOST_CURVE_POINTS) -> NDArray[np.intp]:
    """Indices that keep a long curve's look: its start, and the extremes of each stretch."""
    if len(curve) <= most:
        return np.arange(len(curve))
    third = most // 3
    width = math.ceil(len(curve) / third)
    stretches = curve[: len(curve) // width * width].reshape(-1, width)
    starts = np.arange(len(stretches)) * width
    extremes = (starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1))
    return np.unique(np.r_[np.arange(third), *extremes, len(curve) - 1])
