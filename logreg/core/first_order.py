"""What surrounds the descent loop: laying out its arrays, recording its costs, and stopping it."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from logreg.core.batches import epoch_rows, is_counted
from logreg.core.descent import gradient_descent, mini_batch_rule
from logreg.core.diagnosis import confirm, status_of
from logreg.core.loss import CACHED_CELLS, require_finite
from logreg.core.model import Array, binary_losses, penalty, shrink, softmax_losses
from logreg.core.objective import Objective
from logreg.core.optimizers import Optimizer, Rule
from logreg.core.trace import Recorder, Status

_GROWTH = 1e4  # An unstable run stops once its cost is this many times its cost after one step.
_LARGEST = 1e100  # No cost beyond this is recorded.
_FACTORS = 16  # Probabilities that are multiplied before each logarithm is taken.
_LEAST_PRODUCT = 1e-290  # Floats nearer to zero lose digits.
_LEAST_LOSS = 1e-4  # A loss from p is right to about 1e-15, which is 11 digits of this.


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
    # Products are quickest in column order, and gathering a batch in row order.
    X = _with_ones(objective.X, "C" if optimizer.batches else "F")
    y, m, lam = objective.loss.target, objective.m, objective.ridge * objective.m
    counts = objective.sample_weight
    if counts is not None and y.ndim == 2:
        counts = counts[:, None]
    update = optimizer.new_rule()
    if objective.l1:
        update = _with_shrinking(update, learning_rate * objective.l1)
    if optimizer.batches:
        batches = partial(_batches, objective, batch_size, np.random.default_rng(seed), recorder)
        # A whole count decides how often its row comes. Other weights are scaled to average 1.
        relative = None if counts is None or is_counted(objective) else counts / counts.mean()
        update = mini_batch_rule(X, y, m, lam, update, relative, batches)
    # numpy converts a Python number at every use, which takes as long as a small operation.
    rate, rows = (cast(float, np.array(number, float)) for number in (learning_rate, m))
    loop = gradient_descent(X, y, rows, lam, rate, theta, update, counts)

    # On small data a numpy call costs more than its arithmetic, so costs are found in bulk.
    bulk = 1 if optimizer.batches else max(CACHED_CELLS // 2 // max(y.size, theta.size, 128), 1)
    buffers = [np.empty((bulk, *each.shape)) for each in (theta, y, theta)]
    mean_losses = _MeanLosses(objective, X)
    unstable = learning_rate * objective.l2 >= optimizer.stability
    ceiling = _LARGEST
    while left := iterations + 1 - len(recorder.costs):
        thetas, probabilities, slopes = (buffer[:left] for buffer in buffers)
        for step in range(len(thetas)):
            thetas[step], probabilities[step], slopes[step] = next(loop)
        weights = thetas[:, :-1].reshape(len(thetas), -1)
        costs = mean_losses(thetas, probabilities)
        if len(thetas) == left:  # The final cost gets every digit.
            loop.close()  # Frees its arrays for these.
            costs[-1:] = mean_losses.from_scores(thetas[-1:])
        costs += penalty(weights, objective.lam, objective.l1_ratio, m)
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


def _batches(
    objective: Objective, size: int, rng: np.random.Generator, recorder: Recorder
) -> Iterator[NDArray[np.intp]]:
    order = epoch_rows(objective, rng)
    for first in range(0, len(order), size):
        yield order[first : first + size]
        recorder.report()


def _with_ones(X: Array, order: Literal["C", "F"]) -> Array:
    widened = np.empty((len(X), X.shape[1] + 1), order=order)
    rows = max(CACHED_CELLS // 4 // widened.shape[1], 64)  # Changing order is slow out of cache.
    for first in range(0, len(X), rows):
        widened[first : first + rows, :-1] = X[first : first + rows]
    widened[:, -1] = 1
    return widened


class _MeanLosses:
    """The mean log loss at each of several iterations, from the loop's own probabilities."""

    def __init__(self, objective: Objective, X: Array) -> None:
        self._X, self._y, self._share = X, objective.loss.target, objective.loss.share
        self._weighted = objective.sample_weight is not None
        if self._y.ndim == 1:
            self._negative_rows = (self._share * (1 - self._y)) @ X
        else:
            self._own_cells = np.arange(len(X)) * objective.n_classes + objective.y

    def __call__(self, thetas: Array, p: Array) -> Array:
        if self._y.ndim == 1:  # A row's loss is (1 - y) z - log(p), and z is linear in theta.
            losses = thetas @ self._negative_rows - self._mean_log(p)
        else:
            losses = -self._mean_log(p.reshape(len(p), -1).take(self._own_cells, axis=1))
        return losses if losses.min() > _LEAST_LOSS else self.from_scores(thetas)

    def _mean_log(self, p: Array) -> Array:
        """The mean of log(p) over the rows, or NaN where p is too small to have all its digits."""
        if not self._weighted:  # Logarithms take longest, and products of p need fewer.
            whole = len(self._y) // _FACTORS * _FACTORS
            products = p[:, :whole].reshape(len(p), _FACTORS, -1).prod(axis=1)
            p = np.column_stack([products, p[:, whole:].prod(axis=1)])
        if not p.min() > _LEAST_PRODUCT:
            return np.full(len(p), np.nan)
        return np.log(p) @ self._share if self._weighted else np.log(p).sum(axis=1) / len(self._y)

    def from_scores(self, thetas: Array) -> Array:
        """The same by the formula itself, which holds where p rounds to 0 or 1."""
        if self._y.ndim == 1:
            return binary_losses(thetas @ self._X.T, self._y) @ self._share
        return softmax_losses(self._X @ thetas, self._y) @ self._share


def _with_shrinking(update: Rule, amount: float) -> Rule:
    return lambda theta, slope, learning_rate: shrink(update(theta, slope, learning_rate), amount)


def _steepest(thetas: Array, slopes: Array, l1: float) -> Array:
    """For each stacked theta, J's steepest slope along one parameter, L1 penalty included."""
    w, smooth = thetas[:, :-1], slopes[:, :-1]
    smooth += np.where(w, l1 * np.sign(w), -np.clip(smooth, -l1, l1))
    return np.abs(slopes).reshape(len(slopes), -1).max(axis=1)
