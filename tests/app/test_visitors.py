"""Whose files wait on the server, and whose go first."""

import gc
import weakref

import pytest

from benchmarks.tables import table_csv
from logreg.errors import InputError
from logreg.limits import MB
from logreg.memory import SERVER_NEEDS, Claim, available_bytes, free_bytes
from logreg.ui import visitors
from logreg.ui.visitors import WAITING_HOURS, arrive, dismiss_absent
from logreg.workspace.shelf import MOST_UNUSED_FILES
from logreg.workspace.tables import File, Table
from logreg.workspace.value import Workspace


@pytest.fixture
def connected(monkeypatch):
    """The IDs of the sessions that are connected, on a small host that nobody has visited."""
    sessions = set()
    monkeypatch.setattr(visitors, "_tabs", {})
    monkeypatch.setattr(visitors, "is_connected", sessions.__contains__)
    gc.collect()
    monkeypatch.setenv("LOGREG_MEMORY_MB", str(SERVER_NEEDS // MB + 200))
    return sessions


def give(visitor, table):
    visitor.workspace = Workspace({"data": "upload"}, visitor.shelf.add_table(table))
    return visitor


def table(rows=2000):
    return Table.open(File("a.csv", table_csv(rows, mixed=False)))


def test_only_its_key_reclaims_a_table(connected):
    owner = give(arrive("first", None), table())
    assert arrive("reloaded", owner.key).shelf.table is owner.shelf.table
    for key in (None, "", owner.key[:-1]):
        stranger = arrive("other", key)
        assert (stranger.shelf.files, stranger.workspace) == ({}, Workspace())
        assert stranger.key not in (key, owner.key)


def test_absent_owners_go_first_and_the_longest_away_before_the_others(connected):
    here, early, late = (arrive(name, None) for name in ("here", "early", "late"))
    give(give(here, table(2001)), table(2002))
    give(early, table(2003)), give(late, table(2004))
    connected.add("here")
    claim, held = Claim(), []
    for _ in range(3):
        claim.resize(claim.size + free_bytes() + 1)
        held.append([len(each.shelf.files) for each in (early, late, here)])
    assert held == [[0, 1, 2], [0, 0, 2], [0, 0, 1]]
    with pytest.raises(InputError, match="MB to spare"):
        claim.resize(claim.size + free_bytes() + 1)
    assert here.shelf.table


def test_a_waiting_table_counts_but_is_not_dropped_for_a_claim_that_cannot_fit(connected):
    empty = free_bytes()
    owner = give(arrive("gone", None), table())
    assert free_bytes() < available_bytes() == empty
    with pytest.raises(InputError):
        Claim().resize(empty + 1)
    assert owner.shelf.table


def test_a_shared_table_is_not_spare_while_anyone_present_uses_it(connected):
    shared = table()
    give(arrive("gone", None), shared), give(arrive("here", None), shared)
    connected.add("here")
    assert available_bytes() == free_bytes()


def test_files_wait_for_hours_and_no_longer(connected):
    owner = give(arrive("gone", None), table())
    key, waiting = owner.key, weakref.ref(owner.shelf.table)
    del owner
    visitors._tabs[key].seen -= 3600 * (WAITING_HOURS - 0.1)
    assert WAITING_HOURS > 1
    assert not dismiss_absent()
    visitors._tabs[key].seen -= 3600 * 0.2
    assert dismiss_absent()
    gc.collect()
    assert waiting() is None


def test_few_files_are_kept_for_undo_alone(connected):
    owner = arrive("here", None)
    connected.add("here")
    for rows in range(50, 58):
        give(owner, table(rows))
    dismiss_absent()
    assert len(owner.shelf.files) == MOST_UNUSED_FILES + 1
    assert owner.workspace.source.file.digest in owner.shelf.files
