"""Streamlit widgets made from the settings' declarations, for those that need not be live."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from logreg.settings.kinds import Choice, Number, Toggle
from logreg.ui.state import change, kind_of, value_of, write_url


def _store(name: str, key: str) -> None:
    value = st.session_state[key]
    change(**{name: tuple(value) if isinstance(value, list) else value})
    write_url()


def setting_widget(name: str, options: Sequence[str] = (), **extra: Any) -> None:
    """`options` are those of a list of names, or else the choices that are on offer."""
    kind, value, key = kind_of(name), value_of(name), f"setting_{name}"
    st.session_state[key] = list(value) if isinstance(value, tuple) else value
    common: dict[str, Any] = {"key": key, "help": kind.help or None, **extra}
    common |= {"on_change": _store, "args": (name, key)}
    if isinstance(kind, Choice):
        st.selectbox(kind.label, options or kind.options, format_func=kind.options.get, **common)
    elif isinstance(kind, Toggle):
        st.toggle(kind.label, **common)
    elif isinstance(kind, Number) and kind.whole:
        st.number_input(kind.label, int(kind.stops[0]), int(kind.stops[-1]), **common)
    elif isinstance(kind, Number):
        stops = sorted({*kind.stops, value})
        st.select_slider(kind.label, stops, format_func=kind.describe, **common)
    else:
        st.multiselect(kind.label, list(dict.fromkeys([*options, *value])), **common)
