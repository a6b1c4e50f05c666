"""Ready-made toy problems, and the points that a person adds to one or takes away."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from logreg.data.toys import CLASSES, REACH
from logreg.errors import InputError
from logreg.settings.kinds import MOST_POINTS
from logreg.ui.options import BOUNDARY
from logreg.ui.scenes.boundary import UNEDITED, toy_of
from logreg.ui.state import change

ERASER_RADIUS = 0.25

_XOR = {"shape": "xor", "size": 200, "noise": 0.1, "toy_lam": 1}
PRESETS: dict[str, dict[str, Any]] = {
    "XOR fails": _XOR | {"degree": 1},
    "XOR succeeds": _XOR | {"degree": 2},
    "Overfit": {"shape": "moons", "size": 100, "noise": 0.7, "degree": 8, "toy_lam": 0.001},
}


def toy_tools() -> dict[str, Callable[[], None]]:
    fresh = UNEDITED | {"toy_solver": "exact", "toy_threshold": 0.5}
    presets = {label: partial(change, **preset, **fresh) for label, preset in PRESETS.items()}
    return {**presets, "Type a point": _type_a_point}


@st.dialog("Add a point to the toy data")
def _type_a_point() -> None:
    """Show a form for a point, for those who cannot click on the chart."""
    with st.form("point", border=False):
        x, y = (st.number_input(name, -REACH, REACH, 0.0, 0.1) for name in "xy")
        colour = st.radio("Colour", CLASSES, horizontal=True)
        if st.form_submit_button("Add"):
            _add_point(x, y, CLASSES.index(colour))
            st.rerun()


def edit_points(_chart: str, x: float, y: float) -> None:
    view = BOUNDARY.read()
    if view.tool != "erase":
        _add_point(x, y, CLASSES.index(view.tool))
        return
    frame = toy_of(view).frame
    distances = np.hypot(frame["x"] - x, frame["y"] - y)
    if distances.min() > ERASER_RADIUS:
        return
    if (number := int(distances.idxmin())) < view.size:
        view = replace(view, erased=(*view.erased, number))
    else:
        others = (point for i, point in enumerate(view.drawn, view.size) if i != number)
        view = replace(view, drawn=tuple(others))
    with suppress(InputError):  # A colour's last training point stays, or the chart would go too.
        toy_of(view)
        change(erased=view.erased, drawn=view.drawn)


def _add_point(x: float, y: float, code: int) -> None:
    drawn = BOUNDARY.read().drawn
    if len(drawn) < MOST_POINTS:
        change(drawn=(*drawn, (*np.clip([x, y], -REACH, REACH).tolist(), code)))
