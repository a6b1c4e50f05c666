"""The quickest route to the optimum for a table's shape. The steps themselves are in `newton`."""

from collections.abc import Iterator
from contextlib import suppress

from logreg.core.exact.coordinates import Coordinates
from logreg.core.exact.head_start import OnStep, checked_start, first_model, head_start
from logreg.core.exact.lbfgs import NeedsRotation
from logreg.core.exact.newton import Iterate, minimize
from logreg.core.exact.problem import Problem
from logreg.core.loss import CACHED_CELLS
from logreg.core.model import Array
from logreg.core.objective import Objective

TOLERANCE = 1e-9

_QUICK_TO_ROTATE = CACHED_CELLS // 8  # Cells. Rotating more costs more than most fits do.


def exact_iterates(
    objective: Objective,
    start: Array,
    report_progress: OnStep,
    tol: float = TOLERANCE,
    *,
    pure: bool = False,
) -> Iterator[Iterate]:
    """Each iterate from `start` to the optimum. `pure` makes every step Newton's."""
    bounded = objective.surely_has_optimum

    def iterates(start: Array, rotate: bool) -> Iterator[Iterate]:
        coordinates = Coordinates.of(objective, rotate=rotate)
        problem = Problem(coordinates.loss, objective.l1, objective.l2, bounded)
        if pure or start.any():
            model, here = first_model(problem), checked_start(problem, coordinates.inward(start))
        else:
            model, here = head_start(problem, tol, report_progress)
            if here.theta.any():
                yield Iterate(coordinates.outward(here.theta), here.cost, "descending", model)
        run = minimize(model, here, tol, pure=pure)
        del model, here  # They may be as large as the table.
        for iterate in run:
            yield iterate._replace(theta=coordinates.outward(iterate.theta))
            report_progress()

    if bounded and not pure and objective.X.size > _QUICK_TO_ROTATE:
        with suppress(NeedsRotation):
            for iterate in iterates(start, rotate=False):
                start = iterate.theta
                yield iterate
            return
    yield from iterates(start, rotate=True)
