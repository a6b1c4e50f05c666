"""Drag a slider and watch the model learn."""

import streamlit as st

from logreg.ui.header import page_header
from logreg.ui.options import PLAYGROUND
from logreg.ui.scenes.playground import Ghost, playground_controls, playground_scene
from logreg.ui.sections.compare import compare
from logreg.ui.sections.maths import maths
from logreg.ui.shell import live
from logreg.ui.stage import live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(__file__, "How does logistic regression learn?", {"Compare runs": compare})


def ask_for_maths(_chart: str, frame: float, _: float) -> None:
    st.session_state.maths_frame = int(frame)


@live
def stage() -> None:
    dataset, settings, ghost = current_dataset(), EXPERIMENT.read(), Ghost.of_visitor()
    controls = playground_controls(settings)
    shown = dataset, settings, PLAYGROUND.read().rows, ghost.behind(dataset, settings)
    scene = live_stage("playground", controls, playground_scene, *shown, on_click=ask_for_maths)
    ghost.remember(settings, scene)
    if "maths_frame" in st.session_state:
        maths(st.session_state.pop("maths_frame"))


stage()
