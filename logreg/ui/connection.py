"""Says on every page when the server is out of reach, and brings the page back to life after."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from logreg.ui.internals import CONNECTION_STATE, HEARTBEAT

HERE = Path(__file__).parent


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    script, style = ((HERE / f"connection.{kind}").read_text("utf-8") for kind in ("js", "css"))
    return st.components.v2.component(
        "logreg_connection", js=script, css=style, isolate_styles=False
    )


def watch_connection() -> None:
    """Mount the connection's watcher. Call it outside any fragment, so it reruns the page."""
    data = {"stateAttribute": CONNECTION_STATE, "heartbeat": list(HEARTBEAT)}
    _component()(key="connection", data=data, on_reconnected_change=lambda: None)
