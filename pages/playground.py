"""Drag a slider and watch the model learn."""

import streamlit as st

from logreg.ui.header import page_header
from logreg.ui.options import PLAYGROUND
from logreg.ui.scenes.playground import playground_controls, playground_scene
from logreg.ui.sections.compare import compare
from logreg.ui.sections.maths import maths
from logreg.ui.shell import live
from logreg.ui.stage import Plan, live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(__file__, "How does logistic regression learn?", {"Compare runs": compare})


def ask_for_maths(_chart: str, frame: float, _: float) -> None:
    st.session_state.maths_frame = int(frame)


def plan() -> Plan:
    settings, rows = EXPERIMENT.read(), PLAYGROUND.read().rows
    return Plan(playground_controls(settings), playground_scene, current_dataset(), settings, rows)


@live
def stage() -> None:
    live_stage("playground", plan, on_click=ask_for_maths)
    if "maths_frame" in st.session_state:
        maths(st.session_state.pop("maths_frame"))


stage()
