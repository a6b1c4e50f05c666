"""The formulas. With m rows, n features, weights w and bias b:

    z = Xw + b
    p = sigmoid(z) for two classes, softmax(z) for K > 2
    J = mean(log loss) + lam / m * ((1 - l1_ratio) / 2 * sum(w²) + l1_ratio * sum(|w|))

`theta` stacks w on b. It is (n + 1,) for two classes and (n + 1, K) for more, and z is (m,) or
(m, K) to match.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# exp may overflow to infinity, which the formulas turn into the right limit. Switching the warning
# off costs as much as the sigmoid itself, so entry points do it, once, with this decorator.
quietly = np.errstate(all="ignore")


def scores(X: Array, theta: Array) -> Array:
    return X @ theta[:-1] + theta[-1]


def sigmoid(z: Array) -> Array:
    """Squash any score into a probability between 0 and 1."""
    return 1.0 / (1.0 + np.exp(-z))


def softmax(z: Array) -> Array:
    z = np.asfortranarray(z)  # Reducing short rows is many times faster in column order.
    odds = np.exp(z - z.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def binary_losses(z: Array, y: NDArray) -> Array:
    """Each row's -y log(p) - (1 - y) log(1 - p). The cost is their mean, plus the penalty."""
    # Computed from z, because p can round to 0 or 1, and log(0) is infinite.
    wrong_way = (1.0 - 2.0 * y) * z
    losses = np.log1p(np.exp(wrong_way))
    np.copyto(losses, wrong_way, where=wrong_way > 700)  # exp overflows; log(1 + eˣ) is x here.
    return losses


def softmax_losses(z: Array, one_hot: NDArray) -> Array:
    z = np.asfortranarray(z)
    z = z - z.max(axis=-1, keepdims=True)
    # Taking the 1 off before summing keeps the tiny loss of a well-predicted row.
    return np.log1p((np.exp(z) - one_hot).sum(axis=-1)) - (z * one_hot).sum(axis=-1)


def penalty(w: Array, lam: float, l1_ratio: float, m: float) -> Array:
    """The price of large weights. The bias is not in w, so it is never penalized."""
    l2 = (w**2).sum(axis=-1) / 2
    l1 = np.abs(w).sum(axis=-1)
    return lam / m * ((1 - l1_ratio) * l2 + l1_ratio * l1)


def gradient(
    X: Array, p: Array, y: Array, m: float, lam: Array, theta: Array, counts: Array | None = None
) -> Array:
    """The slope of the cost along each parameter. The bias has a column of ones, and lam 0."""
    error = p - y if counts is None else counts * (p - y)  # A row may stand for several.
    return (X.T.dot(error) + lam * theta) / m


def shrink(theta: Array, amount: float) -> Array:
    """The L1 penalty's proximal step: move each weight towards zero, and stop exactly there."""
    pull = np.minimum(np.maximum(theta, -amount), amount)
    pull[-1] = 0
    return theta - pull


def encode(y: NDArray, n_classes: int) -> Array:
    """What p should ideally be: 0 or 1 for two classes, a one-hot row for more."""
    return (y if n_classes == 2 else (np.arange(n_classes)[:, None] == y).T).astype(np.float64)


@quietly
def probabilities(z: Array) -> Array:
    """P(class 1) for a vector of scores; each class's probability for a matrix."""
    return softmax(z) if z.ndim == 2 else sigmoid(z)


@quietly
def row_losses(z: Array, y: NDArray) -> Array:
    """Each row's log loss, given its integer class code."""
    if z.ndim == 1:
        return binary_losses(z, y)
    return softmax_losses(z, np.arange(z.shape[1]) == y[:, None])
