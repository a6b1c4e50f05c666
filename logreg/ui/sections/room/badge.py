"""The room's place in every page's header."""

from collections.abc import Callable

import streamlit as st

from logreg.room.names import code_of, spaced
from logreg.ui.following import bring_everyone, take_work_back
from logreg.ui.membership import attended_room, leave, seat, teaching
from logreg.ui.shell import page_link
from logreg.ui.state import visitor

SEEN = (
    "Your teacher sees your nickname, the page that you are on, your lesson answers and goals, "
    "your settings and their scores. A table of your own, and its column names, stay private."
)


def room_badge(folded: Callable[..., None]) -> None:
    page = st.session_state.page
    if teaching() and page != "Room":
        st.button(
            "Bring everyone here", icon=":material/groups:", on_click=bring_everyone, args=[page]
        )
    if own := seat():
        waiting = "" if attended_room() else " (waiting)"
        folded(own.nickname + waiting, "room_panel", _panel, icon=":material/groups:")
    if visitor().put_away:
        st.button(
            "Back to my work",
            help="Your table and settings, as they were before you followed the teacher.",
            on_click=take_work_back,
        )


def where_words() -> str:
    own = seat()
    assert own
    code = spaced(code_of(own.ticket))
    if attended_room():
        return f"You are **{own.nickname}** in room **{code}**."
    return (
        f"Room **{code}** is waiting for its teacher, after a restart of the server. Carry on: "
        "your progress reaches the room when it reopens."
    )


def _panel() -> None:
    st.markdown(where_words())
    st.caption(SEEN)
    with st.container(horizontal=True, vertical_alignment="center"):
        page_link("Room", "What the teacher sees")
        st.button("Leave the room", "leave_by_panel", on_click=leave)
