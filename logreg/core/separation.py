"""Tell a finite optimum from a cost that falls for ever as the weights grow."""

import numpy as np

from logreg.core.loss import Loss, Point
from logreg.core.trace import Status


class SeparationWatch:
    """Reads Newton's steps. Near an optimum they vanish; under separation they never do.

    A Newton step that moves every margin by less than 1 proves that an optimum exists: the
    linearized errors keep their signs and have zero gradient, which no separating direction allows.
    """

    def __init__(self, loss: Loss) -> None:
        self._loss = loss
        self._least_share = loss.share[loss.share > 0].min()
        self.evidence = 0

    def leap(self, before: Point, after: Point) -> float:
        """Above 1 if the step could throw a row so far out that its slope is lost in rounding."""
        return float((np.abs(after.z - before.z) / (10 + 2 * np.abs(before.z))).max())

    def judge(self, before: Point, after: Point, settled: bool, gain: float) -> Status:
        """`settled` says that this was a true Newton step, and promised almost no `gain`."""
        if after.loss < 0.01 * self._least_share:
            return "no_optimum"  # Every row gives its own class 99%: complete separation.
        if not settled:
            return "descending"
        moves = self._loss.margins(after.z - before.z)
        # A far outlier's margin is huge, and so is the rounding error in it.
        if (np.abs(moves) < 0.01 + 1e-6 * np.abs(self._loss.margins(after.z))).all():
            return "converged"
        # Some rows move on while the cost stands still. If none of them is heading back towards
        # the boundary, nothing will ever stop them: quasi-complete separation.
        if gain < 1e-10:
            self.evidence += 15 if moves.min() > -1e-3 * min(moves.max(), 10) else 1
        return "no_optimum" if self.evidence >= 45 else "descending"
