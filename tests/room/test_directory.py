import gc

import pytest

from logreg.errors import InputError
from logreg.memory import free_bytes
from logreg.room.directory import FREE_GUESSES, LIFETIME, Directory
from logreg.room.learner import Report, Standing
from logreg.room.names import NICKNAMES, spaced
from logreg.room.room import LEARNER_BYTES

KEY = "the teacher's key"


def test_a_code_finds_its_room_however_it_is_typed(rooms, room, tab):
    other = rooms.open("another key", tab())
    for text in (room.code, spaced(room.code).lower(), f" {room.code[:3]}-{room.code[3:]} "):
        assert rooms.find(text) is room
    assert rooms.find(other.ticket) is other
    assert rooms.find(room.code + other.ticket[len(room.code) :]) is None


def test_only_the_key_steers_a_room(rooms, room, tab):
    teacher = room.teacher
    for public in (room.code, room.ticket):
        assert rooms.open(public, tab()) is not room
        rooms.close(public)
    assert rooms.find(room.code) is room
    assert room.teacher is teacher


def test_wrong_codes_slow_every_guess_but_never_a_link(rooms, room, clock):
    for _ in range(3 * FREE_GUESSES):
        assert rooms.find(room.code) is room
    for _ in range(FREE_GUESSES):
        assert rooms.find("222222") is None
    for code in ("222222", room.code):  # A right guess looks the same as a wrong one.
        with pytest.raises(InputError, match="Too many wrong codes"):
            rooms.find(code)
    assert rooms.find(room.ticket) is room
    clock.now += 1
    assert rooms.find("222222") is None
    with pytest.raises(InputError):
        rooms.find("222222")


def test_after_a_restart_the_key_reopens_the_room_and_wakes_its_learners(room, clock, tab):
    restarted, early = Directory(clock), tab()
    assert restarted.find(room.ticket, or_wake=("secret", early)) is None
    restarted.open("another key", tab())
    assert not early.woken
    again = restarted.open(KEY, tab())
    assert (again.code, early.woken) == (room.code, 1)
    assert again.enter("secret", early, "Calm Fox").nickname == "Calm Fox"


def test_nicknames_are_distinct_and_never_the_learners_own_words(room, tab):
    names = [room.enter(str(n), tab(), "Calm Fox").nickname for n in range(199)]
    names.append(room.enter("rude", tab(), "<b>anything</b>").nickname)
    assert len(set(names)) == 200
    assert set(names) <= set(NICKNAMES)


def test_a_full_room_refuses_clearly_but_closed_tabs_give_way(room, tab, monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_LEARNERS", "2")
    began, idle = room.enter("began", tab()), room.enter("idle", tab())
    room.hear(began, Report(standings={"a": Standing(1)}))
    began.connection.open = False
    with pytest.raises(InputError, match=r"room is full.* limit of 2 learners"):
        room.enter("late", tab())
    idle.connection.open = False
    late = room.enter("late", tab())
    assert room.learners == [began, late]
    assert room.enter("began", tab()) is began


def test_a_full_server_refuses_clearly_but_unused_rooms_give_way(rooms, room, tab, monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_ROOMS", "1")
    with pytest.raises(InputError, match="limit of 1 rooms"):
        rooms.open("second", tab())
    room.teacher.open = False
    assert rooms.open("second", tab())


def test_a_room_expires_after_its_teacher_has_gone_and_frees_its_memory(rooms, clock, tab):
    gc.collect()
    free, teacher, learner = free_bytes(), tab(), tab()
    code = rooms.open(KEY, teacher).code
    rooms.find(code).enter("secret", learner)
    assert free_bytes() < free - LEARNER_BYTES
    clock.now += 2 * LIFETIME
    assert not rooms.expire()
    teacher.open = False
    clock.now += LIFETIME - 1
    assert not rooms.expire()
    clock.now += 2
    assert rooms.expire()
    assert (rooms.find(code), learner.woken) == (None, 1)
    assert free_bytes() >= free


def test_a_closed_room_stays_closed(rooms, room, tab):
    rooms.close(KEY)
    assert rooms.was_closed(room.ticket)
    with pytest.raises(InputError, match="has closed"):
        rooms.open(KEY, tab())


def test_a_host_can_switch_rooms_off(rooms, tab, monkeypatch):
    monkeypatch.setenv("LOGREG_ROOMS", "Off")
    with pytest.raises(InputError, match="switched off"):
        rooms.open(KEY, tab())
