"""The words beside a lesson's stage, and the learner's progress."""

from collections.abc import Mapping

import streamlit as st

from logreg.lessons.lesson import Lesson
from logreg.ui.options import LESSON, LESSON_KNOBS, PROGRESS
from logreg.ui.scenes.lesson import PREFIX
from logreg.ui.state import change
from logreg.ui.text import plain


def _numbers(entries: tuple[str, ...], lesson: Lesson, most: int) -> list[int]:
    return [n for n in range(1, most + 1) if f"{lesson.name}.{n}" in entries]


def prediction(lesson: Lesson) -> int | None:
    return next(iter(_numbers(PROGRESS.read().predicted, lesson, len(lesson.options))), None)


def goals_left(lesson: Lesson) -> list[int]:
    reached = _numbers(PROGRESS.read().reached, lesson, len(lesson.goals))
    return [index for index in range(len(lesson.goals)) if index + 1 not in reached]


def mark_reached(lesson: Lesson, goal: int) -> None:
    change(reached=(*PROGRESS.read().reached, f"{lesson.name}.{goal + 1}"))


def current_lesson(lessons: Mapping[str, Lesson]) -> Lesson:
    return lessons.get(LESSON.read().lesson) or next(iter(lessons.values()))


def lesson_picker(lessons: Mapping[str, Lesson], lesson: Lesson) -> None:
    titles = {
        name: f"{number}. {each.title}" + " ✓" * (not goals_left(each))
        for number, (name, each) in enumerate(lessons.items(), 1)
    }
    st.session_state.lesson_picker = lesson.name
    st.selectbox(
        f"Lesson ({sum(not goals_left(each) for each in lessons.values())} of {len(lessons)} done)",
        list(titles),
        format_func=titles.__getitem__,
        key="lesson_picker",
        on_change=lambda: change(lesson=st.session_state.lesson_picker),
    )


def _paragraphs(text: str) -> None:
    st.markdown("\n\n".join(plain(paragraph) for paragraph in text.split("\n\n")))


def _predict(lesson: Lesson, number: int) -> None:
    change(predicted=(*PROGRESS.read().predicted, f"{lesson.name}.{number}"))


def _solve(lesson: Lesson, goal: int) -> None:
    for group in LESSON_KNOBS:
        group.reset()
    change(**{PREFIX + name: value for name, value in lesson.goals[goal].solution.items()})


def _restart(lesson: Lesson) -> None:
    for group in LESSON_KNOBS:
        group.reset()
    change(
        **{
            name: tuple(entry for entry in entries if entry.rpartition(".")[0] != lesson.name)
            for name, entries in vars(PROGRESS.read()).items()
        }
    )


def lesson_words(lessons: Mapping[str, Lesson], lesson: Lesson) -> None:
    guess, left = prediction(lesson), goals_left(lesson)
    if guess is None or left:
        _paragraphs(lesson.intro)
    st.markdown(f"**{plain(lesson.question)}**")
    if guess is None:
        for number, option in enumerate(lesson.options, 1):
            st.button(plain(option), width="stretch", on_click=_predict, args=(lesson, number))
        return
    chosen, right = (plain(lesson.options[number - 1]) for number in (guess, lesson.answer))
    if left:
        st.markdown(f"You predicted: {chosen}. Now find out.")
        for index, goal in enumerate(lesson.goals):
            mark = "radio_button_unchecked" if index in left else "check_circle"
            st.markdown(f":material/{mark}: {plain(goal.text)}")
        st.button("Show me how", on_click=_solve, args=(lesson, left[0]))
        return
    if guess == lesson.answer:
        st.success(f"You were right: {right}.")
    else:
        st.info(f"You predicted: {chosen}. The answer: {right}.")
    _paragraphs(lesson.explanation)
    names = list(lessons)
    with st.container(horizontal=True):
        for name in names[names.index(lesson.name) + 1 :][:1]:
            st.button("Next lesson", type="primary", on_click=change, kwargs={"lesson": name})
        st.button("Start again", on_click=_restart, args=(lesson,))
