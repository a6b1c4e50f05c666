"""What the browser's tab keeps for its visitor, so that a reload or a restart loses nothing.

The record is the part of the workspace that is not in the address, the key to the files on the
server, and what features `keep`. It lives in sessionStorage, and never holds a table's rows.
"""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from logreg.errors import InputError
from logreg.ui.internals import session_id
from logreg.ui.state import notify, visitor
from logreg.ui.visitors import Visitor, arrive
from logreg.validation import Schema, validated, versioned_json
from logreg.workspace.changes import PrivatePart, checked
from logreg.workspace.document import VERSION, from_document, to_document
from logreg.workspace.groups import lasting_texts, private_texts
from logreg.workspace.tables import FileMissing
from logreg.workspace.value import Workspace

FORMAT = "logreg-tab"
PATIENCE = 30  # Seconds
SCRIPT = Path(__file__).with_suffix(".js")


class _Record(Schema):
    format: str
    version: int
    key: str
    step: int
    kept: dict[str, Any]
    work: dict[str, Any]
    put_away: dict[str, Any] | None = None


@dataclass
class _Writer:
    """What this session has sent to its tab."""

    name: str = field(default_factory=lambda: secrets.token_hex(8))
    state: object = None
    serial: int = 0
    html: str = ""
    on_page: int = 0  # The serial that the last full run left on the page.


def recall(key: str, default: Any = None) -> Any:
    """What `keep` stored in this tab. It has been in the browser, so it is untrusted."""
    return visitor().kept.get(key, default)


def keep(key: str, value: Any) -> None:
    """Store a JSON value in the tab, or delete it with None. Undo and Save work leave it alone."""
    others = {name: each for name, each in visitor().kept.items() if name != key}
    visitor().kept = others if value is None else others | {key: value}


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("logreg_tab", js=SCRIPT.read_text("utf-8"))


def meet_tab() -> None:
    """Give a new session its visitor, with whatever its tab remembers."""
    slot = st.empty()
    if "visitor" in st.session_state:
        return
    if not st.context.timezone:  # Every browser states one, so this client has no tab to ask.
        st.session_state.visitor = arrive(session_id(), None)
        return
    writer = st.session_state.setdefault("tab_writer", _Writer())
    with slot.container(key="tab"):
        asked = _component()(key=writer.name, data=writer.name, on_record_change=lambda: None)
    if not isinstance(asked.record, str):
        # Ending the run would clear the page of a visitor who is reconnecting. The answer starts
        # a new run, which stops this one when it next reads the session's state.
        deadline = time.monotonic() + PATIENCE
        while "visitor" not in st.session_state and time.monotonic() < deadline:
            time.sleep(0.05)
        st.stop()
    slot.empty()
    _restore(asked.record)


def _restore(text: str) -> None:
    record = None
    with suppress(InputError):
        record = validated(_Record, versioned_json(text, "tab", FORMAT, VERSION))
    arrived = arrive(session_id(), record.key if record else None)
    st.session_state.visitor = arrived
    if record is None:
        return
    arrived.kept = record.kept
    try:
        if to_document(_unaddressed(arrived.workspace)) != record.work:
            _adopt(arrived, from_document(record.work), record.step)
        arrived.put_away = from_document(record.put_away) if record.put_away else None
    except InputError as error:
        notify(f"This tab's earlier work could not be restored. {error}")


def _adopt(arrived: Visitor, remembered: Workspace, step: int) -> None:
    """The server has restarted, or else its last change never reached the tab."""

    def no_data(_: Workspace) -> Any:
        raise FileMissing(None)

    workspace, _ = checked(remembered, no_data, "in this tab")
    arrived.workspace, arrived.step = workspace, step
    if part := PrivatePart.of(workspace):
        arrived.steps[step] = part


def _unaddressed(workspace: Workspace) -> Workspace:
    """The workspace less what the address brings, so a slider does not rewrite the record."""
    data = {"data": workspace.data} if workspace.on_own_table else {}
    return replace(
        workspace, texts=data | private_texts(workspace) | lasting_texts(workspace.texts)
    )


def write_tab(*, whole_page: bool) -> None:
    """Send the tab its record. This goes at the end of a run, or of a part that reruns alone."""
    writer, here = st.session_state.get("tab_writer"), visitor()
    if writer is None:
        return
    workspace = _unaddressed(here.workspace)
    if (state := (workspace, here.step, json.dumps(here.kept), here.put_away)) != writer.state:
        head = {"format": FORMAT, "version": VERSION, "key": here.key, "step": here.step}
        put_away = here.put_away and to_document(here.put_away)
        work = {"work": to_document(workspace), "put_away": put_away}
        record = json.dumps(head | {"kept": here.kept} | work)
        writer.state, writer.serial = state, writer.serial + 1
        arguments = json.dumps([writer.name, writer.serial, record]).replace("<", "\\u003c")
        writer.html = f'<i class="tab-record"></i><script>logregTab.write(...{arguments})</script>'
    if whole_page or 0 < writer.on_page < writer.serial:
        st.html(writer.html, unsafe_allow_javascript=True)
    if whole_page:
        writer.on_page = writer.serial
