"""How a visitor's file reaches the app: through memory only."""

from collections.abc import Callable

import streamlit as st

from logreg.limits import FILE_MB, MB
from logreg.memory import available_bytes, make_room
from logreg.ui.internals import accept_uploads, drop_uploaded_file

RECEIVED_COPIES = 2  # Receiving a file takes twice its size before any of our code sees it.
LITTLE_MB = 20  # A cap below this would puzzle a visitor, unless it is explained.


def _before_receiving(size: int) -> None:
    make_room(RECEIVED_COPIES * size)


def file_picker(label: str, key: str, on_file: Callable[[str, bytes], None]) -> None:
    """An uploader that hands each file over and forgets it, so Streamlit holds no second copy."""
    turn = st.session_state.setdefault(f"{key}_turn", 0)

    def take() -> None:
        if file := st.session_state[f"{key}_{turn}"]:
            st.session_state[f"{key}_turn"] = turn + 1
            drop_uploaded_file(file.file_id)
            on_file(file.name, file.getvalue())

    accept_uploads(FILE_MB.value, _before_receiving)
    most = max(1, min(FILE_MB.value, available_bytes() // (RECEIVED_COPIES * MB)))
    st.file_uploader(label, key=f"{key}_{turn}", on_change=take, max_upload_size=most)
    if most < min(FILE_MB.value, LITTLE_MB):
        st.caption(
            f"The server is short of memory, so a file may have {most} MB for now. "
            "Try again in a few minutes, or run logreg on your own computer."
        )
