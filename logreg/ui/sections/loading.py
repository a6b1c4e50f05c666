"""Loading a table or saved work. A failure leaves the current work as it is."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.ui.sections.read_options import reading_popover
from logreg.ui.state import apply, current_table, data_title, notify, reread, visitor, workspace
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.ui.waiting import wait_for
from logreg.words import PASTED
from logreg.workspace.arrivals import receive
from logreg.workspace.file import is_work_file, open_work
from logreg.workspace.groups import lasting_texts
from logreg.workspace.tables import File


@dataclass(frozen=True)
class Failure:
    name: str
    message: str
    file: File | None  # For trying other reading options. None if there was no memory for it.
    options: ReadOptions


def load_table(name: str, content: bytes, options: ReadOptions | None = None) -> None:
    st.session_state.pop("failure", None)
    if is_work_file(name, content):
        load_work(name, content)
        return
    file = None
    try:
        file = File(name, content)
        read = partial(receive, workspace(), visitor().shelf, file, options)
        received, words, warnings = wait_for("Reading the table", read)
    except InputError as error:
        st.session_state.failure = Failure(name, str(error), file, options or ReadOptions())
        return
    notify(words, good=True)
    apply((received, warnings))


def load_work(name: str, content: bytes) -> None:
    try:
        opened, warnings = wait_for(
            "Opening the work", partial(open_work, content, visitor().shelf)
        )
    except InputError as error:
        notify(f"Could not open {name}. {error} Your present work is as it was.")
        return
    progress = lasting_texts(workspace().texts, opened.texts)
    notify(f"Opened {name}. Undo brings back what was here.", good=True)
    apply((replace(opened, texts={**opened.texts, **progress}), warnings))


def _paste() -> None:
    load_table(PASTED, st.session_state.pasted.encode(), ReadOptions(encoding="utf-8"))


def paste_popover() -> None:
    with st.popover("Paste cells"), st.form("paste", border=False, width=420):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=200)
        st.form_submit_button("Use these cells", on_click=_paste)


def table_loader() -> None:
    file_picker("Your table: CSV, Excel, SPSS, Stata, SAS and more", "table", load_table)
    with st.container(horizontal=True, gap="xsmall"):
        paste_popover()
        if table := current_table():
            reading_popover(table.options, table.reading, reread)


def loading_failure() -> None:
    if not (failure := st.session_state.get("failure")):
        return
    with st.container(border=True):
        st.error(plain(f"Could not use {failure.name}. {failure.message}"))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if file := failure.file:
                again = partial(load_table, file.name, file.content)
                reading_popover(failure.options, None, again)
            st.button("Dismiss", on_click=st.session_state.pop, args=("failure", None))
            st.caption(plain(f"The data in use is still {data_title()}."))
