"""The teacher's screen: its toolbar, and the views that invite the class and hand it a table."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from logreg.errors import InputError
from logreg.lessons.files import all_lessons
from logreg.room.names import spaced
from logreg.room.progress import results
from logreg.room.room import Room
from logreg.ui.address import JOIN
from logreg.ui.following import bring_everyone
from logreg.ui.membership import close_room
from logreg.ui.options import ROOM
from logreg.ui.sections.room.markup import chips
from logreg.ui.share import local_address_caution, page_address, qr_code
from logreg.ui.shell import page_link
from logreg.ui.state import change, current_table, kind_of, notify
from logreg.ui.tables import table_download
from logreg.ui.text import plain
from logreg.ui.widgets import copyable, showing
from logreg.words import counted, listed, quoted
from logreg.workspace.tables import Table

REFRESH_SECONDS = 1


def refreshing(section: Callable[..., None], *arguments: object, width: Any = "stretch") -> None:
    """Draw the section now, and again by itself while it is on the screen."""
    # A refresh drops the section's unsent output. Without a box to hold its place, whatever
    # follows it would reach the browser out of order, and blank the page.
    with st.container(width=width):
        st.fragment(section, run_every=REFRESH_SECONDS)(*arguments)


def toolbar(room: Room) -> None:
    views = kind_of("room_view").options  # type: ignore[attr-defined]
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="room_tools"):
        st.segmented_control(
            "View",
            list(views),
            format_func=views.get,
            required=True,
            label_visibility="collapsed",
            **showing("room_view_picker", ROOM.read().view, lambda view: change(room_view=view)),
        )
        refreshing(_attendance, room, width="content")
        st.space("stretch")
        table_download("Results", f"room-{room.code}", lambda: results(room, all_lessons()[0]))
        with st.popover("Close the room"):
            st.markdown("Everyone keeps their own work. The results go, so download them first.")
            st.button("Close it", type="primary", on_click=close_room)


def _attendance(room: Room) -> None:
    learners = room.learners
    here = sum(each.connection.is_open() for each in learners)
    away = f", {len(learners) - here} away" if here < len(learners) else ""
    words = f"Room <b>{spaced(room.code)}</b> · <b>{here}</b> here{away}"
    st.html(f'<p class="room-attendance">{words}</p>', width="content")


def invitation(room: Room) -> None:
    address = page_address("Room")
    link = f"{address}?{JOIN}={room.ticket}"
    picture, words = st.columns([4, 6], gap="large")
    with picture, st.container(key="room_qr"):
        qr_code(link, 1200)  # As wide as its column allows.
    with words:
        st.html(
            f'<div class="room-invitation"><p>Scan, or open <b>{escape(address.split("//")[-1])}'
            f'</b> and type</p><p class="room-code">{spaced(room.code)}</p></div>'
        )
        copyable(link, "Copy the link", language=None, wrap_lines=True)
        local_address_caution(link)
        refreshing(_roster, room)


def _roster(room: Room) -> None:
    learners = room.learners[::-1]  # The newest first, as they are looking for their names.
    here = [each.nickname for each in learners if each.connection.is_open()]
    away = [f"{each.nickname} (away)" for each in learners if each.nickname not in here]
    names = chips(here) + chips(away, "away")
    empty = '<p class="room-quiet">Nobody has joined yet.</p>'
    st.html(f'<ul class="room-names" aria-label="Learners">{names}</ul>' if names else empty)


def described(table: Table) -> str:
    dataset = table.dataset
    return (
        f"{quoted(table.name)}: {counted(len(dataset.frame), 'row')}, predicting "
        f"{quoted(dataset.target)} from {counted(len(dataset.features), 'column')}"
    )


def class_table(room: Room) -> None:
    with st.container(border=True, width=760):
        st.subheader("Give the class a table", anchor=False)
        if room.table:
            st.success(plain(f"The class has {described(room.table)}."))
        if not (table := current_table()):
            st.markdown("Load a table and set its roles, then come back to hand it out.")
            page_link("Data", "Load a table")
            return
        hand_out = partial(_hand_out, room, table)
        if room.table and room.table.file.id == table.file.id:
            st.button("Hand it out again, with your present roles", on_click=hand_out)
            return
        st.markdown(plain(f"Yours is {described(table)}."))
        columns = listed(map(quoted, table.dataset.frame.columns), 12)
        st.warning(
            "**Everyone in this room, and anyone who joins it later, will see the whole file and "
            f"can keep a copy.** That includes columns that are left out. It has {plain(columns)}."
        )
        st.button("Hand it to the room", type="primary", on_click=hand_out)


def _hand_out(room: Room, table: Table) -> None:
    try:
        room.hand_out(table)
    except InputError as error:
        notify(str(error))
    else:
        bring_everyone("Data")
