"""An input for each of a model's columns, on the Predict and Interpret pages."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from logreg.model.columns import Column, NumberColumn
from logreg.model.columns.date import FIRST_DAY, LAST_DAY, days_of
from logreg.model.what_if import Case
from logreg.ui.text import plain
from logreg.ui.widgets import paged, showing
from logreg.words import shortened

MOST_CHOICES = 1000


def case_fields(
    columns: list[Column], case: Case, on_edit: Callable[[str, Any], None], page_size: int = 15
) -> None:
    grid = st.container(gap="xsmall")
    if len(columns) > page_size:
        with st.container(horizontal=True, vertical_alignment="center"):
            sought = st.text_input(
                "Find a column", placeholder="Find a column", label_visibility="collapsed"
            )
            columns = [each for each in columns if sought.casefold() in each.name.casefold()]
            columns = paged(columns, page_size, width=300)
    if not columns:
        grid.caption("No column has that in its name.")
    across = 3 if len(columns) > 8 else 2
    for first in range(0, len(columns), across):
        places = grid.columns(across, gap="xsmall", vertical_alignment="bottom")
        for place, column in zip(places, columns[first : first + across], strict=False):
            with place:
                _field(column, case[column.name], on_edit)


def _field(column: Column, value: Any, on_edit: Callable[[str, Any], None]) -> None:
    # Streamlit may log a key, so the column's name stays out of it.
    key, label = f"case_{hash((column.kind, column.name))}", plain(shortened(column.name, 48))
    edit = partial(on_edit, column.name)
    if column.dated:
        common = showing(key, column.entry(value), lambda day: edit(day and days_of(day)))
        st.date_input(label, None, FIRST_DAY, LAST_DAY, format="YYYY-MM-DD", **common)
        return
    common = showing(key, value, edit) | {"placeholder": "missing"}
    if isinstance(column, NumberColumn) and not column.choices:
        st.number_input(label, value=None, step=_step(column), format="%g", **common)
        return
    choices = dict.fromkeys([*(column.choices or [])[:MOST_CHOICES], value])
    st.selectbox(
        label,
        [choice for choice in choices if choice is not None],
        index=None,
        format_func=column.text,
        accept_new_options=column.kind == "category",
        **common,
    )


def _step(column: NumberColumn) -> float:
    """A round step that crosses the training range in ten to a hundred presses."""
    step = 10.0 ** math.floor(math.log10(column.high - column.low or 1) - 1)
    whole = all(value.is_integer() for value in (column.low, column.fill, column.high))
    return max(step, 1.0) if whole else step
