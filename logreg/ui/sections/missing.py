"""What a page shows in place of its results when the server does not hold their file."""

import streamlit as st

from logreg.ui.sections.loading import load_table, loading_failure, paste_popover
from logreg.ui.sections.predict.opening import close_model, open_model
from logreg.ui.state import reset_experiment, workspace
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.words import counted, quoted
from logreg.workspace.tables import FileMissing

WHY = "It restarted, or needed the memory while you were away."


def ask_for_file(missing: FileMissing) -> None:
    file, source = missing.file, workspace().source
    with st.container(border=True, width=720, key="missing_file"):
        st.subheader(plain(missing), anchor=False)
        if file is None:
            st.markdown(
                "A link holds the settings, and never the table. They apply once it is here."
            )
        elif missing.noun == "model" or not source:
            st.markdown(f"{WHY} Open the model again to go on with it.")
        else:
            st.markdown(
                f"{WHY} **Your choices are safe**, and return with the file: the one with "
                f"{counted(source.rows, 'row')} that predicts {plain(quoted(source.roles.target))}."
            )
        label = plain(f"Load {file.name} again") if file else "Load the table"
        file_picker(label, "missing", open_model if missing.noun == "model" else load_table)
        with st.container(horizontal=True, gap="xsmall"):
            if missing.noun == "model":
                st.button("Go on without it", on_click=close_model)
            else:
                paste_popover()
                st.button("Use built-in data", on_click=reset_experiment)
        loading_failure()
