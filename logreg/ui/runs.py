"""The experiment's run, for the pages and dialogs that have no charts of it on a live stage."""

from functools import partial

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.settings import Settings
from logreg.ui.scenes.training import unconverged_messages
from logreg.ui.stage import Plan, Scene, live_stage
from logreg.ui.state import EXPERIMENT, current_dataset
from logreg.ui.text import plain
from logreg.ui.waiting import wait_for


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


def waited_run() -> Run | None:
    """The experiment's run, for a dialog over a live stage. None if it cannot be trained."""
    try:
        return wait_for("Training", partial(run_experiment, current_dataset(), EXPERIMENT.read()))
    except InputError as error:
        st.error(plain(error))
        return None
