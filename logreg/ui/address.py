"""Keeps the address bar and the visitor's settings in step."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

import streamlit as st
from cachetools import LRUCache

from logreg.settings import UPLOAD
from logreg.ui.state import GROUP_OF, change_texts, notify, params
from logreg.words import quoted

HISTORY = 200  # Browsers keep 50 to 100 entries a tab.
_TRACKING = re.compile(r"^(utm|mc)_|clid$|^(ref|source|trk)$")  # Added by mail and social sites.


def count_upload() -> None:
    st.session_state.uploads = _table() + 1


def _table() -> int:
    """Which of this visitor's uploads is the current one."""
    return st.session_state.get("uploads", 0)


def _table_at() -> LRUCache:
    """For each address in the browser's history, the upload that was current there."""
    return st.session_state.setdefault("table_at", LRUCache(HISTORY))


def _key(query: Mapping[str, str]) -> frozenset:
    return frozenset(query.items())


def read_url(page: str) -> None:
    """Adopt the address if the person changed it: by a link, a reload, or going back."""
    query = st.query_params.to_dict()
    if st.session_state.setdefault("page", page) != page:
        st.session_state.page, st.session_state.has_moved = page, True
    # A move between pages empties the query, and leaves that bare address in the history too.
    if query == st.session_state.get("written") or (not query and "has_moved" in st.session_state):
        return
    if query.get("data") == UPLOAD and _table_at().get(_key(query), _table()) != _table():
        return  # What suited an earlier upload would silently spoil this one's model.
    kept = {name: text for name, text in params().items() if GROUP_OF[name].lasting}
    st.session_state.params, st.session_state.written = {}, query
    change_texts(query | kept)
    for name in query:
        if name not in GROUP_OF and not _TRACKING.search(name):
            meant = get_close_matches(name.lower(), GROUP_OF, 1)
            hint = f" Did you mean {quoted(meant[0])}?" if meant else ""
            notify(f"Ignored {quoted(name)} in the link: there is no such setting.{hint}")


def write_url() -> None:
    st.session_state.written = dict(params())
    _table_at()[_key(params())] = _table()
    if st.query_params.to_dict() != params():
        st.query_params.from_dict(params())
