"""The words beside a lesson's stage: the question, then the goals, then the explanation."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from logreg.lessons.lesson import Lesson
from logreg.ui.sections.lesson.progress import (
    goals_left,
    predict,
    prediction,
    restart,
    show_solution,
)
from logreg.ui.shell import page_link
from logreg.ui.state import change
from logreg.ui.text import plain
from logreg.ui.widgets import showing


def _picker_arguments(lesson: Lesson) -> dict[str, Any]:
    """The key and callback of a picker that is replaced when anything else changes the lesson.

    A request that is already on its way names the old lesson, and would pass for picking it.
    """
    turn = st.session_state.setdefault("lesson_picker_turn", 0)
    if st.session_state.get(f"lesson_picker_{turn}", lesson.name) != lesson.name:
        st.session_state.lesson_picker_turn = turn = turn + 1

    def pick(name: str) -> None:
        if turn == st.session_state.lesson_picker_turn:
            change(lesson=name)

    return showing(f"lesson_picker_{turn}", lesson.name, pick)


def _picker(lessons: Mapping[str, Lesson], lesson: Lesson) -> None:
    titles = {
        name: f"{number}. {each.title}{'' if goals_left(each) else ' ✓'}"
        for number, (name, each) in enumerate(lessons.items(), 1)
    }
    st.selectbox(
        f"Lesson ({sum(not goals_left(each) for each in lessons.values())} of {len(lessons)} done)",
        list(titles),
        format_func=titles.__getitem__,
        **_picker_arguments(lesson),
    )


def _paragraphs(text: str) -> None:
    st.markdown("\n\n".join(plain(paragraph) for paragraph in text.split("\n\n")))


def _ask(lesson: Lesson) -> None:
    _paragraphs(lesson.intro)
    with st.container(key="lesson_question", gap="xsmall"):
        st.markdown(f"**{plain(lesson.question)}**")
        with st.container(key="lesson_options", horizontal=True, gap="xsmall"):
            for number, option in enumerate(lesson.options, 1):
                st.button(plain(option), on_click=predict, args=(lesson, number))


def _set_goals(lesson: Lesson, guess: int, left: tuple[int, ...]) -> None:
    with st.container(key="lesson_recap"):
        _paragraphs(lesson.intro)
    predicted = plain(lesson.options[guess - 1])
    st.markdown(f"**{plain(lesson.question)}** You predicted: {predicted}. Now find out.")
    with st.container(gap="xsmall"):
        for index, goal in enumerate(lesson.goals):
            mark = "radio_button_unchecked" if index in left else "check_circle"
            st.markdown(f":material/{mark}: {plain(goal.text)}")
    st.button("Show me how", on_click=show_solution, args=(lesson, left[0]))


def _explain(lesson: Lesson, guess: int, following: list[str]) -> None:
    chosen, right = (plain(lesson.options[number - 1]) for number in (guess, lesson.answer))
    with st.container(key="lesson_answer", gap="xsmall"):
        st.markdown(f"**{plain(lesson.question)}**")
        if guess == lesson.answer:
            st.success(f"You were right: {right}.")
        else:
            st.info(f"You predicted: {chosen}. The answer: {right}.")
    _paragraphs(lesson.explanation)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if following:
            st.button(
                "Next lesson", type="primary", on_click=change, kwargs={"lesson": following[0]}
            )
        else:
            page_link("Data", "Try a table of your own")
        st.button("Start again", on_click=restart, args=(lesson,))


def lesson_words(lessons: Mapping[str, Lesson], lesson: Lesson) -> None:
    _picker(lessons, lesson)
    guess, left, names = prediction(lesson), goals_left(lesson), list(lessons)
    if guess is None:
        _ask(lesson)
    elif left:
        _set_goals(lesson, guess, left)
    else:
        _explain(lesson, guess, names[names.index(lesson.name) + 1 :])
