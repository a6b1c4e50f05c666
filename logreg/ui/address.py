"""Keeps the address bar and the public part of the visitor's workspace in step."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

import streamlit as st

from logreg.ui.internals import is_history_navigation
from logreg.ui.state import GROUP_OF, notify, params, show_address, visitor, workspace
from logreg.words import quoted
from logreg.workspace.changes import PrivatePart

STEP = "step"  # A count that stands for the private part, so that Back restores that too.
JOIN = "join"  # The ticket in the link to a room.
_TRACKING = re.compile(r"^(utm|mc)_|clid$|^(ref|source|trk)$")  # Added by mail and social sites.


@dataclass
class _Bar:
    written: dict[str, str] | None = None
    # Over a slow link the browser sends an older address until it has heard of the new one.
    replaced: list[dict[str, str]] = field(default_factory=list)


def read_url(page: str) -> None:
    """Adopt the address if the person changed it: by a link, a reload, or going back."""
    query, bar = st.query_params.to_dict(), st.session_state.setdefault("address", _Bar())
    if st.session_state.setdefault("page", page) != page:
        st.session_state.page = page
        bar.replaced.append({})  # A move between pages empties the query.
    if "undone" in st.session_state and not is_history_navigation():
        return  # Undo and Redo revisit addresses, so a late one could pass for the newest.
    if query == bar.written:
        bar.replaced.clear()
    elif is_history_navigation() or query not in bar.replaced:
        _follow(query)
        if bar.written is None:  # Coming back to the page is no change to undo.
            visitor().history = visitor().history.amend()
        bar.written, bar.replaced = query, []


def _follow(query: Mapping[str, str]) -> None:
    here, step = visitor(), query.get(STEP, "")
    texts = {name: text for name, text in query.items() if name not in (STEP, JOIN)}
    private = here.steps.get(int(step)) if step.isdecimal() and len(step) < 10 else None
    if private:
        here.step = int(step)
    elif step and workspace().source:
        texts.pop("threshold", None)  # Nothing says which class it was chosen for.
    elif is_history_navigation():
        private = PrivatePart(None, None, {})
    show_address(texts, private)
    for name in texts:
        if name not in GROUP_OF and not _TRACKING.search(name):
            meant = get_close_matches(name.lower(), GROUP_OF, 1)
            hint = f" Did you mean {quoted(meant[0])}?" if meant else ""
            notify(f"Ignored {quoted(name)} in the link: there is no such setting.{hint}")


def write_url() -> None:
    """End a step: the changes since the last are one entry for Back, and one for Undo."""
    here, bar = visitor(), st.session_state.setdefault("address", _Bar())
    here.history = here.history.settle()
    step = here.number_private_part()
    query = params() | ({STEP: str(step)} if step else {})
    if is_new := query != bar.written:
        bar.written, bar.replaced = query, [*bar.replaced[-20:], bar.written or {}]
    if is_new or st.query_params.to_dict() != query:  # The one it replaces may be on its way.
        st.query_params.from_dict(query)
