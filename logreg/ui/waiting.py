"""How a page waits for slow work that is not on a live stage of its own.

The work knows nothing of this: it calls `report_progress`, which is also where it is cancelled.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.progress import Progress, watched
from logreg.settings import Settings
from logreg.ui.scenes.training import unconverged_messages
from logreg.ui.stage import Plan, Scene, live_stage
from logreg.ui.stage.conversation import PATIENCE, POLL
from logreg.ui.stage.job import Job
from logreg.ui.stage.mount import awaited_job
from logreg.ui.state import EXPERIMENT, current_dataset
from logreg.ui.text import plain

T = TypeVar("T")


def _model_scene(dataset: Dataset, settings: Settings) -> Scene:
    run = run_experiment(dataset, settings)
    return Scene({}, messages=unconverged_messages(run), result=run)


def trained_run(settings: Settings | None = None) -> Run | None:
    """The experiment's run, or that of other `settings`, under a notice if it has not converged.

    None while it trains, or if it cannot: its progress or the cause is then on the page, and the
    page reruns when there is more to show.
    """
    plan = Plan([], _model_scene, current_dataset(), settings or EXPERIMENT.read())
    scene = live_stage("model", lambda: plan, height=0)
    return scene.result if scene else None


@contextmanager
def waiting(label: str = "", *, bar: bool = True) -> Iterator[None]:
    """A block that shows its label and its progress once it proves slow. A rerun cancels it.

    The `bar` takes a slot on the page. A block that only some runs reach, as in a callback, must
    go without it, or all that follows would shift and remount.
    """
    with (
        st.spinner(f"{label}…") if label else nullcontext(),
        _progress_bar() if bar else nullcontext(),
    ):
        yield


@contextmanager
def _progress_bar() -> Iterator[None]:
    place = st.empty()
    due = time.monotonic() + PATIENCE

    def show(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + POLL
            place.progress(min(max(progress.fraction, 0.0), 1.0), plain(progress.label + "…"))

    try:
        with watched(show):
            yield
    finally:
        place.empty()


def waited_run() -> Run | None:
    """The experiment's run, for a dialog over a live stage. None if it cannot be trained."""
    try:
        with waiting():
            return run_experiment(current_dataset(), EXPERIMENT.read())
    except InputError as error:
        st.error(plain(error))
        return None


def in_background(label: str, work: Callable[..., T], *arguments: Any) -> T | None:
    """The call's result, or None under a progress bar while the page stays in use."""
    job = awaited_job(work.__name__, work, *arguments)
    if (result := job.result()) is None:
        _rerun_when_ended(job, label)
    return result


@st.fragment(run_every=PATIENCE)
def _rerun_when_ended(job: Job, label: str) -> None:
    if job.wait(0):
        st.rerun()
    st.progress(job.progress.fraction, label)
