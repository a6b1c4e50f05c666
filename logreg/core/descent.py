"""Gradient descent: the loop, line for line as the formulas in `model` have it.

X ends in a column of ones, so the last entry of theta is the bias. `lam` has an entry for each of
theta's, and the bias's is 0. `first_order` records the loop's costs and decides when it stops.
"""

from collections.abc import Iterable, Iterator

from logreg.core.batches import Batch
from logreg.core.model import Array, gradient, sigmoid, softmax
from logreg.core.optimizers import Rule


def gradient_descent(
    batches: Iterable[Batch], theta: Array, learning_rate: float, update: Rule
) -> Iterator[tuple[Array, Array, Array]]:
    """The parameters, probabilities and gradient at each batch of rows.

    For plain gradient descent, every batch is the whole table.
    """
    for X, y, m, lam, counts in batches:
        z = X @ theta
        p = sigmoid(z) if z.ndim == 1 else softmax(z)
        slope = gradient(X, p, y, m, lam, theta, counts)
        yield theta, p, slope
        theta = update(theta, slope, learning_rate)
