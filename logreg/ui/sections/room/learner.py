"""The Room page of a learner: where they are, and what their teacher sees."""

import streamlit as st

from logreg.lessons.files import all_lessons
from logreg.room.learner import Learner
from logreg.ui.following import is_on_class_table, use_class_table
from logreg.ui.membership import attended_room, leave
from logreg.ui.sections.room.badge import SEEN, where_words
from logreg.ui.sections.room.challenge import entry_form
from logreg.ui.sections.room.markup import table
from logreg.ui.shell import page_link
from logreg.ui.text import plain


def learner_view() -> None:
    room, learner = attended_room() or (None, None)
    if room and learner and room.challenge and room.table is room.challenge.table:
        entry_form(room, room.challenge, learner)
    with st.container(border=True, width=760):
        st.markdown(f"#### {where_words()}", anchors=False)
        with st.container(horizontal=True, vertical_alignment="center"):
            page_link("Lessons", "Go to the lessons")
            if room and room.table and not is_on_class_table(room):
                st.button(plain(f"Open {room.table.name}"), on_click=use_class_table)
            st.button("Leave the room", on_click=leave)
        st.markdown(SEEN)
        if learner and learner.report.standings:
            _answers(learner)


def _answers(learner: Learner) -> None:
    rows = [
        (
            lesson.title,
            lesson.options[standing.prediction - 1],
            len(standing.reached - standing.shown),
            len(standing.reached & standing.shown),
        )
        for lesson in all_lessons()[0].values()
        if (standing := learner.report.standing(lesson.name)).prediction
    ]
    st.html(table(["Lesson", "Your prediction", "Goals solved", "Goals shown"], rows))
