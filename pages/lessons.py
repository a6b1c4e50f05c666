"""Predict, try it, and read what happened."""

import streamlit as st

from logreg.lessons.files import all_lessons
from logreg.ui.header import page_header
from logreg.ui.scenes.lesson import learner_changes, lesson_controls, lesson_scene
from logreg.ui.sections.lesson import (
    current_lesson,
    goals_left,
    lesson_picker,
    lesson_words,
    mark_reached,
    prediction,
)
from logreg.ui.shell import live
from logreg.ui.stage import live_stage
from logreg.ui.stage.mount import dragging
from logreg.ui.text import plain

page_header(__file__, "Can you predict what it will do?", data=False)
lessons, faults = all_lessons()
for fault in faults:
    st.error(plain(f"A lesson file was skipped. {fault}"))


@live
def classroom() -> None:
    lesson = current_lesson(lessons)
    changes, left, locked = learner_changes(lesson), goals_left(lesson), not prediction(lesson)
    goal = None if locked else [*left, len(lesson.goals) - 1][0]
    words, stage = st.columns([3, 7], gap="medium")
    with stage:
        controls = lesson_controls(lesson, changes, locked=locked)
        scene = live_stage(
            f"lesson-{list(lessons).index(lesson.name)}",
            controls,
            lesson_scene,
            lesson,
            changes,
            goal,
        )
    if scene and scene.result and left and not dragging():
        mark_reached(lesson, left[0])
        st.rerun()
    with words:
        lesson_picker(lessons, lesson)
        lesson_words(lessons, lesson)


classroom()
