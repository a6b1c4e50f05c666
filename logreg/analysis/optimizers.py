"""Solvers compared on one problem: their race, the landscape they cross, and a sweep of rates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logreg.analysis.diagnosis import CLOSE_ENOUGH
from logreg.analysis.folds import sampled_design
from logreg.core import Array, Objective, Trace, binary_losses, row_losses, scores, train
from logreg.core.model import penalty
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Recipe
from logreg.experiment import objective_of
from logreg.progress import report_progress
from logreg.settings import Settings

MOST_ROWS = 2000  # The page trains dozens of models for each move of a slider.
GRID = 41
VIEW = (-0.3, 1.8), (-0.6, 0.8)  # Of a slice, in multiples of the distance to the optimum.
SMALLEST_GAP = 1e-10


@dataclass(frozen=True, eq=False)
class Course:
    """The problem that the solvers share, and the plane on which they are drawn."""

    objective: Objective
    optimum: Trace
    terms: list[str]
    reach: tuple[float, ...] = (0.0, 0.0)  # The picture extends to here, in multiples of `size`.

    @property
    def has_optimum(self) -> bool:
        return self.optimum.status == "converged"

    @property
    def whole(self) -> bool:
        """Whether the plane is the entire space: one weight and the bias."""
        return self.optimum.theta.size == 2

    def gap(self, costs: Array) -> Array:
        return np.maximum(costs - self.optimum.costs[-1], SMALLEST_GAP)

    def finish(self, trace: Trace) -> int | None:
        """The pass from which the cost stays as close to the optimum as a converged run's."""
        far = np.flatnonzero(self.gap(trace.costs) > CLOSE_ENOUGH * self.optimum.costs[-1])
        passes = int(far[-1]) + 1 if len(far) else 0
        return passes if passes < len(trace.costs) and self.has_optimum else None

    def shows(self, trace: Trace) -> bool:
        """Whether the whole path lies on the part of the plane that is drawn."""
        places = self.project(trace.thetas)
        return bool(((places >= self.axes[:, 0]) & (places <= self.axes[:, -1])).all())

    @cached_property
    def size(self) -> float:
        return float(np.linalg.norm(self.optimum.theta)) or 1.0

    @cached_property
    def basis(self) -> Array:
        """Two unit directions: at the optimum, and what is left of the first step's direction."""
        if self.whole:
            return np.eye(2)
        downhill = -self.objective.gradient(self.objective.zeros())
        wanted = np.column_stack([self.optimum.theta.ravel(), downhill.ravel()])
        directions, lengths = np.linalg.qr(wanted)
        return (directions * np.where(np.diag(lengths) < 0, -1, 1)).T

    def project(self, thetas: Array) -> Array:
        return thetas.reshape(len(thetas), -1) @ self.basis.T

    def theta_at(self, place: Array) -> Array:
        return (place @ self.basis).reshape(self.optimum.theta.shape)

    @cached_property
    def axes(self) -> Array:
        if self.whole:
            spans = self.optimum.theta[:, None] / 2 + 1.2 * self.size * np.array([-1, 1])
        else:
            spans = self.size * np.array(VIEW)
        ends = np.column_stack([spans, self.size * np.array(self.reach)])
        return np.linspace(ends.min(axis=1), ends.max(axis=1), GRID, axis=1)

    @cached_property
    def landscape(self) -> Array:
        """The true cost at each point of the plane, indexed [up, across]."""
        problem, (xs, ys) = self.objective, self.axes
        across, up = (scores(problem.X, self.theta_at(unit)) for unit in np.eye(2))
        weights = np.array([self.theta_at(unit)[:-1].ravel() for unit in np.eye(2)])
        rows: list[Array] = []
        for y in ys:
            report_progress("Mapping the landscape", len(rows) / GRID)
            z = np.multiply.outer(xs, across) + y * up
            if problem.n_classes == 2:
                losses = binary_losses(z, problem.y)
            else:
                losses = row_losses(z.reshape(-1, problem.n_classes), np.tile(problem.y, GRID))
            w = np.outer(xs, weights[0]) + y * weights[1]
            price = penalty(w, problem.lam, problem.l1_ratio, problem.m)
            rows.append(losses.reshape(GRID, -1) @ self.objective.loss.share + price)
        return np.array(rows)


@dataclass(frozen=True)
class RaceProblem:
    recipe: Recipe
    lam: float
    l1_ratio: float


@dataset_cache(16, if_large=2)
def course_of(dataset: Dataset, problem: RaceProblem) -> Course:
    design = sampled_design(dataset, problem.recipe, MOST_ROWS)
    objective = objective_of(design, Settings(lam=problem.lam, l1_ratio=problem.l1_ratio))
    optimum = train(
        objective, progress=lambda done, _: report_progress("Finding the optimum", done)
    )
    return Course(objective, optimum, design.encoder.names)


