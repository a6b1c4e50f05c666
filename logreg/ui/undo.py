"""Undo and Redo, with every press counted.

Streamlit merges the presses of a button that come during one run. So the browser sends all of a
session's presses as one text, such as "uur", and the server acts on those that are new to it.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from logreg.ui.state import visitor
from logreg.ui.text import plain
from logreg.ui.visitors import Visitor
from logreg.workspace.history import MOST_STEPS, difference

SCRIPT = Path(__file__).with_suffix(".js")


@dataclass
class _Presses:
    # A new name starts the browser's text afresh, so a new session repeats no old press.
    name: str = field(default_factory=lambda: f"presses_{secrets.token_hex(8)}")
    done: int = 0


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("logreg_undo", js=SCRIPT.read_text("utf-8"))


def _travel(here: Visitor, letters: str) -> None:
    """Undo for each "u" and redo for each "r", and leave a word on the last."""
    words = ""
    for letter in letters:
        before, is_undo = here.workspace, letter == "u"
        here.history = here.history.undo() if is_undo else here.history.redo()
        done, to_do = ("Undid", "undo") if is_undo else ("Redid", "redo")
        what = difference(before, here.workspace)
        words = f"{done} a change to {what}." if what else f"There is nothing to {to_do}."
    # Only now: a newer press stops this run at any use of the session, and the rest would be lost.
    if words:
        st.session_state.undone = words


def _press(letter: str) -> None:
    _travel(visitor(), letter)


def watch_presses() -> None:
    """Mount the listener for Undo and Redo. Call it outside any fragment, so it reruns the page."""
    presses = st.session_state.setdefault("presses", _Presses())

    def act() -> None:
        here, text = visitor(), st.session_state[presses.name].get("presses") or ""
        new, presses.done = text[presses.done :], max(presses.done, len(text))
        _travel(here, new[: 2 * MOST_STEPS])

    _component()(key=presses.name, data=presses.name, on_presses_change=act)


def undo_buttons() -> None:
    """Draw the buttons. Their own callbacks serve only until the listener has loaded."""
    # Never disabled: a slider changes the work without drawing the header again.
    for label, keys in (("Undo", "Ctrl+Z"), ("Redo", "Ctrl+Shift+Z")):
        name, words = label.lower(), f"{label} ({keys})"
        press = partial(_press, name[0])
        st.button(label, name, words, press, icon=f":material/{name}:", type="tertiary")
    if undone := st.session_state.pop("undone", None):
        st.toast(plain(undone))
