"""A saved model, opened in place of the experiment's."""

from dataclasses import replace

import streamlit as st

from logreg.errors import InputError
from logreg.ui.state import apply, change, notify, visitor, workspace
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.words import counted, quoted, shortened
from logreg.workspace.shelf import OpenedModel
from logreg.workspace.tables import File


def opened_model() -> OpenedModel | None:
    now = workspace()
    return visitor().shelf.model_of(now.model) if now.model else None


def open_model(name: str, content: bytes) -> None:
    try:
        opened = OpenedModel.of(File(name, content))
    except InputError as error:
        notify(f"Could not open {name}. {error}")
    else:
        apply(replace(workspace(), model=visitor().shelf.add_model(opened)))
        change(task="case", typed=())


def close_model() -> None:
    apply(replace(workspace(), model=None))
    change(typed=())


def model_opener() -> None:
    with st.container(width=640):
        file_picker("A model.json saved from this page", "model", open_model)
        st.caption("It predicts just as it did when saved, and needs none of its training data.")


def opened_notice(opened: OpenedModel) -> None:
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
        st.button("Close it", on_click=close_model)
