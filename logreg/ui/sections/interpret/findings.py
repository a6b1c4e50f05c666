"""What the reader must know before trusting the table, each with the buttons that mend it."""

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.inference import Analysis
from logreg.ui.sections.interpret.remedies import buttons_for
from logreg.ui.text import plain
from logreg.words import counted

MOST_OPEN = 2
MOST_GRAVE_OPEN = 3
MOST_LISTED = 20
# These are already dealt with, or only cost precision.
MILD = ("collinear", "constant", "few_events")


def show_findings(dataset: Dataset, analysis: Analysis) -> None:
    def show(place: int) -> None:
        finding = ranked[place]
        key = f"finding_{'mild' if finding.kind in MILD else 'grave'}_{place}"
        with st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(plain(finding.message), width="stretch")
            for number, (label, mend) in enumerate(buttons_for(dataset, analysis, finding).items()):
                st.button(plain(label), key=f"remedy_{place}_{number}", on_click=mend)

    ranked = sorted(analysis.findings, key=lambda finding: finding.kind in MILD)
    grave = sum(finding.kind not in MILD for finding in ranked)
    unfolded = len(ranked) if len(ranked) <= MOST_OPEN else min(grave or 1, MOST_GRAVE_OPEN)
    for place in range(unfolded):
        show(place)
    if folded := len(ranked) - unfolded:
        with st.expander(counted(folded, "more finding"), type="compact"):
            for place in range(unfolded, min(len(ranked), MOST_LISTED)):
                show(place)
            if len(ranked) > MOST_LISTED:
                st.caption("The report lists them all.")
