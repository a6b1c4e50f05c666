"""The model and its code as files, and a saved model opened again."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from logreg.data.dataset import Dataset, remembered
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.export.code import Source, notebook, numpy_script, sklearn_script
from logreg.export.model import Model
from logreg.export.model_file import load_model, model_json
from logreg.limits import MB, MODEL_MB
from logreg.settings import Settings
from logreg.ui.memory import Claim
from logreg.ui.state import notify
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.words import counted, shortened

PARSED_SIZE = 30  # JSON can take this many times its length as Python objects.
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


@dataclass(frozen=True)
class Opened:
    name: str
    model: Model
    claim: Claim


def opened_model() -> Opened | None:
    return st.session_state.get("opened_model")


def _open(name: str, content: bytes) -> None:
    try:
        claim = Claim()
        claim.resize(PARSED_SIZE * min(len(content), MODEL_MB.value * MB))
        st.session_state.opened_model = Opened(name, load_model(io.BytesIO(content)), claim)
    except InputError as error:
        notify(f"Could not open {name}. {error}")
    else:
        st.session_state.task = "One case"


def model_opener() -> None:
    with st.container(width=640):
        file_picker("A model.json saved from this page", "model", _open)
        st.caption("It predicts just as it did when saved, and needs none of its training data.")


def opened_notice(opened: Opened) -> None:
    model = opened.model
    words = (
        f"Using the saved model {shortened(opened.name, 40)}, which predicts "
        f"“{shortened(model.target, 40)}” from {counted(len(model.features), 'column')}."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if model.converged:
            st.info(plain(words))
        else:
            st.warning(plain(f"{words} It was saved before its training had converged."))
        st.button("Close it", on_click=st.session_state.pop, args=("opened_model", None))


def download(label: str, name: str, build: Callable[[], bytes | str], **style: Any) -> None:
    st.download_button(
        label,
        build,
        name,
        on_click="ignore",
        icon=":material/download:",
        **style,
    )


def downloads(model: Model, run: Run | None) -> None:
    saving, coding = st.columns([2, 3], gap="medium")
    with saving:
        st.markdown("**The model**, to open here again or to use from Python")
        download("model.json", "model.json", partial(model_json, model), type="primary")
        st.caption(
            "It holds the weights, the classes, the threshold, and each column's range or levels, "
            "but no rows."
        )
        st.code(USAGE)
    with coding:
        st.markdown("**The experiment as code**, to run on your own computer")
        if run is None:
            st.caption("Code trains a model from its data, and a saved model comes without any.")
            return
        source = None
        if run.dataset.private:
            upload = st.session_state.upload
            source = Source(upload.file.name, upload.file.content, upload.reading.options)
        with st.container(horizontal=True):
            for label, (name, write, about) in CODE.items():
                download(label, name, partial(write, run, source), help=about)
        if source:
            st.caption(plain(f"The code reads {source.name}, so keep the two in one folder."))
        st.code(_shown_code(run.dataset, run.settings, source), height=400)


@remembered(4, if_large=1)
def _shown_code(dataset: Dataset, settings: Settings, source: Source | None) -> str:
    return numpy_script(run_experiment(dataset, settings), source)
