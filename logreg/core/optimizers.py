"""First-order optimizers. To add one, write its rule and list it in OPTIMIZERS."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg.core.model import Array

# (theta, gradient, learning rate) -> the next theta
Rule = Callable[[Array, Array, float], Array]


def update(theta: Array, gradient: Array, learning_rate: float) -> Array:
    """Take one step downhill: against the gradient, by the learning rate."""
    return theta - learning_rate * gradient


def momentum() -> Rule:
    """A heavy ball: it keeps nine tenths of its speed from each step to the next."""
    velocity = np.zeros(())

    def rule(theta: Array, gradient: Array, learning_rate: float) -> Array:
        nonlocal velocity
        velocity = 0.9 * velocity + gradient
        return update(theta, velocity, learning_rate)

    return rule


def adam() -> Rule:
    """Momentum, with each parameter's step divided by the usual size of its gradient."""
    mean = square = np.zeros(())
    steps = 0

    def rule(theta: Array, gradient: Array, learning_rate: float) -> Array:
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
    label: str
    colour: str  # In charts. Blue and orange are left to the classes.
    new_rule: Callable[[], Rule]  # Called once a run, so that a rule can remember its past.
    # For generated code: one iteration, in which `step` counts from 1, and what comes before them.
    snippet: str
    setup: str = ""
    # Once learning_rate * l2 reaches this, the penalty overshoots by more at every step. The loss
    # has a bounded slope, so nothing else makes a cost grow without bound.
    stability: float = math.inf
    batches: bool = False  # Steps on shuffled mini-batches.
    ripples: bool = True  # The cost may rise now and then in a healthy run.
    proximal: bool = False  # Shrinking after each step gives the true zeros of L1.


OPTIMIZERS = {
    "gd": Optimizer(
        "Gradient descent",
        "#8067ee",
        lambda: update,
        "theta = theta - LEARNING_RATE * gradient(theta)",
        stability=2,
        ripples=False,
        proximal=True,
    ),
    "sgd": Optimizer(
        "Stochastic descent",
        "#00a078",
        lambda: update,
        "shuffled = rng.permutation(len(A_train))\n"
        "for start in range(0, len(A_train), BATCH_SIZE):\n"
        "    batch = shuffled[start:start + BATCH_SIZE]\n"
        "    theta = theta - LEARNING_RATE * gradient(theta, batch)",
        setup="BATCH_SIZE, rng = {batch_size}, np.random.default_rng({seed})",
        stability=2,
        batches=True,
    ),
    "momentum": Optimizer(
        "Momentum",
        "#c9609f",
        momentum,
        "velocity = 0.9 * velocity + gradient(theta)\ntheta = theta - LEARNING_RATE * velocity",
        setup="velocity = 0",
        stability=2 * (1 + 0.9),
    ),
    "adam": Optimizer(
        "Adam",
        "#a8920a",
        adam,
        "slope = gradient(theta)\n"
        "mean = 0.9 * mean + 0.1 * slope\n"
        "square = 0.999 * square + 0.001 * slope**2\n"
        "size = np.sqrt(square / (1 - 0.999**step)) + 1e-8\n"
        "theta = theta - LEARNING_RATE * mean / (1 - 0.9**step) / size",
        setup="mean = square = 0",
    ),
}
