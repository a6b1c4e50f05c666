"""The panel that saves, opens and forgets a visitor's work."""

from dataclasses import replace
from pathlib import PurePath

import streamlit as st

from logreg.ui.sections.loading import load_work
from logreg.ui.sessions import collect_soon
from logreg.ui.stage.mount import stop_stage
from logreg.ui.state import apply, notify, reset_experiment, visitor, workspace
from logreg.ui.upload import file_picker
from logreg.ui.visitors import WAITING_HOURS, forget_files
from logreg.ui.widgets import download
from logreg.workspace.changes import without
from logreg.workspace.file import SUFFIX, work_bytes
from logreg.workspace.groups import private_texts

PANEL = "work_panel"
# All else in a session may have come from the table.
_FRAME = ("visitor", "tab_writer", "address", "page", "pages", "presses")


def work_panel() -> None:
    now, shelf = workspace(), visitor().shelf
    stem = PurePath(now.source.file.name).stem if now.source else "work"
    here = visitor()
    download("Save work", stem + SUFFIX, lambda: work_bytes(here.workspace, shelf), type="primary")
    held = "your table, " if now.source else ""
    st.caption(f"One file with {held}every choice and the pinned runs. It opens on any computer.")
    file_picker("Open work", "work", _open)
    if now.files or shelf.files:
        st.button("Forget this table", icon=":material/delete:", on_click=_forget)
        st.caption(
            "Removes your files from the server at once, with their roles and pinned runs, and "
            f"cannot be undone. Otherwise they wait in memory for this tab, for up to "
            f"{WAITING_HOURS} hours."
        )


def _open(name: str, content: bytes) -> None:
    load_work(name, content)
    st.session_state[PANEL] = False


def _forget() -> None:
    if workspace().on_own_table:
        reset_experiment()
    now = without(workspace(), private_texts(workspace()))
    pins = tuple(pin for pin in now.pins if not pin.source)
    apply(replace(now, source=None, set_aside={}, model=None, pins=pins, new_rows=None))
    forget_files(visitor())
    stop_stage()
    for key in list(st.session_state):
        if key not in _FRAME and not str(key).endswith("_turn"):
            del st.session_state[key]
    st.session_state[PANEL] = False
    collect_soon()
    notify("The server has forgotten your table, and so has this tab.", good=True)
