"""Work done beside the script, so that the stage can show its progress and cancel it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

from logreg.progress import Progress, watched

ABANDONED_AFTER = 10.0  # Seconds in which nobody asked for the result.
HEAD_START = 0.08  # Seconds for which a job runs alone.

# Threads full of small numpy calls spend more time passing Python's lock around than working. So
# jobs start one at a time, and the next waits until this one ends or proves to be a long one.
_starter = ThreadPoolExecutor(1, "logreg-starter")


class Job:
    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.task = (work, arguments)
        self.progress = Progress("Working", 0.0)
        self._outcome: Future[Any] = Future()
        self._started, self._ended = threading.Event(), threading.Event()
        self._wanted_until = time.monotonic() + ABANDONED_AFTER
        _starter.submit(self._start)

    def _start(self) -> None:
        threading.Thread(target=self._run, name="logreg-job", daemon=True).start()
        self._started.set()
        self._ended.wait(HEAD_START)

    def _run(self) -> None:
        work, arguments = self.task
        try:
            self._watch(self.progress)
            with watched(self._watch):
                self._outcome.set_result(work(*arguments))
        except CancelledError:
            self._outcome.cancel()
        except Exception as error:
            self._outcome.set_exception(error)
        finally:
            self._ended.set()

    def _watch(self, progress: Progress) -> None:
        self.progress = progress
        if time.monotonic() > self._wanted_until:
            raise CancelledError

    @property
    def cancelled(self) -> bool:
        return self._outcome.cancelled()

    def cancel(self) -> None:
        self._wanted_until = 0.0

    def wait(self, patience: float) -> bool:
        """Whether the work ends, in any way, within this time from its turn."""
        self._wanted_until = time.monotonic() + ABANDONED_AFTER
        self._started.wait(ABANDONED_AFTER / 3)
        return self._ended.wait(patience)

    def result(self) -> Any | None:
        """The result, or None if it is not ready. Raises what the work raised."""
        try:
            return self._outcome.result(0)
        except (TimeoutError, CancelledError):
            return None
