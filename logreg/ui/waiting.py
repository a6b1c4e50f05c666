"""How a visitor waits for a job: for half a second in silence, and then with its progress.

The work knows nothing of this: it calls `report_progress`, which is also where it is cancelled.
"""

from collections.abc import Callable
from html import escape
from typing import Any, TypeVar

import streamlit as st

from logreg.ui.internals import transient_html
from logreg.ui.jobs import Job

T = TypeVar("T")

PATIENCE = 0.5  # Seconds before a slow answer becomes a progress report.
POLL = 0.2


class Waiter:
    """Waits for one job at a time. Turning to another cancels it, unless others wait for it too."""

    def __init__(self) -> None:
        self.job: Job | None = None

    def turn_to(self, job: Job) -> Job:
        """The awaited job, after a moment to end: `job`, unless one like it is awaited already."""
        patience = POLL
        if not self.job or self.job.key != job.key or self.job.cancelled:
            self.stop()
            self.job, patience = job, PATIENCE
        awaited = self.job
        awaited.wait(patience, id(self))
        return awaited

    def stop(self) -> None:
        if self.job:
            self.job.cancel(id(self))
        self.job = None


def page_waiter() -> Waiter:
    """The visitor's waiter for work that goes on between runs of their page."""
    return st.session_state.setdefault("waiter", Waiter())


def wait_for(label: str, work: Callable[[], T]) -> T:
    """The work's result. The page stops here until then, and a rerun cancels the work.

    The work runs in another thread, so it cannot read the session.
    """
    waiter = Waiter()
    try:
        with transient_html() as show:
            while True:
                job = waiter.turn_to(Job(work, ()))
                if job.ended.is_set() and not job.cancelled:
                    return job.result()
                show(_progress_card(job, label))
    finally:
        waiter.stop()


def in_background(label: str, work: Callable[..., T], *arguments: Any) -> T | None:
    """The call's result, or None under its progress while the page stays in use."""
    job = page_waiter().turn_to(Job.shared(work, *arguments))
    if (result := job.result()) is None:
        _rerun_when_ended(job, label)
    return result


@st.fragment(run_every=PATIENCE)
def _rerun_when_ended(job: Job, label: str) -> None:
    if job.wait(0):
        st.rerun()
    st.html(_progress_card(job, label))


def _progress_card(job: Job, label: str) -> str:
    """The markup that stage.js gives its own progress."""
    value = f' value="{job.progress.fraction:.3f}"' if job.progress.fraction else ""
    bar = f'<progress aria-label="Progress"{value}></progress>'
    return f'<div class="progress-card"><p>{escape(label)}…</p>{bar}</div>'
