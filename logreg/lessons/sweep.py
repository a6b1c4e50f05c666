"""The optimum's loss at every lambda, on the rows it learnt from and on those it did not."""

import numpy as np

from logreg.core import Array, solve_path
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import design_of
from logreg.experiment import Run, objective_of
from logreg.settings import Settings
from logreg.settings.kinds import log_stops

LAMS = np.array(log_stops(-3, 3)[::-1])  # A path is quickest from the top down.


@dataset_cache(8, if_large=1)
def _losses(dataset: Dataset, settings: Settings) -> dict[str, Array]:
    design = design_of(dataset, settings.recipe)
    unit = objective_of(design, settings)  # At lambda 1, which is less on a sample of the rows.
    optima = solve_path(unit, LAMS * unit.lam)
    return {part.name: np.array([part.loss(theta) for theta in optima]) for part in design.parts}


def losses_by_lambda(run: Run) -> dict[str, Array]:
    """The loss at each of LAMS, for the training rows and any test rows."""
    settings = Settings(solver="exact", l1_ratio=run.settings.l1_ratio, **vars(run.settings.recipe))
    return _losses(run.dataset, settings)
