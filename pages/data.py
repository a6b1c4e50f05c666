"""Load a table, choose what to predict, and check what each column is taken for."""

import streamlit as st

from logreg.charts.distribution import balance_chart, distribution_chart
from logreg.data.design import target_of, values_of
from logreg.ui.header import page_header
from logreg.ui.sections.columns import leak_warnings, role_table, target_chooser, used_features
from logreg.ui.sections.loading import loading_failure, table_loader
from logreg.ui.shell import page_link
from logreg.ui.stage import show_charts
from logreg.ui.state import current_dataset, value_of
from logreg.ui.text import plain

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 200

page_header(__file__, "What is in your table?")
dataset = current_dataset()
target = target_of(dataset, value_of("positive"))

loading, choosing = st.columns([2, 3], gap="medium")
with loading:
    table_loader()
with choosing:
    target_chooser(dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(dataset.about), width="stretch")
        page_link("Evaluate", "See how good the model is")
with st.container():
    loading_failure()
    leak_warnings(dataset)

roles, pictures = st.columns([6, 5], gap="medium")
with roles:
    role_table(dataset)
with pictures:
    show_charts("balance", {"balance": balance_chart(target)}, height=130)
    if feature := st.selectbox("Feature to plot", used_features(dataset)):
        chart = distribution_chart(feature, values_of(dataset, feature), target)
        show_charts("distribution", {"distribution": chart}, height=250)

st.header("First rows", anchor=False)
st.dataframe(
    dataset.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS],
    hide_index=True,
    placeholder="",
    alt="The first rows of the table, as they were read",
)
