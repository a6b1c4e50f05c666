"""What would stop or spoil the model of a visitor's table, said as soon as it is loaded."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.design import surplus_features
from logreg.data.target import Target
from logreg.limits import CELLS, COLUMNS
from logreg.ui.state import EXPERIMENT, set_role, set_roles
from logreg.ui.text import plain
from logreg.words import counted, listed, quoted
from logreg.workspace.tables import Table

FEWEST_ROWS = 5  # With fewer, some fold of a cross-validation has no row of the class.
MOST_DOUBTS = 3


def cautions(table: Table, target: Target) -> None:
    dataset = table.dataset
    if not dataset.features:
        st.error("No column is in use, so there is no model. Make one a number or a category.")
    _too_wide(dataset)
    _rare_classes(target)
    _doubtful_columns(table)


def _offer(words: str, label: str, key: str, fix: Callable[[], None], *, bad: bool = False) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"caution_{key}"):
        (st.error if bad else st.warning)(words)
        st.button(label, key=key, on_click=fix)


def _too_wide(dataset: Dataset) -> None:
    surplus = surplus_features(dataset, EXPERIMENT.read().recipe)
    if not surplus:
        return

    leave_out = partial(set_roles, dict.fromkeys(surplus))
    words = (
        f"**Too many columns to train a model.** The limit is {COLUMNS.value:,}, with one for each "
        f"level of a category, and {CELLS.value:,} cells. It fits without "
        f"{plain(listed(map(quoted, surplus), 3))}, or leave out others below."
    )
    _offer(words, f"Leave out {counted(len(surplus), 'column')}", "narrow", leave_out, bad=True)


def _rare_classes(target: Target) -> None:
    rare = [
        f"{quoted(name)} has only {counted(int(count), 'row')}"
        for name, count in zip(target.classes, target.sizes, strict=True)
        if count < FEWEST_ROWS
    ]
    if rare:
        pool = ", pool it with others under “Positive class”," if len(target.classes) > 2 else ""
        st.warning(
            f"**{plain(listed(rare, 3))}**, too few to both learn from and test on. A class "
            f"needs at least {FEWEST_ROWS}: add rows{pool} or choose another target."
        )


def _doubtful_columns(table: Table) -> None:
    """Leaks, and counts that may or may not be row numbers."""
    doubts = [
        (name, role) for name, role in table.resolved.roles.items() if role.leak or role.counter
    ]
    for place, (name, role) in enumerate(doubts[:MOST_DOUBTS]):
        used = name in table.dataset.features
        why = (
            "alone it gives the target perfectly, so it is probably a leak, known only once the "
            "answer is"
            if role.leak
            else "its whole numbers never repeat, so it may be a row number or an ID"
        )
        _offer(
            f"**{plain(name)}** {'is in use, but' if used else 'is left out:'} {why}.",
            "Leave it out" if used else "Put it back",
            f"doubt_{place}",
            partial(set_role, str(name), None if used else role.kind),
        )
