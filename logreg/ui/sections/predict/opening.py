"""A saved model, opened in place of the experiment's."""

import io
import weakref
from dataclasses import dataclass

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.limits import MB, MODEL_MB
from logreg.memory import Claim
from logreg.model.file import load_model
from logreg.model.fitted import Model
from logreg.ui.state import notify
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.words import counted, quoted, shortened

PARSED_SIZE = 30  # JSON can take this many times its length as Python objects.


@dataclass(frozen=True)
class Opened:
    name: str
    model: Model
    claim: Claim


def opened_model(dataset: Dataset) -> Opened | None:
    """Whoever turns to another table wants that table's model, so the page then starts afresh."""
    state = st.session_state
    if state.setdefault("predicted_table", weakref.ref(dataset.frame))() is not dataset.frame:
        state.predicted_table = weakref.ref(dataset.frame)
        _start_afresh()
    return state.get("opened_model")


def _start_afresh() -> None:
    for key in ("opened_model", "batch", "typed"):
        st.session_state.pop(key, None)


def _open(name: str, content: bytes) -> None:
    try:
        claim = Claim()
        claim.resize(PARSED_SIZE * min(len(content), MODEL_MB.value * MB))
        opened = Opened(name, load_model(io.BytesIO(content)), claim)
    except InputError as error:
        notify(f"Could not open {name}. {error}")
    else:
        _start_afresh()
        st.session_state.update(opened_model=opened, task="One case")


def model_opener() -> None:
    with st.container(width=640):
        file_picker("A model.json saved from this page", "model", _open)
        st.caption("It predicts just as it did when saved, and needs none of its training data.")


def opened_notice(opened: Opened) -> None:
    model = opened.model
    words = (
        f"Using the saved model {shortened(opened.name, 40)}, which predicts "
        f"{quoted(model.target)} from {counted(len(model.features), 'column')}."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if model.converged:
            st.info(plain(words))
        else:
            st.warning(plain(f"{words} It was saved before its training had converged."))
        st.button("Close it", on_click=_start_afresh)
