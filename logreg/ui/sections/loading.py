"""Loading a table, and changing how it is read. A failure leaves the current table as it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from logreg.data.reading import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from logreg.errors import InputError
from logreg.settings import UPLOAD
from logreg.settings.plane import CURRENT
from logreg.ui.state import EXPERIMENT, change, current_dataset, notify
from logreg.ui.text import plain
from logreg.ui.upload import File, Upload, file_picker
from logreg.words import counted

MOST_NOTES = 8

Load = Callable[[str, bytes, ReadOptions], None]


@dataclass(frozen=True)
class Failure:
    name: str
    message: str
    file: File | None  # Kept if other reading options could mend it.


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
    EXPERIMENT.reset()  # What suited the last data would silently spoil this model.
    change(data=UPLOAD, solver="exact")
    change(shape=CURRENT, degree=1)
    notify(
        f"Loaded {counted(len(current_dataset().frame), 'row')} from {name}. The solver is now "
        "“exact”, so models are fully trained, and the other settings are at their defaults.",
        good=True,
    )


def _paste() -> None:
    _load("pasted cells", st.session_state.pasted.encode(), ReadOptions(encoding="utf-8"))


def table_loader() -> None:
    file_picker("Your table: CSV, TSV, text, Excel or Parquet", "table", _load)
    with st.container(horizontal=True):
        with st.popover("Paste cells"), st.form("paste", border=False, width=420):
            st.text_area("Cells copied from a spreadsheet", key="pasted", height=200)
            st.form_submit_button("Use these cells", on_click=_paste)
        if current_dataset().private:
            with st.popover("How it was read"), st.container(width=420):
                _how_it_was_read(st.session_state.upload)


def loading_failure() -> None:
    if not (failure := st.session_state.get("failure")):
        return
    with st.container(border=True):
        st.error(plain(f"Could not use {failure.name}. {failure.message}"))
        st.caption(plain(f"The data in use is still {current_dataset().title}."))
        if failure.file:
            with st.expander("Try reading it another way"):
                option_widgets(failure.file, failure.file.options, (), "failed")
        st.button("Dismiss", on_click=st.session_state.pop, args=("failure", None))


def _how_it_was_read(upload: Upload) -> None:
    reading = upload.reading
    for note in reading.notes[:MOST_NOTES]:
        st.caption(plain(note))
    option_widgets(upload.file, reading.options, reading.sheets, "read")


def option_widgets(
    file: File, shown: ReadOptions, sheets: tuple[str, ...], group: str, load: Load = _load
) -> None:
    def bound(option: str, value: Any) -> dict[str, Any]:
        key = f"{group}_{option}"
        st.session_state[key] = value
        return {"key": key, "on_change": _rereader(file, option, key, load)}

    choices: dict[str, tuple[str, Mapping[Any, str]]] = {
        "sheet": ("Sheet", {sheet: sheet for sheet in sheets}),
        "separator": ("Separator", SEPARATORS),
        "decimal": ("Decimal mark", DECIMALS),
        "encoding": ("Encoding", ENCODINGS),
        "header": ("First row", {True: "column names", False: "data"}),
    }
    for option, (label, names) in choices.items():
        value = getattr(shown, option)
        if names and (value is not None or group == "failed"):
            listed = {**names} if value is None else {value: str(value), **names}
            st.selectbox(
                label,
                list(listed),
                index=None,
                format_func=listed.__getitem__,
                placeholder="Work it out",
                **bound(option, value),
            )
    if shown.skip_rows is not None or group == "failed":
        st.number_input("Rows above the table", 0, **bound("skip_rows", shown.skip_rows or 0))


def _rereader(file: File, option: str, key: str, load: Load) -> Callable[[], None]:
    def reread() -> None:
        load(file.name, file.content, replace(file.options, **{option: st.session_state[key]}))

    return reread
