"""The model and its code as files."""

from functools import partial

import streamlit as st

from logreg.data.dataset import Dataset, dataset_cache
from logreg.experiment import run_experiment
from logreg.export.code import SourceFile, notebook, numpy_script, sklearn_script
from logreg.model.file import model_json
from logreg.settings import Settings
from logreg.ui.sections.predict.in_use import InUse
from logreg.ui.state import current_table
from logreg.ui.text import plain
from logreg.ui.widgets import copyable, download

USAGE = """from logreg import load_model, read_table

model = load_model("model.json")
rows = read_table("new_rows.csv")
model.predict(rows)
model.predict_proba(rows)"""

CODE = {
    "numpy script": ("train_numpy.py", numpy_script, "This very run, step by step."),
    "scikit-learn script": ("train_sklearn.py", sklearn_script, "The same problem, solved."),
    "Notebook": ("train.ipynb", notebook, "Both, with notes, for Jupyter or Colab."),
}


def downloads(in_use: InUse) -> None:
    run = in_use.run
    saving, coding = st.columns([2, 3], gap="medium")
    with saving:
        st.markdown("**The model**, to open here again or to use from Python")
        download(
            "model.json", "model.json", lambda: model_json(in_use.with_scores()), type="primary"
        )
        st.caption(
            "It holds the weights, the classes, the threshold, the scores to expect, and each "
            "column's unit and range or levels, but no rows."
        )
        copyable(USAGE, "Copy the example")
    with coding:
        st.markdown("**The experiment as code**, to run on your own computer")
        if run is None:
            st.caption("Code trains a model from its data, and a saved model comes without any.")
            return
        source = None
        if table := current_table():
            source = SourceFile(table.name, table.file.content, table.reading.options)
        with st.container(horizontal=True):
            for label, (name, write, about) in CODE.items():
                download(label, name, partial(write, run, source), help=about)
        if source and source.pasted:
            st.caption("The code holds the cells that you pasted, so share it as you would them.")
        elif source:
            st.caption(plain(f"The code reads {source.name}, so keep the two in one folder."))
        copyable(_shown_code(run.dataset, run.settings, source), "Copy the code", height=380)


@dataset_cache(4, if_large=1)
def _shown_code(dataset: Dataset, settings: Settings, source: SourceFile | None) -> str:
    return numpy_script(run_experiment(dataset, settings), source)
