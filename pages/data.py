"""Load a table, choose what to predict, and check what each column is taken for."""

import streamlit as st

from logreg.charts.distribution import balance_chart
from logreg.data.design import target_of
from logreg.ui.header import page_header
from logreg.ui.options import DATA_TAB, DATA_TABS
from logreg.ui.sections.cautions import cautions
from logreg.ui.sections.columns import STYLE, columns_section, target_chooser
from logreg.ui.sections.guesses import row_guesses, row_summary
from logreg.ui.sections.loading import loading_failure, table_loader
from logreg.ui.sections.read_options import reading_notes
from logreg.ui.sections.terms import terms_section
from logreg.ui.stage import show_charts
from logreg.ui.state import change, current_dataset, current_table, reread, value_of
from logreg.ui.text import plain
from logreg.ui.widgets import showing

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 200

page_header(__file__, "What is in your table?")
st.html(STYLE)
dataset, table = current_dataset(), current_table()
target = target_of(dataset, value_of("positive"))

loading, choosing, balance = st.container(key="overview").columns([5, 8, 5], gap="medium")
with loading:
    table_loader()
with choosing:
    target_chooser(dataset)
    if table:
        row_summary(table)
with balance:
    show_charts("balance", {"balance": balance_chart(target)}, height=132)
with st.container(gap="xsmall"):
    loading_failure()
    if table:
        cautions(table, target)

tab = DATA_TAB.read().tab
controls, picture = st.columns([1, 2] if tab == "terms" else 2, gap="medium")
controls.segmented_control(
    "View",
    DATA_TABS,
    format_func=DATA_TABS.__getitem__,
    required=True,
    label_visibility="collapsed",
    **showing("data_tab", tab, lambda picked: change(data_tab=picked)),
)
if tab == "terms":
    terms_section(controls, picture)
if table:
    # Beside the picture and not above it, so that no number of notes moves it down.
    with controls.container(gap="xsmall"):
        reading_notes(table.options, table.reading, reread)
        row_guesses(table)
if tab != "terms":
    columns_section(dataset, target, controls, picture)
st.caption(plain(dataset.about))

st.header("First rows", anchor=False)
st.dataframe(
    dataset.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS],
    hide_index=True,
    placeholder="",
    alt="The first rows of the table, as they were read",
)
