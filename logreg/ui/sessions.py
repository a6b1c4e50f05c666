"""Empty each session once it has ended, and drop the files that have waited too long.

Streamlit has no hook for this. It drops an ended session only when another one ends, leaves it in
reference cycles, and holds the latest in its own loop.
"""

import threading
import time
from typing import Any

from logreg.memory import is_claimed, return_to_system
from logreg.room.directory import ROOMS
from logreg.ui.internals import empty_session, has_sessions, unexpired_sessions
from logreg.ui.visitors import dismiss_absent

SWEEP_EVERY = 2  # Seconds

_garbage = threading.Event()


def start_sweeping() -> None:
    if has_sessions():
        threading.Thread(target=_sweep, name="logreg-sweeper", daemon=True).start()


def collect_soon() -> None:
    """Free what is left in reference cycles, once the present run has let go of it."""
    _garbage.set()


def _sweep() -> None:
    known: set[Any] = set()
    while True:
        is_due = _garbage.is_set()
        _garbage.clear()
        time.sleep(SWEEP_EVERY)
        current = unexpired_sessions()
        ended, known = known - current, current
        is_due |= bool(ended) and is_claimed()
        while ended:
            empty_session(ended.pop())
        is_due |= ROOMS.expire()
        if dismiss_absent() or is_due:
            return_to_system()
