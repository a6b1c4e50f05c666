"""A bounded cache in which callers who want the same missing value share one computation."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cachetools import LRUCache

from logreg.progress import Progress, also_watched, report_progress

T = TypeVar("T")

RELAY_EVERY = 0.1  # Seconds between the progress reports that a waiting caller passes on.


@dataclass
class _Computation:
    ended: threading.Event = field(default_factory=threading.Event)
    progress: Progress = field(default_factory=lambda: Progress("Working", 0.0))
    values: list[Any] = field(default_factory=list)  # Stays empty if it fails or is cancelled.

    def note(self, progress: Progress) -> None:
        self.progress = progress


class SharedCache:
    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(size)
        self._running: dict[Hashable, _Computation] = {}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._values)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The key's value. If its computation fails or is cancelled, a waiter takes it over."""
        while True:
            with self._lock:
                if key in self._values:
                    return self._values[key]
                if (theirs := self._running.get(key)) is None:
                    mine = self._running[key] = _Computation()
                    if len(self._values) == self._values.maxsize:
                        self._values.popitem()  # First, so that two large results never coexist.
                    break
            while not theirs.ended.wait(RELAY_EVERY):
                report_progress(
                    **vars(theirs.progress)
                )  # This is also where a waiter can be cancelled.
            if theirs.values:
                return theirs.values[0]
        try:
            with also_watched(mine.note):
                mine.values.append(compute())
            return mine.values[0]
        finally:
            with self._lock:
                del self._running[key]
                if mine.values:
                    self._values[key] = mine.values[0]
            mine.ended.set()
