"""What would stop or spoil the model of a visitor's table, said as soon as it is loaded."""

from functools import partial

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.design import surplus_features
from logreg.data.roles import FREE_TEXT
from logreg.data.target import Target
from logreg.limits import CELLS, COLUMNS
from logreg.ui.state import EXPERIMENT, set_roles
from logreg.ui.text import plain
from logreg.words import counted, listed, quoted
from logreg.workspace.tables import Table

FEWEST_ROWS = 5  # With fewer, some fold of a cross-validation has no row of the class.


def cautions(table: Table, target: Target) -> None:
    dataset = table.dataset
    if not dataset.features:
        text = [name for name, role in table.resolved.roles.items() if role.reason == FREE_TEXT]
        advice = (
            f"Free text, as in {plain(quoted(text[0]))}, is not modelled. Add columns of numbers "
            "or categories that describe it, such as its length."
            if text
            else "Make one a number or a category."
        )
        st.error(f"No column is in use, so there is no model. {advice}")
    _too_wide(dataset)
    _rare_classes(target)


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
    with st.container(horizontal=True, vertical_alignment="center", key="caution_narrow"):
        st.error(words)
        st.button(f"Leave out {counted(len(surplus), 'column')}", key="narrow", on_click=leave_out)


def _rare_classes(target: Target) -> None:
    rare = [
        f"{quoted(name)} has only {counted(int(count), target.noun)}"
        for name, count in zip(target.classes, target.sizes, strict=True)
        if count < FEWEST_ROWS
    ]
    if rare:
        pool = ", pool it with others under “Positive class”," if len(target.classes) > 2 else ""
        st.warning(
            f"**{plain(listed(rare, 3))}**, too few to both learn from and test on. A class "
            f"needs at least {FEWEST_ROWS}: add rows{pool} or choose another target."
        )
