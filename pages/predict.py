"""Use the model: on one case, on a file of rows, or away from the app."""

import streamlit as st

from logreg.ui.header import page_header
from logreg.ui.options import PREDICT_TASKS
from logreg.ui.sections.predict import STYLE
from logreg.ui.sections.predict.case import one_case
from logreg.ui.sections.predict.downloads import downloads
from logreg.ui.sections.predict.in_use import model_in_use
from logreg.ui.sections.predict.opening import model_opener
from logreg.ui.sections.predict.rows import many_rows
from logreg.ui.state import change, value_of, workspace
from logreg.ui.widgets import showing

page_header(__file__, "What does the model predict?", data=not workspace().model)
st.html(STYLE)
bar = st.container(horizontal=True, vertical_alignment="center", gap="small")
task = bar.segmented_control(
    "Task",
    PREDICT_TASKS,
    format_func=PREDICT_TASKS.__getitem__,
    required=True,
    label_visibility="collapsed",
    **showing("task", value_of("task"), lambda picked: change(task=picked)),
)
with st.container():
    in_use = model_in_use(bar)

if task == "open":
    model_opener()
elif in_use and task == "case":
    one_case(in_use.model)
elif in_use and task == "rows":
    many_rows(in_use)
elif in_use:
    downloads(in_use)
