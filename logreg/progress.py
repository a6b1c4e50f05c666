"""How slow work tells whoever is waiting how far it has got, and how they cancel it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from logreg.core import Array


@dataclass(frozen=True)
class Progress:
    label: str
    fraction: float
    costs: Array | None = None
    figure: dict[str, Any] | None = None  # A part of the result that is ready to be looked at.


_watcher: ContextVar[Callable[[Progress], None] | None] = ContextVar("watcher", default=None)


def report_progress(
    label: str, fraction: float, costs: Array | None = None, figure: dict[str, Any] | None = None
) -> None:
    if watcher := _watcher.get():
        watcher(Progress(label, fraction, costs, figure))


@contextmanager
def watched(watcher: Callable[[Progress], None]) -> Iterator[None]:
    """Send every report made inside the block to `watcher`, which cancels the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def reworded(change: Callable[[Progress], Progress]) -> AbstractContextManager[None]:
    """A block whose reports are changed on their way, by a caller who sees more of the work."""
    watcher = _watcher.get()
    return watched(lambda progress: watcher(change(progress)) if watcher else None)


def also_watched(listener: Callable[[Progress], None]) -> AbstractContextManager[None]:
    """A block whose reports go to `listener` as well as to the present watcher."""
    watcher = _watcher.get()

    def tell_both(progress: Progress) -> None:
        listener(progress)
        if watcher:
            watcher(progress)

    return watched(tell_both)
