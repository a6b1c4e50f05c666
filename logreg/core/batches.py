"""The rows that the descent loop reads at a time: the table in blocks, or mini-batches."""

import math
from collections.abc import Iterator
from itertools import repeat
from typing import cast

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array
from logreg.core.objective import Objective

MOST_VISITED = 10_000  # Counted cases in one pass, unless there are more rows than that.
ROUND_ROWS = 16  # Blocks are padded to a multiple of this, so that each column starts a cache line.
_CACHE_LINE = 64  # Bytes.
_BLOCK_CELLS = 2**20  # 8 MB, which the outer cache holds. Smaller blocks only add calls.

Batch = tuple[Array, Array, float, Array, Array | None]  # X, y, m, lam, counts: see `gradient`.


def blocks(objective: Objective) -> list[Batch]:
    """The table as equal batches whose gradients add up to its own. A small table is one batch.

    A block is still in the cache for its second product, so a step reads the table only once.
    The last is filled up with rows of zeros, which add nothing to a gradient.
    """
    (m, n), counts = objective.X.shape, _counts(objective)
    most_rows = max(_BLOCK_CELLS // (n + 4 * objective.n_classes), 1)  # With its scores' arrays.
    size = math.ceil(m / math.ceil(m / most_rows) / ROUND_ROWS) * ROUND_ROWS
    return list(
        zip(
            _in_blocks(objective.X, size, ones=True),
            _in_blocks(objective.loss.target, size),
            repeat(as_array(objective.m)),
            repeat(objective.ridge * objective.m / math.ceil(m / size)),
            repeat(None) if counts is None else _in_blocks(counts, size),
        )
    )


def mini_batches(objective: Objective, size: int, seed: int) -> Iterator[Batch]:
    """Batches without end, from a new shuffle for each pass."""
    X = np.ones((len(objective.X), objective.X.shape[1] + 1))
    X[:, :-1] = objective.X
    y, ridge, counts = objective.loss.target, objective.ridge, _counts(objective)
    # A whole count decides how often its row comes. Other weights are scaled to average 1.
    counts = None if counts is None or is_counted(objective) else counts / counts.mean()
    rng = np.random.default_rng(seed)
    while True:
        order = epoch_rows(objective, rng)
        for first in range(0, len(order), size):
            rows = order[first : first + size]
            # A batch stands in for the whole table, so it bears its share of the penalty.
            m, own_counts = len(rows), None if counts is None else counts[rows]
            yield X.take(rows, axis=0), y[rows], m, ridge * m, own_counts


def as_array(number: float) -> float:
    """The number in numpy's own form. Converting it at every use costs as much as the operation."""
    return cast(float, np.array(number, float))


def _counts(objective: Objective) -> Array | None:
    """The rows' weights, shaped to multiply their errors."""
    weight = objective.sample_weight
    return weight if weight is None or objective.n_classes == 2 else weight[:, None]


def is_counted(objective: Objective) -> bool:
    """Whether the weights are whole numbers, and so stand for repeated rows."""
    return objective.sample_weight is not None and not np.any(objective.sample_weight % 1)


def epoch_size(objective: Objective) -> int:
    """The cases in one pass: all of them, or a fresh draw if the counts make too many."""
    rows = len(objective.y)
    return min(round(objective.m), max(rows, MOST_VISITED)) if is_counted(objective) else rows


def epoch_rows(objective: Objective, rng: np.random.Generator) -> NDArray[np.intp]:
    """One pass's rows, shuffled. A counted row comes once for each case, with no further weight."""
    rows, size = len(objective.y), epoch_size(objective)
    if objective.sample_weight is None or not is_counted(objective):
        return rng.permutation(rows)
    if size < objective.m:
        return rng.choice(rows, size, p=objective.loss.share)
    return rng.permutation(np.arange(rows).repeat(objective.sample_weight.astype(np.intp)))


def _in_blocks(table: Array, size: int, *, ones: bool = False) -> Array:
    """A stack of blocks of `size` rows, each in column order, in which products are quickest."""
    columns, firsts = np.atleast_2d(table.T), range(0, len(table), size)
    shape = len(firsts), len(columns) + ones, size
    cells = np.zeros(math.prod(shape) + _CACHE_LINE // 8)
    stack = cells[-cells.ctypes.data % _CACHE_LINE // 8 :][: math.prod(shape)].reshape(shape)
    for block, first in zip(stack, firsts, strict=True):
        block[: len(columns), : len(table) - first] = columns[:, first : first + size]
        block[len(columns) :, : len(table) - first] = 1
    return stack[:, 0] if table.ndim == 1 else stack.swapaxes(1, 2)