def course_showing(dataset: Dataset, problem: RaceProblem, start: tuple[float, float]) -> Course:
    """The course, with its picture widened if the start would lie outside it."""
    course = course_of(dataset, problem)
    # In steps of a half, so that the axes seldom change under a moving slider.
    reach = tuple(
        0.0 if low < at < high else math.copysign(math.ceil(2 * abs(at) + 0.2) / 2, at)
        for at, (low, high) in zip(start, course.axes[:, [0, -1]] / course.size, strict=True)
    )
    return _widened(dataset, problem, reach) if any(reach) else course


@dataset_cache(8, if_large=2)
def _widened(dataset: Dataset, problem: RaceProblem, reach: tuple[float, ...]) -> Course:
    return replace(course_of(dataset, problem), reach=reach)


@dataclass(frozen=True)
class Racer:
    solver: str
    learning_rate: float
    passes: int
    batch_size: int
    start: tuple[float, float]  # On the plane, in multiples of the distance to the optimum.


@dataset_cache(40, if_large=10)
def race(dataset: Dataset, problem: RaceProblem, racer: Racer) -> Trace:
    course = course_of(dataset, problem)
    trace = train(
        course.objective,
        racer.solver,
        learning_rate=racer.learning_rate,
        iterations=racer.passes,
        batch_size=racer.batch_size,
        seed=problem.recipe.seed,
        start=course.theta_at(course.size * np.array(racer.start)),
        keep=race_steps(racer.passes),
        progress=lambda done, costs: report_progress("Racing", done, costs),
    )
    # Newton takes no count of iterations, so it is stopped here.
    kept = trace.steps <= racer.passes
    costs, thetas = trace.costs[: racer.passes + 1], trace.thetas[kept]
    return Trace(thetas[-1], costs, trace.steps[kept], thetas, trace.status)


def leaders(course: Course, traces: Mapping[str, Trace]) -> list[str]:
    """The solvers that finish first or, if none does, that end lowest. Several may tie."""

    def standing(trace: Trace) -> tuple[float, float]:
        passes = course.finish(trace)
        if passes is not None:
            return passes, 0
        return math.inf, float(f"{course.gap(trace.costs[-1:])[0]:.2g}")

    standings = {solver: standing(trace) for solver, trace in traces.items()}
    return [solver for solver, own in standings.items() if own == min(standings.values())]


def race_steps(passes: int) -> list[int]:
    return [0, *np.unique(np.geomspace(1, passes, 110).round().astype(int)).tolist()]


@dataclass(frozen=True, eq=False)
class Sweep:
    rates: Array
    gaps: Array  # The cost above the optimum after the last pass.
    outcomes: list[str]
    safe_rate: float  # Rounded down to two digits, so that it is safe as it is written.

    def calmer_rate(self, rate: float) -> float | None:
        """The lowest rate that does well, if `rate` is past all those that do."""
        outcomes = np.array(self.outcomes)
        right, wild = self.rates[outcomes == "right"], self.rates[outcomes != "right"]
        if len(right) and ((wild > right[-1]) & (wild <= rate)).any():
            return float(right[0])
        return None


@dataset_cache(16, if_large=4)
def sweep(dataset: Dataset, problem: RaceProblem, passes: int) -> Sweep:
    """Gradient descent from zeros, at rates from far below the safe one to beyond divergence."""
    course = course_of(dataset, problem)
    objective, safe = course.objective, course.objective.safe_learning_rate()
    diverges = 2 / objective.l2 if objective.l2 else 0
    low = min(-4, np.floor(np.log10(safe)) - 2)
    high = np.clip(np.ceil(np.log10(max(3 * diverges, 100))), 2, 7)
    rates = np.array([float(f"{rate:.2g}") for rate in np.logspace(low, high, 21)])
    traces: list[Trace] = []
    for rate in rates:
        report_progress("Sweeping the learning rate", len(traces) / len(rates))
        traces.append(train(objective, "gd", learning_rate=rate, iterations=passes))
    gaps = course.gap(np.array([trace.costs[-1] for trace in traces]))
    # Close enough is 1% of the way, or else the best that any rate managed in so few passes.
    enough = max(0.01 * course.gap(traces[0].costs[:1])[0], 3 * gaps.min())
    outcomes = []
    for rate, gap, trace in zip(rates, gaps, traces, strict=True):
        if trace.status == "diverged":
            outcomes.append("diverged")
        elif gap <= enough and trace.status != "oscillating":
            outcomes.append("right")
        else:
            outcomes.append("too slow" if rate < rates[gaps.argmin()] else "overshooting")
    unit = 10.0 ** (math.floor(math.log10(safe)) - 1)
    return Sweep(rates, gaps, outcomes, float(f"{math.floor(safe / unit) * unit:.2g}"))
