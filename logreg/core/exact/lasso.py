"""The minimum of a quadratic with an L1 penalty, by active sets."""

import numpy as np

from logreg.core.exact.cholesky import Factor, unit_scale
from logreg.core.loss import Indices
from logreg.core.model import Array

_MOST_UNFACTORED = 250  # Up to this many unknowns, solving afresh is quicker than a `Factor`.
_DAMPING = 1e-13  # Lets collinear columns be solved for. It moves no optimum, where the step is 0.
_ENTRY_MARGIN = 1e-10  # Or rounding error could let an entry in and out for ever.
_MOST_ROUNDS = 10  # For each entry. It is a guard: a few rounds in all are usual.


def solve_lasso(
    hessian: Array, ridge: Array, slope: Array, start: Array, l1: Array, factor: Factor | None
) -> tuple[Array, Factor | None]:
    """The x = start + d that minimizes slope·d + dᵀ (hessian + diag(ridge)) d / 2 + l1·|x|.

    With the signs of x fixed, the minimum is one linear solve. Entries that would change sign are
    dropped, and zeros that are pulled harder than their penalty are let in, until neither happens.
    The factor that comes back with x speeds up the next call with the same matrix.
    """
    x, scale = start, unit_scale(hessian, ridge)
    damped = ridge + _DAMPING / scale**2
    free, entry = l1 == 0, np.where(l1, l1 * (1 + _ENTRY_MARGIN), np.inf)
    sign = np.where(x, np.sign(x), -np.sign(slope) * (np.abs(slope) > entry)) * ~free
    singular = False
    for _ in range(_MOST_ROUNDS * len(x)):
        is_active, signed_slope = np.logical_or(free, sign), slope + l1 * sign
        (active,) = is_active.nonzero()
        if factor:
            factor = factor.covering(is_active)
        elif len(active) > _MOST_UNFACTORED and not singular:
            factor = Factor.of(hessian, damped, active)
        if factor and factor.near_singular:
            factor, singular = None, True
        move = (
            factor.solve(-signed_slope)
            if factor
            else _solve_afresh(hessian, scale, active, -signed_slope)
        )
        (crossing,) = ((x + move) * sign < 0).nonzero()
        if len(crossing):
            lengths, stopped = _stopping_at_zeros(x, move, crossing)
            moves = np.where(stopped, -x, lengths * move)
            move[crossing] = 0  # The rest only changes in length, so one product serves them all.
            images = lengths * hessian.dot(move) + moves[:, crossing].dot(hessian[crossing])
            images += moves * damped
            best = np.vecdot(moves, signed_slope + images / 2).argmin()
            x, slope = x + moves[best], slope + images[best]
            sign[stopped[best]] = 0
        else:
            x, slope = x + move, slope + hessian.dot(move) + move * damped
            entering = ~is_active & (np.abs(slope) > entry)
            if not entering.any():
                break
            sign[entering] = -np.sign(slope[entering])
    return x, factor


def _solve_afresh(hessian: Array, scale: Array, active: Indices, vector: Array) -> Array:
    scale, solution = scale[active], np.zeros(len(vector))
    matrix = hessian[active].take(active, axis=1) * scale * scale[:, None]
    matrix.flat[:: len(matrix) + 1] = 1 + _DAMPING
    solution[active] = scale * np.linalg.solve(matrix, scale * vector[active])
    return solution


def _stopping_at_zeros(x: Array, move: Array, crossing: Indices) -> tuple[Array, np.ndarray]:
    """Several shares of a move to try, and for each the entries that it would hold at zero.

    Stopping at the first zero is sure to descend. Going further, if it does, saves many solves.
    """
    reach = np.full(len(x), np.inf)
    reach[crossing] = -x[crossing] / move[crossing]
    ranks = 2 ** np.arange(len(crossing).bit_length()) - 1
    lengths = np.append(np.sort(reach[crossing])[ranks], 1)[:, None]
    return lengths, reach <= lengths
