"""The maths of one step, beside the source that performs it."""

import inspect
from textwrap import dedent

import streamlit as st

from logreg.analysis.maths import formulas
from logreg.ui.runs import waited_run
from logreg.ui.text import plain


@st.dialog("The maths, with this run's numbers", width="large")
def maths(opening_frame: int) -> None:
    if not (run := waited_run()):
        return
    steps, train, terms = run.trace.steps.tolist(), run.design.train, run.design.encoder.names
    left, middle, right = st.columns(3)
    frames = list(range(len(steps)))
    frame = left.select_slider(
        "After step" if run.settings.solves else "After iteration",
        frames if len(frames) > 1 else frames * 2,
        min(opening_frame, frames[-1]),
        format_func=lambda index: f"{steps[index]:,}",
    )
    row = middle.number_input("Training row", 1, len(train.y), 1) - 1
    term = right.selectbox("Weight j", range(len(terms)), format_func=terms.__getitem__)
    number = run.dataset.row_numbers(train.rows[row])
    name = plain(run.design.classes[train.y[row]])
    meaning = (
        f"so y\u00a0=\u00a0{train.y[row]}"
        if run.design.binary
        else "whose score and weight are shown"
    )
    st.markdown(
        f"That is row {number:,} of the table, of class **{name}**, {meaning}. "
        f"There are m = {train.size:,} training {train.noun}s."
    )
    for place, formula in enumerate(formulas(run, frame, row, term)):
        with st.container(border=True):
            written, source = st.columns([7, 12], gap="xsmall")
            written.markdown(f"**{formula.title}**")
            for line in formula.lines:
                # Two boxes, so that a long line wraps between its symbols and its numbers.
                halves = written.container(
                    horizontal=True, vertical_alignment="center", gap="xxsmall"
                )
                for half in (line.symbols, line.working):
                    halves.markdown(rf"$\displaystyle {half}$", width="content")
            if formula.remark:
                written.caption(formula.remark)
            code = dedent(inspect.getsource(formula.source))
            source.container(key=f"maths_code_{place}").code(code)
