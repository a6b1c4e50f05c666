"""A data set and its settings, trained: the run that every page shows."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from logreg.core import Objective, Trace, train
from logreg.core.batches import epoch_size
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Design, design_of
from logreg.data.plane import Plane
from logreg.progress import report_progress
from logreg.second_core import portable
from logreg.settings import Settings

MOST_FRAMES = 120
FEWEST_FRAMES = 8
PLANE_FRAMES = 30
POLISHED_CELLS = 2_000_000
REPLAYED_ROWS = 1_000_000  # Rows times frames: every frame scores every row.
STEP_SECONDS, CELL_SECONDS = 1e-5, 1e-9
UNWATCHED_SECONDS = 0.25  # A shorter run ends before its progress would be shown.
PORTABLE_CELLS = 100_000  # Sending more to another process takes over a millisecond.


@dataclass(frozen=True, eq=False)
class Run:
    dataset: Dataset
    settings: Settings
    design: Design
    trace: Trace

    @cached_property
    def objective(self) -> Objective:
        return objective_of(self.design, self.settings)

    @cached_property
    def optimum(self) -> Trace:
        """The same problem solved exactly. Its status says if there is no optimum."""
        if self.settings.solves:
            return self.trace
        return run_experiment(self.dataset, replace(self.settings, solver="exact")).trace


def objective_of(design: Design, settings: Settings) -> Objective:
    # The penalty is lambda over the number of rows, so on a sample this keeps its strength.
    rows, lam = design.train, settings.lam * design.share
    return Objective(rows.X, rows.y, len(design.classes), lam, settings.l1_ratio, rows.weights)


def frame_steps(iterations: int, rows: int) -> list[int]:
    """The iterations to keep for playback: denser at the start, where things move."""
    count = np.clip(REPLAYED_ROWS // rows, FEWEST_FRAMES, MOST_FRAMES)
    return sorted(set(np.rint(iterations * np.linspace(0, 1, count) ** 2.5).astype(int).tolist()))


def pass_seconds(objective: Objective, settings: Settings) -> float:
    """Roughly the time of a first-order iteration. It reads no clock, so it is the same for all."""
    steps = (
        math.ceil(epoch_size(objective) / settings.batch_size) if settings.solver == "sgd" else 1
    )
    return steps * STEP_SECONDS + len(objective.y) * objective.zeros().size * CELL_SECONDS


def fit(design: Design, settings: Settings) -> Trace:
    objective = objective_of(design, settings)
    progress = partial(report_progress, "Training")
    if settings.solves:
        # Where it costs milliseconds, go on until even a rare level's weight has settled.
        tol = 1e-13 if design.train.X.size < POLISHED_CELLS else None
        return train(objective, settings.solver, tol=tol, progress=progress)
    descend = partial(
        train,
        objective,
        settings.solver,
        learning_rate=settings.learning_rate,
        iterations=settings.iterations,
        batch_size=settings.batch_size,
        seed=settings.seed,
        keep=frame_steps(settings.iterations, len(design.train.y) * len(design.classes)),
    )
    is_short = settings.iterations * pass_seconds(objective, settings) < UNWATCHED_SECONDS
    if is_short and objective.X.size <= PORTABLE_CELLS:
        return portable(descend)
    return descend(progress=progress)


def effective(settings: Settings) -> Settings:
    """The settings with those that cannot affect training reset, so equal runs compare equal."""
    unused = ["threshold", *settings.unused]
    return replace(settings, **{name: getattr(Settings, name) for name in unused})


@dataset_cache(64, if_large=4)
def _trace(dataset: Dataset, settings: Settings) -> Trace:
    return fit(design_of(dataset, settings.recipe), settings)


def run_experiment(dataset: Dataset, settings: Settings) -> Run:
    design = design_of(dataset, settings.recipe)
    return Run(dataset, settings, design, _trace(dataset, effective(settings)))


def run_on_plane(plane: Plane, settings: Settings) -> Run:
    """Train on one or two features, for a picture of the boundary."""
    run = run_experiment(plane.expanded, replace(settings, features=(), positive=(), terms=""))
    # The frames are thinned, because each one carries a whole grid of probabilities.
    trace, most = run.trace, max(2, 2 * PLANE_FRAMES // len(run.design.classes))
    kept = np.unique(np.linspace(0, len(trace.steps) - 1, most).round().astype(int))
    return replace(run, trace=replace(trace, steps=trace.steps[kept], thetas=trace.thetas[kept]))
