"""Pin runs, compare them, and go back to one."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from logreg.charts.cost import overlay_chart
from logreg.experiment import Run
from logreg.ui.runs import waited_run
from logreg.ui.shell import end_step
from logreg.ui.stage import show_charts
from logreg.ui.state import apply, visitor, workspace
from logreg.ui.tables import table_download
from logreg.ui.widgets import showing
from logreg.workspace.pins import (
    MOST_PINS,
    comparison_table,
    pin_of,
    restored,
    runs_table,
    unused_name,
)
from logreg.workspace.value import Pin

LONGEST_NAME = 40


def _set_pins(pins: Iterable[Pin]) -> None:
    apply(replace(workspace(), pins=tuple(pins)))


def _pin(run: Run) -> None:
    now = workspace()
    names = [pin.name for pin in now.pins]
    numbered = (f"Run {number}" for number in range(len(names) + 1, 2 * len(names) + 2))
    name = st.session_state.new_pin.strip() or next(n for n in numbered if n not in names)
    pin = pin_of(unused_name(name, names), run, now.source if now.on_own_table else None)
    _set_pins([*now.pins, pin][:MOST_PINS])
    st.session_state.new_pin = ""


def _rename(renamed: Pin, typed: str) -> None:
    pins = workspace().pins
    name = unused_name(typed.strip() or renamed.name, [p.name for p in pins if p is not renamed])
    _set_pins(replace(pin, name=name) if pin is renamed else pin for pin in pins)


def _remove(removed: Pin) -> None:
    _set_pins(pin for pin in workspace().pins if pin is not removed)


@st.dialog("Compare runs", width="large")
def compare() -> None:
    pins, run = workspace().pins, waited_run()
    full = len(pins) >= MOST_PINS
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "A name for the current run", key="new_pin", max_chars=LONGEST_NAME, width=320
        )
        st.button(
            "Pin this run", type="primary", on_click=_pin, args=(run,), disabled=full or not run
        )
    advice = "Pin a run, close this, change a setting, and pin again."
    st.caption(f"{MOST_PINS} is the most: remove one to pin another." if full else advice)
    if pins:
        _pinned(pins)
    end_step()


def _pinned(pins: tuple[Pin, ...]) -> None:
    picture, listing = st.columns([3, 2])
    with picture:
        curves = [(pin.name, np.array(pin.steps), np.array(pin.costs)) for pin in pins]
        show_charts("pins_chart", {"pins": overlay_chart(curves)}, 280)
    for number, pin in enumerate(pins, 1):
        with listing.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text_input(
                f"Name of run {number}",
                max_chars=LONGEST_NAME + len(" (2)"),
                label_visibility="collapsed",
                **showing(f"pin_{number}", pin.name, partial(_rename, pin)),
            )
            if st.button("Restore", key=f"restore_{number}"):
                apply(restored(workspace(), pin, visitor().shelf.dataset_of))
                st.rerun()
            st.button("Remove", key=f"remove_{number}", on_click=_remove, args=(pin,))
    # Above the table, whose toolbar would otherwise cover the last Remove on a phone.
    table_download("Download every setting", "runs", partial(runs_table, pins))
    st.dataframe(comparison_table(pins), hide_index=True, alt="What differs, and the scores")
