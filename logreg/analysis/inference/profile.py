"""What the likelihood says away from its top: profile intervals and likelihood-ratio tests."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.inference.newton import (
    MAX_STEPS,
    NO_CONVERGENCE,
    Evaluate,
    Point,
    climb,
    free_directions,
    maximize,
    solve,
)
from logreg.errors import InputError

Z_95 = 1.959963984540054


def likelihood_ratio(evaluate: Evaluate, top: Point, held: np.ndarray, origin: Point) -> float:
    """Twice the log-likelihood lost by holding `held @ theta` at zero, as it is at `origin`."""
    pull = solve(top.curvature, held.T)
    guess = evaluate(top.theta - pull @ solve(held @ pull, held @ top.theta))
    start = guess if guess.value > origin.value else origin
    return lost_by_holding(evaluate, top.value, held, start)


def lost_by_holding(evaluate: Evaluate, highest: float, held: np.ndarray, start: Point) -> float:
    """Twice the gap from `highest` to the best value with `held @ theta` as it is at `start`."""
    best = maximize(evaluate, start, free_directions(held, start.curvature), tolerance=1e-9)
    return max(2 * (highest - best.value), 0.0)


@dataclass(frozen=True)
class _Ridge:
    """The way from a point onto the profile, and along it."""

    point: Point
    onto: np.ndarray  # Newton's step with the coefficient held
    along: np.ndarray  # the move that adds one to the coefficient and stays on the profile
    gain: float  # what `onto` is expected to add to the value


def profile_reach(evaluate: Evaluate, top: Point, contrast: np.ndarray, error: float) -> float:
    """How far `contrast @ theta` can rise before the 95% likelihood-ratio test rejects it.

    Newton's method on the root of the deviance, which is nearly straight in the coefficient. The
    other coefficients are refitted only as closely as the distance from the answer deserves.
    """
    contrast = contrast / error  # work in standard errors, whatever the units
    free = free_directions(contrast[None], top.curvature)
    pull = solve(top.curvature, contrast)
    forward = pull / (contrast @ pull)
    floor = top.value - Z_95**2 / 2

    def ridge_at(point: Point) -> _Ridge:
        projected = free.T @ point.curvature
        right = np.column_stack([free.T @ point.gradient, projected @ forward])
        onto, bend = (free @ solve(projected @ free, right)).T
        return _Ridge(point, onto, forward - bend, onto @ point.gradient / 2)

    def distance(ridge: _Ridge) -> float:
        return float(contrast @ (ridge.point.theta - top.theta))

    def advance(ridge: _Ridge, move: float) -> _Ridge:
        step = ridge.onto + move * ridge.along
        # Landing far below the floor would cost many steps, and may lose the profile altogether.
        while (point := evaluate(ridge.point.theta + step)).value < ridge.point.value - 6:
            step = step / 2
        return ridge_at(point)

    inside = ridge_at(top)
    ridge = advance(inside, Z_95)
    for _ in range(MAX_STEPS):
        spare = ridge.point.value + ridge.gain - floor
        if ridge.gain > max(abs(spare) / 2, 1e-7) or ridge.gain > 0.5:
            ridge = ridge_at(climb(evaluate, ridge.point, ridge.onto))
            continue
        here, fall = distance(ridge), -ridge.along @ ridge.point.gradient
        root = np.sqrt(max(Z_95**2 - 2 * spare, 1e-2))
        move = min((Z_95 - root) * root / fall, here) if fall > 0 else np.sign(spare) * here
        if abs(spare) < 2e-4 and fall > 0:
            return (here + move) * error
        if ridge.point.value > floor:
            inside = ridge
        if here + move <= distance(inside) and inside is not ridge:
            ridge = advance(inside, (here - distance(inside)) / 2)
        else:
            ridge = advance(ridge, move)
    raise InputError(NO_CONVERGENCE)
