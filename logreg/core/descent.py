"""The training loop of the first-order optimizers."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from logreg.core.diagnosis import diagnose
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

# A run is endless. At each iteration it gives theta, the gradient there, and either the scores or,
# if it has it already, the mean loss.
Run = Iterator[tuple[Array, Array, Array | float]]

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
    stride = 1  # Costs are computed for this many iterations at once.
    if optimizer.batches:
        epoch = _epoch(objective, rule, batch_size, np.random.default_rng(seed), recorder.report)
        run = _run_in_blocks(objective, epoch, theta, rate)
    elif objective.X.size > 2 * CACHED_CELLS:
        run = _run_in_blocks(objective, rule, theta, rate)
    else:
        run = _run_in_cache(objective, rule, theta, rate)
        stride = max(1, CACHED_CELLS // 8 // max(objective.loss.target.size, theta.size, 64))
    if tol is not None:
        run = _until_level(run, objective.l1, tol)
    run = islice(run, iterations + 1)

    unstable = learning_rate * objective.l2 >= optimizer.stability
    while stretch := list(islice(run, stride)):
        thetas, slopes, outputs = map(list, zip(*stretch, strict=True))
        if not recorder.costs:
            require_finite(slopes[0])
        costs = _costs(objective, thetas, outputs)
        opening = max([*recorder.costs[:2], *costs[:2]][:2])
        sound = costs <= (min(_GROWTH * opening, _LARGEST) if unstable else _LARGEST)
        sound[0] |= not recorder.costs
        if not sound.all():
            recorder.add(thetas, costs[: sound.argmin()].tolist())
            return "diverged"
        recorder.add(thetas, costs.tolist())
        recorder.fraction = (len(recorder.costs) - 1) / iterations
        recorder.report()
    if unstable and recorder.costs[-1] > recorder.costs[0]:
        return "diverged"
    return diagnose(objective, optimizer, recorder, met_tol=len(recorder.costs) <= iterations)


def _run_in_cache(objective: Objective, rule: Rule, theta: Array, learning_rate: Array) -> Run:
    X, y, share = _rows(objective, slice(None))
    X = np.asfortranarray(X)
    ridge, predict = objective.ridge, sigmoid if theta.ndim == 1 else softmax
    while True:
        z = X.dot(theta)
        slope = gradient(X, predict(z), y, share, ridge, theta)
        yield theta, slope, z
        theta = rule(theta, slope, learning_rate)


def _run_in_blocks(objective: Objective, rule: Rule, theta: Array, learning_rate: Array) -> Run:
    ridge = objective.ridge
    while True:
        point = objective.loss.at(theta)
        slope = point.gradient + ridge * theta
        yield theta, slope, point.loss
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
            X, y, share = _rows(objective, order[first : first + gathered])
            short = len(X) % size
            share[: len(X) - short] *= m / size
            share[len(X) - short :] *= m / max(short, 1)
            for row in range(0, len(X), size):
                batch = slice(row, row + size)
                p = predict(X[batch].dot(theta))
                slope = gradient(X[batch], p, y[batch], share[batch], ridge, theta)
                theta = rule(theta, slope, learning_rate)
            pulse()
        return theta

    return epoch


def _rows(objective: Objective, rows: slice | np.ndarray) -> tuple[Array, Array, Array]:
    """X, y and share as `gradient` takes them."""
    X, y, share = objective.X[rows], objective.loss.target[rows], objective.loss.share[rows]
    return np.column_stack([X, np.ones(len(X))]), y, share if y.ndim == 1 else share[:, None]


def _with_shrinking(rule: Rule, amount: float) -> Rule:
    return lambda theta, slope, learning_rate: shrink(rule(theta, slope, learning_rate), amount)


def _until_level(run: Run, l1: float, tol: float) -> Run:
    """End the run once J slopes by at most `tol` along every parameter."""
    for theta, slope, output in run:
        yield theta, slope, output
        if l1:
            pull = np.sign(theta)
            pull[-1] = 0
            slope = np.where(pull, slope + l1 * pull, shrink(slope, l1))
        if np.abs(slope).max() <= tol:
            return


def _costs(objective: Objective, thetas: list[Array], outputs: list) -> Array:
    losses, target = np.array(outputs), objective.loss.target
    if losses.ndim > 1:
        row_losses = binary_losses if target.ndim == 1 else softmax_losses
        losses = row_losses(losses, target) @ objective.loss.share
    weights = np.array(thetas)[:, :-1].reshape(len(thetas), -1)
    return losses + penalty(weights, objective.lam, objective.l1_ratio, objective.m)
