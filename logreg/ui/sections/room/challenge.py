"""The challenge, as the teacher runs it and as a learner enters it."""

import secrets
from functools import partial

import streamlit as st

from logreg.charts.room import shake_up_chart
from logreg.errors import InputError
from logreg.limits import SUBMISSIONS
from logreg.room.challenge import HIDDEN_SHARE, Challenge, Place
from logreg.room.learner import Learner
from logreg.room.practice import practice_table
from logreg.room.room import Room
from logreg.settings import penalty_name
from logreg.ui.following import is_on_class_table, use_class_table
from logreg.ui.membership import teaching
from logreg.ui.sections.room.markup import table
from logreg.ui.sections.room.teacher import described, refreshing
from logreg.ui.sections.terms import current_specification, terms_section
from logreg.ui.shell import page_link
from logreg.ui.stage import show_charts
from logreg.ui.state import EXPERIMENT, change, current_dataset, current_table, notify, value_of
from logreg.ui.text import plain
from logreg.ui.waiting import wait_for
from logreg.ui.widgets import setting_widget, showing
from logreg.words import counted, quoted, shortened
from logreg.workspace.tables import Table

SHOWN_PLACES = 10


def _board(challenge: Challenge, own: str = "") -> None:
    """The leading places, with the visitor's own wherever it is."""
    places = challenge.leaderboard()
    shown = [each for n, each in enumerate(places) if n < SHOWN_PLACES or each.nickname == own]
    if challenge.is_open:
        header = ["Rank", "Learner", "Log loss", "Submissions"]
        rows = [(p.rank, p.nickname, f"{p.entry.board_loss:.4f}", p.submissions) for p in shown]
        baseline = ("", "With no columns", f"{challenge.baseline.board_loss:.4f}", "")
        st.html(table(header, [*rows, baseline], own))
        return
    header = ["Final rank", "Learner", "Final log loss", "Leaderboard's", "Move"]
    losses = [(p.final_rank, p.nickname, p.entry, _move(p)) for p in shown]
    losses.append((None, "With no columns", challenge.baseline, ""))
    final = [
        (rank or "", name, f"{entry.final_loss:.4f}", f"{entry.board_loss:.4f}", move)
        for rank, name, entry, move in losses
    ]
    st.html(table(header, final, own))


def _move(place: Place) -> str:
    rise = place.rank - (place.final_rank or 0)
    return f"{'▲' if rise > 0 else '▼'} {abs(rise)}" if rise else "–"


def _rules(challenge: Challenge) -> str:
    board, final = challenge.hidden_rows
    return (
        f"The leaderboard ranks each learner's best log loss on {board} hidden rows. "
        f"The final ranking scores that same model on {final} others."
    )


def _outcome(challenge: Challenge, own: str = "") -> None:
    board, picture = st.columns(2, gap="medium")
    with board:
        _board(challenge, own)
        st.markdown(
            "Choosing the best of many tries on the same test rows fits their noise. "
            "The final rows played no part in any choice, so their ranking is the honest one."
        )
    if places := challenge.leaderboard():
        ranks = [(p.nickname, p.rank, p.final_rank) for p in places]
        with picture:
            show_charts("shake_up", {"shake_up": shake_up_chart(*zip(*ranks, strict=True))}, 420)
            st.caption(plain(f"The winning model: {shortened(places[0].entry.description, 300)}"))


# The teacher


def challenge_view(room: Room) -> None:
    challenge = room.challenge
    if challenge and challenge.is_open:
        board, words = st.columns([6, 4], gap="large")
        with board:
            refreshing(_board, challenge)
        with words:
            st.markdown(plain(f"The class has {described(challenge.table)}. {_rules(challenge)}"))
            st.button("Close the challenge", type="primary", on_click=room.close_challenge)
        return
    if challenge:
        _outcome(challenge)
    label = "Hold another challenge" if challenge else "Hold a challenge"
    with st.expander(label, expanded=not challenge, width=760):
        _set_up(room)


def _set_up(room: Room) -> None:
    st.markdown(
        f"The room hides {HIDDEN_SHARE:.0%} of a table's rows. Learners choose columns, terms, "
        "penalty and lambda on the rest, and a leaderboard ranks them on half of the hidden rows. "
        "Closing it reveals the ranking on the other half."
    )
    own = current_table()
    if own and room.has_whole(own):
        st.info(plain(f"The class has all of {quoted(own.name)}, so no row of it can be hidden."))
        own = None
    if own:
        st.warning(
            "**Everyone in this room will see the rows that are not hidden**, in the columns in "
            f"use, of {plain(described(own))}."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if own:
            st.button("Start with my table", type="primary", on_click=_start, args=(room, own))
        st.button(
            "Start with a made-up table",
            type="secondary" if own else "primary",
            on_click=_start,
            args=(room, None),
        )
        if not own:
            page_link("Data", "Or load another" if current_table() else "Or load your own")


def _start(room: Room, own: Table | None) -> None:
    if not (teacher := teaching()):
        return
    try:
        whole = own or practice_table(secrets.randbits(64))
        room.start(Challenge(whole, value_of("positive") if own else (), teacher.key))
    except InputError as error:
        notify(str(error))


# A learner


def entry_form(room: Room, challenge: Challenge, learner: Learner) -> None:
    if not challenge.is_open:
        st.header("The challenge has closed", anchor=False)
        _outcome(challenge, learner.nickname)
        return
    st.markdown(f"**The challenge: build the model with the lowest log loss.** {_rules(challenge)}")
    if not is_on_class_table(room):
        st.button("Open the challenge's table", type="primary", on_click=use_class_table)
        return
    dataset = current_dataset()
    columns, penalty, lam = st.columns([3, 1, 1], gap="medium")
    with columns:
        setting_widget("features", dataset.features, placeholder=f"All {len(dataset.features)}")
    with penalty:
        ratio = value_of("l1_ratio")
        st.selectbox(
            "Penalty",
            sorted({0.0, 0.5, 1.0, ratio}),
            format_func=penalty_name,
            **showing("penalty", ratio, lambda ratio: change(solver="exact", l1_ratio=ratio)),
        )
    with lam:
        setting_widget("lam")
    controls, picture = st.columns([1, 2], gap="medium")
    terms_section(controls, picture)
    with controls.container(horizontal=True, vertical_alignment="center"):
        if st.button("Submit this model", type="primary"):
            _submit(challenge, learner)
        left = SUBMISSIONS.value - len(entries := challenge.entries_of(learner.nickname))
        latest = f"Your latest scored {entries[-1].board_loss:.4f}. " if entries else ""
        st.markdown(f"{latest}{counted(left, 'submission')} left.")
    _board(challenge, learner.nickname)


def _submit(challenge: Challenge, learner: Learner) -> None:
    settings = EXPERIMENT.read()
    try:
        model = current_specification().terms, settings.lam, settings.l1_ratio
        wait_for("Scoring your model", partial(challenge.submit, learner.nickname, *model))
    except InputError as error:
        st.error(plain(error))
