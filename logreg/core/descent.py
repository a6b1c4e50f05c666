"""The training loop of the first-order optimizers."""

from collections.abc import Callable, Iterator

import numpy as np

from logreg.core.diagnosis import confirm, diagnose
from logreg.core.loss import CACHED_CELLS, require_finite
from logreg.core.model import (
    Array,
    binary_losses,
    gradient,
    penalty,
    shrink,
    sigmoid,
    softmax,
    softmax_losses,
)
from logreg.core.objective import Objective
from logreg.core.optimizers import Optimizer, Rule
from logreg.core.trace import Recorder, Status

# Consecutive iterations, from the start on: the thetas, and the gradient and mean loss at each.
Stretch = tuple[list[Array], list[Array], Array]

_GROWTH = 1e4  # An unstable run stops once its cost is this many times its cost after one step.
_LARGEST = 1e100  # No cost beyond this is recorded.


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
    rule, rate = optimizer.new_rule(), np.array(float(learning_rate))
    if objective.l1:
        rule = _with_shrinking(rule, learning_rate * objective.l1)
    if optimizer.batches:
        rule = _epoch(objective, rule, batch_size, np.random.default_rng(seed), recorder.report)
    run = _run_in_blocks if optimizer.batches or objective.X.size > CACHED_CELLS else _run_in_cache
    unstable = learning_rate * objective.l2 >= optimizer.stability
    ceiling = _LARGEST
    for thetas, slopes, losses in run(objective, rule, theta, rate, iterations + 1):
        stacked = np.array(thetas)
        weights = stacked[:, :-1].reshape(len(thetas), -1)
        costs = losses + penalty(weights, objective.lam, objective.l1_ratio, objective.m)
        if not recorder.costs:
            require_finite(slopes[0])
        if unstable:
            ceiling = min(_LARGEST, _GROWTH * max([*recorder.costs[:2], *costs[:2]][:2]))
        level = tol is not None and _steepest(stacked, np.array(slopes), objective.l1) <= tol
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
    return diagnose(objective, optimizer, recorder)


def _run_in_cache(
    objective: Objective, rule: Rule, theta: Array, learning_rate: Array, count: int
) -> Iterator[Stretch]:
    """On small data a numpy call costs more than its arithmetic, so losses are found in bulk."""
    X, X_over_m, y = map(np.asfortranarray, _rows(objective, slice(None)))
    ridge, binary = objective.ridge, theta.ndim == 1
    predict, losses = (sigmoid, binary_losses) if binary else (softmax, softmax_losses)
    stride = max(CACHED_CELLS // 4 // max(y.size, theta.size, 128), 1)
    all_scores = np.empty((min(stride, count), *y.shape))
    for first in range(0, count, stride):
        thetas, slopes, scores = [], [], all_scores[: count - first]
        for z in scores:
            p = predict(X.dot(theta, z))
            slope = gradient(X_over_m, p, y, ridge, theta)
            thetas.append(theta)
            slopes.append(slope)
            theta = rule(theta, slope, learning_rate)
        yield thetas, slopes, losses(scores, y) @ objective.loss.share


def _run_in_blocks(
    objective: Objective, rule: Rule, theta: Array, learning_rate: Array, count: int
) -> Iterator[Stretch]:
    """On large data the cost is reading X, so one pass gives both the loss and the gradient."""
    ridge = objective.ridge
    for left in reversed(range(count)):
        point = objective.loss.at(theta)
        slope = point.gradient + ridge * theta
        yield [theta], [slope], np.array([point.loss])
        if left:
            theta = rule(theta, slope, learning_rate)


def _epoch(
    objective: Objective, rule: Rule, size: int, rng: np.random.Generator, pulse: Callable[[], None]
) -> Rule:
    """A rule that ignores the full gradient, and steps once for each mini-batch of a shuffle."""
    m, n = objective.X.shape
    ridge, predict = objective.ridge, sigmoid if objective.n_classes == 2 else softmax
    gathered = size * min(max(CACHED_CELLS // (size * (n + 1)), 1), 1024)

    def epoch(theta: Array, _: Array, learning_rate: Array) -> Array:
        order = rng.permutation(m)
        for first in range(0, m, gathered):
            X, X_over_m, y = _rows(objective, order[first : first + gathered])
            # Each batch, even a short last one, stands in for the whole table.
            short = len(X) % size
            X_over_m[: len(X) - short] *= m / size
            X_over_m[len(X) - short :] *= m / max(short, 1)
            for row in range(0, len(X), size):
                batch = slice(row, row + size)
                p = predict(X[batch].dot(theta))
                slope = gradient(X_over_m[batch], p, y[batch], ridge, theta)
                theta = rule(theta, slope, learning_rate)
            pulse()
        return theta

    return epoch


def _rows(objective: Objective, rows: slice | np.ndarray) -> tuple[Array, Array, Array]:
    """X with a column of ones, the same times each row's share of the mean, and y."""
    y = objective.loss.target[rows]
    X = np.column_stack([objective.X[rows], np.ones(len(y))])
    return X, X * objective.loss.share[rows, None], y


def _with_shrinking(rule: Rule, amount: float) -> Rule:
    return lambda theta, slope, learning_rate: shrink(rule(theta, slope, learning_rate), amount)


def _steepest(thetas: Array, slopes: Array, l1: float) -> Array:
    """For each stacked theta, J's steepest slope along one parameter, L1 penalty included."""
    w, smooth = thetas[:, :-1], slopes[:, :-1]
    smooth += np.where(w, l1 * np.sign(w), -np.clip(smooth, -l1, l1))
    return np.abs(slopes).reshape(len(slopes), -1).max(axis=1)
