"""The line at the top of every page: its question, the data in use, and the folded-away tools."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st

from logreg.settings import DATA_NAMES, UPLOAD
from logreg.ui.sections.room.badge import room_badge
from logreg.ui.sections.work import PANEL, work_panel
from logreg.ui.share import PAGE_PATHS, share_panel
from logreg.ui.shell import enter, page_link
from logreg.ui.state import current_dataset, data_title, reset_experiment, value_of, workspace
from logreg.ui.text import plain
from logreg.ui.undo import undo_buttons
from logreg.ui.widgets import positive_widget, setting_widget
from logreg.words import counted, shortened

MOST_NOTICES = 3
NEXT_PAGE = {"Data": "Evaluate", "Evaluate": "Interpret", "Interpret": "Predict"}
SCRIPT = f"""<script data-shell>if (!window.hasShell) {{
    window.hasShell = true;
    const pagePaths = {json.dumps(["", *PAGE_PATHS])};
    {Path(__file__).with_name("shell.js").read_text("utf-8")}
}}</script>"""

Tool = Callable[[], None]


def page_header(
    script: str, question: str, tools: Mapping[str, Tool] | None = None, *, data: bool = True
) -> None:
    """Draw the header. Each of `tools` becomes a button, and is called when that is pressed."""
    enter(script)
    with st.container(key="heading", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(question, anchor=False, width="content")
        st.space("stretch")
        undo_buttons()
        if data and "data" not in value_of("hide"):
            title = plain(shortened(data_title(), 28))
            # A new title also shuts the panel, which uncovers the charts of the new data.
            _folded(f"Data: {title}", "data_panel", data_panel)
        for label, tool in (tools or {}).items():
            if st.button(label):
                tool()
        room_badge(_folded)
        _folded("Work", PANEL, work_panel)
        _folded("Share", "share_panel", share_panel)
        if following := NEXT_PAGE.get(st.session_state.page):
            with st.container(key="next_page", width="content"):
                page_link(following, f"Next: {following}")
        st.html(SCRIPT, unsafe_allow_javascript=True)
    # One slot with or without notices, so that what follows keeps its place and never remounts.
    slot = st.empty()
    if notices := st.session_state.pop("notices", []):
        with slot.container(gap="xsmall"):
            for message, good in notices[:MOST_NOTICES]:
                (st.success if good else st.warning)(plain(message))
            if others := [message for message, _ in notices[MOST_NOTICES:]]:
                st.expander(counted(len(others), "more notice")).text("\n".join(others))


def _folded(label: str, key: str, panel: Tool, icon: str | None = None) -> None:
    """A popover that is filled only when open, so it is never stale and costs nothing shut."""
    popover = st.popover(label, key=key, icon=icon, on_change="rerun")
    if popover.open:
        with popover, st.container(width=400, gap="xsmall"):
            panel()


def data_panel() -> None:
    has_table = workspace().source or workspace().on_own_table
    setting_widget("data", [name for name in DATA_NAMES if name != UPLOAD or has_table])
    dataset = current_dataset()
    st.caption(plain(dataset.about))
    setting_widget("features", dataset.features, placeholder=f"All {len(dataset.features)}")
    positive_widget(dataset, "panel_positive")
    setting_widget("standardize")
    share, seed = st.columns(2)
    with share:
        setting_widget("test_share", disabled=dataset.split == "none")
    with seed:
        setting_widget("seed")
    st.button("Reset to the reference run", on_click=reset_experiment)
