"""What the Evaluate page shows on request."""

import numpy as np
import streamlit as st

from logreg.analysis.evaluation import evaluate
from logreg.charts.chart import Chart
from logreg.charts.evaluation import contest_chart
from logreg.data.attrs import sheet_rows
from logreg.data.weighted import take, tally
from logreg.errors import InputError
from logreg.experiment import Run
from logreg.ui.options import NO_CELL
from logreg.ui.stage import show_charts
from logreg.ui.state import EXPERIMENT, change, current_dataset
from logreg.ui.tables import rows_table, sortable, table_download
from logreg.ui.text import plain
from logreg.ui.waiting import wait_for
from logreg.words import counted


@st.dialog("Rows in this cell", width="large", on_dismiss=lambda: change(cell=NO_CELL))
def cell_rows(run: Run, cell: int) -> None:
    evaluation = evaluate(run)
    true, called = divmod(cell % len(evaluation.classes) ** 2, len(evaluation.classes))
    inside = (evaluation.y == true) & (evaluation.predicted(run.settings.threshold) == called)
    about = 1 if evaluation.binary else called
    p = (evaluation.p if evaluation.binary else evaluation.p[:, about])[inside]
    rows, first, same = np.unique(
        np.asarray(evaluation.rows)[inside], return_index=True, return_inverse=True
    )
    cases = tally(same, take(evaluation.weights, inside))  # Folds share out a row's cases.
    surest_first = np.argsort(-p[first] if about == called else p[first])
    rows = run.dataset.cases.source[rows[surest_first]]

    listing = run.dataset.frame.iloc[rows]
    added = {
        "row": sheet_rows(run.dataset.frame)[rows],
        f"P({evaluation.classes[about]})": p[first][surest_first],
    }
    if evaluation.weights is not None:
        added["cases in this cell"] = cases[surest_first]
    for place, (name, values) in enumerate(added.items()):
        while name in listing.columns:
            name += " "
        listing.insert(place, name, values)

    names = [plain(evaluation.classes[code]) for code in (true, called)]
    size = counted(cases.sum(), f"{evaluation.rows_name} {evaluation.noun}")
    st.markdown(f"{size} of **{names[0]}** called **{names[1]}**, surest first.")
    if len(rows):
        table_download("Download these rows", "rows", lambda: listing, shape=listing.shape)
        rows_table(sortable(listing), "The cell's rows", hide_index=True)


@st.dialog("Is logistic regression enough here?", width="medium")
def rivals() -> None:
    dataset, settings = current_dataset(), EXPERIMENT.read()

    def compare() -> Chart:
        from logreg.analysis.rivals import contest  # Importing scikit-learn is part of the wait.

        return contest_chart(contest(dataset, settings))

    try:
        chart = wait_for("Cross-validating", compare)
    except InputError as error:
        st.error(plain(error))
        return
    show_charts("rivals", {"rivals": chart}, height=380)
