"""What the rows of a visitor's table were taken for, each guess with a button that reverses it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from logreg.ui.state import change_roles, set_role
from logreg.ui.text import plain
from logreg.words import quoted
from logreg.workspace.tables import Table

STYLE = Path(__file__).with_suffix(".css")
MOST_IN_VIEW = 3
PARTS = {
    "count": ("Count", "A row stands for this many cases."),
    "trials": ("Trials", "The target is a number of events out of this many."),
    "group": ("Group", "Rows with the same value belong together, as one patient's visits do."),
    "time": ("Time", "The model is tested on the latest rows."),
}
BADGES = {
    "counts": "counts",
    "repeated": "groups",
    "duplicates": "copies",
    "missing_code": "missing code",
}


@dataclass(frozen=True)
class _GuessLine:
    badge: str
    message: str
    button: str
    reverse: Callable[[], None]
    doubtful: bool


def _lines(table: Table) -> Iterator[_GuessLine]:
    roles, used = table.resolved.roles, table.dataset.features

    def toggle(name: Any) -> Callable[[], None]:
        return partial(set_role, name, None if name in used else roles[name].kind)

    for guess in table.resolved.guesses:
        finding = guess.finding
        reverse = (
            partial(change_roles, **guess.reversal) if guess.reversal else toggle(*finding.columns)
        )
        badge = BADGES.get(finding.kind, finding.kind)
        yield _GuessLine(badge, finding.message, guess.button, reverse, guess.doubtful)
    for name, role in roles.items():
        if role.counter:
            state = "is in use, but may be an ID" if name in used else "is left out"
            button = "Leave it out" if name in used else "Put it back"
            message = f"{quoted(name)} {state}: {role.reason}."
            yield _GuessLine("row number", message, button, toggle(name), name in used)


def _show(place: int, line: _GuessLine) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        colour = "orange" if line.doubtful else "blue"
        st.markdown(f":{colour}-badge[{line.badge}] {plain(line.message)}")
        st.button(plain(line.button), key=f"guess_{place}", on_click=line.reverse)


def row_summary(table: Table) -> None:
    """What the rows are taken for, and the form that says otherwise."""
    cases = table.dataset.cases
    size = "is one case" if cases.counts is None else "stands for many cases"
    ties = "independent" if cases.groups is None else "in groups"
    order = "in no order" if cases.times is None else "in order of time"
    with st.container(horizontal=True, vertical_alignment="center", key="row_summary"):
        st.markdown(f"Each row {size}. They are {ties}, and {order}.")
        with st.popover("Count, group, time", key="row_roles"):
            _role_form(table)


def row_guesses(table: Table) -> None:
    if not (lines := list(enumerate(_lines(table)))):
        return
    st.html(STYLE)
    with st.container(border=True, gap="xsmall", key="guesses"):
        for each in lines[:MOST_IN_VIEW]:
            _show(*each)
        if more := lines[MOST_IN_VIEW:]:
            with st.expander(f"{len(more):,} more", key="more_guesses"):
                for each in more:
                    _show(*each)


def _role_form(table: Table) -> None:
    """Show the roles as one form, since a target of events needs its trials with it."""
    specification, columns = table.dataset.specification, list(table.dataset.frame.columns)
    now = {"target": specification.target}
    now |= {part: getattr(specification, part) or False for part in PARTS}
    now["time"] = now["time"] or specification.row_order
    now["group"] = None if specification.copies else now["group"]
    # A key that holds the roles in force makes the form show them again after any change.
    keys = {part: f"part_{part}_{hash((table.file.id, *now.values()))}" for part in now}
    extras: dict[str, list[Any]] = {"time": [True], "group": [None] if specification.copies else []}
    options = {part: [False, *extras.get(part, ()), *columns] for part in PARTS}
    options["target"] = columns
    names: dict[Any, str] = {False: "None", True: "The order of the rows", None: "Copies of a row"}

    def apply() -> None:
        picked = {part: options[part][st.session_state[key]] for part, key in keys.items()}
        if changed := {part: name for part, name in picked.items() if name != now[part]}:
            if "target" in changed:  # Another target would otherwise forget its trials.
                changed["trials"] = picked["trials"] or None
            change_roles(**changed)

    def menu(part: str, label: str, meaning: str) -> None:
        offered = options[part]
        shown = [str(names.get(each, each)) for each in offered]
        first = offered.index(now[part])
        st.selectbox(
            label, list(range(len(shown))), first, lambda at: shown[at], keys[part], help=meaning
        )

    with st.form("parts", border=False):
        menu("target", "Target", "A column of classes or, with trials, a number of events.")
        for row in (("count", "trials"), ("group", "time")):
            for place, part in zip(st.columns(2), row, strict=True):
                with place:
                    menu(part, *PARTS[part])
        st.form_submit_button("Apply", on_click=apply, type="primary")
