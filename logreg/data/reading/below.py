"""A second table below the first: a header of other names, after a gap or straight after it."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.arrays import Rows
from logreg.data.reading.grid import Grid, cell_text, is_text, mask
from logreg.data.reading.layout import JUDGED_COLUMNS, JUDGED_LETTERS, Row, opens_table
from logreg.data.reading.number_grammar import is_numeral, shape_of

_JUDGED_GAPS, _ROWS_BESIDE = 20, 20
_END_ROWS, _SEARCHED_COLUMNS, _JUDGED_HEADERS = 5000, 10, 4  # In the search for one with no gap.


def second_table(grid: Grid, rows: Rows, odd: list[int]) -> tuple[Rows, bool]:
    """Those of the filled rows that are another table, and whether they surely are.

    It starts after a gap, or at one of the `odd` rows.
    """
    header = (grid.header or [])[:JUDGED_COLUMNS]
    gaps = (np.flatnonzero(np.diff(rows) > 1) + 1).tolist() if len(rows) < grid.height else []
    # A file may have a gap after every row, and another table is likeliest near its end.
    after_gap, doubtful = {*gaps[:_JUDGED_GAPS], *gaps[-_JUDGED_GAPS:]}, rows[:0]
    for start in sorted({*after_gap, *np.searchsorted(rows, odd).tolist()} - {0, 1}):
        above = row_texts(grid, rows[:start][-_ROWS_BESIDE:])
        names, *below = block = row_texts(grid, rows[start:][:_ROWS_BESIDE])
        if not opens_table(block, above, header):
            continue
        top = start
        while sum(map(bool, above[-1])) == 1 and len(above) > 2:  # Its titles.
            above, top = above[:-1], top - 1
        # With no gap, a row of words may be a case: "Ann, absent, absent twice".
        shared = {name.casefold() for name in header if name} & set(map(str.casefold, names))
        if start in after_gap or shared or _differ(above, below):
            return rows[top:], True
        doubtful = doubtful if len(doubtful) else rows[start:]
    return doubtful, False


def row_texts(grid: Grid, rows: Rows) -> list[Row]:
    """The cells of these rows, as far as is needed to judge them."""
    columns = grid.columns[:JUDGED_COLUMNS]
    return [
        [cell_text(each, row)[:JUDGED_LETTERS].removesuffix(".0") for each in columns]
        for row in rows.tolist()
    ]


def odd_rows(grid: Grid) -> Iterator[int]:
    """The few rows likeliest to be a header, for words that are alone in their columns."""
    ends = slice(_END_ROWS), slice(max(_END_ROWS, grid.height - _END_ROWS), None)
    rows = np.concatenate([np.arange(*end.indices(grid.height)) for end in ends])
    oddness = np.zeros(len(rows))
    for cells in grid.columns[:_SEARCHED_COLUMNS]:
        if is_text(cells.values):
            some = pa.concat_arrays([cells.values[end].combine_chunks() for end in ends])
            levels = some.dictionary_encode("encode")
            codes = levels.indices.to_numpy()
            starts = pc.utf8_slice_codeunits(levels.dictionary, 0, 1)
            lone = (np.bincount(codes) == 1) & mask(pc.utf8_is_alpha(starts))
            oddness += lone[codes] / max(1, lone.sum())
    for place in np.argsort(-oddness, kind="stable")[:_JUDGED_HEADERS]:
        names = list(filter(None, row_texts(grid, rows[[place]])[0]))
        # The only numbers that name columns are years.
        years = all(len(name) == 4 for name in filter(is_numeral, names))
        if oddness[place] and len(names) > 1 and years:
            yield int(rows[place])


def _differ(above: list[Row], below: list[Row]) -> bool:
    """Whether half of the columns hold other things below: other levels, or another form."""
    verdicts = []
    for ours, theirs in zip(zip(*above, strict=True), zip(*below, strict=True), strict=True):
        if any(ours + theirs):
            seen = str if 2 * len(set(ours)) <= len(ours) else _form
            verdicts.append(set(map(seen, ours)).isdisjoint(map(seen, theirs)))
    return 2 * sum(verdicts) >= len(verdicts)


def _form(cell: str) -> str:
    """A number with its digits as 9 and without its decimals, or else whether there is a word."""
    return re.sub(r"(?<=[.,])9+", "", shape_of(cell).digits) or str(bool(cell))
