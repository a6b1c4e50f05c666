"""The fit behind the table: maximum likelihood, its limit under separation, or Firth's."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtri

from logreg.core import train
from logreg.errors import InputError
from logreg.inference.design import ScaledDesign
from logreg.inference.firth import FirthLikelihood
from logreg.inference.likelihood import Likelihood, class_scores
from logreg.inference.newton import (
    Evaluate,
    Expansion,
    highest_peak,
    level_directions,
    maximize,
    solve,
)
from logreg.inference.robust import at_least, group_sums, sandwich
from logreg.inference.sample import Sample
from logreg.inference.separation import Pairs, Separation, proves_overlap

# Each column tried costs a linear program, and a longer list would help nobody.
MOST_COLUMNS_TO_WHITTLE = 40
# Small tables have the most peaks, and can afford a wider search for them.
MOST_CELLS_TO_SCATTER = 500
SCATTERED = 8


@dataclass(frozen=True)
class Fit:
    """`top` is the highest point of `objective`, which is `likelihood` unless it is Firth's."""

    design: ScaledDesign
    likelihood: Likelihood
    objective: Evaluate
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
        return ~_moved(contrasts, np.hstack([self.flat, self._unresolved]))

    @cached_property
    def unresolved_columns(self) -> list[Hashable]:
        """Columns whose estimates are finite, yet change the likelihood by less than rounding."""
        if not self._unresolved.size:
            return []
        moved = _moved(self.by_class(self.design.unmix), self._unresolved)
        moved = moved.reshape(len(self.design.unmix), -1)
        return [column for column, own in self.design.columns.items() if moved[own].any()]

    @cached_property
    def _unresolved(self) -> np.ndarray:
        return level_directions(self.unpenalized.curvature, below=1e-14)


def fit_design(
    design: ScaledDesign, sample: Sample, firth: bool, tick: Callable[[], object]
) -> Fit:
    """Fit the design. `tick` is called between slow steps."""
    likelihood = Likelihood(design.X, sample.y, len(sample.classes), sample.counts)
    start = likelihood(solved(likelihood))
    separation, columns = None, []
    if not proves_overlap(likelihood, start):
        pairs = Pairs(likelihood, start.theta, tick)
        found = pairs.separate()
        if found.ruled_out.any():
            separation, columns = found, _fewest_columns(design, pairs, found)

    objective: Evaluate = likelihood
    if firth:
        objective = FirthLikelihood(likelihood)
    elif separation:
        likelihood = replace(likelihood, possible=~separation.ruled_out, flat=separation.flat)
        objective = likelihood
    top = maximize(
        objective, objective(np.zeros(likelihood.size)) if firth or separation else start
    )
    fit = Fit(design, likelihood, objective, top, separation, columns, sample.groups)
    if firth:
        # R's packages report the peak reached from zero. It gives way only to one that rejects it,
        # as when a far-out row traps the climb at a slope near zero.
        rival = highest_peak(objective, fit.highest, [solved(likelihood, lam=1.0)])
        if 2 * (rival.value - top.value) > chdtri(likelihood.size, 0.05):
            return replace(fit, top=maximize(objective, rival))
    return fit


def solved(likelihood: Likelihood, lam: float = 0.0) -> np.ndarray:
    """Theta from the core's exact solver, which under separation stops somewhere far out."""
    theta = train(likelihood.objective(lam), "exact").theta
    return theta if theta.ndim == 1 else (theta[:, 1:] - theta[:, :1]).ravel()


def _fewest_columns(design: ScaledDesign, pairs: Pairs, separation: Separation) -> list[Hashable]:
    """Columns that together separate all that is separable, and of which none can be spared."""
    classes = np.eye(pairs.n_classes - 1)

    def suffice(columns: list[Hashable]) -> bool:
        basis = np.linalg.qr(design.mix[:, [*design.positions(columns), -1]]).Q
        try:
            return pairs.can_separate(separation.ruled_out, np.kron(basis, classes))
        except InputError:  # too close to call: at worst, one column too many is named
            return False

    weights = np.kron(design.unmix, classes)
    involved = _moved(weights, separation.flat).reshape(-1, len(classes))
    pull = np.abs(weights @ separation.direction).reshape(involved.shape)
    columns = [column for column, own in design.columns.items() if involved[own].any()]
    strongest = sorted(columns, key=lambda column: -pull[design.columns[column]].max())
    for column in strongest:
        if len(strongest) == 1 or suffice([column]):
            return [column]
    enough = bisect_left(range(len(strongest)), True, key=lambda n: suffice(strongest[:n]))
    needed = strongest[:enough]
    if len(needed) <= MOST_COLUMNS_TO_WHITTLE:
        for column in needed[-2::-1]:  # the bisection has shown that the last is needed
            others = [other for other in needed if other != column]
            if len(others) > 1 and suffice(others):
                needed = others
    return [column for column in columns if column in needed]


def _moved(contrasts: np.ndarray, flat: np.ndarray) -> np.ndarray:
    return np.linalg.norm(contrasts @ flat, axis=1) > 1e-8 * np.linalg.norm(contrasts, axis=1)
