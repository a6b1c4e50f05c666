"""First-order update rules."""

from collections.abc import Callable

import numpy as np

from logreg.core.model import Array

Rule = Callable[[Array, Array, float], Array]


def update(theta: Array, gradient: Array, learning_rate: float) -> Array:
    return theta - learning_rate * gradient


def momentum() -> Rule:
    velocity: Array | float = 0.0

    def rule(theta: Array, gradient: Array, learning_rate: float) -> Array:
        nonlocal velocity
        velocity = 0.9 * velocity + gradient
        return update(theta, velocity, learning_rate)

    return rule


def adam() -> Rule:
    mean: Array | float = 0.0
    square: Array | float = 0.0
    t = 0

    def rule(theta: Array, gradient: Array, learning_rate: float) -> Array:
        nonlocal mean, square, t
        t += 1
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        size = np.sqrt(square / (1 - 0.999**t)) + 1e-8
        return update(theta, mean / (1 - 0.9**t) / size, learning_rate)

    return rule


RULES = {"gd": lambda: update, "sgd": lambda: update, "momentum": momentum, "adam": adam}
