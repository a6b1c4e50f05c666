"""Use the model: on one case, on a file of rows, or away from the app."""

import streamlit as st

from logreg.export.model import model_of
from logreg.ui.header import page_header
from logreg.ui.sections.predict import STYLE
from logreg.ui.sections.predict.case import one_case
from logreg.ui.sections.predict.downloads import downloads
from logreg.ui.sections.predict.opening import model_opener, opened_model, opened_notice
from logreg.ui.sections.predict.rows import many_rows
from logreg.ui.state import workspace
from logreg.ui.waiting import trained_run

TASKS = ("One case", "Many rows", "Model and code", "Open a model")

page_header(__file__, "What does the model predict?", data=not workspace().model)
opened = opened_model()
st.html(STYLE)
task = st.segmented_control(
    "Task", TASKS, default=TASKS[0], required=True, key="task", label_visibility="collapsed"
)
with st.container():
    if opened:
        opened_notice(opened)
    run = None if opened else trained_run()
model = model_of(run.dataset, run.settings) if run else opened and opened.model

if task == "Open a model":
    model_opener()
elif model and task == "One case":
    one_case(model)
elif model and task == "Many rows":
    many_rows(model, run.dataset if run else None)
elif model:
    downloads(model, run)
