"""What lambda does: the optimum at each of its values, and how well each predicts."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.folds import folds, sampled_design
from logreg.core import Array, solve_path
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Design, Recipe
from logreg.data.splitting import FOLDS
from logreg.experiment import objective_of
from logreg.progress import report_progress
from logreg.settings import Settings, penalty_name
from logreg.settings.kinds import log_stops

LAMS = np.array(log_stops(-3, 3)[::-2])  # From 1000 down. Each is a stop of the lambda slider.


@dataclass(frozen=True, eq=False)
class LambdaPath:
    l1_ratio: float
    terms: list[str]
    weights: Array  # [lam, term], and then by class if there are three or more
    losses: Array  # [fold, lam]: the log loss on the rows left out

    @property
    def nonzero(self) -> Array:
        return (self.weights != 0).reshape(len(LAMS), -1).sum(axis=1)

    @property
    def loss(self) -> Array:
        return self.losses.mean(axis=0)

    @property
    def standard_error(self) -> Array:
        return self.losses.std(axis=0, ddof=1) / np.sqrt(len(self.losses))

    @property
    def best(self) -> int:
        return int(self.loss.argmin())


def _solve(design: Design, l1_ratio: float, done: int) -> Array:
    """Theta at each of LAMS. `done` counts the paths so far: the whole's, and then the folds'."""

    def progress(fraction: float, _costs: Array) -> None:
        report_progress(
            f"Fitting the {penalty_name(l1_ratio)} paths", (done + fraction) / (FOLDS + 1)
        )

    progress(0, LAMS)
    unit = objective_of(design, Settings(lam=1.0, l1_ratio=l1_ratio))
    return solve_path(unit, LAMS * unit.lam, progress)


@dataset_cache(24, if_large=4)
def weights_of(dataset: Dataset, recipe: Recipe, l1_ratio: float) -> tuple[list[str], Array]:
    """A path's terms and weights, which take a sixth of its time."""
    design = sampled_design(dataset, recipe, None)
    return design.encoder.names, _solve(design, l1_ratio, 0)[:, :-1]


@dataset_cache(24, if_large=4)
def path_of(dataset: Dataset, recipe: Recipe, l1_ratio: float) -> LambdaPath:
    terms, weights = weights_of(dataset, recipe, l1_ratio)
    losses = [
        [fold.scored.loss(theta) for theta in _solve(fold, l1_ratio, done)]
        for done, fold in enumerate(folds(dataset, recipe), start=1)
    ]
    return LambdaPath(l1_ratio, terms, weights, np.array(losses))
