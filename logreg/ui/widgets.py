"""The Streamlit widgets that several pages share, among them those made from a setting."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any, TypeVar

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.design import class_names, target_of
from logreg.data.values import level_key
from logreg.settings.kinds import Choice, Numeric, Toggle
from logreg.ui.address import write_url
from logreg.ui.internals import hold_download
from logreg.ui.state import change, kind_of, value_of, visitor

T = TypeVar("T")

BINARY = "application/octet-stream"
DOWNLOAD_SECONDS = 60  # How long a browser has to ask for a file that was built for it.


def showing(key: str, value: Any, on_pick: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand on what the person picks instead."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_pick(st.session_state[key])}


def paged(items: list[T], size: int, width: int) -> list[T]:
    """One page of the items. If there are more, a control turns the pages."""
    pages = math.ceil(len(items) / size)
    start = size * (st.pagination(pages, width=width) - 1 if pages > 1 else 0)
    return items[start : start + size]


def download(
    label: str, name: str, build: Callable[[], bytes | str], mime: str = BINARY, **style: Any
) -> None:
    """A button that saves a file, which is built only when the button is pressed."""
    held = visitor().downloads

    def build_and_hold() -> bytes:
        built = build()
        content = built.encode() if isinstance(built, str) else built
        held.add(release := hold_download(content, mime, name))
        timer = threading.Timer(DOWNLOAD_SECONDS, release)
        timer.daemon = True
        timer.start()
        return content

    icon = ":material/download:"
    st.download_button(label, build_and_hold, name, mime, on_click="ignore", icon=icon, **style)


def copyable(text: str, label: str, **style: Any) -> None:
    """A code block with a button that copies it. `disableDataExport` removes Streamlit's own."""
    with st.container(gap="xsmall"):
        st.code(text, **style)
        st.html(f'<button class="copy-button" aria-live="polite">{escape(label)}</button>')


def _store(name: str, value: Any) -> None:
    change(**{name: tuple(value) if isinstance(value, list) else value})
    write_url()


def setting_widget(name: str, options: Sequence[str] = (), **extra: Any) -> None:
    """Show a setting's widget. `options` are a list's names, or else the choices on offer."""
    kind, value = kind_of(name), value_of(name)
    shown = list(value) if isinstance(value, tuple) else value
    common = showing(f"setting_{name}", shown, partial(_store, name))
    common |= {"help": kind.help or None, **extra}
    if isinstance(kind, Choice):
        offered = list(options or kind.options)
        st.selectbox(kind.label, offered, format_func=kind.options.__getitem__, **common)
    elif isinstance(kind, Toggle):
        st.toggle(kind.label, **common)
    elif isinstance(kind, Numeric) and kind.whole:
        st.number_input(kind.label, int(kind.stops[0]), int(kind.stops[-1]), **common)
    elif isinstance(kind, Numeric):
        stops = sorted({*kind.stops, value})
        st.select_slider(kind.label, stops, format_func=kind.describe, **common)
    else:
        st.multiselect(kind.label, list(dict.fromkeys([*options, *value])), **common)


def positive_widget(dataset: Dataset, key: str) -> None:
    """One of two classes, or any of several to set against the rest."""
    kind, classes = kind_of("positive"), class_names(dataset)
    given = target_of(dataset, value_of("positive")).positive
    keys = {level_key(each) for each in (given if isinstance(given, list) else [given])}
    chosen = [name for name in classes if given is not None and level_key(name) in keys]
    if len(classes) == 2:
        shown = showing(key, chosen[0], lambda name: change(positive=(name,)))
        st.selectbox(kind.label, classes, help=kind.help, **shown)
    else:
        st.multiselect(
            kind.label,
            classes,
            help=kind.help,
            placeholder="None: tell all classes apart",
            max_selections=len(classes) - 1,
            **showing(key, chosen, lambda names: change(positive=tuple(names))),
        )
