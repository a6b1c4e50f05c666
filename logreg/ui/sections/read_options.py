"""How a file was read, and the controls that read it another way."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from logreg.data.reading import DECIMALS, ENCODINGS, SEPARATORS, Reading, ReadOptions
from logreg.ui.text import plain
from logreg.ui.widgets import showing
from logreg.words import counted

MOST_NOTES = 8

Reread = Callable[[ReadOptions], None]


def reading_popover(given: ReadOptions, reading: Reading | None, reread: Reread) -> None:
    """`reading` is None if the file could not be read."""
    notes = reading.notes if reading else ()
    label = "How it was read" if reading else "Try reading it another way"
    label += f" ({counted(len(notes), 'note')})" if notes else ""
    with st.popover(label), st.container(width=420):
        for note in notes[:MOST_NOTES]:
            st.caption(plain(note.text))
        _option_widgets(given, reading, reread)


def _option_widgets(given: ReadOptions, reading: Reading | None, reread: Reread) -> None:
    """After a failure every option is offered, since the file's format is not known."""
    shown, sheets = (reading.options, reading.sheets) if reading else (given, ())

    def bound(option: str, value: Any) -> dict[str, Any]:
        def pick(picked: Any) -> None:
            reread(replace(given, **{option: picked}))

        return showing(f"{'read' if reading else 'failed'}_{option}", value, pick)

    choices: dict[str, tuple[str, Mapping[Any, str]]] = {
        "sheet": ("Sheet", {sheet: sheet for sheet in sheets}),
        "separator": ("Separator", SEPARATORS),
        "decimal": ("Decimal mark", DECIMALS),
        "encoding": ("Encoding", ENCODINGS),
        "header": ("First row", {True: "column names", False: "data"}),
    }
    for option, (label, names) in choices.items():
        value = getattr(shown, option)
        if names and (value is not None or not reading):
            offered = {**names} if value is None else {value: str(value), **names}
            st.selectbox(
                label,
                list(offered),
                index=None,
                format_func=offered.__getitem__,
                placeholder="Work it out",
                **bound(option, value),
            )
    if shown.skip_rows is not None or not reading:
        st.number_input("Rows above the table", 0, **bound("skip_rows", shown.skip_rows or 0))
