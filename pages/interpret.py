"""Odds ratios as a statistician reports them, and the reasons behind the model's predictions."""

import streamlit as st

from logreg.ui.header import page_header
from logreg.ui.runs import trained_run
from logreg.ui.sections.interpret import STYLES
from logreg.ui.sections.interpret.choices import choices, offered
from logreg.ui.sections.interpret.effects import effects_view
from logreg.ui.sections.interpret.odds import odds_view, report_download
from logreg.ui.sections.interpret.why import why_view
from logreg.ui.state import current_dataset

page_header(__file__, "What goes with the outcome?")
for style in STYLES:
    st.html(style)

view = choices().view
toolbar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
toolbar.segmented_control(**offered("view", view), required=True, label_visibility="collapsed")
toolbar.space("stretch")

if view == "odds":
    odds_view(current_dataset(), toolbar)
elif run := trained_run():
    with toolbar:
        report_download(run.dataset, run.settings)
    (why_view if view == "why" else effects_view)(run)
