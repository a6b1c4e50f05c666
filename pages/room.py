"""Open or join a live room, and see the class think."""

import streamlit as st

from logreg.room.directory import rooms_are_on
from logreg.ui.header import page_header
from logreg.ui.membership import seat, taught_room
from logreg.ui.options import ROOM
from logreg.ui.sections.room import STYLE
from logreg.ui.sections.room.challenge import challenge_view
from logreg.ui.sections.room.classroom import classroom
from logreg.ui.sections.room.entrance import entrance
from logreg.ui.sections.room.learner import learner_view
from logreg.ui.sections.room.teacher import class_table, invitation, toolbar

VIEWS = {"join": invitation, "class": classroom, "table": class_table, "challenge": challenge_view}

page_header(__file__, "What does the class think?", data=False)
st.html(STYLE)

with st.container(key="room", gap="xsmall"):
    if not rooms_are_on():
        st.info("Rooms are switched off here. To hold one, run logreg on your own computer.")
    elif room := taught_room():
        toolbar(room)
        VIEWS[ROOM.read().view](room)
    elif seat():
        learner_view()
    else:
        entrance()
