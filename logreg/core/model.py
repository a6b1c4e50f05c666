"""From parameters to scores, probabilities and losses."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(np.minimum(-z, 700)))


def scores(X: Array, theta: Array) -> Array:
    return X @ theta[:-1] + theta[-1]


def probabilities(z: Array) -> Array:
    if z.ndim == 1:
        return sigmoid(z)
    odds = np.exp(z - z.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def binary_losses(z: Array, y: NDArray) -> Array:
    return np.logaddexp(0, (1 - 2 * y) * z)


def row_losses(z: Array, y: NDArray) -> Array:
    if z.ndim == 1:
        return binary_losses(z, y)
    z = z - z.max(axis=1, keepdims=True)
    return np.log(np.exp(z).sum(axis=1)) - z[np.arange(len(z)), y]
