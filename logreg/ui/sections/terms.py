"""Bend a column or cross two, by clicks or in a formula, and see what that does to the fit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logreg.analysis.shapes import Losses, fit_along, solved
from logreg.charts.distribution import most_telling
from logreg.charts.shapes import fit_chart, losses_chart
from logreg.data.dataset import Dataset
from logreg.data.design import specification_of, target_of, terms_setting, values_of
from logreg.errors import InputError
from logreg.model.formula import parse_formula, write_formula
from logreg.model.specification import Specification, plain_term
from logreg.model.terms import TERM_KINDS, Product
from logreg.model.terms.term import spelt
from logreg.settings import Settings
from logreg.ui.options import DATA_VIEW
from logreg.ui.shell import live
from logreg.ui.stage import Message, Plan, Scene, live_stage
from logreg.ui.state import EXPERIMENT, change, change_roles, current_dataset, set_roles
from logreg.ui.text import plain
from logreg.ui.widgets import showing
from logreg.words import quoted, shortened

SHAPES = {"number": "Straight", "ns": "Spline", "poly": "Polynomial", "log": "Log"}
FLEXIBILITY = {"ns": ("Degrees of freedom", 4), "poly": ("Degree", 2)}  # With each one's start.
MOST_FLEXIBLE = 8
MOST_PILLS = 10
FORMULA_HELP = (
    "As in R. `a * b` is `a + b + a:b`, and `.` is every column in use. The functions are `C(x)`, "
    "`ns(x, 4)`, `poly(x, 2)`, `log(x)`, `log1p(x)` and `days(x)`. A name with spaces goes in "
    "backticks."
)


def current_specification() -> Specification:
    return specification_of(current_dataset(), EXPERIMENT.read().recipe)


def terms_section(controls: DeltaGenerator, picture: DeltaGenerator) -> None:
    dataset, specification = current_dataset(), current_specification()
    if not specification.terms:
        controls.info("No column is in use. Choose some under **Columns**.")
        return
    with controls:
        column = _chosen_column(dataset, specification)
        st.selectbox(
            "Column",
            specification.features,
            **showing("shaped_column", column, lambda name: change(data_column=name)),
        )
        _shape_controls(dataset, specification, column)
        _cross_control(specification, column)
    with picture:
        live(_picture)()
        _formula_box(dataset, specification)


def _chosen_column(dataset: Dataset, specification: Specification) -> str:
    """The person's choice, or else a column that has a shape, or else a telling number."""
    if (chosen := DATA_VIEW.read().column) in specification.features:
        return chosen
    own = set(dataset.specification.terms)
    shaped = [name for term in specification.terms if term not in own for name in term.columns]
    names = tuple(dict.fromkeys(shaped)) or specification.features
    numbers = tuple(name for name in names if name not in specification.categorical)
    return most_telling(dataset, numbers or names, target_of(dataset, specification.positive))


def _use(specification: Specification, column: str) -> None:
    change(terms=terms_setting(current_dataset(), specification), data_column=column)


def _shape_controls(dataset: Dataset, specification: Specification, column: str) -> None:
    kind = specification.kinds[column]
    if column in specification.categorical:
        st.caption("A category has a weight for each level, so it needs no bending.")
        return
    term = specification.shape_of(column) or plain_term(column, kind.kind)
    shape = term.kind.removesuffix("1p")
    sizes: tuple[int, ...] = getattr(term, "arguments", ())

    def bend(shape: str, *sizes: int) -> None:
        if shape == "log" and np.nanmin(values_of(dataset, column, kind), initial=1) == 0:
            shape = "log1p"
        make: Any = TERM_KINDS[shape]
        sizes = sizes or FLEXIBILITY.get(shape, ("",))[1:]
        _use(specification.with_term(make(column, *sizes, dated=kind.dated)), column)

    st.segmented_control(
        "Shape",
        list(SHAPES),
        format_func=SHAPES.__getitem__,
        required=True,
        help="How the log-odds may change along the column. A spline suits most curves.",
        **showing("shape_of_column", shape if shape in SHAPES else "number", bend),
    )
    if shape in FLEXIBILITY:
        st.select_slider(
            FLEXIBILITY[shape][0],
            sorted({*range(2, MOST_FLEXIBLE + 1), *sizes}),
            **showing("flexibility", sizes[0], partial(bend, shape)),
        )


