"""Who is here and who may come back: each tab's work, and the files that wait for it."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from weakref import WeakSet

from cachetools import LRUCache

from logreg.memory import Spare, spare_lists
from logreg.ui.internals import clear_session, is_connected
from logreg.workspace.changes import PrivatePart
from logreg.workspace.history import UndoHistory
from logreg.workspace.shelf import MOST_UNUSED_FILES, Shelf
from logreg.workspace.value import Workspace

WAITING_HOURS = 4  # How long the server keeps an absent owner's files, if memory allows.
MOST_WAITING = 1000
HISTORY_ENTRIES = 200  # Browsers keep 50 to 100 a tab.


@dataclass(eq=False)
class Visitor:
    """One session's view of its tab."""

    key: str = field(default_factory=lambda: secrets.token_urlsafe(32))  # It reclaims the shelf.
    shelf: Shelf = field(default_factory=Shelf)
    history: UndoHistory = field(default_factory=UndoHistory)
    kept: dict[str, Any] = field(default_factory=dict)  # What features keep in the tab.
    # For each download that is still on the server, the call that removes it.
    downloads: WeakSet[Callable[[], None]] = field(default_factory=WeakSet)
    put_away: Workspace | None = None  # Their own work, while they follow a teacher.
    step: int = 0  # The number, in the address, of the latest private part.
    steps: LRUCache[int, PrivatePart] = field(default_factory=lambda: LRUCache(HISTORY_ENTRIES))

    @property
    def workspace(self) -> Workspace:
        return self.history.present

    @workspace.setter
    def workspace(self, workspace: Workspace) -> None:
        self.history = replace(self.history, present=workspace)

    @property
    def in_use(self) -> list[Workspace]:
        return [self.workspace, self.put_away] if self.put_away else [self.workspace]

    def number_private_part(self) -> int | None:
        """The number by which Back and Forward find the present private part again."""
        if (part := PrivatePart.of(self.workspace)) is None:
            return None
        if self.steps.get(self.step) != part:
            self.step = max([self.step, *self.steps]) + 1
            self.steps[self.step] = part
        return self.step


@dataclass(eq=False)
class _Tab:
    """A reload gives a tab a second session, and so does duplicating it."""

    latest: Visitor
    sessions: dict[str, Visitor] = field(default_factory=dict)  # By Streamlit's session ID.
    seen: float = field(default_factory=time.monotonic)

    def present(self) -> list[Visitor]:
        return [each for session, each in list(self.sessions.items()) if is_connected(session)]

    def clear_absent_sessions(self) -> None:
        """Empty its disconnected sessions, which Streamlit would keep whole for two minutes."""
        for session in list(self.sessions):
            if not is_connected(session):
                self.sessions.pop(session, None)
                clear_session(session)


_lock = threading.Lock()
_tabs: dict[str, _Tab] = {}


def arrive(session: str, key: str | None) -> Visitor:
    """The visitor of a new session: who goes on where the key's owner was, or else is new."""
    with _lock:
        if tab := _tabs.get(key or ""):
            tab.latest = replace(tab.latest, kept=dict(tab.latest.kept))
        else:
            tab = _Tab(Visitor())
            _tabs[tab.latest.key] = tab
        visitor, tab.seen = tab.latest, time.monotonic()
        tab.clear_absent_sessions()
        tab.sessions[session] = visitor
    return visitor


def forget_files(visitor: Visitor) -> None:
    """Drop the visitor's files, and all that their earlier sessions remember of them."""
    visitor.shelf.clear()
    visitor.steps.clear()
    for release in list(visitor.downloads):
        release()
    visitor.put_away = None
    visitor.history = UndoHistory(visitor.workspace, visitor.workspace)
    if tab := _tabs.get(visitor.key):
        tab.latest = visitor
        tab.clear_absent_sessions()


def dismiss_absent() -> bool:
    """Drop the tabs that have waited too long, and old files. True if any file went."""
    now, waiting, dropped = time.monotonic(), [], False
    with _lock:
        for tab in _tabs.values():
            if present := tab.present():
                tab.seen, shelf = now, tab.latest.shelf
                unused = shelf.unused(*(work for visitor in present for work in visitor.in_use))
                for digest in unused[:-MOST_UNUSED_FILES]:
                    shelf.drop(digest)
                    dropped = True
            else:
                waiting.append(tab)
        waiting.sort(key=lambda tab: -tab.seen)
        for place, tab in enumerate(waiting):
            if place >= MOST_WAITING or now - tab.seen > WAITING_HOURS * 3600:
                dropped |= bool(_tabs.pop(tab.latest.key).latest.shelf.files)
                tab.clear_absent_sessions()
    return dropped


def _spare_memory() -> list[Spare]:
    """Ended sessions, then absent owners' files, oldest first, then files kept only for Undo."""
    with _lock:
        tabs = sorted(_tabs.values(), key=lambda tab: tab.seen)
    files, counted = [], set()
    for tab in tabs:
        present, shelf = tab.present(), tab.latest.shelf
        unused = shelf.unused(*(work for visitor in present for work in visitor.in_use))
        files += [(bool(present), shelf, digest) for digest in unused]
        counted |= {
            c for digest in list(shelf.files) if digest not in unused for c in shelf.claims(digest)
        }
    spares = [Spare(0, partial(_clear_absent_sessions, tabs))]
    for _, shelf, digest in sorted(files, key=lambda file: file[0]):
        claims = set(shelf.claims(digest)) - counted  # A room's table is on many shelves.
        counted |= claims
        spares.append(Spare(sum(claim.size for claim in claims), partial(shelf.drop, digest)))
    return spares


def _clear_absent_sessions(tabs: list[_Tab]) -> None:
    for tab in tabs:
        tab.clear_absent_sessions()


spare_lists.append(_spare_memory)
