"""Two-dimensional toy data, and the points that a person adds to it or takes away."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.dataset import Dataset
from logreg.data.splitting import held_out
from logreg.errors import InputError
from logreg.model.specification import Specification

AXES = ("x", "y")
CLASSES = ("blue", "orange")  # Named for the colours that their order gives them.
REACH = 3.0  # Every point lies within this distance of zero, on both axes.
TEST_SHARE = 0.4  # Generous, so that a small set still has enough test rows to show overfitting.

Point = tuple[float, float, int]


def _ring(angle: Array, radius: Array | float) -> Array:
    return (radius * np.array([np.cos(angle), np.sin(angle)])).T


def _blobs(y: np.ndarray, u: Array, v: Array) -> Array:
    return _ring(2 * np.pi * u, 0.55 * np.sqrt(-2 * np.log1p(-v))) + (1.8 * y - 0.9)[:, None]


def _moons(y: np.ndarray, u: Array, _: Array) -> Array:
    return (_ring(np.pi * u, 1.5) - [0.75, 0.35]) * (1 - 2 * y)[:, None]


def _circles(y: np.ndarray, u: Array, v: Array) -> Array:
    return _ring(2 * np.pi * u, np.where(y, np.sqrt(v), 1.8 + 0.5 * v))


def _xor(y: np.ndarray, u: Array, v: Array) -> Array:
    side = np.where(np.arange(len(y)) % 2, 1, -1)
    return np.column_stack([side * (0.2 + 2 * u), side * (2 * y - 1) * (0.2 + 2 * v)])


def _spirals(y: np.ndarray, u: Array, _: Array) -> Array:
    return _ring(2.5 * np.pi * u + np.pi * y, 0.3 + 2.2 * u)


# Each shape's name, its points from the class and two uniform numbers, and the orange share.
SHAPES: dict[str, tuple[str, Callable[[np.ndarray, Array, Array], Array], float]] = {
    "blobs": ("Blobs", _blobs, 0.5),
    "moons": ("Moons", _moons, 0.5),
    "circles": ("Circles", _circles, 0.5),
    "xor": ("XOR", _xor, 0.5),
    "spirals": ("Spirals", _spirals, 0.5),
    "imbalanced": ("Imbalanced", lambda y, u, v: _blobs(0.7 * y + 0.3, u, v), 0.08),
}


@lru_cache(maxsize=32)
def toy(
    shape: str,
    size: int,
    noise: float,
    drawn: tuple[Point, ...] = (),
    erased: tuple[int, ...] = (),
) -> Dataset:
    """A toy data set, whose index is each point's lasting number.

    Drawn points come last, and are training rows.
    """
    title, place, orange = SHAPES[shape]
    rng = np.random.default_rng(0)
    y = (np.arange(size) < max(3, round(orange * size))).astype(np.intp)
    xy = place(y, *rng.random((2, size))) + noise * rng.normal(size=(size, 2))
    tested = np.r_[held_out(y, TEST_SHARE, 0, stratified=True), np.zeros(len(drawn), bool)]
    table = np.vstack([np.column_stack([xy.clip(-REACH, REACH), y]), np.reshape(drawn, (-1, 3))])
    kept = ~np.isin(np.arange(len(table)), erased)
    if len(set(table[kept & ~tested, 2])) < 2:
        raise InputError("Training needs a point of each colour. Add one, or undo your edits.")
    frame = pd.DataFrame(table[:, :2], columns=AXES)
    frame["colour"] = np.take(CLASSES, table[:, 2].astype(np.intp))
    specification = Specification.of("colour", AXES, positive=CLASSES[1:])
    return Dataset(title, frame[kept], specification, split=tested[kept])
