"""Tell a finite optimum from a cost that falls for ever as the weights grow.

Near an optimum Newton's steps vanish; under separation they never do. A Newton step that moves
every margin by less than 1 proves that an optimum exists: the linearized errors keep their signs
and have zero gradient, which no separating direction allows.
"""

import numpy as np

from logreg.core.exact.problem import Position
from logreg.core.loss import Loss
from logreg.core.trace import Status

_SURE_LOSS = 0.01  # A row with less gives its own class 99%.
_STILL = 0.01  # A move of a margin that is safely under the 1 of the proof.
_MARGIN_ROUNDING = 1e-6  # A far outlier's margin is huge, and so is the rounding error in it.
_NO_GAIN = 1e-10  # Above it, rows may be moving because the cost is still falling.
_DRIFT = 1e-3  # Of the largest move outwards: a move inwards this small is rounding error...
_LARGEST_MOVE = 10  # ...unless that move is itself huge.
_CLEAR_SIGN, _FAINT_SIGN, _ENOUGH = 15, 1, 45  # Three clear steps decide, or 45 faint ones.
_SAFE_LEAP = 10  # A row that goes this far, plus twice its score, still has a slope that counts.
_CREEP = 0.3  # Newton's steps move a row that nothing holds back by about 1.
_CREEPING_MARGINS = 8, 50  # Nearer, a row shows in the cost. Further, it has no curvature left.


def leap(before: Position, after: Position) -> float:
    """Above 1 if the step could throw a row so far out that its slope is lost in rounding."""
    return float((np.abs(after.z - before.z) / (_SAFE_LEAP + 2 * np.abs(before.z))).max())


def creeps(loss: Loss, before: Position, after: Position) -> bool:
    """Whether a well-predicted row is still moving out, though the cost has stopped falling.

    Until a far outlier has got clear, its curvature hides what the other rows have to gain.
    """
    if np.abs(after.z - before.z).max() <= _CREEP / 2:  # Then no difference of scores moved more.
        return False
    old, new, (nearest, furthest) = loss.margins(before.z), loss.margins(after.z), _CREEPING_MARGINS
    return bool(((new - old > _CREEP) & (new > nearest) & (old < furthest)).any())


def verdict(
    loss: Loss, before: Position, after: Position, gain: float, settled: bool, evidence: int
) -> tuple[Status, int]:
    """The status after a step, and the `evidence` of separation with this step's added.

    `settled` says that this was a true Newton step, and promised almost no `gain`.
    """
    if after.loss < _SURE_LOSS * loss.share.min(where=loss.share > 0, initial=1):
        return "no_optimum", evidence  # Every row is predicted: complete separation.
    if not settled:
        return "descending", evidence
    moves = loss.margins(after.z - before.z)
    if (np.abs(moves) < _STILL + _MARGIN_ROUNDING * np.abs(loss.margins(after.z))).all():
        return "converged", evidence
    # Some rows move on while the cost stands still. If none of them is heading back towards
    # the boundary, nothing will ever stop them: quasi-complete separation.
    if gain < _NO_GAIN:
        all_outwards = moves.min() > -_DRIFT * min(moves.max(), _LARGEST_MOVE)
        evidence += _CLEAR_SIGN if all_outwards else _FAINT_SIGN
    return "no_optimum" if evidence >= _ENOUGH else "descending", evidence
