"""Which lesson is open, and how far the learner has got in each."""

from collections.abc import Iterable, Mapping

from logreg.lessons.lesson import Lesson
from logreg.ui.options import LESSON, LESSON_SETTINGS, PROGRESS
from logreg.ui.scenes.lesson import PREFIX
from logreg.ui.state import change, notify


def forget_unknown_lesson(lessons: Mapping[str, Lesson]) -> None:
    if LESSON.read().lesson not in ("", *lessons):
        notify("The link names a lesson that is not here, so the first one is open.")
        change(lesson="")


def current_lesson(lessons: Mapping[str, Lesson]) -> Lesson:
    return lessons.get(LESSON.read().lesson) or next(iter(lessons.values()))


def prediction(lesson: Lesson) -> int | None:
    return next(iter(lesson.numbers_in(PROGRESS.read().predicted, len(lesson.options))), None)


def predict(lesson: Lesson, number: int) -> None:
    change(predicted=(*PROGRESS.read().predicted, f"{lesson.name}.{number}"))


def goals_left(lesson: Lesson) -> tuple[int, ...]:
    reached = lesson.numbers_in(PROGRESS.read().reached, len(lesson.goals))
    return tuple(index for index in range(len(lesson.goals)) if index + 1 not in reached)


def mark_reached(lesson: Lesson, goals: Iterable[int]) -> None:
    change(reached=(*PROGRESS.read().reached, *(f"{lesson.name}.{goal + 1}" for goal in goals)))


def _reset_controls() -> None:
    for group in LESSON_SETTINGS:
        group.reset()


def show_solution(lesson: Lesson, goal: int) -> None:
    _reset_controls()
    change(**{PREFIX + name: value for name, value in lesson.goals[goal].solution.items()})
    change(shown=(*PROGRESS.read().shown, f"{lesson.name}.{goal + 1}"))


def restart(lesson: Lesson) -> None:
    _reset_controls()
    change(
        **{
            name: tuple(entry for entry in entries if entry.rpartition(".")[0] != lesson.name)
            for name, entries in vars(PROGRESS.read()).items()
        }
    )
