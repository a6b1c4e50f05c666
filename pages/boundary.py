"""See the line that the model draws, bend it, and add points of your own."""

import streamlit as st

from logreg.ui.header import page_header
from logreg.ui.scenes.boundary import boundary_controls, boundary_scene, read_boundary, shows_toys
from logreg.ui.sections.toy_points import edit_points, toy_tools
from logreg.ui.shell import live
from logreg.ui.stage import Plan, live_stage

toys = shows_toys()
page_header(
    __file__, "Where does the model draw the line?", toy_tools() if toys else {}, data=not toys
)


def plan() -> Plan:
    shown = read_boundary()
    return Plan(boundary_controls(*shown), boundary_scene, *shown)


@live
def stage() -> None:
    if shows_toys() != toys:
        st.rerun()  # The header goes with the points.
    live_stage("boundary", plan, on_click=edit_points)


stage()
