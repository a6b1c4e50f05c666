"""The maths of one step, beside the source that performs it."""

import inspect
from textwrap import dedent

import streamlit as st

from logreg.analysis.maths import formulas
from logreg.ui.text import plain
from logreg.ui.waiting import waited_run

OPENING_FRAME = 15  # Early enough to be moving, late enough that nothing is still zero.


@st.dialog("The maths, with this run's numbers", width="large")
def maths() -> None:
    if not (run := waited_run()):
        return
    steps, train, terms = run.trace.steps.tolist(), run.design.train, run.design.encoder.terms
    left, middle, right = st.columns(3)
    frames = list(range(len(steps)))
    frame = left.select_slider(
        "After iteration",
        frames if len(frames) > 1 else frames * 2,
        min(OPENING_FRAME, len(steps) // 2),
        format_func=lambda index: f"{steps[index]:,}",
    )
    row = middle.number_input("Training sample", 1, len(train.y), 1) - 1
    term = right.selectbox("Weight j", range(len(terms)), format_func=terms.__getitem__)
    name = plain(run.design.classes[train.y[row]])
    meaning = f"so y = {train.y[row]}" if run.design.binary else "whose score and weight are shown"
    st.markdown(
        f"This sample is row {train.rows[row] + 1:,} of the table, of class **{name}**, {meaning}. "
        f"There are m = {len(train.y):,} training rows."
    )
    for formula in formulas(run, frame, row, term):
        with st.container(border=True):
            written, source = st.columns(2)
            written.markdown(f"**{formula.title}**")
            for line in formula.lines:
                written.markdown(rf"$\displaystyle {line}$")
            if formula.remark:
                written.caption(formula.remark)
            source.code(dedent(inspect.getsource(formula.source)), wrap_lines=True)
