"""The rooms of one server: opening them, finding them, and letting them expire."""

import math
import os
import threading
import time
from collections.abc import Callable

from cachetools import TTLCache

from logreg.errors import InputError
from logreg.limits import OPEN_ROOMS
from logreg.room.learner import Connection
from logreg.room.names import as_typed, code_of, is_ticket, ticket_of
from logreg.room.room import Room

SWITCH_VARIABLE = "LOGREG_ROOMS"
LIFETIME = 4 * 3600  # Seconds that a room outlasts its teacher's tab.
# For the whole server, since a guesser can open any number of tabs and a class shares one address.
FREE_GUESSES = 30
SECONDS_A_GUESS = 1.0


def rooms_are_on() -> bool:
    return os.environ.get(SWITCH_VARIABLE, "").strip().lower() not in ("off", "0", "false", "no")


class Directory:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._rooms: dict[str, Room] = {}  # By code.
        self._closed: TTLCache[str, bool] = TTLCache(10_000, LIFETIME, timer=clock)
        # After a restart, the learners who are back before their teacher: by ticket and secret.
        self._early: TTLCache[tuple[str, str], Connection] = TTLCache(10_000, LIFETIME, timer=clock)
        self._guesses_paid_at = -math.inf
        self._lock = threading.RLock()

    def open(self, key: str, teacher: Connection) -> Room:
        """The room that this key steers, made if it is not there: so also after a restart."""
        ticket = ticket_of(key)
        with self._lock:
            if not rooms_are_on():
                raise InputError("Rooms are switched off on this server.")
            room = self._rooms.get(code_of(ticket))
            if self.was_closed(ticket) or (room and room.ticket != ticket):
                raise InputError("This room has closed. Open a new one.")
            if not room:
                self._make_way()
                room = Room(ticket, teacher, self._clock)
                self._rooms[room.code] = room
                for early in [each for each in self._early if each[0] == ticket]:
                    self._early.pop(early).wake()
            room.teacher, room.attended_at = teacher, self._clock()
            return room

    def _make_way(self) -> None:
        self.expire()
        if len(self._rooms) >= OPEN_ROOMS.value:
            # Its teacher loses nothing, as their tab would reopen it.
            unused = [room for room in self._rooms.values() if room.is_unused()]
            if unused:
                del self._rooms[unused[0].code]
        OPEN_ROOMS.check(
            len(self._rooms) + 1, "This server has no space for another room. One more would be"
        )

    def find(self, text: str, or_wake: tuple[str, Connection] | None = None) -> Room | None:
        """The room with this ticket or typed code. Wrong codes use up a shared allowance.

        `or_wake` is the secret and connection of a learner who waits for it to open.
        """
        typed = as_typed(text)
        with self._lock:
            if is_ticket(typed):
                room = self._rooms.get(code_of(typed))
                if room and room.ticket == typed:
                    return room
                if or_wake:
                    self._early[typed, or_wake[0]] = or_wake[1]
                return None
            # Before the look-up, or a quick answer would still give a right guess away.
            now = self._clock()
            owed = max(self._guesses_paid_at - now, 0)
            if owed > (FREE_GUESSES - 1) * SECONDS_A_GUESS:
                raise InputError(
                    "Too many wrong codes have been tried on this server. "
                    "Wait a moment, or use the link or the QR code."
                )
            if typed not in self._rooms:
                self._guesses_paid_at = now + owed + SECONDS_A_GUESS
            return self._rooms.get(typed)

    def close(self, key: str) -> None:
        self._close(ticket_of(key))

    def _close(self, ticket: str) -> None:
        with self._lock:
            self._closed[ticket] = True
            if room := self.find(ticket):
                del self._rooms[room.code]
                room.wake_learners()

    def was_closed(self, ticket: str) -> bool:
        with self._lock:
            return ticket in self._closed

    def expire(self) -> bool:
        """Close each room whose teacher has been away for its lifetime. True if there was one."""
        with self._lock:
            rooms = list(self._rooms.values())
            for room in rooms:
                if room.teacher.is_open():
                    room.attended_at = self._clock()
                elif self._clock() - room.attended_at > LIFETIME:
                    self._close(room.ticket)
            return len(self._rooms) < len(rooms)


ROOMS = Directory()
