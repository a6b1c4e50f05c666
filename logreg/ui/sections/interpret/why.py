"""Why the trained model predicts what it does for one row, whose values can be edited."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from logreg.analysis.explanation import Case, Explanation, case_of, strongest_columns
from logreg.analysis.metrics import decide
from logreg.charts.explanation import waterfall_chart
from logreg.core import row_losses, scores
from logreg.data.attrs import sheet_rows
from logreg.experiment import Run
from logreg.export.case import case_flags
from logreg.ui.sections.case_fields import case_fields
from logreg.ui.sections.interpret.choices import bound, choices, choose, choose_pair
from logreg.ui.stage import show_charts
from logreg.ui.text import plain
from logreg.words import counted, quoted


def _go_to(row: int) -> None:
    choose(row=row, edits=(), explained="")


def _go_to_worst(run: Run) -> None:
    part = run.design.scored
    worst = part.rows[row_losses(scores(part.X, run.trace.theta), part.y).argmax()]
    _go_to(int(run.dataset.row_numbers(worst)))


def _edited(run: Run, case: Case) -> Case:
    """The case with the person's changes."""
    column = run.design.encoder.column
    return {**case, **{n: column(n).cell(text) for n, text in choices().edits if n in case}}


def why_view(run: Run) -> None:
    design, numbers = run.design, sheet_rows(run.dataset.frame)
    (first, last), asked = numbers[[0, -1]].tolist(), choices().row
    place = int(run.dataset.cases.source[design.scored.rows[0]])
    place = int(np.searchsorted(numbers, asked)) if 1 <= asked <= last else place
    row, original = int(numbers[place]), case_of(run, place)

    def step_to(number: int) -> None:
        # Going down over rows that were skipped must not land where it started.
        _go_to(int(numbers[numbers <= number][-1]) if number < row else number)

    case = _edited(run, original)
    explanation = Explanation.of(run, case)

    classes, wanted = design.classes, choices().explained
    chosen = classes.index(wanted) if wanted in classes and not design.binary else None
    code, rival = explanation.class_and_rival(chosen)

    picture, inputs = st.columns([3, 2], gap="medium")
    with picture:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.number_input(
                f"Row, {first:,} to {last:,}", first, last, width=150, **bound("row", row, step_to)
            )
            st.button(
                "Worst prediction",
                help=f"The {design.scored.name} row whose true class got the lowest probability.",
                on_click=partial(_go_to_worst, run),
            )
            if not design.binary:
                shown = bound("explained", classes[code])
                st.selectbox("Class to explain", classes, width=180, **shown)
        chart = waterfall_chart(explanation, code, rival)
        title = _verdict(run, place, row, explanation, edited=case != original)
        show_charts("waterfall", {"waterfall": replace(chart, title=title)}, 460)
    with inputs:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Change a value to see what it does. Strongest first.", width="stretch")
            st.button("Undo edits", on_click=partial(_go_to, row), disabled=case == original)
        columns = {column.name: column for column in design.encoder.columns}
        case_fields([columns[name] for name in strongest_columns(run)], case, _edit)
        for name in (name for name in case if case[name] != original[name]):
            for flag in case_flags(columns[name], case[name]):
                st.warning(plain(flag.about(name)))


def _edit(name: str, value: float | str | None) -> None:
    choose_pair("edits", name, "" if value is None else str(value))


def _verdict(run: Run, place: int, row: int, explanation: Explanation, *, edited: bool) -> str:
    design, p = run.design, explanation.probabilities[1]
    called = int(decide(p[1] if design.binary else p, run.settings.threshold, binary=design.binary))
    names, cases = [quoted(name, 30) for name in design.classes], run.dataset.cases
    own = np.flatnonzero(cases.source == place)
    verdict = f"is called {names[called]}"
    if edited:
        return f"Row {row:,}, as edited, {verdict}"
    if cases.counts is not None:  # Its cases may differ in class, and in side of the split.
        return f"Row {row:,}, of {counted(round(cases.counts[own].sum()), 'case')}, {verdict}"
    if (true := design.target.codes[place]) < 0:
        return f"Row {row:,}, which has no target, {verdict}"
    part = "test" if design.test and place in design.test.rows else "training"
    outcome = "rightly" if true == called else f"but is {names[true]}"
    return f"Row {row:,}, a {part} row, {verdict}, {outcome}"
