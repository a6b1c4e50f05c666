"""How a file was read, and the controls that read it another way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st

from logreg.data.reading import (
    DECIMALS,
    ENCODINGS,
    MISSING,
    SEPARATORS,
    Note,
    Reading,
    ReadOptions,
)
from logreg.ui.text import plain
from logreg.ui.widgets import paged, showing

NOTES_A_PAGE = 8
STYLE = Path(__file__).with_suffix(".css")

Reread = Callable[[ReadOptions], None]


@dataclass(frozen=True)
class _Controls:
    """A widget for each option. `place` tells those in the popover from those by the notes."""

    place: str
    given: ReadOptions
    reading: Reading | None
    reread: Reread

    @property
    def shown(self) -> ReadOptions:
        return self.reading.options if self.reading else self.given

    def option(self, name: str, **style: Any) -> None:
        value = getattr(self.shown, name)
        if name == "skip_rows":
            st.number_input("Rows above the table", 0, **self._bound(name, value or 0), **style)
            return
        sheets = self.reading.sheets if self.reading else ()
        choices: dict[str, tuple[str, Mapping[Any, str]]] = {
            "sheet": ("Sheet", {sheet: sheet for sheet in sheets}),
            "separator": ("Separator", SEPARATORS),
            "decimal": ("Decimal mark, where a column shows none", DECIMALS),
            "encoding": ("Encoding", ENCODINGS),
            "header": ("First row", {True: "column names", False: "data"}),
        }
        label, names = choices[name]
        offered = names if value is None else {value: str(value), **names}
        if offered:
            st.selectbox(
                label,
                list(offered),
                index=None,
                format_func=offered.__getitem__,
                placeholder="Work it out",
                **self._bound(name, value),
                **style,
            )

    def missing(self) -> None:
        usual = sorted(MISSING - {""})
        spellings = usual if self.given.missing is None else list(self.given.missing)

        def pick(picked: list[str]) -> None:
            missing = None if set(picked) == set(usual) else tuple(picked)
            self.reread(replace(self.given, missing=missing))

        st.multiselect(
            "Missing, beside a blank",
            list(dict.fromkeys([*usual, *spellings])),
            accept_new_options=True,
            placeholder="Type a value, such as -99",
            **showing(f"{self.place}_missing", spellings, pick),
        )

    def answers(self, note: Note) -> None:
        for answer, label in [(None, "Take back")] if note.chosen else note.choices.items():
            st.button(
                label,
                key=f"{self.place}_{answer}",
                on_click=self.reread,
                args=(self.given.answered(note.key, answer),),
                type="primary" if note.asks else "secondary",
            )

    def _bound(self, name: str, value: Any) -> dict[str, Any]:
        def pick(picked: Any) -> None:
            self.reread(replace(self.given, **{name: picked}))

        return showing(f"{self.place}_{name}", value, pick)


def reading_notes(given: ReadOptions, reading: Reading, reread: Reread) -> None:
    """Each question and change, with its reversal. Questions come first, and then losses."""
    if not reading.notes:
        return
    notes = sorted(reading.notes, key=lambda note: (not note.asks, not (note.loses or note.chosen)))
    st.html(STYLE)
    with st.container(border=True, gap="xxsmall", key="reading_notes"):
        listing = st.container(key="reading_list")
        for place, note in paged(list(enumerate(notes)), NOTES_A_PAGE, 300):
            key = f"reading_note_{place}"
            with listing.container(
                horizontal=True, vertical_alignment="center", gap="xsmall", key=key
            ):
                _note(note, _Controls(key, given, reading, reread))


def _note(note: Note, controls: _Controls) -> None:
    st.markdown(f"{_icon(note)} {plain(note.text)}")
    if note.topic in ("sheet", "encoding", "header", "skip_rows"):
        width = 130 if note.topic == "skip_rows" else 300
        controls.option(note.topic, label_visibility="collapsed", width=width)
    controls.answers(note)


def _icon(note: Note) -> str:
    if note.asks:
        return ":orange[:material/help:]"
    return ":orange[:material/warning:]" if note.loses else ":gray[:material/info:]"


def reading_popover(given: ReadOptions, reading: Reading | None, reread: Reread) -> None:
    """Show the reading options: all of them if `reading` is None, as after a failure."""
    controls = _Controls("read" if reading else "failed", given, reading, reread)
    label = "How it was read" if reading else "Try reading it another way"
    with st.popover(label), st.container(width=420):
        for name in ("sheet", "separator", "decimal", "encoding", "header", "skip_rows"):
            if not reading or name == "decimal" or getattr(controls.shown, name) is not None:
                controls.option(name)
        controls.missing()
