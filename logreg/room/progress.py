"""How far the class has got: in one lesson, and as a table of results."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from logreg.lessons.lesson import Lesson
from logreg.room.learner import Standing
from logreg.room.room import Room


def standings_of(
    predicted: Iterable[str], reached: Iterable[str], shown: Iterable[str], known: Sequence[Lesson]
) -> dict[str, Standing]:
    """From a learner's entries of the form "lesson.number". Others come from links, and go."""
    predicted, reached, shown = set(predicted), set(reached), set(shown)

    return {
        lesson.name: Standing(
            min(answers),
            shown=frozenset(lesson.numbers_in(shown, len(lesson.goals))),
            reached=frozenset(lesson.numbers_in(reached, len(lesson.goals))),
        )
        for lesson in known
        if (answers := lesson.numbers_in(predicted, len(lesson.options)))
    }


@dataclass(frozen=True)
class LessonTally:
    """A lesson's votes and goals, among those who are here or have begun it and gone."""

    learners: int
    votes: tuple[int, ...]  # For each option.
    solved: tuple[int, ...]  # For each goal, those who reached it by themselves.
    shown: tuple[int, ...]
    stuck: tuple[str, ...]

    @classmethod
    def of(cls, room: Room, lesson: Lesson) -> Self:
        learners = [
            each
            for each in room.learners
            if each.connection.is_open() or lesson.name in each.report.standings
        ]
        standings = [each.report.standing(lesson.name) for each in learners]
        votes, goals = Counter(each.prediction for each in standings), len(lesson.goals)
        solved = Counter(goal for each in standings for goal in each.reached - each.shown)
        shown = Counter(goal for each in standings for goal in each.reached & each.shown)
        now = room.clock()
        return cls(
            len(learners),
            tuple(votes[number + 1] for number in range(len(lesson.options))),
            tuple(solved[goal + 1] for goal in range(goals)),
            tuple(shown[goal + 1] for goal in range(goals)),
            tuple(each.nickname for each in learners if each.seems_stuck(lesson.name, goals, now)),
        )


def results(room: Room, lessons: Mapping[str, Lesson]) -> pd.DataFrame:
    """A row a learner, with columns for each lesson that anyone began and for the challenge."""
    learners = sorted(room.learners, key=lambda each: each.nickname)
    rows: dict[str, dict[str, Any]] = {each.nickname: {} for each in learners}
    columns = []
    for number, lesson in enumerate(lessons.values(), 1):
        names = [
            f"{number}. {lesson.title}: {part}"
            for part in ("prediction", "right", "goals solved", "goals shown")
        ]
        for learner in learners:
            standing = learner.report.standing(lesson.name)
            if standing.prediction and standing.prediction <= len(lesson.options):
                values = (
                    lesson.options[standing.prediction - 1],
                    "yes" if standing.prediction == lesson.answer else "no",
                    len(standing.reached - standing.shown),
                    len(standing.reached & standing.shown),
                )
                rows[learner.nickname] |= dict(zip(names, values, strict=True))
                columns += names
    for place in room.challenge.leaderboard() if room.challenge else ():
        scores = {"rank": place.rank, "log loss": place.entry.board_loss}
        if place.final_rank:
            scores |= {"final rank": place.final_rank, "final log loss": place.entry.final_loss}
        about = {"submissions": place.submissions, "model": place.entry.description}
        named = {f"Challenge: {name}": value for name, value in (scores | about).items()}
        rows.get(place.nickname, {}).update(named)
        columns += named
    frame = pd.DataFrame(list(rows.values()), columns=list(dict.fromkeys(columns)))
    return pd.concat([pd.DataFrame({"Learner": list(rows)}), frame.convert_dtypes()], axis=1)
