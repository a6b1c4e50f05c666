from dataclasses import dataclass

import pytest

from logreg.room.directory import Directory


@dataclass
class Tab:
    open: bool = True
    woken: int = 0

    def is_open(self):
        return self.open

    def wake(self):
        self.woken += 1


@dataclass
class Clock:
    now: float = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def tab():
    return Tab


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def rooms(clock):
    return Directory(clock)


@pytest.fixture
def room(rooms):
    return rooms.open("the teacher's key", Tab())
