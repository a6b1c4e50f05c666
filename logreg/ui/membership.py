"""A visitor's place in a room. Their tab keeps it, so it outlasts a reload and a restart."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import streamlit as st
from pydantic import Field

from logreg.errors import InputError
from logreg.room.directory import ROOMS, rooms_are_on
from logreg.room.learner import Learner
from logreg.room.names import as_typed, is_ticket, spaced, ticket_of
from logreg.room.room import Room
from logreg.ui.internals import is_connected, rerun_session, session_id
from logreg.ui.options import ROOM
from logreg.ui.state import notify
from logreg.ui.tab import keep, recall
from logreg.validation import Schema, validated

TEACHING, LEARNING = "teaching", "learning"  # The tab's entries.

_Secret = Annotated[str, Field(min_length=32, max_length=64)]


class Teaching(Schema):
    key: _Secret
    handed: Annotated[dict[str, str], Field(max_length=200)] = Field(default_factory=dict)


class Seat(Schema):
    ticket: Annotated[str, Field(pattern="^[A-Z0-9]{18,19}$")]
    secret: _Secret
    nickname: str = ""
    followed: str = ""  # The latest summons.


@dataclass(frozen=True)
class _Session:
    id: str

    def is_open(self) -> bool:
        return is_connected(self.id)

    def wake(self) -> None:
        rerun_session(self.id)


def _recalled(entry: str, schema: type[Schema]) -> Schema | None:
    if (kept := recall(entry)) and rooms_are_on():
        with suppress(InputError):
            return validated(schema, kept)
    return None


def teaching() -> Teaching | None:
    return _recalled(TEACHING, Teaching)  # type: ignore[return-value]


def seat() -> Seat | None:
    return _recalled(LEARNING, Seat)  # type: ignore[return-value]


def keep_seat(own: Seat, **changes: str) -> None:
    keep(LEARNING, own.model_dump() | changes)


def open_room() -> None:
    key = secrets.token_hex(24)
    try:
        ROOMS.open(key, _Session(session_id()))
    except InputError as error:
        notify(str(error))
    else:
        keep(TEACHING, {"key": key})
        ROOM.reset()


def taught_room() -> Room | None:
    """The room that this tab steers. If the server has lost it, it is opened again."""
    if not (own := teaching()):
        return None
    try:
        room = ROOMS.open(own.key, _Session(session_id()))
    except InputError as error:
        if ROOMS.was_closed(ticket_of(own.key)):
            keep(TEACHING, None)
        notify(str(error))
        return None
    room.handed = own.handed | room.handed
    keep(TEACHING, {"key": own.key, "handed": dict(list(room.handed.items())[-200:])})
    return room


def close_room() -> None:
    if own := teaching():
        ROOMS.close(own.key)
        keep(TEACHING, None)
        ROOM.reset()
        notify("The room is closed.", good=True)


def join(text: str) -> None:
    """Take a seat in the room with this ticket or code, or leave a notice of why not."""
    typed, before = as_typed(text), seat()
    try:
        if not rooms_are_on():
            raise InputError("Rooms are switched off on this server.")
        if teaching():
            raise InputError("This tab is a teacher's. Join from another tab or device.")
        if not (room := ROOMS.find(typed)):
            named = "that link" if is_ticket(typed) else f"the code {spaced(typed[:12])}"
            raise InputError(f"No open room has {named}. Check it with your teacher.")
        if before and before.ticket == room.ticket:
            return
        secret = secrets.token_hex(24)
        learner = room.enter(secret, _Session(session_id()))
    except InputError as error:
        notify(str(error))
        return
    leave()
    keep_seat(Seat(ticket=room.ticket, secret=secret, nickname=learner.nickname))


def leave() -> None:
    if (own := seat()) and (room := ROOMS.find(own.ticket)):
        room.leave(own.secret)
    keep(LEARNING, None)


def attended_room() -> tuple[Room, Learner] | None:
    """The room that this tab sits in. None also while it waits for the teacher to reopen it."""
    if not (own := seat()):
        return None
    connection = _Session(session_id())
    if not (room := ROOMS.find(own.ticket, or_wake=(own.secret, connection))):
        if ROOMS.was_closed(own.ticket):
            keep(LEARNING, None)
            st.toast("The room has closed. Your work is still here.", duration="long")
        return None
    try:
        learner = room.enter(own.secret, connection, own.nickname)
    except InputError as error:
        keep(LEARNING, None)
        notify(str(error))
        return None
    keep_seat(own, nickname=learner.nickname)
    return room, learner