def _cross_control(specification: Specification, column: str) -> None:
    others = [name for name in specification.features if name != column]
    partners = specification.crossed_with(column)

    def cross(picked: Sequence[str]) -> None:
        gone = [{column, name} for name in partners if name not in picked]
        terms = tuple(term for term in specification.terms if set(term.columns) not in gone)
        changed = replace(specification, terms=terms)
        for name in (name for name in picked if name not in partners):
            pair = (plain_term(each, specification.kinds[each].kind) for each in (column, name))
            changed = changed.with_term(Product(tuple(pair)))
        _use(changed, column)

    if not others:
        return
    common = showing(f"cross_{hash(column)}", partners, cross)
    common["help"] = "Lets this column's effect differ with another column: an interaction."
    if len(others) <= MOST_PILLS:
        st.pills(
            "Cross with",
            others,
            selection_mode="multi",
            format_func=lambda name: plain(shortened(name, 24)),
            **common,
        )
    else:
        st.multiselect("Cross with", others, placeholder="No other column", **common)


def _formula_box(dataset: Dataset, specification: Specification) -> None:
    written = write_formula(specification, dataset.frame, dataset.features)
    # A formula with a mistake stays in the box to be mended, until the model changes.
    before, typed, mistake = st.session_state.get("faulty_formula", ("", "", ""))
    if before != written:
        typed, mistake = written, ""

    def apply(text: str) -> None:
        st.session_state.pop("faulty_formula", None)
        try:
            _apply_formula(dataset, text)
        except InputError as error:
            st.session_state.faulty_formula = written, text, str(error)

    row = st.container(horizontal=True, vertical_alignment="bottom", key="formula_row")
    row.text_input("Formula", help=FORMULA_HELP, **showing("formula", typed, apply))
    row.button(
        "Make all straight",
        icon=":material/straighten:",
        type="tertiary",
        on_click=partial(change, terms=""),
        disabled=not EXPERIMENT.read().terms,
    )
    if mistake:
        st.error(plain(mistake))


def _apply_formula(dataset: Dataset, text: str) -> None:
    whole = text if "~" in text else f"{spelt(dataset.target)} ~ {text}"
    wanted = parse_formula(whole, dataset.frame, lambda _: dataset.features)
    if not wanted.terms:
        raise InputError("The model needs at least one feature.")
    if not dataset.private:
        if wanted.target != dataset.target:
            raise InputError(f"This data set's target is {quoted(dataset.target)}.")
        for name in set(wanted.features) - set(dataset.features):
            raise InputError(f"{quoted(name)} is not one of this data set's features.")
    # Whatever is wrong with the terms shows here, before anything has changed.
    specification_of(dataset, Settings(terms=terms_setting(dataset, wanted)).recipe)
    change(terms="")
    if wanted.target != dataset.target:
        change_roles(wanted.target)
    now = current_specification()
    kinds: dict[str, str | None] = dict.fromkeys(set(now.features) - set(wanted.features))
    for name, kind in wanted.kinds.items():
        if now.kinds.get(name) is not kind:
            kinds[name] = "category" if name in wanted.categorical else "number"
    if kinds:
        set_roles(kinds)
    change(terms=terms_setting(current_dataset(), wanted))


def _picture() -> None:
    live_stage("terms", _plan, height=340)


def _plan() -> Plan:
    dataset, specification = current_dataset(), current_specification()
    column = _chosen_column(dataset, specification)
    partner = next(reversed(specification.crossed_with(column)), None)
    return Plan([], _scene, dataset, solved(EXPERIMENT.read()), column, partner)


def _scene(dataset: Dataset, settings: Settings, column: str, partner: str | None) -> Scene:
    charts = {"fit": fit_chart(fit_along(dataset, settings, column, partner))}
    try:
        charts["losses"] = losses_chart(Losses.of(dataset, settings), shaped=bool(settings.terms))
    except InputError as error:  # Too few rows for folds, though enough for the picture.
        return Scene(charts, messages=[Message("info", "No cross-validated loss.", str(error))])
    return Scene(charts, columns="3fr 2fr")
