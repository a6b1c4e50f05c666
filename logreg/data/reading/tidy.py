"""Rows and columns that are not data, and the names of those that are."""

import re
from collections.abc import Iterator
from itertools import count

import numpy as np

from logreg.arrays import Mask, Rows
from logreg.data.reading.below import odd_rows, row_texts, second_table
from logreg.data.reading.beside import other_blocks
from logreg.data.reading.grid import (
    PADDING,
    Cells,
    Grid,
    cell_text,
    has_values,
    reads,
    rows_reading,
)
from logreg.data.reading.layout import is_header_again
from logreg.data.reading.notes import Note
from logreg.data.reading.number_grammar import is_numeral
from logreg.data.reading.totals import find_totals
from logreg.words import counted, quoted

_FOOTNOTE = re.compile(r"^(# |```|\*)|\w(: |：)|( \S+){4}")
_FOOTER_ROWS = 20


def not_data(grid: Grid) -> Mask:
    """Which rows are empty, repeated headers, footnotes, totals or another table, with notes.

    A table beside the first is taken out of the grid.
    """
    dropped = np.zeros(grid.height, dtype=bool)

    def drop(topic: str, rows: Rows | list[int], what: str) -> None:
        answer = grid.options.answer(topic)
        if len(rows) and answer != "keep":
            dropped[rows] = True
            where = f"{'at' if len(rows) == 1 else 'from'} row {grid.first_row + min(rows):,}"
            loses = topic in ("footnotes", "totals", "second table")
            if not answer:
                grid.notes.append(Note(f"Skipped {what}, {where}.", topic, ("keep",), loses=loses))

    # Parquet and its like have no layout to tidy: a row of missing values there is a row.
    if not grid.height or grid.options.header is None:
        return dropped
    _drop_side_tables(grid)
    empty = rows_reading(grid.columns, [""] * len(grid.columns))
    drop("empty rows", empty, counted(len(empty), "empty row"))
    rows, odd = np.arange(grid.height), list(odd_rows(grid))
    rows = np.delete(rows, empty) if len(empty) else rows
    if grid.header:
        again = [r for r in odd if is_header_again(row_texts(grid, np.array([r]))[0], grid.header)]
        repeats = np.union1d(rows_reading(grid.columns, grid.header), np.array(again, np.intp))
        drop("repeated headers", repeats, f"{counted(len(repeats), 'repeat')} of the header")
    other, sure = second_table(grid, rows, odd)
    opening = quoted(" ".join(cell for row in row_texts(grid, other[:1]) for cell in row))
    if sure or grid.options.answer("second table"):
        drop("second table", other, f"a second table of {counted(len(other), 'row')}, {opening}")
    elif len(other):
        text = (
            f"Row {grid.first_row + other[0]:,}, {opening}, may head a second table. It is read as "
            "data, since the rows below it are like those above."
        )
        grid.notes.append(Note(text, "second table", ("drop",), loses=True))
    rows = rows[~dropped[rows]] if dropped.any() else rows
    if footnotes := dict(_footnotes(grid.columns, rows[-_FOOTER_ROWS:][1:])):
        what = f"{counted(len(footnotes), 'footnote')}, {quoted(footnotes[min(footnotes)])}"
        drop("footnotes", list(footnotes), what)
    suspects = find_totals(grid.columns, rows[: len(rows) - len(footnotes)])
    answer = grid.options.answer("totals")
    if totals := [each for each in suspects if each.is_total or answer == "drop"]:
        what = f"{counted(len(totals), 'row')} summing up others, {quoted(totals[0].label)}"
        drop("totals", [each.row for each in totals], what)
    elif suspects and not answer:
        text = (
            f"The last row, {quoted(suspects[0].label)}, does not sum up the others, so it is data."
        )
        grid.notes.append(Note(text, "totals", ("drop",)))
    return dropped


def name_columns(grid: Grid) -> list[str]:
    """The names of the columns, after those with no name and no value are dropped from the grid."""
    header = [
        " ".join(name.strip(PADDING).split()) for name in grid.header or [""] * len(grid.columns)
    ]
    used = [place for place, name in enumerate(header) if name or has_values(grid.columns[place])]
    if len(used) < len(header):
        grid.notes.append(Note(f"Skipped {counted(len(header) - len(used), 'empty column')}."))
    grid.columns = [grid.columns[place] for place in used]
    stand_in = "Unnamed" if grid.header else "Column"
    names = [header[place] or f"{stand_in} {number}" for number, place in enumerate(used, 1)]
    return _unique(names, grid.notes)


def _drop_side_tables(grid: Grid) -> None:
    """Take the columns of any table beside the first out of the grid, with a note."""
    names = [name.strip(PADDING) for name in grid.header or [""] * len(grid.columns)]
    answer = grid.options.answer("side table")
    inner = zip(names[1:-1], grid.columns[1:-1], strict=True)
    if answer == "keep" or all(name or has_values(cells) for name, cells in inner):
        return
    blocks = other_blocks([~reads(cells.values, "") for cells in grid.columns], names)
    beside = [place for block, apart in blocks if apart or answer for place in block]
    if blocks and not answer:
        places = beside or blocks[0][0]
        what = f"{counted(len(places), 'column')} beyond an empty one, from column {places[0] + 1}"
        if beside:
            note = Note(f"Skipped a second table of {what}.", "side table", ("keep",), loses=True)
        else:
            note = Note(f"Read {what}, as part of the same table.", "side table", ("drop",))
        grid.notes.append(note)
    kept = [place for place in range(len(names)) if place not in beside]
    grid.columns = [grid.columns[place] for place in kept]
    grid.header = grid.header and [grid.header[place] for place in kept]


def _footnotes(columns: list[Cells], last: Rows) -> Iterator[tuple[int, str]]:
    """The last rows that hold one remark and nothing else, from the bottom up."""
    for row in last[::-1].tolist():
        filled = (cells for cells in columns if cell_text(cells, row))
        cells = next(filled)
        text = cell_text(cells, row)
        if len(columns) == 1 or next(filled, None):
            return
        # A name alone on the last row is a case with nothing filled in.
        among_numbers = is_numeral(cell_text(cells, 0)) and not is_numeral(text)
        is_remark = _FOOTNOTE.search(text[:200]) or (" " in text and among_numbers)
        if not is_remark or reads(cells.values, text).sum() > 1:
            return
        yield row, text


def _unique(names: list[str], notes: list[Note]) -> list[str]:
    taken = set(names)
    seen: dict[str, Iterator[int]] = {}
    unique = []
    for name in names:
        if name in seen:
            renamed = next(new for n in seen[name] if (new := f"{name} ({n})") not in taken)
            taken.add(renamed)
            unique.append(renamed)
        else:
            seen[name] = count(2)
            unique.append(name)
    if changed := [new for new, old in zip(unique, names, strict=True) if new != old]:
        notes.append(Note(f"Columns with the same name are numbered, as in {quoted(changed[0])}."))
    return unique
