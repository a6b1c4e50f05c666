"""One memory budget for all visitors' tables, so that no upload can take the server down."""

import gc
import threading
from weakref import WeakSet

from logreg.errors import InputError
from logreg.limits import MB, memory_allowance

SERVER_NEEDS = 400 * MB  # The libraries, the built-in data's caches, and a room of visitors.
USABLE_SHARE = 0.8

_lock = threading.Lock()
_claims: WeakSet["Claim"] = WeakSet()


def free_bytes() -> int:
    budget = max(int(USABLE_SHARE * (memory_allowance() - SERVER_NEEDS)), 8 * MB)
    return budget - sum(claim.size for claim in list(_claims))


def is_claimed() -> bool:
    return bool(_claims)


class Claim:
    """A share of the budget. It is given back when whatever holds this object is freed."""

    def __init__(self) -> None:
        self.size = 0
        with _lock:
            _claims.add(self)

    def resize(self, size: int) -> None:
        with _lock:
            if size - self.size > free_bytes():
                gc.collect()  # Sessions that have ended may still be waiting for the collector.
            if size - self.size > (free := free_bytes()):
                raise InputError(
                    f"This table needs about {size / MB:,.0f} MB of memory, and the server has "
                    f"{max(free + self.size, 0) / MB:,.0f} MB to spare. Use fewer rows or columns, "
                    "or run logreg on your own computer."
                )
            self.size = size
