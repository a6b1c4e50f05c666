"""Work done beside the script, so that the stage can show its progress and cancel it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any

from logreg.progress import Progress, watched

ABANDONED_AFTER = 10.0  # Seconds in which nobody asked for the result.


class Job:
    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.task = (work, arguments)
        self.progress = Progress("Working", 0.0)
        self._outcome: Future[Any] = Future()
        self._wanted_until = time.monotonic() + ABANDONED_AFTER
        threading.Thread(target=self._run, name="logreg-job", daemon=True).start()

    def _run(self) -> None:
        work, arguments = self.task
        try:
            with watched(self._watch):
                self._outcome.set_result(work(*arguments))
        except CancelledError:
            self._outcome.cancel()
        except Exception as error:
            self._outcome.set_exception(error)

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
        """Whether the work has ended, in any way, within this time."""
        self._wanted_until = time.monotonic() + ABANDONED_AFTER
        return bool(wait([self._outcome], patience).done) or self.cancelled

    def result(self) -> Any | None:
        """The result, or None if it is not ready. Raises what the work raised."""
        try:
            return self._outcome.result(0)
        except (TimeoutError, CancelledError):
            return None
