"""Empty each session once it has ended, so that its tables and its share of memory go.

Streamlit has no hook for this. It drops an ended session only when another one ends, leaves it in
reference cycles, and holds the latest in its own loop. Hence the use of its internals.
"""

import ctypes
import gc
import platform
import threading
import time
from typing import Any

import pyarrow
from streamlit import runtime

from logreg.ui.memory import is_claimed

SWEEP_EVERY = 2  # Seconds


def start_sweeping() -> None:
    # Streamlit's AppTest has a runtime without sessions.
    if manager := getattr(runtime.get_instance(), "_session_mgr", None):
        threading.Thread(target=_sweep, args=(manager,), name="logreg-sweeper", daemon=True).start()


def _sweep(manager: Any) -> None:
    known: set[Any] = set()
    while True:
        time.sleep(SWEEP_EVERY)
        with manager._storage_lock:
            manager._session_storage._cache.expire()
            current = {info.session for info in manager.list_sessions()}
        ended, known = known - current, current
        if ended:
            _empty(ended)


def _empty(sessions: set[Any]) -> None:
    had_tables = is_claimed()
    while sessions:
        session = sessions.pop()
        session.shutdown()
        session.session_state.clear()
        # Widgets' callbacks and fragments hold tables too.
        session.session_state._new_widget_state.widget_metadata.clear()
        session._fragment_storage.clear()
    if had_tables:  # A collection pauses everyone, so it must be worth it.
        gc.collect()
        pyarrow.default_memory_pool().release_unused()
        if platform.libc_ver()[0] == "glibc":  # It keeps each thread's freed memory for reuse.
            ctypes.CDLL(None).malloc_trim(0)
