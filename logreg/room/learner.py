"""A learner, as a room knows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from logreg.workspace.value import Source

STUCK_SECONDS = 150
STUCK_TRIES = 15
KEPT_TRIES = 12


class Connection(Protocol):
    """The way to a person's browser tab."""

    def is_open(self) -> bool: ...

    def wake(self) -> None:
        """Make the tab look at the room again. Until then it costs nothing."""


@dataclass(frozen=True)
class Standing:
    """How far a learner has got in one lesson. Answers and goals count from 1."""

    prediction: int | None = None
    shown: frozenset[int] = frozenset()  # Goals for which they pressed "Show me how".
    reached: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Attempt:
    """A lesson's controls, or the experiment's settings, as a learner has set them."""

    values: tuple[tuple[str, Any], ...]
    source: Source | None = None  # Their roles on the class's table, if they are on that.


@dataclass(frozen=True)
class Report:
    """All that a room hears from a learner's pages."""

    page: str = ""
    lesson: str = ""  # The one that is open, on the Lessons page.
    attempt: Attempt | None = None  # None on a table of their own, and before a prediction.
    standings: Mapping[str, Standing] = field(default_factory=dict)

    def standing(self, lesson: str) -> Standing:
        return self.standings.get(lesson, Standing())


@dataclass(eq=False)
class Learner:
    nickname: str
    connection: Connection
    advanced_at: float  # When they last opened a lesson, predicted or reached a goal.
    report: Report = Report()
    tries_since: int = 0
    # For each lesson, and "" for the experiment, their latest different attempts, oldest first.
    tries: dict[str, tuple[Attempt, ...]] = field(default_factory=dict)

    def hear(self, report: Report, now: float) -> None:
        before, self.report = self.report, report
        if (report.lesson, report.standings) != (before.lesson, before.standings):
            self.advanced_at, self.tries_since = now, 0
        elif report.attempt != before.attempt:
            self.tries_since += 1
        if report.attempt is not None:
            earlier = [each for each in self.tries.get(report.lesson, ()) if each != report.attempt]
            self.tries = self.tries | {report.lesson: (*earlier, report.attempt)[-KEPT_TRIES:]}

    def seems_stuck(self, lesson: str, goals: int, now: float) -> bool:
        """Whether they have long been at this lesson, or tried much, without getting further."""
        working = self.report.lesson == lesson and len(self.report.standing(lesson).reached) < goals
        stalled = now - self.advanced_at > STUCK_SECONDS or self.tries_since >= STUCK_TRIES
        return working and stalled and self.connection.is_open()
