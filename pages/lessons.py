"""Predict, try it, and read what happened."""

from functools import partial

import streamlit as st

from logreg.lessons.files import all_lessons, author_warnings, is_built_in
from logreg.ui.header import page_header
from logreg.ui.scenes.lesson import learner_changes, lesson_controls, lesson_scene
from logreg.ui.sections.lesson import STYLE
from logreg.ui.sections.lesson.progress import (
    current_lesson,
    forget_unknown_lesson,
    goals_left,
    mark_reached,
    prediction,
)
from logreg.ui.sections.lesson.words import lesson_words
from logreg.ui.shell import live
from logreg.ui.stage import Plan, live_stage
from logreg.ui.text import plain
from logreg.ui.waiting import wait_for

lessons, faults = all_lessons()
forget_unknown_lesson(lessons)
page_header(__file__, "Can you predict what it will do?", data=False)
st.html(STYLE)
for fault in faults:
    st.error(plain(f"A lesson file was skipped. {fault}"))


def plan() -> Plan:
    lesson = current_lesson(lessons)
    changes, left = learner_changes(lesson), goals_left(lesson) if prediction(lesson) else None
    controls = lesson_controls(lesson, changes, locked=left is None)
    return Plan(controls, lesson_scene, lesson, changes, left)


@live
def classroom() -> None:
    lesson = current_lesson(lessons)
    words, stage = st.columns([3, 7], gap="small")
    with stage:
        scene = live_stage(f"lesson-{list(lessons).index(lesson.name)}", plan)
    if scene and scene.result:
        mark_reached(lesson, scene.result)
        st.rerun()
    with words, st.container(key="lesson_words"):
        lesson_words(lessons, lesson)
        if not is_built_in(lesson):
            for warning in wait_for("Checking the lesson", partial(author_warnings, lesson)):
                st.warning(plain(f"For this lesson's author. {warning}"))


classroom()
