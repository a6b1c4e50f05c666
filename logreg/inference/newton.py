"""Newton's method on a log-likelihood, optionally with some coefficients held still.

The core finds the ordinary optimum. This serves what it does not: Firth's objective, and the
constrained fits behind likelihood-ratio tests and profile intervals.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from logreg.errors import InputError

MAX_STEPS = 300
NO_CONVERGENCE = (
    "The fit did not converge, so it has no standard errors to trust. "
    "Leave out columns that nearly repeat each other or that hold extreme values."
)


@dataclass(frozen=True)
class Expansion:
    """A log-likelihood's value, gradient and curvature (minus its Hessian) at `theta`."""

    theta: np.ndarray
    value: float
    gradient: np.ndarray
    curvature: np.ndarray


LogLikelihood = Callable[[np.ndarray], Expansion]


def solve(curvature: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Solve curvature @ x = right. Flat or upturned directions are made to lead uphill."""
    try:
        np.linalg.cholesky(curvature)
        return np.linalg.solve(curvature, right)
    except np.linalg.LinAlgError:
        scale = _diagonal_scale(curvature)
        values, vectors = np.linalg.eigh(curvature * np.outer(scale, scale))
        vectors *= scale[:, None]
        return (vectors / np.maximum(np.abs(values), 1e-12)) @ (vectors.T @ right)


def level_directions(curvature: np.ndarray, below: float) -> np.ndarray:
    """Directions whose curvature is under `below`, where no coefficient's own counts as over 1."""
    scale = np.minimum(_diagonal_scale(curvature), 1)
    scaled = curvature * np.outer(scale, scale)
    with suppress(np.linalg.LinAlgError):  # Most fits have none, and this proves it sooner.
        np.linalg.cholesky(scaled - max(below, 1e-11) * np.eye(len(scale)))
        return np.zeros((len(scale), 0))
    values, vectors = np.linalg.eigh(scaled)
    return scale[:, None] * vectors[:, values < below]


def moved(contrasts: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Which of `contrasts @ theta` change along any of the directions."""
    return np.linalg.norm(contrasts @ directions, axis=1) > 1e-8 * np.linalg.norm(contrasts, axis=1)


def free_directions(held: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    """A basis of the moves that leave `held @ theta` alone, scaled to suit the curvature."""
    scale = _diagonal_scale(curvature)
    orthogonal = np.linalg.qr((held * scale).T, mode="complete").Q
    return scale[:, None] * orthogonal[:, len(held) :]


def climb(evaluate: LogLikelihood, point: Expansion, step: np.ndarray) -> Expansion:
    """The point after `step`, shortened until the value does not fall by more than rounding."""
    for _ in range(60):
        trial = evaluate(point.theta + step)
        if trial.value >= point.value - 1e-13 * (1 + abs(point.value)):
            return trial
        slope = step @ point.gradient  # aim at the top of the parabola through what is known
        step = step * max(slope / (slope + point.value - trial.value) / 2, 0.1)
    raise InputError(NO_CONVERGENCE)


def maximize(
    evaluate: LogLikelihood,
    point: Expansion,
    free: np.ndarray | None = None,
    tolerance: float = 1e-13,
    most_steps: int = MAX_STEPS,
) -> Expansion:
    """The peak that is reached from `point`, along the columns of `free` if given.

    `tolerance` bounds the squared distance left to the top, in standard errors.
    """
    for _ in range(most_steps):
        if free is None:
            step = solve(point.curvature, point.gradient)
        else:
            step = free @ solve(free.T @ point.curvature @ free, free.T @ point.gradient)
        if step @ point.gradient <= tolerance:
            return point
        point = climb(evaluate, point, step)
    raise InputError(NO_CONVERGENCE)


def highest_peak(
    evaluate: LogLikelihood,
    known: Expansion,
    starts: list[np.ndarray],
    free: np.ndarray | None = None,
) -> Expansion:
    """The best of `known` and the peaks reached from `starts`."""
    peaks = [known]
    for start in map(evaluate, starts):
        with suppress(InputError):  # a start that leads nowhere takes nothing from `known`
            if np.isfinite(start.value):
                peaks.append(maximize(evaluate, start, free, tolerance=1e-4))
    return max(peaks, key=lambda peak: peak.value)


def _diagonal_scale(curvature: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(np.maximum(np.abs(np.diag(curvature)), 1e-12))
