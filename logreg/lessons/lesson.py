"""A lesson, and the check of its goals."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.lessons.trial import MEASURES, Trial
from logreg.words import percent

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "below": operator.lt,
    "above": operator.gt,
    "is": operator.eq,
}
_SHARES = ("train_accuracy", "test_accuracy", "precision", "recall")


@dataclass(frozen=True)
class Goal:
    text: str
    conditions: tuple[tuple[str, str, float | str], ...]  # Measure, comparison and value.
    solution: Mapping[str, Any]

    def met(self, trial: Trial) -> bool:
        return all(
            COMPARISONS[comparison](MEASURES[measure][1](trial), value)
            for measure, comparison, value in self.conditions
        )


def standing(goals: Iterable[Goal], trial: Trial) -> str:
    """Where the learner is, in the goals' own measures."""
    parts = []
    for measure in dict.fromkeys(each[0] for goal in goals for each in goal.conditions):
        words, find = MEASURES[measure]
        if not words:
            continue
        value = find(trial)
        if isinstance(value, float):
            value = percent(value) if measure in _SHARES else f"{value:,.4g}"
        parts.append(f"{words}: {value}")
    return " · ".join(parts)


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: str
    intro: str
    question: str
    options: tuple[str, ...]
    answer: int  # Counted from 1.
    explanation: str
    start: Mapping[str, Any]
    controls: tuple[str, ...]
    charts: tuple[str, ...]
    spoilers: tuple[str, ...]  # The charts that would give the answer away.
    goals: tuple[Goal, ...]
    file: Path
    table: Dataset | None = None  # One that lies beside the file.

    def numbers_in(self, entries: Collection[str], most: int) -> list[int]:
        """Its answers or goals, from 1 to `most`, among entries of the form "lesson.number"."""
        return [n for n in range(1, most + 1) if f"{self.name}.{n}" in entries]

    def trial(self, changes: Mapping[str, Any]) -> Trial:
        return Trial({**self.start, **changes}, "boundary" in self.charts, self.table)


@lru_cache(maxsize=256)
def failing_solutions(lesson: Lesson) -> tuple[str, ...]:
    """For the lesson's author, a message on each solution that does not reach its goal."""
    messages = []
    for number, goal in enumerate(lesson.goals, 1):
        trial, place = lesson.trial(goal.solution), f"“goals[{number}].solution”"
        try:
            if not goal.met(trial):
                reached = f" ({found})" if (found := standing([goal], trial)) else ""
                messages.append(f"{place} does not reach its goal{reached}.")
        except InputError as error:
            messages.append(f"{place} cannot be run. {error}")
    return tuple(messages)
