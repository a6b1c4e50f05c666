"""Work done beside the script, so that a page can show its progress, share it and cancel it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import CancelledError, Future
from typing import Any, Self
from weakref import WeakValueDictionary

from logreg.progress import Progress, watched
from logreg.second_core import using_worker

ABANDONED_AFTER = 10.0  # Seconds in which nobody asked for the result.
HEAD_START = 0.08  # Seconds for which a job runs alone.
SPARE_SECONDS = 0.5  # The longest that work may run which nobody is waiting for yet.
MOST_QUEUED = 6  # With more jobs than this in the queue, none is added on a guess.
CONTESTED_SECONDS = 30.0  # For which a queue of visitors keeps the second core in use.
BUSY_SHARE = 0.75  # Of one core, which is about all that Python's lock lets a process use.


def call_key(work: Callable[..., Any], arguments: tuple[Any, ...]) -> Hashable:
    """A hashable value that is equal for equal calls."""
    return work, *(frozenset(a.items()) if isinstance(a, Mapping) else a for a in arguments)


class Job:
    """A call that runs while anyone wants it. Until someone waits, it gives way to all others."""

    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.key, self._work, self._arguments = call_key(work, arguments), work, arguments
        self.progress = Progress("Working", 0.0)
        self.seconds = 0.0  # Of processor time so far.
        self.started, self.ended = threading.Event(), threading.Event()
        self.turn_over = threading.Event()  # It has ended, or is busy on the second core.
        self._outcome: Future[Any] = Future()
        self._waited_for_until: dict[Hashable, float] = {}
        self._expected_until = 0.0

    @classmethod
    def shared(cls, work: Callable[..., Any], *arguments: Any) -> Self:
        """The job that is already making this call, for anyone, or else a new one."""
        with _turns.changed:
            job = _jobs.get(call_key(work, arguments))
            if job is None or job.cancelled or job.failed:
                job = cls(work, arguments)
                _jobs[job.key] = job
            return job

    def run(self) -> None:
        try:
            self._watch(self.progress)
            with watched(self._watch), using_worker(self._gives_up_turn):
                self._outcome.set_result(self._work(*self._arguments))
        except CancelledError:
            self._outcome.cancel()
        except Exception as error:
            self._outcome.set_exception(error)
        finally:
            self.seconds = time.thread_time()

    def _watch(self, progress: Progress) -> None:
        self.progress, self.seconds = progress, time.thread_time()
        if self.urgent:
            return
        spare = time.monotonic() < self._expected_until and self.seconds < SPARE_SECONDS
        if not spare or _turns.has_urgent_work():
            raise CancelledError

    def _gives_up_turn(self) -> bool:
        if busy := time.monotonic() < _turns.contested_until:
            self.turn_over.set()
        return busy

    @property
    def urgent(self) -> bool:
        return max(self._waited_for_until.copy().values(), default=0.0) > time.monotonic()

    @property
    def cancelled(self) -> bool:
        return self._outcome.cancelled()

    @property
    def failed(self) -> bool:
        return self._outcome.done() and not self.cancelled and bool(self._outcome.exception())

    def expect(self) -> None:
        """Have it done when there is nothing else to do, since it may soon be wanted."""
        self._expected_until = time.monotonic() + ABANDONED_AFTER / 3
        _turns.add(self)

    def wait(self, patience: float, waiter: Hashable = None) -> bool:
        """Whether the work ends, in any way, within this time from its turn."""
        self._waited_for_until[waiter] = time.monotonic() + ABANDONED_AFTER
        _turns.add(self)
        self.started.wait(ABANDONED_AFTER / 3)
        return self.ended.wait(patience)

    def cancel(self, waiter: Hashable = None) -> None:
        """Stop waiting. The work stops too, unless someone else is waiting for it."""
        self._waited_for_until.pop(waiter, None)

    def result(self) -> Any:
        """The result, or None if it is not ready. Raises what the work raised."""
        try:
            return self._outcome.result(0)
        except (TimeoutError, CancelledError):
            return None


class _Turns:
    """Starts jobs one at a time: the next waits until this one ends or proves to be a long one.

    Threads full of small numpy calls spend more time passing Python's lock around than working.
    """

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.contested_until = 0.0
        self._queued: dict[Job, None] = {}
        self._running: set[Job] = set()
        self._starter: threading.Thread | None = None

    def add(self, job: Job) -> None:
        with self.changed:
            if job.started.is_set():
                return
            self._queued[job] = None
            self.changed.notify()
            if not self._starter:
                self._starter = threading.Thread(target=self._serve, name="logreg-turns")
                self._starter.daemon = True
                self._starter.start()

    @property
    def is_crowded(self) -> bool:
        return len(self._queued) > MOST_QUEUED

    def has_urgent_work(self) -> bool:
        with self.changed:
            return any(job.urgent for job in (*self._queued, *self._running))

    def _next(self) -> Job | None:
        spare = None if self._running else next(iter(self._queued), None)
        return next((job for job in self._queued if job.urgent), spare)

    def _serve(self) -> None:
        while True:
            self._start_next()

    def _start_next(self) -> None:
        with self.changed:
            while not (job := self._next()):
                self.changed.wait()
            del self._queued[job]
            self._running.add(job)
            if any(each.urgent for each in self._queued):
                self.contested_until = time.monotonic() + CONTESTED_SECONDS
            job.started.set()
        threading.Thread(target=self._run, args=(job,), name="logreg-job", daemon=True).start()
        if job.urgent:
            job.turn_over.wait(HEAD_START)

    def _run(self, job: Job) -> None:
        try:
            job.run()
        finally:
            with self.changed:
                self._running.discard(job)
                self.changed.notify()
            job.turn_over.set()
            job.ended.set()


_turns = _Turns()
_jobs: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_clocks = deque([(time.monotonic(), time.process_time())], maxlen=2)


def has_time_to_spare() -> bool:
    """Whether jobs keep up, and the process has left some of its core unused of late."""
    now, used = time.monotonic(), time.process_time()
    if now - _clocks[-1][0] > 2:
        _clocks.append((now, used))
    then, used_then = _clocks[0]
    return not _turns.is_crowded and used - used_then < BUSY_SHARE * max(now - then, 2)
