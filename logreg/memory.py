"""One memory budget for all visitors' tables, so that no upload can take the server down."""

import ctypes
import gc
import platform
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from weakref import WeakSet

from logreg.errors import InputError
from logreg.limits import MB, memory_allowance

SERVER_NEEDS = 400 * MB  # The libraries, the built-in data's caches, and a room of visitors.
USABLE_SHARE = 0.8


@dataclass(frozen=True)
class Spare:
    """Claimed memory that nobody present is using, and the call that gives it up."""

    size: int
    release: Callable[[], None]


# Each of these lists what it could give up, in the order in which it would.
spare_lists: list[Callable[[], Sequence[Spare]]] = []

_lock = threading.RLock()
_claims: WeakSet["Claim"] = WeakSet()


def _spares() -> list[Spare]:
    return [spare for listing in spare_lists for spare in listing()]


def free_bytes() -> int:
    budget = max(int(USABLE_SHARE * (memory_allowance() - SERVER_NEEDS)), 8 * MB)
    with _lock:
        return budget - sum(claim.size for claim in _claims)


def available_bytes() -> int:
    """What a claim could get: the free memory, and all that would be given up for it."""
    return free_bytes() + sum(spare.size for spare in _spares())


def is_claimed() -> bool:
    return bool(_claims)


def make_room(size: int) -> bool:
    """Whether this much is free, after giving up as little spare memory as that takes."""
    with _lock:
        if size <= free_bytes():
            return True
        gc.collect()  # What was dropped earlier may still be waiting for the collector.
        for spare in _spares():
            # Nobody loses a table for a claim that would be refused anyway.
            if size <= free_bytes() or (spare.size and size > available_bytes()):
                break
            spare.release()
            return_to_system()
        return size <= free_bytes()


def return_to_system() -> None:
    """Free what is unreachable. A collection pauses everyone, so it must be worth it."""
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # It keeps each thread's freed memory for reuse.
        ctypes.CDLL(None).malloc_trim(0)


class Claim:
    """A share of the budget. It is given back when whatever holds this object is freed."""

    def __init__(self) -> None:
        self.size = 0
        with _lock:
            _claims.add(self)

    def resize(self, size: int, *, instead_of: "Claim | None" = None) -> None:
        """Raise InputError if there is no room. `instead_of` is a claim that is about to end."""
        held = self.size + (instead_of.size if instead_of else 0)
        with _lock:
            if size > self.size and not make_room(size - held):
                raise InputError(
                    f"This table needs about {size / MB:,.0f} MB of memory, and the server has "
                    f"{max(available_bytes() + held, 0) / MB:,.0f} MB to spare. Use fewer rows or "
                    "columns, or run logreg on your own computer."
                )
            self.size = size
