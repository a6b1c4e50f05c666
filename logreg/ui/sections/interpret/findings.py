"""What the reader must know before trusting the table, each with the buttons that mend it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logreg.analysis.inference import Analysis, Finding
from logreg.data.dataset import Dataset
from logreg.ui.sections.columns import edit_upload
from logreg.ui.sections.interpret.choices import choose
from logreg.ui.sections.interpret.fitting import choose_columns, table_columns
from logreg.ui.state import change, value_of
from logreg.ui.text import plain
from logreg.ui.upload import Upload
from logreg.words import counted, shortened

MOST_OPEN = 2
MOST_LISTED = 20
MOST_BUTTONS = 4
# These are already dealt with, or only cost precision.
MILD = ("collinear", "constant", "few_events")

Buttons = dict[str, Callable[[], None]]


def _drop(dataset: Dataset, *columns: object) -> None:
    choose_columns(dataset, [name for name in table_columns(dataset) if name not in columns])


def _show_penalized_model() -> None:
    change(solver="exact", lam=value_of("lam") or 1.0)
    choose(view="effects")


def _buttons(dataset: Dataset, analysis: Analysis, finding: Finding) -> Buttons:
    if finding.kind == "collinear" and finding.columns[-1] in set(analysis.terms["column"]):
        return {}  # Only a level was redundant, so leaving its column out would lose the others.
    buttons: Buttons = {}
    if finding.kind == "separation" and dataset.private:
        # A count that was taken for a category often has a rare level with one class only.
        for name in map(str, finding.columns):
            if name in dataset.categorical and dataset.frame[name].dtype.kind in "iuf":
                label = f"Treat “{shortened(name, 20)}” as a number"
                buttons[label] = partial(edit_upload, Upload.with_role, name, "number")
    for remedy in finding.remedies:
        if remedy.action == "use_firth":
            buttons["Use Firth's correction"] = partial(choose, method="firth")
        elif remedy.action == "use_penalty":
            buttons["See the penalized model"] = _show_penalized_model
        elif remedy.baseline:
            label = f"Use “{shortened(remedy.baseline, 24)}” as the baseline"
            buttons[label] = partial(choose, baseline=remedy.baseline)
        elif finding.kind == "separation" and len(finding.columns) > 2:
            if len(finding.columns) <= len(analysis.features) / 2:
                label = f"Leave out these {len(finding.columns)}"
                buttons[label] = partial(_drop, dataset, *finding.columns)
            buttons["See the penalized model"] = _show_penalized_model
        elif remedy.action == "drop_column":
            label = f"Leave out “{shortened(str(remedy.column), 24)}”"
            buttons[label] = partial(_drop, dataset, remedy.column)
    # Of a column and the many that give it, only the column itself is a sensible one to drop.
    many = finding.kind == "nearly_collinear" and len(buttons) > 3
    return dict(list(buttons.items())[: 1 if many else MOST_BUTTONS])


def show_findings(dataset: Dataset, analysis: Analysis) -> None:
    def show(place: int) -> None:
        finding = ranked[place]
        key = f"finding_{'mild' if finding.kind in MILD else 'grave'}_{place}"
        with st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(plain(finding.message), width="stretch")
            for number, (label, mend) in enumerate(_buttons(dataset, analysis, finding).items()):
                st.button(plain(label), key=f"remedy_{place}_{number}", on_click=mend)

    ranked = sorted(analysis.findings, key=lambda finding: finding.kind in MILD)
    grave = sum(finding.kind not in MILD for finding in ranked)
    unfolded = len(ranked) if len(ranked) <= MOST_OPEN else min(grave or 1, MOST_OPEN)
    for place in range(unfolded):
        show(place)
    if folded := len(ranked) - unfolded:
        with st.expander(counted(folded, "more finding"), type="compact"):
            for place in range(unfolded, min(len(ranked), MOST_LISTED)):
                show(place)
            if len(ranked) > MOST_LISTED:
                st.caption("The report lists them all.")
