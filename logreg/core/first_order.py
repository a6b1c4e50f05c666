"""What surrounds the descent loop: feeding it rows, recording its costs, and stopping it."""

import math
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from logreg.core.batches import as_array, blocks, epoch_size, mini_batches
from logreg.core.bulk_losses import BulkLosses
from logreg.core.descent import gradient_descent
from logreg.core.diagnosis import confirm, status_of
from logreg.core.loss import CACHED_CELLS, require_finite
from logreg.core.model import Array, penalty, shrink
from logreg.core.objective import Objective
from logreg.core.optimizers import Optimizer, Rule
from logreg.core.trace import Recorder, Status

_GROWTH = 1e4  # An unstable run stops once its cost is this many times its cost after one step.
_LARGEST = 1e100  # No cost beyond this is recorded.


class Stretch(NamedTuple):
    """Consecutive iterations, stacked."""

    thetas: Array
    losses: Array
    slopes: Array


def descend(
    objective: Objective,
    optimizer: Optimizer,
    theta: Array,
    recorder: Recorder,
    *,
    learning_rate: float,
    iterations: int,
    batch_size: int,
    seed: int,
    tol: float | None,
) -> Status:
    """Run the loop from `theta` into the recorder, and give how it ended."""
    update, rate = optimizer.new_rule(), as_array(learning_rate)
    if objective.l1:
        update = _with_shrinking(update, learning_rate * objective.l1)
    if optimizer.batches:
        loop = gradient_descent(mini_batches(objective, batch_size, seed), theta, rate, update)
        stretches = _epochs(objective, loop, batch_size, iterations, recorder.report)
    else:
        stretches = _full_steps(objective, theta, rate, update, iterations)
    unstable = learning_rate * objective.l2 >= optimizer.stability
    ceiling = _LARGEST
    for thetas, losses, slopes in stretches:
        weights = thetas[:, :-1].reshape(len(thetas), -1)
        costs = losses + penalty(weights, objective.lam, objective.l1_ratio, objective.m)
        if not recorder.costs:
            require_finite(slopes[0])
        if unstable:
            ceiling = min(_LARGEST, _GROWTH * max([*recorder.costs[:2], *costs[:2]][:2]))
        level = tol is not None and _steepest(thetas, slopes, objective.l1) <= tol
        ends = ~(costs <= ceiling) | level
        if ends.any():
            end = ends.argmax()
            if costs[end] <= ceiling:
                recorder.add(thetas, costs[: end + 1].tolist())
                return confirm(objective, recorder)
            recorder.add(thetas, costs[: end if recorder.costs else max(end, 1)].tolist())
            return "diverged"
        recorder.add(thetas, costs.tolist())
        recorder.fraction = (len(recorder.costs) - 1) / iterations
        recorder.report()
    if unstable and recorder.costs[-1] > recorder.costs[0]:
        return "diverged"
    return status_of(objective, optimizer, recorder)


def _full_steps(
    objective: Objective, theta: Array, learning_rate: float, update: Rule, iterations: int
) -> Iterator[Stretch]:
    """The start and each iteration on all the rows, as many at a time as fit in the cache."""
    batches, losses = blocks(objective), BulkLosses(objective)
    if (parts := len(batches)) > 1:
        update = _accumulating(update, parts)
    loop = gradient_descent(cycle(batches), theta, learning_rate, update)
    y = batches[0][1]
    bulk = max(CACHED_CELLS // 2 // (parts * max(y.size, theta.size, 128)), 1)
    buffers = [np.empty((bulk * parts, *each.shape)) for each in (theta, y, theta)]
    for left in range(iterations + 1, 0, -bulk):
        thetas, p, slopes = (buffer[: left * parts] for buffer in buffers)
        for step in range(len(thetas)):
            thetas[step], p[step], slopes[step] = next(loop)
        thetas, slopes = thetas[::parts], slopes.reshape(-1, parts, *theta.shape).sum(axis=1)
        found = losses.from_probabilities(thetas, p.reshape(len(thetas), -1, *y.shape[1:]))
        if left <= bulk:  # The final cost gets every digit.
            found[-1:] = losses.from_scores(thetas[-1:])
        yield Stretch(thetas, found, slopes)


def _epochs(
    objective: Objective,
    loop: Iterator[tuple[Array, Array, Array]],
    batch_size: int,
    iterations: int,
    report: Callable[[], None],
) -> Iterator[Stretch]:
    """The start and the end of each pass of mini-batches, measured on all the rows."""
    steps = math.ceil(epoch_size(objective) / batch_size)
    for step, (theta, _, _) in zip(range(iterations * steps + 1), loop, strict=False):
        if step % steps == 0:
            loss, slope, _ = objective.loss.at(theta)
            yield Stretch(theta[None], np.array([loss]), (slope + objective.ridge * theta)[None])
        report()


def _accumulating(update: Rule, parts: int) -> Rule:
    """A rule that adds up the gradients of a table's blocks, and steps after the last."""
    slopes: list[Array] = []

    def rule(theta: Array, slope: Array, learning_rate: float) -> Array:
        slopes.append(slope)
        if len(slopes) == parts:
            theta = update(theta, np.add.reduce(slopes), learning_rate)
            slopes.clear()
        return theta

    return rule


def _with_shrinking(update: Rule, amount: float) -> Rule:
    return lambda theta, slope, learning_rate: shrink(update(theta, slope, learning_rate), amount)


def _steepest(thetas: Array, slopes: Array, l1: float) -> Array:
    """For each stacked theta, J's steepest slope along one parameter, L1 penalty included."""
    w, smooth = thetas[:, :-1], slopes[:, :-1]
    smooth += np.where(w, l1 * np.sign(w), -np.clip(smooth, -l1, l1))
    return np.abs(slopes).reshape(len(slopes), -1).max(axis=1)
