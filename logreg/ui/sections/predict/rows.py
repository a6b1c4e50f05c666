"""Score a file of new rows, or the table in use."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from logreg.charts.evaluation import calibration_chart
from logreg.charts.gains import gains_chart
from logreg.charts.prediction import row_bars
from logreg.data.attrs import sheet_rows
from logreg.errors import InputError
from logreg.export.case import typical_row
from logreg.export.check import Check
from logreg.export.scoring import Scored
from logreg.export.spreadsheet import OutputDialect
from logreg.model.cells import Flag
from logreg.model.fitted import Model
from logreg.ui.options import FILE_ORDER, PREDICT
from logreg.ui.sections.predict.batch import (
    FileToScore,
    ask_to_score,
    current_batch,
    load_batch,
    reread_batch,
    table_result,
)
from logreg.ui.sections.predict.costs import total_cost
from logreg.ui.sections.predict.in_use import InUse
from logreg.ui.sections.read_options import reading_notes, reading_popover
from logreg.ui.stage import show_charts
from logreg.ui.state import change, value_of, workspace
from logreg.ui.tables import MOST_SHOWN_COLUMNS, rows_table, sortable, table_download
from logreg.ui.text import plain
from logreg.ui.upload import file_picker
from logreg.ui.waiting import wait_for
from logreg.ui.widgets import setting_widget, showing
from logreg.words import counted, quoted, shortened
from logreg.workspace.value import NewRows

MOST_FLAGS = 3


def many_rows(in_use: InUse) -> None:
    model, dataset = in_use.model, in_use.run.dataset if in_use.run else None
    scores_table = workspace().new_rows == NewRows()
    giving, summary = st.columns(2, gap="medium")
    with summary:
        batch = current_batch()
    with giving:
        _sources(model, batch, offer_table=bool(dataset) and not scores_table)
    try:
        if batch:
            name, (scored, check) = batch.name, batch.scored(in_use)
            dialect = OutputDialect.of(batch.reading) if batch.reading else None
        elif scores_table and dataset:
            result = wait_for("Scoring", partial(table_result, dataset, model))
            name, scored = dataset.title, result.scored
            check, dialect = None, None
            giving.caption("These include the training rows, which flatter the model.")
        else:
            with summary:
                _needs(model)
            return
    except InputError as error:
        summary.error(plain(f"Could not score {batch.name if batch else 'the table'}. {error}"))
        return
    ranked = PREDICT.read().ranked
    ranked_for = ranked if 0 <= ranked < len(model.classes) else None
    with summary:
        _summary(name, scored)
    if batch:
        _reading(batch, scored)
    _flags(scored)
    _verdict(scored, check)
    listing, picture = st.columns([3, 2], gap="medium")
    with listing:
        _listing(name, scored, ranked_for, dialect)
    with picture:
        code = int(len(model.classes) == 2) if ranked_for is None else ranked_for
        chart = gains_chart(model.class_names, code, *scored.gains(code))
        show_charts("gains", {"gains": chart}, height=370)
    _worth(scored, check, adjustable=bool(dataset))


def _sources(model: Model, batch: FileToScore | None, *, offer_table: bool) -> None:
    file_picker("New rows, in any format that the Data page reads", "rows", load_batch)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if batch and batch.file:
            reading_popover(batch.options, batch.reading, reread_batch)
        if offer_table:
            st.button("Score the table in use", on_click=ask_to_score, args=(NewRows(),))
        about = "The columns that the model needs."
        table_download("Template", "template", partial(typical_row, model), help=about)


def _needs(model: Model) -> None:
    columns = model.encoder.columns
    st.markdown(
        f"The file needs **{counted(len(columns), 'column')}**, in any order. You get its rows "
        "back, other columns and all, each with a class and probabilities. If it has "
        f"{plain(quoted(model.target))} too, the model is checked against that."
    )
    st.dataframe(
        {"column": model.features, "for example": [each.text(each.typical) for each in columns]},
        hide_index=True,
        placeholder="",
        alt="The columns that the model needs",
    )


def _summary(name: str, scored: Scored) -> None:
    classes = scored.model.class_names
    counts = np.bincount(scored.predicted, minlength=len(classes))
    top, total = int(counts.argmax()), int(counts.sum())
    note = f"{counts[top]:,} of {counted(total, 'row')} predicted {quoted(classes[top], 30)}."
    if (threshold := scored.model.threshold) is not None:
        note += f" The threshold is {threshold:g}."
    if skipped := len(scored.cells) - total:
        note += f" Empty rows, totals and notes come back unscored: {skipped:,}."
    chart = row_bars(f"Predictions for {shortened(name, 40)}", note, classes, counts)
    show_charts("predictions", {"predictions": chart}, height=110)


def _reading(batch: FileToScore, scored: Scored) -> None:
    """What the reader did, and the one question that the model may be left with."""
    if batch.reading:
        reading_notes(batch.options, batch.reading, reread_batch)
    undecided = any(each.flag is Flag.DAY_OR_MONTH for each in scored.flagged)
    if undecided or batch.options.day_first is not None:
        order = showing(
            "date_order",
            batch.options.day_first,
            lambda first: reread_batch(replace(batch.options, day_first=first)),
        )
        st.segmented_control(
            "Dates such as 01/02/2024 give",
            [True, False],
            format_func={True: "the day first", False: "the month first"}.__getitem__,
            **order,
        )


def _flags(scored: Scored) -> None:
    if not scored.flagged:
        return
    order = list(Flag)
    gravest = sorted(scored.flagged, key=lambda each: (order.index(each.flag), -len(each.rows)))
    lines = [
        plain(f"In {counted(len(rows), 'row')}, {flag.about(name)}")
        for name, flag, rows in gravest[:MOST_FLAGS]
    ]
    more = " The “flags” column has the rest." if len(gravest) > MOST_FLAGS else ""
    rows = counted(int((scored.flags != "").sum()), "row")
    st.warning(f"**{rows} flagged**, and scored all the same. {' '.join(lines)}{more}")


def _verdict(scored: Scored, check: Check | None) -> None:
    target, outcomes = quoted(scored.model.target, 30), scored.outcomes
    strange = ""
    if outcomes and len(cells := outcomes.strange):
        strange = (
            f"In {counted(len(cells), 'row')}, {target} is none of the model's classes, as "
            f"{quoted(cells.iloc[0], 30)} is not, so the model is not checked on them."
        )
    if check:
        amiss, words = check.verdict()
        tell = st.warning if amiss or strange else st.info
        tell(f"**These rows hold {plain(target)}.** {plain(words)} {plain(strange)}")
    elif strange:
        st.warning(plain(strange))


def _listing(
    name: str, scored: Scored, ranked_for: int | None, dialect: OutputDialect | None
) -> None:
    classes, (height, width) = scored.model.class_names, scored.cells.shape
    codes = [1, 0] if len(classes) == 2 else range(len(classes))
    orders = {FILE_ORDER: "In their own order"}
    orders |= {code: f"Likeliest {quoted(classes[code], 20)} first" for code in codes}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        table_download(
            "Download the scored rows",
            f"{name.rpartition('.')[0] or name} {'scored' if ranked_for is None else 'ranked'}",
            partial(scored.table, ranked_for),
            dialect=dialect,
            typed=partial(scored.table, ranked_for, typed=True),
            shape=(height, width + len(classes) + 3),
            type="primary",
        )
        shown = FILE_ORDER if ranked_for is None else ranked_for
        st.selectbox(
            "Order of the rows",
            list(orders),
            format_func=orders.__getitem__,
            label_visibility="collapsed",
            width=215,
            **showing("row_order", shown, lambda code: change(ranked=code)),
        )
        only = bool(scored.flagged) and value_of("only_flagged")
        if scored.flagged:
            setting_widget("only_flagged")
    _preview(scored, ranked_for, only_flagged=only)


def _preview(scored: Scored, ranked_for: int | None, *, only_flagged: bool) -> None:
    added, cells = scored.added(ranked_for), scored.cells.iloc[:, :MOST_SHOWN_COLUMNS]
    chances, flags = added.columns[1 : 1 + len(scored.p.T)], added.columns[1 + len(scored.p.T)]
    if only_flagged:
        added = added[added[flags] != ""]
    else:  # As text, 9 would sort above 10.
        values = {name: scored.values_in(name) for name in cells.columns}
        own = {name: cells[name] if each is None else each for name, each in values.items()}
        cells = pd.DataFrame(own, copy=False)
    # Of two probabilities, one says it all.
    hidden = [chances[1 if ranked_for == 0 else 0]] if len(chances) == 2 else []
    hidden += [] if (added[flags] != "").any() else [flags]
    parts = [added.drop(columns=hidden), cells.iloc[added.index].set_axis(added.index)]
    shown = pd.concat(parts, axis=1).set_axis(sheet_rows(scored.cells)[added.index])
    formats = dict.fromkeys(chances, st.column_config.NumberColumn(format="%.3f"))
    days = [name for name, kind in cells.dtypes.items() if kind.kind == "M"]
    days = [name for name in days if scored.cells[name].dtype == "str"]
    formats |= dict.fromkeys(days, st.column_config.DateColumn(format="YYYY-MM-DD"))
    formats[flags] = st.column_config.TextColumn(width="large" if only_flagged else "small")
    about = "The rows, each with its predicted class, probabilities and flags"
    rows_table(sortable(shown), about, column_config=formats)


def _worth(scored: Scored, check: Check | None, *, adjustable: bool) -> None:
    threshold, costs = scored.model.threshold, st.container(width=480)
    if check and threshold is None:
        with costs:
            show_charts("check", {"check": check.chart()}, height=230)
    elif check and threshold is not None:
        charts = {"check": check.chart()}
        charts["calibration"] = calibration_chart(check.evaluation, threshold)
        judged, costs = st.columns([2, 1], gap="medium")
        with judged:
            show_charts("check", charts, height=290)
    if threshold is not None:
        with costs:
            total_cost(scored, threshold, adjustable=adjustable)
