"""Loading a table. A failure leaves the current table as it is."""

from dataclasses import dataclass

import streamlit as st

from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.settings import UPLOAD
from logreg.settings.plane import CURRENT
from logreg.ui.address import count_upload
from logreg.ui.sections.read_options import reading_popover
from logreg.ui.state import change, current_dataset, notify, reset_experiment
from logreg.ui.text import plain
from logreg.ui.upload import File, Upload, file_picker
from logreg.words import counted


@dataclass(frozen=True)
class Failure:
    name: str
    message: str
    file: File | None  # For trying other reading options. None if there was no memory for it.


def _load(name: str, content: bytes, options: ReadOptions | None = None) -> None:
    st.session_state.pop("failure", None)
    current = st.session_state.get("upload")
    before = current if current and current.file.content is content else None
    file = None
    try:
        file = File(name, content, options or ReadOptions())
        with st.spinner("Reading the table…"):
            st.session_state.upload = Upload.open(file, before)
    except InputError as error:
        st.session_state.failure = Failure(name, str(error), file)
        return
    if before:
        return
    count_upload()
    reset_experiment()  # What suited the last data would silently spoil this model.
    change(data=UPLOAD, solver="exact")
    change(shape=CURRENT)
    notify(
        f"Loaded {counted(len(current_dataset().frame), 'row')} from {name}. The solver is now "
        "“exact”, so models are fully trained, and the other settings are at their defaults.",
        good=True,
    )


def _paste() -> None:
    _load("pasted cells", st.session_state.pasted.encode(), ReadOptions(encoding="utf-8"))


def table_loader() -> None:
    file_picker("Your table: CSV, TSV, text, Excel or Parquet", "table", _load)
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Paste cells"), st.form("paste", border=False, width=420):
            st.text_area("Cells copied from a spreadsheet", key="pasted", height=200)
            st.form_submit_button("Use these cells", on_click=_paste)
        if current_dataset().private:
            upload = st.session_state.upload
            reading_popover(upload.file, upload.reading, _load)


def loading_failure() -> None:
    if not (failure := st.session_state.get("failure")):
        return
    with st.container(border=True):
        st.error(plain(f"Could not use {failure.name}. {failure.message}"))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if failure.file:
                reading_popover(failure.file, None, _load)
            st.button("Dismiss", on_click=st.session_state.pop, args=("failure", None))
            st.caption(plain(f"The data in use is still {current_dataset().title}."))
