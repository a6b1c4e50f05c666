"""What the reader must know before trusting the table, each with the buttons that mend it."""

from functools import partial

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.inference import Analysis
from logreg.model.terms import Term
from logreg.ui.sections.interpret.fitting import OddsRequest, term_picture
from logreg.ui.sections.interpret.remedies import buttons_for
from logreg.ui.stage import show_charts
from logreg.ui.text import plain
from logreg.ui.waiting import wait_for
from logreg.words import counted

MOST_OPEN = 2
MOST_MISLEADING_OPEN = 3
MOST_LISTED = 20
PICTURED = ("nonlinear", "interaction")


def show_findings(dataset: Dataset, request: OddsRequest, analysis: Analysis) -> None:
    findings = analysis.findings
    misleading = sum(finding.misleading for finding in findings)
    unfolded = min(misleading or 1, MOST_MISLEADING_OPEN)
    if len(findings) <= MOST_OPEN:
        unfolded = len(findings)

    def show(place: int) -> None:
        finding = findings[place]
        key = f"finding_{'grave' if finding.misleading else 'mild'}_{place}"
        term = finding.remedies[0].term if finding.kind in PICTURED else None
        # The words keep their place when the picture opens, so its switch keeps the focus.
        box = st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall")
        with box.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(plain(finding.message), width="stretch")
            for number, (label, mend) in enumerate(buttons_for(dataset, analysis, finding).items()):
                st.button(plain(label), key=f"remedy_{place}_{number}", on_click=mend)
            # Shut at first, so that the table stays on the first screen.
            if term and st.toggle("Picture", key=f"picture_{term.formula}"):
                with box.container(width=760):
                    _picture(dataset, request, term, place)

    for place in range(unfolded):
        show(place)
    if folded := len(findings) - unfolded:
        with st.expander(counted(folded, "more finding"), type="compact"):
            for place in range(unfolded, min(len(findings), MOST_LISTED)):
                show(place)
            if len(findings) > MOST_LISTED:
                st.caption("The report lists them all.")


def _picture(dataset: Dataset, request: OddsRequest, term: Term, place: int) -> None:
    if chart := wait_for("Fitting it", partial(term_picture, dataset, request, term)):
        show_charts(f"finding{place}", {"missing": chart}, height=200)
    else:
        st.caption("With this term, some estimates would not exist.")
