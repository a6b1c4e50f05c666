"""See the line that the model draws, bend it, and add points of your own."""

import streamlit as st

from logreg.data.toys import CLASSES, REACH
from logreg.settings.plane import CURRENT
from logreg.ui.header import page_header
from logreg.ui.options import BOUNDARY
from logreg.ui.scenes.boundary import (
    add_point,
    boundary_controls,
    boundary_scene,
    boundary_settings,
    edit_points,
)
from logreg.ui.shell import live
from logreg.ui.stage import live_stage
from logreg.ui.state import current_dataset


@st.dialog("Add a point to the toy data")
def type_a_point() -> None:
    """For those who cannot click on the chart."""
    if BOUNDARY.read().shape == CURRENT:
        st.info("Points can be added to toy data only. Choose a shape under “Points”.")
        return
    with st.form("point", border=False):
        x, y = (st.number_input(name, -REACH, REACH, 0.0, 0.1) for name in "xy")
        colour = st.radio("Colour", CLASSES, horizontal=True)
        if st.form_submit_button("Add"):
            add_point(x, y, CLASSES.index(colour))
            st.rerun()


page_header(__file__, "Where does the model draw the line?", {"Type a point": type_a_point})


@live
def stage() -> None:
    view = BOUNDARY.read()
    shown = current_dataset(), boundary_settings(view), view
    live_stage("boundary", boundary_controls(*shown), boundary_scene, *shown, on_click=edit_points)


stage()
