"""Work on the columns of a tall table side by side, which numpy and Arrow allow."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_TALL = 50_000  # Rows. On shorter columns there is mostly Python to run, and it holds one lock.
_MOST_THREADS = 4


def map_columns(work: Callable[[Item], Result], items: Iterable[Item], height: int) -> list[Result]:
    """The result for each item, in order, where each works on a column of this height."""
    if height <= _TALL:
        return list(map(work, items))
    context = copy_context()  # It holds numpy's error state.
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(lambda item: context.copy().run(work, item), items))
