"""A form for one case, beside the model's answer."""

from functools import partial
from typing import Any

import streamlit as st

from logreg.charts.chart import Chart
from logreg.charts.prediction import answer_chart, what_if_curve_chart, what_if_levels_chart
from logreg.export.case import alternatives, case_flags, probabilities_if, typical_case
from logreg.model.columns import Column
from logreg.model.fitted import Model
from logreg.model.what_if import Case, by_influence
from logreg.ui.sections.case_fields import case_fields
from logreg.ui.shell import live
from logreg.ui.stage import show_charts
from logreg.ui.state import change, value_of
from logreg.ui.text import plain

FIELDS_A_PAGE = 21
MOST_WARNINGS = 2


def one_case(model: Model) -> None:
    live(partial(_one_case, model))()


def _one_case(model: Model) -> None:
    columns = by_influence(model.encoder, model.theta)
    named = {column.name: column for column in columns}
    # What was typed, the latest last. It outlives a change of settings, but not of a column's role.
    keyed, entries = {_key(column): column for column in columns}, dict(value_of("typed"))
    typed = {
        keyed[key].name: keyed[key].cell(text) for key, text in entries.items() if key in keyed
    }

    def store(name: str, value: Any) -> None:
        entries.pop(key := _key(named[name]), None)
        change(typed=(*entries.items(), (key, "" if value is None else str(value))))

    case = typical_case(model) | typed
    # The answer comes first, so that on a phone it is above the form.
    answer, form = st.columns(2, gap="medium")
    with form:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("A typical case, strongest column first. Change any value.", width="stretch")
            st.button("Undo edits", on_click=partial(change, typed=()), disabled=not typed)
        case_fields(columns, case, store, FIELDS_A_PAGE)
        flagged = [(name, f) for name in typed for f in case_flags(named[name], case[name])]
        for name, flag in flagged[-MOST_WARNINGS:]:
            st.warning(plain(flag.about(name)))
    with answer:
        first, second = _charts(model, case, named[next(reversed(typed), columns[0].name)])
        show_charts("answer", {"answer": first}, height=180)
        show_charts("what_if", {"what_if": second}, height=320)


def _key(column: Column) -> str:
    return f"{column.kind}:{column.name}".replace("=", "%3D")


def _charts(model: Model, case: Case, column: Column) -> tuple[Chart, Chart]:
    name, value, classes = column.name, case[column.name], model.class_names
    others = alternatives(column, value)
    p = probabilities_if(model, case, name, [value, *others])
    code = int(model.decide(p)[0])
    answer = answer_chart(model.target, classes, p[0], code, model.threshold)
    if column.choices:
        return answer, what_if_levels_chart(name, classes, list(map(column.text, others)), p[1:])
    return answer, what_if_curve_chart(column, classes, others, p[1:], value, p[0])
