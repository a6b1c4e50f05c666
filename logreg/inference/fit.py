"""The fit behind the table: maximum likelihood, its limit under separation, or Firth's."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtri

from logreg.inference.design import ScaledDesign
from logreg.inference.firth import FirthLikelihood
from logreg.inference.likelihood import Likelihood, class_scores
from logreg.inference.limit import find_limit
from logreg.inference.newton import (
    Expansion,
    LogLikelihood,
    highest_peak,
    level_directions,
    maximize,
    moved,
    solve,
)
from logreg.inference.robust import at_least, group_sums, sandwich
from logreg.inference.sample import Sample
from logreg.inference.separation import Separation

# Small tables have the most peaks, and can afford a wider search for them.
MOST_CELLS_TO_SCATTER = 500
SCATTERED = 8


@dataclass(frozen=True)
class Fit:
    """A fit: the highest point, `top`, of `objective`, which is `likelihood` or Firth's."""

    design: ScaledDesign
    likelihood: Likelihood
    objective: LogLikelihood
    top: Expansion
    separation: Separation | None
    separating_columns: list[Hashable]
    groups: np.ndarray | None  # each row's, from 0 to G - 1

    @property
    def firth(self) -> bool:
        return self.objective is not self.likelihood

    @property
    def flat(self) -> np.ndarray:
        """The directions in which separation leaves theta undetermined."""
        flat = self.likelihood.flat
        return np.zeros((self.likelihood.size, 0)) if flat is None else flat

    @cached_property
    def unpenalized(self) -> Expansion:
        return self.likelihood(self.top.theta) if self.firth else self.top

    @cached_property
    def origin(self) -> Expansion:
        return self.objective(np.zeros(self.likelihood.size))

    def restarts(self, theta: np.ndarray) -> list[np.ndarray]:
        """Places around theta from which to look for other peaks.

        The likelihood has only one. Firth's objective can have several where the data hardly
        fixes the size of the weights, that is, where doubling them costs little.
        """
        if not self._loose:
            return []
        stretched = [theta * factor for factor in (0, 2, 4, 8)]
        if self.design.X.size > MOST_CELLS_TO_SCATTER:
            return stretched
        rng = np.random.default_rng(0)
        errors = np.sqrt(np.diag(self.model_covariance))
        noise = rng.normal(size=(SCATTERED, len(theta))) * 2 * errors
        return [*stretched, *(np.outer(np.linspace(0.5, 4, SCATTERED), theta) + noise)]

    @cached_property
    def _loose(self) -> bool:
        return self.firth and self.likelihood(2 * self.top.theta).value > self.log_likelihood - 20

    @cached_property
    def highest(self) -> Expansion:
        """`top`, unless a search finds a higher peak."""
        return highest_peak(self.objective, self.top, self.restarts(self.top.theta))

    @property
    def log_likelihood(self) -> float:
        return self.unpenalized.value

    @cached_property
    def model_covariance(self) -> np.ndarray:
        """The covariance of theta if all cases are independent."""
        return solve(self.unpenalized.curvature, np.eye(self.likelihood.size))

    @cached_property
    def covariance(self) -> np.ndarray:
        """The covariance of theta, which is cluster-robust if there are groups."""
        if self.groups is None:
            return self.model_covariance
        y, counts = self.likelihood.y[:, None], self.likelihood.counts[:, None]
        residuals = (y == np.arange(1, self.likelihood.n_classes)) - self.probabilities[:, 1:]
        sums = group_sums(self.design.X, counts * residuals, self.groups)
        robust = sandwich(self.model_covariance, sums)
        # Separated rows leave hardly any residual, which would pass for precision.
        return at_least(robust, self.model_covariance) if self.firth else robust

    @cached_property
    def scores(self) -> np.ndarray:
        return class_scores(self.design.X, self.top.theta)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.likelihood.probabilities(self.scores)

    def by_class(self, rows: np.ndarray) -> np.ndarray:
        """Rows that act on one class's weights, repeated to act on theta for each class."""
        count = self.likelihood.n_classes - 1
        return rows if count == 1 else np.kron(rows, np.eye(count))

    def exists(self, contrasts: np.ndarray) -> np.ndarray:
        """Which of `contrasts @ theta` have a finite estimate that arithmetic can find."""
        return ~moved(contrasts, np.hstack([self.flat, self._unresolved]))

    @cached_property
    def unresolved_columns(self) -> list[Hashable]:
        """Columns whose estimates are finite, yet change the likelihood by less than rounding."""
        if not self._unresolved.size:
            return []
        shifted = moved(self.by_class(self.design.unmix), self._unresolved)
        shifted = shifted.reshape(len(self.design.unmix), -1)
        return [column for column, own in self.design.columns.items() if shifted[own].any()]

    @cached_property
    def _unresolved(self) -> np.ndarray:
        return level_directions(self.unpenalized.curvature, below=1e-14)


def fit_design(design: ScaledDesign, sample: Sample, firth: bool) -> Fit:
    """The fit of the design to the sample."""
    likelihood = Likelihood(design.X, sample.y, len(sample.classes), sample.counts)
    limit = find_limit(design, likelihood)
    objective: LogLikelihood
    if firth:
        objective = FirthLikelihood(likelihood)
        start = objective(np.zeros(likelihood.size))
    else:
        objective = likelihood = limit.likelihood
        start = limit.start
    top = maximize(objective, start)
    fit = Fit(design, likelihood, objective, top, limit.separation, [*limit.columns], sample.groups)
    if firth:
        # R's packages report the peak reached from zero. It gives way only to one that rejects it,
        # as when a far-out row traps the climb at a slope near zero.
        rival = highest_peak(objective, fit.highest, [likelihood.solved(lam=1.0)])
        if 2 * (rival.value - top.value) > chdtri(likelihood.size, 0.05):
            return replace(fit, top=maximize(objective, rival))
    return fit
