"""Short calls made in a worker process, since Python's lock holds one process to one core."""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

IDLE_SECONDS = 300  # The worker then ends, and gives its memory back.

_wants_worker: ContextVar[Callable[[], bool]] = ContextVar("wants_worker", default=lambda: False)
_starting = threading.Lock()


@contextmanager
def using_worker(when: Callable[[], bool]) -> Iterator[None]:
    """A block in which each `portable` call asks `when` whether to go to the worker."""
    token = _wants_worker.set(when)
    try:
        yield
    finally:
        _wants_worker.reset(token)


def portable(call: Callable[[], T]) -> T:
    """The result of a call that can be pickled, and is too short to be watched or cancelled."""
    if _wants_worker.get()():
        from loky import BrokenProcessPool

        try:
            with _starting:
                result = _worker().submit(call)
            return result.result()
        except (BrokenProcessPool, OSError):  # The system killed it, or would not start it.
            _worker.cache_clear()
    return call()


@cache
def _worker() -> Any:
    # Python's own pool would run the main module again, which under Streamlit is a page.
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS, env={"OPENBLAS_NUM_THREADS": "1"})


atexit.register(_worker.cache_clear)  # Freed any later, loky's pool prints a traceback.
