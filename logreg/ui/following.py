"""What passes between a visitor's pages and their room: reports one way, summonses the other."""

from dataclasses import replace

import streamlit as st

from logreg.errors import InputError
from logreg.lessons.files import all_lessons
from logreg.room.learner import Attempt, Report
from logreg.room.progress import standings_of
from logreg.room.room import Room, Summons
from logreg.settings import UPLOAD
from logreg.ui.address import JOIN
from logreg.ui.membership import attended_room, join, keep_seat, seat, taught_room
from logreg.ui.options import PROGRESS, UNSHARED
from logreg.ui.scenes.lesson import learner_changes
from logreg.ui.sections.lesson.progress import current_lesson
from logreg.ui.state import (
    EXPERIMENT,
    GROUP_OF,
    all_texts,
    apply,
    change_texts,
    current_table,
    notify,
    params,
    show_address,
    visitor,
    workspace,
)
from logreg.workspace.arrivals import on_new_table
from logreg.workspace.history import with_progress
from logreg.workspace.value import Workspace


def attend() -> None:
    """Before a page runs: join by a link, reopen a lost room, and follow a new summons."""
    if (ticket := st.query_params.get(JOIN)) and st.session_state.get("joined_by") != ticket:
        st.session_state.joined_by = ticket  # Until the address has lost it.
        join(ticket)
    taught_room()
    if not (attended := attended_room()) or not (own := seat()):
        return
    room, _ = attended
    if room.table and is_on_class_table(room):  # The server may have dropped their hold on it.
        visitor().shelf.add(room.table.file)
    if (summons := room.summons) and summons.id != own.followed:
        keep_seat(own, followed=summons.id)
        _follow(summons, room)
        if summons.page != st.session_state.page:
            st.switch_page(st.session_state.pages[summons.page])


def is_on_class_table(room: Room) -> bool:
    now = workspace()
    return bool(
        room.table and now.on_own_table and now.source and now.source.file == room.table.file.id
    )


def _shapes_page(name: str, page: str) -> bool:
    return GROUP_OF[name].page in (None, page) and not GROUP_OF[name].private


def _follow(summons: Summons, room: Room) -> None:
    if summons.page == "Lessons":  # A lesson runs on settings of its own.
        change_texts(summons.texts)
        return
    here, before = visitor(), workspace()
    # Only what they did themselves, and never over work that would be harder to redo.
    is_theirs = _work_in(before) != st.session_state.get("as_summoned", _work_in(Workspace()))
    if is_theirs and _worth(before, room) >= _worth(here.put_away or Workspace(), room):
        here.put_away = before
    if summons.texts.get("data") == UPLOAD and room.table:
        apply(on_new_table(before, here.shelf.add_table(room.table), here.shelf.dataset_of))
    others = {name: text for name, text in params().items() if not _shapes_page(name, summons.page)}
    show_address(others | dict(summons.texts))
    st.session_state.as_summoned = _work_in(workspace())


def _work_in(workspace: Workspace) -> object:
    """All that a summons could displace, which lessons are not."""
    texts = workspace.texts
    of_lessons = (UNSHARED, "Lessons")
    return workspace.source, {n: texts[n] for n in texts if GROUP_OF[n].page not in of_lessons}


def _worth(workspace: Workspace, room: Room) -> int:
    """2 for work on a table of their own, 1 if that is set aside, and otherwise 0."""
    if not workspace.source or workspace.source.file.digest in room.given:
        return 0
    return 2 if workspace.on_own_table else 1


def use_class_table() -> None:
    if attended := attended_room():
        _follow(Summons("", "Room", {"data": UPLOAD, "solver": "exact"}), attended[0])


def take_work_back() -> None:
    """Return to the work that a summons displaced."""
    if put_away := visitor().put_away:
        apply(with_progress(put_away, of=workspace()))
        visitor().put_away = None
        st.session_state.pop("as_summoned", None)


def bring_everyone(page: str, lesson: str = "") -> None:
    """Move the room to a lesson, or to what the teacher sees on a page."""
    if not (room := taught_room()):
        return
    try:
        if page == "Lessons":
            room.summon(page, {"lesson": lesson or current_lesson(all_lessons()[0]).name})
        else:
            if table := current_table():
                room.update_table(table)
            room.summon(page, {n: t for n, t in all_texts().items() if _shapes_page(n, page)})
    except InputError as error:
        notify(str(error))
    else:
        st.toast("Everyone is on their way.")


def report_to_room() -> None:
    """Tell the room where this learner is. Nothing of a table of their own is in it."""
    if not (attended := attended_room()):
        return
    room, learner = attended
    lessons, page = all_lessons()[0], st.session_state.page
    standings = standings_of(**vars(PROGRESS.read()), known=list(lessons.values()))
    heard = Report(page, standings=standings)
    if page == "Lessons":
        lesson = current_lesson(lessons)
        attempt = Attempt(tuple(learner_changes(lesson).items()))
        is_unlocked = lesson.name in standings
        heard = replace(heard, lesson=lesson.name, attempt=attempt if is_unlocked else None)
    elif is_on_class_table(room) or not workspace().on_own_table:
        source = workspace().source if workspace().on_own_table else None
        heard = replace(heard, attempt=Attempt(tuple(vars(EXPERIMENT.read()).items()), source))
    room.hear(learner, heard)
