"""Score a file of new rows, or the table in use."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from logreg.charts.prediction import row_bars
from logreg.data.dataset import Dataset, remembered
from logreg.data.reading import Reading, ReadOptions
from logreg.errors import InputError
from logreg.export.case import cell_text, typical_case
from logreg.export.scoring import NewRows, Scored, score, template
from logreg.memory import Claim
from logreg.model.cells import Flag
from logreg.model.fitted import Model
from logreg.ui.sections.read_options import reading_popover
from logreg.ui.stage import show_charts
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.ui.waiting import progress_bar
from logreg.ui.widgets import download
from logreg.words import counted, quoted, shortened
from logreg.workspace.tables import Cells, File

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 50
MOST_FLAGS = 3
CELL_BYTES = 32  # A number read from its cell, then written to a file that is held twice.


@dataclass(frozen=True, eq=False)
class _Result:
    scored: Scored
    counts: np.ndarray
    claim: Claim


@dataclass(eq=False)
class _Batch:
    """A visitor's file of new rows. It is kept when it fails, as other options may mend it."""

    name: str
    file: File | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    cells: list[Cells] = field(default_factory=list)  # For their share of the memory.
    rows: NewRows | None = None
    failure: str = ""
    result: _Result | None = None


def _load(name: str, content: bytes, options: ReadOptions | None = None) -> None:
    st.session_state.batch = batch = _Batch(name, options=options or ReadOptions())

    def read(options: ReadOptions) -> Reading:
        batch.file = batch.file or File(name, content)
        batch.cells.append(batch.file.read(options))
        return batch.cells[-1].reading

    try:
        with st.spinner("Reading the rows…"):
            batch.rows = NewRows.read(read, options or ReadOptions())
    except InputError as error:
        batch.failure = str(error)


def _score(model: Model, rows: NewRows, *, private: bool) -> _Result:
    claim, (height, width) = Claim(), rows.cells.shape
    if private:
        claim.resize(CELL_BYTES * height * (width + 2 * len(model.classes)))
    with progress_bar():
        scored = score(model, rows)
    counts = np.bincount(scored.added.iloc[:, 0].cat.codes, minlength=len(model.classes))
    return _Result(scored, counts, claim)


@remembered(4, if_large=1)
def _score_table(dataset: Dataset, model: Model) -> _Result:
    return _score(model, NewRows.of(dataset.frame), private=dataset.private)


def _score_batch(batch: _Batch, model: Model) -> _Result:
    if batch.rows is None:
        raise InputError(batch.failure)
    if not batch.result or batch.result.scored.model is not model:
        batch.result = None  # Its memory serves the new one.
        batch.result = _score(model, batch.rows, private=True)
    return batch.result


def many_rows(model: Model, dataset: Dataset | None) -> None:
    state = st.session_state
    batch = state.get("batch")
    giving, summary = st.columns(2, gap="medium")
    with giving:
        file_picker("New rows: CSV, TSV, text, Excel or Parquet", "rows", _load)
        with st.container(horizontal=True, gap="xsmall"):
            download(
                "Template",
                "template.csv",
                partial(template, model),
                help="The columns that the model needs.",
            )
            if isinstance(batch, _Batch) and batch.file:
                again = partial(_load, batch.name, batch.file.content)
                reading_popover(batch.options, batch.rows.reading if batch.rows else None, again)
            if dataset and batch != "table":
                st.button(
                    "Score the table in use", on_click=state.update, args=({"batch": "table"},)
                )
    try:
        if isinstance(batch, _Batch):
            name, result = batch.name, _score_batch(batch, model)
        elif batch and dataset:
            name, result = dataset.title, _score_table(dataset, model)
            giving.caption("These include the training rows, which flatter the model.")
        else:
            with summary:
                _needs(model)
            return
    except InputError as error:
        summary.error(plain(f"Could not score {getattr(batch, 'name', 'the table')}. {error}"))
        return
    with summary:
        _summary(name, result)
    _flags(result.scored)
    _preview(name, result.scored)


def _needs(model: Model) -> None:
    case = typical_case(model)
    st.markdown(
        f"The file needs **{counted(len(case), 'column')}**, in any order. You get its rows back, "
        "other columns and all, each with a class and probabilities."
    )
    st.dataframe(
        {"column": list(case), "for example": list(map(cell_text, case.values()))},
        hide_index=True,
        placeholder="",
        alt="The columns that the model needs",
    )


def _summary(name: str, result: _Result) -> None:
    counts, classes = result.counts, result.scored.model.class_names
    top, total = int(counts.argmax()), int(counts.sum())
    note = f"{counts[top]:,} of {counted(total, 'row')} predicted {quoted(classes[top], 30)}."
    if (threshold := result.scored.model.threshold) is not None:
        note += f" The threshold is {threshold:g}."
    chart = row_bars(f"Predictions for {shortened(name, 40)}", note, classes, counts)
    show_charts("predictions", {"predictions": chart}, height=110)


def _flags(scored: Scored) -> None:
    if not scored.tally:
        return
    # Out of range is the mildest, and a few rows of any honest file are.
    ranked = sorted(scored.tally.items(), key=lambda item: (item[0][1] is Flag.OUTSIDE, -item[1]))
    lines = [
        plain(f"In {counted(rows, 'row')}, {flag.about(name)}")
        for (name, flag), rows in ranked[:MOST_FLAGS]
    ]
    more = " The “flags” column has the rest." if len(ranked) > MOST_FLAGS else ""
    opening = f"**{counted(len(scored.flagged), 'row')} flagged**, and scored all the same."
    st.warning(f"{opening} {' '.join(lines)}{more}")


def _preview(name: str, scored: Scored) -> None:
    cells = scored.rows.cells
    with st.container(horizontal=True, vertical_alignment="center"):
        stem = name.rpartition(".")[0] or name
        download("Download the scored rows", f"{stem} scored.csv", scored.csv, type="primary")
        only = len(scored.flagged) > 0 and st.toggle("Show only flagged rows")
        rows = scored.flagged if only else np.arange(len(cells))
        if len(rows) > PREVIEW_ROWS:
            st.caption(f"The first {PREVIEW_ROWS} of {len(rows):,} are shown.")
    rows = rows[:PREVIEW_ROWS]
    added = scored.added.iloc[rows]
    # As text, or every flag of every row would travel to the browser as a category.
    added = added.astype({added.columns[0]: "str", added.columns[-1]: "str"})
    shown = pd.concat([added, cells.iloc[rows, :PREVIEW_COLUMNS]], axis=1).set_axis(rows + 1)
    _, *chances, flags = added.columns
    formats = dict.fromkeys(chances, st.column_config.NumberColumn(format="%.3f"))
    st.dataframe(
        shown if (added[flags] != "").any() else shown.drop(columns=flags),
        height=min(300, 38 + 35 * len(shown)),
        column_config=formats
        | {flags: st.column_config.TextColumn(width="large" if only else "medium")},
        placeholder="",
        alt="The rows, each with its predicted class, probabilities and flags",
    )
