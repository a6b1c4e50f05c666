"""A form for one case, beside the model's answer."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from logreg.analysis.explanation import by_influence
from logreg.charts.chart import Chart
from logreg.charts.prediction import answer_chart, curve_chart, levels_chart
from logreg.data.encoding import Column, NumberColumn
from logreg.export.case import (
    Case,
    alternatives,
    case_flags,
    probabilities_if,
    typical_case,
)
from logreg.export.model import Model
from logreg.ui.shell import live
from logreg.ui.stage import show_charts
from logreg.ui.text import plain
from logreg.words import shortened

PAGE_SIZE = 15
MOST_RARE_LEVELS = 1000
MOST_WARNINGS = 2


@dataclass
class _Form:
    """What was typed. It outlives a change of page or of settings, but not of columns."""

    columns: list[tuple[str, type]]
    typed: dict[str, Any] = field(default_factory=dict)  # The latest change is last.


def _typed(model: Model) -> dict[str, Any]:
    columns = [(column.name, type(column)) for column in model.encoder.columns]
    if "form" not in st.session_state or st.session_state.form.columns != columns:
        st.session_state.form = _Form(columns)
    return st.session_state.form.typed


def one_case(model: Model) -> None:
    live(partial(_one_case, model))()


def _one_case(model: Model) -> None:
    typed, columns = _typed(model), by_influence(model.encoder, model.theta)
    case = typical_case(model) | typed
    named = {column.name: column for column in columns}
    # The answer comes first, so that on a phone it is above the form.
    answer, form = st.columns(2, gap="medium")
    with form:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Filled in with typical values, strongest column first.", width="stretch")
            st.button("Reset", on_click=typed.clear, disabled=not typed)
        case_fields(columns, case, partial(_type, typed))
        flagged = [(name, f) for name in typed for f in case_flags(named[name], case[name])]
        for name, flag in flagged[-MOST_WARNINGS:]:
            st.warning(plain(f"“{shortened(name, 40)}” {flag.value}."))
    with answer:
        first, second = _charts(model, case, named[next(reversed(typed), columns[0].name)])
        show_charts("answer", {"answer": first}, height=165)
        show_charts("what_if", {"what_if": second}, height=255)


def _charts(model: Model, case: Case, column: Column) -> tuple[Chart, Chart]:
    name, value, classes = column.name, case[column.name], model.class_names
    others = alternatives(column, value)
    p = probabilities_if(model, case, name, [value, *others])
    answer = answer_chart(classes, p[0], int(model.decide(p)[0]), model.threshold)
    if isinstance(column, NumberColumn):
        return answer, curve_chart(name, classes, others, p[1:], value, p[0])
    return answer, levels_chart(name, classes, list(map(_level_label, others)), p[1:])


def _type(typed: dict[str, Any], name: str, value: Any) -> None:
    typed.pop(name, None)
    typed[name] = value


def case_fields(columns: list[Column], case: Case, on_edit: Callable[[str, Any], None]) -> None:
    """An input for each column. The Interpret page edits a row with these too."""
    grid = st.container(gap="xsmall")
    if len(columns) > PAGE_SIZE:
        with st.container(horizontal=True, vertical_alignment="center"):
            sought = st.text_input(
                "Find a column", placeholder="Find a column", label_visibility="collapsed"
            )
            columns = [each for each in columns if sought.casefold() in each.name.casefold()]
            pages = math.ceil(len(columns) / PAGE_SIZE)
            start = PAGE_SIZE * (st.pagination(pages, width=300) - 1 if pages > 1 else 0)
        columns = columns[start : start + PAGE_SIZE]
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
    key, label = f"case_{hash((type(column), column.name))}", plain(shortened(column.name, 48))

    def store() -> None:
        on_edit(column.name, st.session_state[key])

    st.session_state[key] = value
    common: dict[str, Any] = {"key": key, "on_change": store, "placeholder": "missing"}
    if isinstance(column, NumberColumn):
        st.number_input(label, value=None, step=_step(column), format="%g", **common)
    else:
        levels = dict.fromkeys([*column.levels, *column.pooled[:MOST_RARE_LEVELS], value])
        options = [level for level in levels if level is not None]
        st.selectbox(label, options, index=None, accept_new_options=True, **common)


def _step(column: NumberColumn) -> float:
    """A round step that crosses the training range in ten to a hundred presses."""
    step = 10.0 ** math.floor(math.log10(column.high - column.low or 1) - 1)
    whole = all(value.is_integer() for value in (column.low, column.fill, column.high))
    return max(step, 1.0) if whole else step


def _level_label(level: str | None) -> str:
    return "(missing)" if level is None else level
