"""The statistical table: its controls, findings, forest plot, details and downloads."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logreg.charts.forest import forest_chart
from logreg.charts.odds_curves import curve_charts
from logreg.data.dataset import Dataset
from logreg.data.design import levels_of
from logreg.errors import InputError
from logreg.export.report import html_report
from logreg.export.report.details import details_of
from logreg.export.report.markup import footnote
from logreg.export.report.tables import (
    coefficient_frame,
    contrast_with_model,
    odds_table,
)
from logreg.inference import Analysis
from logreg.settings import Settings
from logreg.ui.sections.interpret.choices import bound, choices, choose, choose_pair, offered
from logreg.ui.sections.interpret.findings import show_findings
from logreg.ui.sections.interpret.fitting import (
    OddsRequest,
    choose_columns,
    profile_table,
    table_columns,
    wald_table,
)
from logreg.ui.sections.interpret.remedies import PENALIZED, show_penalized_model
from logreg.ui.stage import show_charts
from logreg.ui.stage.mount import stop_stage
from logreg.ui.state import EXPERIMENT, value_of
from logreg.ui.tables import table_download
from logreg.ui.text import plain
from logreg.ui.waiting import wait_for
from logreg.ui.widgets import download
from logreg.words import listed, quoted

MOST_REFERENCES = 40


def odds_view(dataset: Dataset, toolbar: DeltaGenerator) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom", key="table_controls")
    controls.multiselect(
        "Columns in the table",
        dataset.features,
        placeholder="None: the intercept alone",
        wrap=False,
        **bound("columns", table_columns(dataset), partial(choose_columns, dataset)),
    )
    with st.container(gap="xsmall"):
        analysis = _fitted(dataset, controls)
    with toolbar:
        _downloads(dataset, analysis)
    if not analysis:
        return

    table, forest = st.container(key="odds").columns([11, 9], gap="small")
    notes = f"{contrast_with_model(value_of('lam'))} {_left_out(dataset)}"
    table.html(odds_table(analysis) + footnote(notes))
    with forest:
        # Curves come first: they are what the table beside them can only sample.
        for place, curve in enumerate(curves := curve_charts(analysis)):
            show_charts(f"curve{place}", {"curve": curve}, height=280)
        if chart := forest_chart(analysis):
            show_charts("forest", {"forest": chart}, height=260)
        elif not curves:
            st.info("No column has an odds ratio to draw.")
    with st.container(key="odds_details", gap="xsmall"):
        _details(analysis)


def _left_out(dataset: Dataset) -> str:
    own = dataset.specification
    modelled = {own.target, own.count, own.trials, own.group, *own.features}
    unused = listed(quoted(name) for name in dataset.frame.columns if name not in modelled)
    return f"Left out on the Data page: {unused}." if dataset.private and unused else ""


def _fitted(dataset: Dataset, controls: DeltaGenerator) -> Analysis | None:
    """The table, after what must be read before it. None if there can be no table."""
    view = choices()
    request = OddsRequest.of(dataset, view)
    try:
        analysis = wait_for("Fitting the table", partial(wald_table, dataset, request))
    except InputError as error:
        st.error(plain(error))
        with st.container(horizontal=True):
            st.button(PENALIZED, type="primary", on_click=show_penalized_model)
            if request.reference or request.baseline or view.method:
                reset = partial(choose, reference=(), baseline="", method="")
                st.button("Reset the method and reference levels", on_click=reset)
        return None
    method = "firth" if analysis.method == "firth" else "ml"
    intervals = view.intervals or ("profile" if method == "firth" else "wald")
    with controls:
        st.selectbox(**offered("method", method), disabled=len(analysis.classes) > 2, width=180)
        st.selectbox(**offered("intervals", intervals), width=160)
        _reference_levels(dataset, analysis)
    show_findings(dataset, request, analysis)
    if intervals == "wald":
        stop_stage()
    else:
        try:
            analysis = profile_table(dataset, replace(request, method=method)) or analysis
        except InputError:
            st.warning("Profile-likelihood intervals could not be found, so Wald's are shown.")
    st.container(key="description").markdown(plain(analysis.description))
    return analysis


def _reference_levels(dataset: Dataset, analysis: Analysis) -> None:
    if not analysis.levels and len(analysis.classes) == 2:
        return
    with st.popover("Reference levels"), st.container(width=300):
        if len(analysis.classes) > 2:
            classes = sorted(analysis.classes)
            st.selectbox("Baseline class", classes, **bound("baseline", analysis.baseline))
        for place, (name, levels) in enumerate(list(analysis.levels.items())[:MOST_REFERENCES]):
            store = partial(choose_pair, "reference", str(name))
            shown = bound(f"reference_{place}", levels[0], store)
            order = ["", *levels_of(dataset, str(name)).categories]
            options = list(filter(set(levels).__contains__, order))
            st.selectbox(
                plain(name), options, format_func=lambda level: level or "(blank)", **shown
            )


def _details(analysis: Analysis) -> None:
    """Show the chosen detail, which alone is worked out."""
    details = details_of(analysis)
    detail = choices().detail if choices().detail in details else next(iter(details))
    st.segmented_control(
        "More about the fit",
        list(details),
        format_func=lambda name: details[name][0],
        required=True,
        label_visibility="collapsed",
        **bound("detail", detail),
    )
    markup = wait_for("Working it out", partial(details[detail][1], analysis))
    st.html(markup, width="stretch" if detail == "words" else 860)


def _downloads(dataset: Dataset, analysis: Analysis | None) -> None:
    if analysis:
        table_download("Table", "odds-ratios", lambda: coefficient_frame(analysis))
    report_download(dataset, analysis or EXPERIMENT.read())


def report_download(dataset: Dataset, model: Analysis | Settings) -> None:
    """The report of the model on the screen."""
    download("Report (HTML)", "report.html", partial(html_report, dataset, model), mime="text/html")
