"""Slow work on the pages that have no live stage of their own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.progress import Progress, watched
from logreg.settings import Settings
from logreg.ui.scenes.training import unconverged_messages
from logreg.ui.stage import Plan, Scene, live_stage
from logreg.ui.stage.conversation import PATIENCE, POLL
from logreg.ui.state import EXPERIMENT, current_dataset
from logreg.ui.text import plain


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
def progress_bar() -> Iterator[None]:
    """Show the block's progress reports once it proves slow. A rerun cancels it at the next."""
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
        with progress_bar():
            return run_experiment(current_dataset(), EXPERIMENT.read())
    except InputError as error:
        st.error(plain(error))
        return None
