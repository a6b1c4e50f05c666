"""What the learners' attempts lead to, for the teacher's chart.

Learners send settings and never results, so the room runs them again. That is nearly always a
look-up, since the learner's own page has just filled the data set's cache.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from logreg.charts.selection import thinned
from logreg.core import Array
from logreg.errors import InputError
from logreg.lessons.lesson import Lesson
from logreg.lessons.trial import MEASURES, Trial
from logreg.room.learner import Attempt
from logreg.workspace.tables import File, Table

KEPT = 3000  # More than a full room's tries at one lesson.
CURVE_POINTS = 90
PATIENCE = 0.3  # Seconds. What is not ready by then is in the next picture.


@dataclass(frozen=True, eq=False)
class AttemptResult:
    result: float
    steps: Array
    costs: Array


def trial_of(lesson: Lesson | None, attempt: Attempt, class_file: File | None) -> Trial:
    """The attempt at this lesson, or without one at the Playground's experiment."""
    values = dict(attempt.values)
    if lesson:
        return lesson.trial(values)
    if attempt.source and not (class_file and class_file.id == attempt.source.file):
        raise InputError("The class has moved on to another table.")
    table = Table.of(class_file, attempt.source) if class_file and attempt.source else None
    return Trial(values, False, table.dataset if table else None)


def _outcome(
    lesson: Lesson | None, attempt: Attempt, measure: str, class_file: File | None
) -> AttemptResult | None:
    try:
        trial = trial_of(lesson, attempt, class_file)
        costs, result = trial.run.trace.costs, float(MEASURES[measure][1](trial))
    except InputError:
        return None
    steps = thinned(costs, CURVE_POINTS)
    return AttemptResult(result, steps.astype(np.float32), costs[steps].astype(np.float32))


class AttemptResults:
    """A room's results, worked out in a thread so that no slow run holds up the teacher."""

    def __init__(self) -> None:
        self._futures: LRUCache[tuple, Future[AttemptResult | None]] = LRUCache(KEPT)
        self._worker = ThreadPoolExecutor(1, "logreg-room")
        self._lock = threading.Lock()

    def of(
        self,
        lesson: Lesson | None,
        attempts: Sequence[Attempt],
        measure: str,
        class_file: File | None = None,
    ) -> dict[Attempt, AttemptResult]:
        """Those that are ready within a moment, the first attempts first."""
        keys = {attempt: (lesson, attempt, measure) for attempt in attempts}
        with self._lock:
            for key in self._futures.keys() - keys.values():
                if self._futures[key].cancel():
                    del self._futures[key]
            futures = {}
            for attempt, key in keys.items():
                if key not in self._futures:
                    self._futures[key] = self._worker.submit(_outcome, *key, class_file)
                futures[attempt] = self._futures[key]
        ready = wait(futures.values(), PATIENCE).done
        return {
            attempt: outcome
            for attempt, future in futures.items()
            if future in ready and not future.cancelled() and (outcome := future.result())
        }
