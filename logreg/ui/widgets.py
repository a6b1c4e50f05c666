"""Streamlit widgets made from the settings' declarations, for those that need not be live."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.design import class_names, target_of
from logreg.data.values import level_key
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
        offered = list(options or kind.options)
        st.selectbox(kind.label, offered, format_func=kind.options.__getitem__, **common)
    elif isinstance(kind, Toggle):
        st.toggle(kind.label, **common)
    elif isinstance(kind, Number) and kind.whole:
        st.number_input(kind.label, int(kind.stops[0]), int(kind.stops[-1]), **common)
    elif isinstance(kind, Number):
        stops = sorted({*kind.stops, value})
        st.select_slider(kind.label, stops, format_func=kind.describe, **common)
    else:
        st.multiselect(kind.label, list(dict.fromkeys([*options, *value])), **common)


def _choose_positive(classes: tuple[str, ...]) -> None:
    change(positive=classes)


def positive_widget(
    dataset: Dataset, key: str, on_choice: Callable[[tuple[str, ...]], None] = _choose_positive
) -> None:
    """One of two classes, or any of several to set against the rest."""
    kind, classes = kind_of("positive"), class_names(dataset)
    given = target_of(dataset, value_of("positive")).positive
    keys = {level_key(each) for each in (given if isinstance(given, list) else [given])}
    chosen = [name for name in classes if given is not None and level_key(name) in keys]
    state = st.session_state
    common: dict[str, Any] = {"key": key, "help": kind.help}
    if len(classes) == 2:
        state[key] = chosen[0]
        st.selectbox(kind.label, classes, on_change=lambda: on_choice((state[key],)), **common)
    else:
        state[key] = chosen
        st.multiselect(
            kind.label,
            classes,
            on_change=lambda: on_choice(tuple(state[key])),
            placeholder="None: tell all classes apart",
            max_selections=len(classes) - 1,
            **common,
        )
