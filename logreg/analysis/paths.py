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
class Path:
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


@dataset_cache(24, if_large=4)
def path_of(dataset: Dataset, recipe: Recipe, l1_ratio: float) -> Path:
    def solve(design: Design, done: int) -> Array:
        def progress(fraction: float, _costs: Array) -> None:
            report_progress(
                f"Fitting the {penalty_name(l1_ratio)} paths", (done + fraction) / (FOLDS + 1)
            )

        progress(0, LAMS)
        unit = objective_of(design, Settings(lam=1.0, l1_ratio=l1_ratio))
        return solve_path(unit, LAMS * unit.lam, progress)

    losses = [
        [fold.scored.loss(theta) for theta in solve(fold, i)]
        for i, fold in enumerate(folds(dataset, recipe))
    ]
    design = sampled_design(dataset, recipe, None)
    return Path(l1_ratio, design.encoder.names, solve(design, FOLDS)[:, :-1], np.array(losses))
