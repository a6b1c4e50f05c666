"""Empty each session once it has ended, so that its tables and its share of memory go.

Streamlit has no hook for this. It drops an ended session only when another one ends, leaves it in
reference cycles, and holds the latest in its own loop.
"""

import ctypes
import gc
import platform
import threading
import time
from typing import Any

import pyarrow

from logreg.ui.internals import empty_session, has_sessions, unexpired_sessions
from logreg.ui.memory import is_claimed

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
    if had_tables:  # A collection pauses everyone, so it must be worth it.
        gc.collect()
        pyarrow.default_memory_pool().release_unused()
        if platform.libc_ver()[0] == "glibc":  # It keeps each thread's freed memory for reuse.
            ctypes.CDLL(None).malloc_trim(0)
