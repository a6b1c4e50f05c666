"""The target, the positive class, and each column's role."""

from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logreg.charts.distribution import feature_chart, most_telling
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import specification_of, target_of, values_of
from logreg.data.roles import ColumnRole
from logreg.data.target import Target
from logreg.model.columns import gaps_are_common
from logreg.ui.stage import show_charts
from logreg.ui.state import EXPERIMENT, change, change_roles, current_table, set_role, value_of
from logreg.ui.text import plain
from logreg.ui.widgets import paged, positive_widget, showing
from logreg.words import counted, listed, shortened

ROLE_NAMES = {"number": "Number", "category": "Category", "out": "Left out"}
PAGE_SIZE = 30
STYLE = Path(__file__).with_suffix(".css")


def target_chooser(dataset: Dataset) -> None:
    target = target_of(dataset, value_of("positive"))
    left, right = st.columns(2)
    left.selectbox(
        "Target: the column to predict",
        dataset.frame.columns,
        disabled=not current_table(),
        **showing("target", dataset.target, change_roles),
    )
    with right:
        positive_widget(dataset, "positive")
    if len(target.classes) == 2:
        negative, positive = (plain(shortened(name, 60)) for name in target.classes)
        words = f"The model gives the probability of **{positive}**, as opposed to {negative}."
    else:
        words = f"The model gives a probability for each of the {len(target.classes)} classes."
    if unknown := target.unlabelled:
        words += f" Set aside for having no target: {counted(unknown, target.noun)}."
    st.markdown(words)


def used_features(dataset: Dataset) -> tuple[str, ...]:
    return value_of("features") or dataset.features


def _roles(dataset: Dataset) -> dict[str, ColumnRole]:
    if table := current_table():
        return {str(name): role for name, role in table.resolved.roles.items()}
    return {
        name: ColumnRole("category" if name in dataset.categorical else "number", True, "")
        for name in dataset.features
    }


def _set_role(name: str, picked: str) -> None:
    set_role(name, None if picked == "out" else picked)


@dataset_cache(256, if_large=256)
def _contents(dataset: Dataset, name: str) -> str:
    """A few words on what a used column holds."""
    values = values_of(dataset, name)
    missing = pd.isna(values)
    if missing.all():
        return "empty"
    kind = dataset.specification.kinds[name]
    words = kind.extent(values[~missing])
    treatment = kind.gap_words if gaps_are_common(missing.sum(), len(missing)) else "filled in"
    return words + (f"; {missing.sum():,} missing, {treatment}" if missing.any() else "")


def _note(dataset: Dataset, name: str, role: ColumnRole, now: str) -> str:
    as_suggested = now == (role.kind if role.used else "out")
    if role.plays and now == "out":
        return f":blue-badge[{role.plays}] {plain(role.reason)}"
    if now == "out":
        return plain(role.reason) if as_suggested else "your choice"
    guess = f":orange-badge[guess] {plain(role.reason)}: " if role.guess and as_suggested else ""
    return guess + plain(_contents(dataset, name))


def _shapes(dataset: Dataset) -> dict[str, str]:
    """A word for each column that is bent or crossed."""
    terms = specification_of(dataset, EXPERIMENT.read().recipe).terms
    bent = {name for t in terms for f in t.factors if not f.plain for name in f.columns}
    crossed = {name for term in terms if len(term.factors) > 1 for name in term.columns}
    both = dict.fromkeys(bent & crossed, "bent, crossed")
    return dict.fromkeys(bent, "bent") | dict.fromkeys(crossed, "crossed") | both


def role_table(dataset: Dataset) -> None:
    roles, used = _roles(dataset), set(used_features(dataset))
    shapes = _shapes(dataset)
    # Whatever needs a second look comes first.
    names = sorted(roles, key=lambda name: (roles[name].used, not roles[name].guess))
    out = listed(
        (shortened(name, 24) for name in names if not (name in used or roles[name].plays)), 3
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = f"**{len(used):,} of {counted(len(roles), 'column')} in use.**"
        st.markdown(heading + (f" Left out: {plain(out)}." if out else ""), width="stretch")
        listing = paged(list(enumerate(names)), PAGE_SIZE, width=280)
    with st.container(border=True, gap="xxsmall", key="roles"):
        for place, name in listing:
            kind = "category" if name in dataset.categorical else "number"
            now = kind if name in used else "out"
            with st.container(horizontal=True, vertical_alignment="center"):
                note = _note(dataset, name, roles[name], now)
                note += f" :violet-badge[{shapes[name]}]" if name in shapes else ""
                st.markdown(f"**{plain(shortened(name, 40))}** :small[:gray[{note}]]")
                st.segmented_control(
                    f"Role of {plain(name)}",
                    list(ROLE_NAMES) if current_table() else [kind, "out"],
                    format_func=ROLE_NAMES.__getitem__,
                    required=True,
                    label_visibility="collapsed",
                    **showing(f"role_{place}", now, partial(_set_role, name)),
                )


def columns_section(
    dataset: Dataset, target: Target, controls: DeltaGenerator, picture: DeltaGenerator
) -> None:
    with controls:
        role_table(dataset)
    with picture:
        if features := used_features(dataset):
            if (feature := value_of("data_column")) not in features:
                feature = most_telling(dataset, features, target)
            plotted = showing("plotted", feature, lambda name: change(data_column=name))
            st.container(key="feature_to_plot").selectbox("Feature to plot", features, **plotted)
            chart = feature_chart(dataset, feature, target)
            show_charts("distribution", {"distribution": chart}, height=290)
