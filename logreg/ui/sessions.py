"""Empty each session once it has ended, so that its tables and its share of memory go.

Streamlit has no hook for this. It drops an ended session only when another one ends, leaves it in
reference cycles, and holds the latest in its own loop.
"""

import threading
import time
from typing import Any

from logreg.memory import is_claimed, return_to_system
from logreg.ui.internals import empty_session, has_sessions, unexpired_sessions

SWEEP_EVERY = 2  # Seconds


def start_sweeping() -> None:
    if has_sessions():
        threading.Thread(target=_sweep, name="logreg-sweeper", daemon=True).start()


def _sweep() -> None:
    known: set[Any] = set()
    while True:
        time.sleep(SWEEP_EVERY)
        current = unexpired_sessions()
        ended, known = known - current, current
        if ended:
            _empty(ended)


def _empty(sessions: set[Any]) -> None:
    had_tables = is_claimed()
    while sessions:
        empty_session(sessions.pop())
    if had_tables:
        return_to_system()
