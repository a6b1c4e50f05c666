"""The Room page of someone who is in no room."""

import json

import streamlit as st

from logreg.room.names import CODE_LENGTH, as_typed, replica
from logreg.ui.address import JOIN
from logreg.ui.membership import join, open_room
from logreg.ui.sections.room.badge import SEEN


def entrance() -> None:
    learning, teaching = st.columns(2, gap="medium", border=True, width=980)
    with learning:
        st.subheader("Join a room", anchor=False)
        with st.form("join", border=False):
            st.text_input("Room code", key="room_code", placeholder="ABC 123", autocomplete="off")
            st.form_submit_button("Join", type="primary", on_click=_join)
        st.caption(SEEN)
    with teaching:
        st.subheader("Teach a class", anchor=False)
        st.markdown(
            "See who has predicted and who is stuck, put everyone's runs on one chart, hand out "
            "a table, and hold a challenge. Nobody needs an account."
        )
        st.button("Open a room", type="primary", on_click=open_room)
        st.caption("This tab holds the room's key, so keep it open. A reload does no harm.")
    if code := st.session_state.pop("code_of_replica", None):
        # Only a new request passes the proxy, which knows that replica by the code's first letter.
        target = json.dumps(f"?{JOIN}={code}")
        st.html(f"<script>location.assign({target})</script>", unsafe_allow_javascript=True)


def _join() -> None:
    code = as_typed(st.session_state.room_code)
    if replica() and len(code) > CODE_LENGTH and code.isascii() and code[0] != replica():
        st.session_state.code_of_replica = code
    elif code:
        join(code)
