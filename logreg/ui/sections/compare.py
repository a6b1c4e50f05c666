"""Pin runs, compare them, and go back to one."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from logreg.analysis.comparison import Pin, comparison_table, in_words, unused_name
from logreg.charts.cost import overlay_chart
from logreg.experiment import Run
from logreg.export.spreadsheet import to_csv
from logreg.ui.stage import show_charts
from logreg.ui.state import change, reset_experiment
from logreg.ui.waiting import waited_run
from logreg.ui.widgets import download, showing

if TYPE_CHECKING:
    from logreg.ui.upload import Upload

MOST_PINS = 8
LONGEST_NAME = 40


@dataclass(eq=False)
class _Slot:
    number: int
    pin: Pin
    upload: "Upload | None"  # A run on the visitor's table can only be restored with that table.


def _slots() -> list[_Slot]:
    return st.session_state.setdefault("pins", [])


def _free_name(wanted: str, renamed: _Slot | None = None) -> str:
    return unused_name(wanted, [slot.pin.name for slot in _slots() if slot is not renamed])


def _pin(run: Run) -> None:
    number = max((slot.number for slot in _slots()), default=0) + 1
    name = _free_name(st.session_state.new_pin.strip() or f"Run {number}")
    upload = None
    if run.dataset.private:  # A fresh copy of the data set leaves its cached matrices behind.
        upload = replace(st.session_state.upload, dataset=replace(run.dataset))
    _slots().append(_Slot(number, Pin.of(name, run), upload))
    st.session_state.new_pin = ""


def _rename(slot: _Slot, typed: str) -> None:
    wanted = typed.strip() or slot.pin.name
    slot.pin = replace(slot.pin, name=_free_name(wanted, slot))


def _restore(slot: _Slot) -> None:
    if slot.upload:
        st.session_state.upload = replace(slot.upload, dataset=replace(slot.upload.dataset))
    reset_experiment()
    change(**vars(slot.pin.settings))


@st.dialog("Compare runs", width="large")
def compare() -> None:
    slots, run = _slots(), waited_run()
    full = len(slots) >= MOST_PINS
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "A name for the current run", key="new_pin", max_chars=LONGEST_NAME, width=320
        )
        st.button(
            "Pin this run", type="primary", on_click=_pin, args=(run,), disabled=full or not run
        )
    advice = "Pin a run, close this, change a setting, and pin again."
    if full:
        advice = f"{MOST_PINS} is the most: remove one to pin another."
    st.caption(f"{advice} Pins last until the page is reloaded.")
    if not slots:
        return
    pins = [slot.pin for slot in slots]
    picture, listing = st.columns([3, 2])
    with picture:
        show_charts("pins_chart", {"pins": overlay_chart([(p.name, p.costs) for p in pins])}, 280)
    for slot in slots:
        with listing.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text_input(
                f"Name of run {slot.number}",
                max_chars=LONGEST_NAME + len(" (2)"),
                label_visibility="collapsed",
                **showing(f"pin_{slot.number}", slot.pin.name, partial(_rename, slot)),
            )
            if st.button("Restore", key=f"restore_{slot.number}"):
                _restore(slot)
                st.rerun()
            st.button("Remove", key=f"remove_{slot.number}", on_click=slots.remove, args=(slot,))
    table = comparison_table(pins)
    # Above the table, whose toolbar would otherwise cover the last Remove on a phone.
    download("Download the table", "runs.csv", partial(to_csv, table))
    st.dataframe(in_words(table), hide_index=True, alt="What differs, and the scores")
