"""What rooms and learners are called.

A room's ticket follows from the teacher's key, and cannot be traced back to it. So after a restart
that key alone reopens the same room. Links carry the whole ticket; the code to type is its start.
"""

import hashlib
import os
import random
import re
from collections.abc import Collection
from itertools import product

from logreg.errors import InputError

REPLICA_VARIABLE = "LOGREG_REPLICA"
SYMBOLS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # Without I, L, O, 0 and 1, which look alike.
CODE_LENGTH = 6
_UNTYPED = 12  # Symbols that only a link carries. They put a ticket beyond guessing.

_TRAITS = """Agile Bold Brave Bright Calm Clever Curious Eager Gentle Happy Jolly Keen Kind Lively
    Lucky Merry Nimble Patient Quick Quiet Sharp Steady Sunny Swift Wise"""
_ANIMALS = """Badger Beaver Crane Dolphin Falcon Finch Fox Gecko Hare Heron Ibex Koala Lemur Lynx
    Marmot Moose Otter Owl Panda Puffin Robin Seal Tiger Wren"""
NICKNAMES = tuple(map(" ".join, product(_TRAITS.split(), _ANIMALS.split())))


def replica() -> str:
    """The letter that starts this process's codes, by which a proxy finds it; or nothing."""
    letter = os.environ.get(REPLICA_VARIABLE, "").strip().upper()
    if not re.fullmatch("[A-Z]?", letter):
        raise InputError(f"{REPLICA_VARIABLE} must be one letter, not {letter!r}.")
    return letter


def ticket_of(key: str) -> str:
    digest = hashlib.sha256(b"ticket" + key.encode()).digest()[: CODE_LENGTH + _UNTYPED]
    return replica() + "".join(SYMBOLS[byte % len(SYMBOLS)] for byte in digest)


def code_of(ticket: str) -> str:
    return ticket[:-_UNTYPED]


def is_ticket(text: str) -> bool:
    return len(text) >= CODE_LENGTH + _UNTYPED


def spaced(code: str) -> str:
    """The code as it is shown, in two parts."""
    return f"{code[:-3]} {code[-3:]}"


def as_typed(text: str) -> str:
    """A code or a ticket, whatever its case and spacing."""
    return re.sub(r"[\W_]", "", text[:100]).upper()


def nickname(taken: Collection[str], wish: str = "") -> str:
    """A free nickname: the wish, but only if it is ours, so nobody can write on the projector."""
    free = [name for name in NICKNAMES if name not in taken]
    free = free or [f"{random.choice(NICKNAMES)} {len(taken)}"]
    return wish if wish in free else random.choice(free)
