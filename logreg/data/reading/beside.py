"""A second table, or remarks, beside the first: beyond an empty column, and on other rows."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from logreg.arrays import Mask


def other_blocks(filled: Sequence[Mask], names: Sequence[str]) -> list[tuple[list[int], bool]]:
    """Each run of columns beside the table, and whether it is surely no part of it.

    `filled` marks each column's cells. The table is the first run that is not small beside another.
    """
    used = [bool(name or cells.any()) for name, cells in zip(names, filled, strict=True)]
    blocks = [list(run) for is_used, run in groupby(range(len(used)), used.__getitem__) if is_used]
    counts = [np.sum([filled[place] for place in block], axis=0) for block in blocks]
    sizes = [count.sum() for count in counts]
    first = next((n for n, size in enumerate(sizes) if 5 * size >= max(sizes)), 0)

    def is_apart(block: list[int], count: np.ndarray) -> bool:
        theirs = {names[place].casefold() for place in block} - {""}
        if 2 * len(theirs & {names[place].casefold() for place in blocks[first]}) > len(theirs):
            return True
        # Titles and footnotes fill one cell of their row, and a total adds only one row.
        own, other = counts[first] >= min(2, len(blocks[first])), count >= min(2, len(block))
        if np.count_nonzero(own != other) <= max(1, own.sum() / 20):
            return False
        # Columns that are only seldom filled in, such as comments, have their gaps all over.
        rows = np.flatnonzero(count)
        unbroken = len(rows) > 0 and len(rows) > 0.8 * np.ptp(rows)
        return bool(unbroken and (len(block) > 1 or not theirs))

    others = (n for n in range(len(blocks)) if n != first)
    return [(blocks[n], is_apart(blocks[n], counts[n])) for n in others]
