"""The teacher's view of the class at work: predictions, goals, and everyone on one chart."""

from collections.abc import Mapping
from html import escape

import streamlit as st

from logreg.lessons.files import all_lessons
from logreg.lessons.lesson import Lesson
from logreg.room.picture import CURVES, across_choices, class_chart, measure_choices
from logreg.room.progress import LessonTally
from logreg.room.room import Room
from logreg.ui.following import bring_everyone
from logreg.ui.options import ROOM
from logreg.ui.sections.room.markup import bar, chips
from logreg.ui.sections.room.teacher import refreshing
from logreg.ui.stage import show_charts
from logreg.ui.state import change
from logreg.ui.widgets import showing

FREE_PLAY = "."  # No lesson's name has a dot.
MOST_NAMED = 12


def _chosen(label: str, name: str, options: Mapping[str, str], width: int) -> str:
    """The teacher's choice among the options, of which the first is the default."""
    chosen = getattr(ROOM.read(), name)
    chosen = chosen if chosen in options else next(iter(options))
    bound = showing(f"room_{name}_picker", chosen, lambda value: change(**{f"room_{name}": value}))
    st.selectbox(label, list(options), format_func=options.__getitem__, width=width, **bound)
    return chosen


def classroom(room: Room) -> None:
    lessons = all_lessons()[0]
    titles = {name: f"{n}. {each.title}" for n, (name, each) in enumerate(lessons.items(), 1)}
    words, picture = st.columns([4, 6], gap="medium")
    with words, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        name = _chosen("Activity", "lesson", titles | {FREE_PLAY: "The Playground"}, 300)
        lesson = lessons.get(name)
        st.button(
            "Bring everyone here",
            type="primary",
            on_click=bring_everyone,
            args=("Lessons", name) if lesson else ("Playground",),
        )
    with picture:
        with st.container(horizontal=True, gap="xsmall"):
            across = _chosen("Across", "across", across_choices(lesson), 240)
            curves = across == CURVES
            measure = "cost" if curves else _chosen("Up", "measure", measure_choices(lesson), 240)
        refreshing(_chart, room, lesson, across, measure)
    with words:
        if lesson:
            revealed = ROOM.read().revealed
            refreshing(_predictions, room, lesson, name in revealed)
            if name not in revealed:
                reveal = {"room_revealed": (*revealed, name)}
                st.button("Reveal the tally", on_click=change, kwargs=reveal)
            refreshing(_goals, room, lesson)
        else:
            refreshing(_whereabouts, room)


def _chart(room: Room, lesson: Lesson | None, across: str, measure: str) -> None:
    show_charts("class", {"class": class_chart(room, lesson, across, measure)}, height=500)


def _predictions(room: Room, lesson: Lesson, revealed: bool) -> None:
    tally = LessonTally.of(room, lesson)
    votes = sum(tally.votes)
    if revealed:
        bars = "".join(
            bar(option, f"{count}", votes, voted=count)
            for option, count in zip(lesson.options, tally.votes, strict=True)
        )
    else:
        bars = bar("Have predicted", f"{votes} of {tally.learners}", tally.learners, voted=votes)
    st.html(f'<section class="room-card"><h3>{escape(lesson.question)}</h3>{bars}</section>')


def _goals(room: Room, lesson: Lesson) -> None:
    tally = LessonTally.of(room, lesson)
    bars = "".join(
        bar(
            goal.text, f"{solved} solved, {shown} shown", tally.learners, solved=solved, shown=shown
        )
        for goal, solved, shown in zip(lesson.goals, tally.solved, tally.shown, strict=True)
    )
    more = [f"and {len(tally.stuck) - MOST_NAMED} more"] if len(tally.stuck) > MOST_NAMED else []
    names = chips([*tally.stuck[:MOST_NAMED], *more], "stuck")
    stuck = f'<ul class="room-names"><li class="lead">May be stuck</li>{names}</ul>'
    st.html(f'<section class="room-card"><h3>Goals</h3>{bars}{stuck if names else ""}</section>')


def _whereabouts(room: Room) -> None:
    pages = [each.report.page for each in room.learners if each.connection.is_open()]
    bars = "".join(
        bar(page, f"{pages.count(page)}", len(pages), voted=pages.count(page))
        for page in st.session_state.pages
        if page in pages
    )
    empty = '<p class="room-quiet">Nobody is here.</p>'
    st.html(f'<section class="room-card"><h3>Where everyone is</h3>{bars or empty}</section>')
