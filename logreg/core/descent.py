"""Gradient descent: the loop, line for line as the formulas in `model` have it.

X ends in a column of ones, so the last entry of theta is the bias. `lam` has an entry for each of
theta's, and the bias's is 0. `first_order` records the loop's costs and decides when it stops.
"""

from collections.abc import Callable, Generator, Iterable

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array, gradient, sigmoid, softmax
from logreg.core.optimizers import Rule


def gradient_descent(
    X: Array,
    y: Array,
    m: float,
    lam: Array,
    learning_rate: float,
    theta: Array,
    update: Rule,
    counts: Array | None,
) -> Generator[tuple[Array, Array, Array], None, None]:
    """Each iteration's parameters, probabilities and gradient, for as long as asked."""
    while True:
        z = X @ theta
        p = sigmoid(z) if z.ndim == 1 else softmax(z)
        slope = gradient(X, p, y, m, lam, theta, counts)
        yield theta, p, slope
        theta = update(theta, slope, learning_rate)


def mini_batch_rule(
    X: Array,
    y: Array,
    m: float,
    lam: Array,
    update: Rule,
    counts: Array | None,
    batches: Callable[[], Iterable[NDArray[np.intp]]],
) -> Rule:
    """An update that ignores the full gradient, and takes a step for each batch of rows."""

    def one_pass(theta: Array, _: Array, learning_rate: float) -> Array:
        for rows in batches():
            X_batch, size = X.take(rows, axis=0), len(rows)
            z = X_batch @ theta
            p = sigmoid(z) if z.ndim == 1 else softmax(z)
            # A batch stands in for the whole table, so it bears its share of the penalty.
            own_counts = None if counts is None else counts[rows]
            slope = gradient(X_batch, p, y[rows], size, lam * (size / m), theta, own_counts)
            theta = update(theta, slope, learning_rate)
        return theta

    return one_pass
