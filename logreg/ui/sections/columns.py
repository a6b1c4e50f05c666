"""The target, the positive class, and each column's role."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.design import target_of, values_of
from logreg.data.roles import ColumnRole
from logreg.errors import InputError
from logreg.settings import Settings
from logreg.ui.state import change, notify, value_of
from logreg.ui.text import plain
from logreg.ui.upload import Upload
from logreg.ui.widgets import positive_widget
from logreg.words import counted, shortened

ROLE_NAMES = {"number": "Number", "category": "Category", "out": "Left out"}
PAGE_SIZE = 30


def edit_upload(edit: Callable[..., Upload], *arguments: Any) -> None:
    try:
        st.session_state.upload = edit(st.session_state.upload, *arguments)
    except InputError as error:
        notify(str(error))
        return
    if edit is not Upload.with_role:  # A threshold belongs to one positive class.
        change(threshold=Settings.threshold)


def target_chooser(dataset: Dataset) -> None:
    state, target = st.session_state, target_of(dataset, value_of("positive"))
    left, right = st.columns(2)
    state.target = dataset.target
    left.selectbox(
        "Target: the column to predict",
        dataset.frame.columns,
        key="target",
        disabled=not dataset.private,
        on_change=lambda: edit_upload(Upload.with_target, state.target),
    )
    with right:
        if dataset.private:
            positive_widget(dataset, "positive", partial(edit_upload, Upload.with_positive))
        else:
            positive_widget(dataset, "positive")
    if len(target.classes) == 2:
        negative, positive = (plain(shortened(name, 60)) for name in target.classes)
        words = f"The model gives the probability of **{positive}**, as opposed to {negative}."
    else:
        words = f"The model gives a probability for each of the {len(target.classes)} classes."
    if unknown := int((target.codes < 0).sum()):
        words += f" Set aside for having no target: {counted(unknown, 'row')}."
    st.markdown(words)


def leak_warnings(dataset: Dataset) -> None:
    if not dataset.private:
        return
    leaks = {name: role for name, role in st.session_state.upload.roles.items() if role.leak}
    for place, (name, role) in enumerate(list(leaks.items())[:3]):
        used = name in dataset.features
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                f"**{plain(name)}** {'is in use, but' if used else 'is left out:'} alone it gives "
                "the target perfectly, so it is probably a leak, known only once the answer is."
            )
            st.button(
                "Leave it out" if used else "Put it back",
                key=f"leak_{place}",
                on_click=edit_upload,
                args=(Upload.with_role, name, None if used else role.kind),
            )


def used_features(dataset: Dataset) -> tuple[str, ...]:
    return value_of("features") or dataset.features


def _roles(dataset: Dataset) -> dict[str, ColumnRole]:
    if dataset.private:
        return st.session_state.upload.roles
    return {
        name: ColumnRole("category" if name in dataset.categorical else "number", True, "")
        for name in dataset.features
    }


def _set_role(dataset: Dataset, name: str, key: str) -> None:
    kind = None if st.session_state[key] == "out" else st.session_state[key]
    if dataset.private:
        edit_upload(Upload.with_role, name, kind)
        return
    used = {*used_features(dataset), name} - ({name} if kind is None else set())
    if not used:
        notify("The model needs at least one feature.")
        return
    everything = len(used) == len(dataset.features)
    change(features=() if everything else tuple(f for f in dataset.features if f in used))


def _reason(dataset: Dataset, name: str, role: ColumnRole, now: str) -> str:
    suggested = role.kind if role.used else "out"
    reason = plain(role.reason) if now == suggested else "your choice"
    if role.guess and now == suggested:
        reason = f":orange-badge[guess] {reason}"
    if now == "out":
        return reason
    if missing := int(pd.isna(values_of(dataset, name)).sum()):
        treatment = "given a level" if now == "category" else "filled in and flagged"
        reason += f"; {missing:,} missing, {treatment}"
    return reason.removeprefix("; ")


def role_table(dataset: Dataset) -> None:
    roles, used = _roles(dataset), set(used_features(dataset))
    # Whatever needs a second look comes first.
    names = sorted(roles, key=lambda name: (roles[name].used, not roles[name].guess))
    st.markdown(f"**Columns:** {len(used):,} of {len(roles):,} are used")
    pages = -(-len(names) // PAGE_SIZE)
    start = PAGE_SIZE * (st.pagination(pages) - 1 if pages > 1 else 0)
    with st.container(height=380, gap="xxsmall", key="roles"):
        for place, name in enumerate(names[start : start + PAGE_SIZE], start):
            role, key = roles[name], f"role_{place}"
            kind = "category" if name in dataset.categorical else "number"
            st.session_state[key] = now = kind if name in used else "out"
            with st.container(horizontal=True, vertical_alignment="center"):
                reason = _reason(dataset, name, role, now)
                note = reason and f"&ensp;:small[{reason}]"
                st.markdown(f"**{plain(shortened(name, 40))}** {note}", width="stretch")
                st.segmented_control(
                    f"Role of {plain(name)}",
                    list(ROLE_NAMES) if dataset.private else [kind, "out"],
                    format_func=ROLE_NAMES.__getitem__,
                    required=True,
                    label_visibility="collapsed",
                    key=key,
                    on_change=_set_role,
                    args=(dataset, name, key),
                )
