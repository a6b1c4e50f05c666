"""First-order optimizers. To add one, write its rule and list it in OPTIMIZERS."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg.core.model import Array

# (theta, gradient, learning rate) -> the next theta
Rule = Callable[[Array, Array, Array], Array]


def update(theta: Array, gradient: Array, learning_rate: Array) -> Array:
    """Take one step downhill: against the gradient, by the learning rate."""
    return theta - learning_rate * gradient


def momentum() -> Rule:
    """A heavy ball: it keeps nine tenths of its speed from each step to the next."""
    velocity = np.zeros(())

    def rule(theta: Array, gradient: Array, learning_rate: Array) -> Array:
        nonlocal velocity
        velocity = 0.9 * velocity + gradient
        return update(theta, velocity, learning_rate)

    return rule


def adam() -> Rule:
    """Momentum, with each parameter's step divided by the usual size of its gradient."""
    mean = square = np.zeros(())
    steps = 0

    def rule(theta: Array, gradient: Array, learning_rate: Array) -> Array:
        nonlocal mean, square, steps
        steps += 1
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        # Both averages start at zero. Dividing by 1 - decay ** steps undoes that.
        size = np.sqrt(square / (1 - 0.999**steps)) + 1e-8
        return update(theta, mean / (1 - 0.9**steps) / size, learning_rate)

    return rule


@dataclass(frozen=True)
class Optimizer:
    new_rule: Callable[[], Rule]  # Called once a run, so that a rule can remember its past.
    # Once learning_rate * l2 reaches this, the penalty overshoots by more at every step. The loss
    # has a bounded slope, so nothing else makes a cost grow without bound.
    stability: float = math.inf
    batches: bool = False  # Steps on shuffled mini-batches.
    ripples: bool = True  # The cost may rise now and then in a healthy run.
    proximal: bool = False  # Shrinking after each step gives the true zeros of L1.


OPTIMIZERS = {
    "gd": Optimizer(lambda: update, stability=2, ripples=False, proximal=True),
    "sgd": Optimizer(lambda: update, stability=2, batches=True),
    "momentum": Optimizer(momentum, stability=2 * (1 + 0.9)),
    "adam": Optimizer(adam),
}
