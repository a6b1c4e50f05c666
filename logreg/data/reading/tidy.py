"""Rows and columns that are not data, and the names of those that are."""

import re
from collections.abc import Iterator
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from logreg.data.reading.grid import PADDING, Grid, has_values, reads, rows_reading
from logreg.data.reading.numerals import is_numeral
from logreg.errors import InputError
from logreg.words import counted, quoted

_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|totale|totaal|average|mean", re.IGNORECASE)
_FOOTNOTE = re.compile(r"^(# |```|\*)|\w: |( \S+){4}")
_FOOTER_ROWS = 20


def tidy(grid: Grid) -> list[str]:
    """Drop what is not data from the grid, and return the names of its columns."""
    rows = len(grid.columns[0]) if grid.columns else 0
    header = [
        " ".join(name.strip(PADDING).split()) for name in grid.header or [""] * len(grid.columns)
    ]
    dropped = np.zeros(rows, dtype=bool)

    def drop(places: NDArray[np.intp] | list[int], note: str) -> None:
        if len(places):
            dropped[places] = True
            grid.notes.append(note)

    # Parquet has no layout to tidy: a row of missing values there is a row.
    if rows and grid.options.header is not None:
        empty = rows_reading(grid.columns, [""] * len(header))
        drop(empty, f"Skipped {counted(len(empty), 'empty row')}.")
        if grid.header:
            repeats = rows_reading(grid.columns, [name.strip(PADDING) for name in grid.header])
            drop(repeats, f"Skipped {counted(len(repeats), 'repeat')} of the header.")
        for place, label in _footer(grid.columns, np.flatnonzero(~dropped)[-_FOOTER_ROWS:][1:]):
            drop([place], f"Skipped the row {quoted(label)} below the table.")
    if dropped.all():
        raise InputError("The table has no rows of data.")
    if dropped.any():
        kept = pa.array(~dropped)
        for place, column in enumerate(grid.columns):
            grid.columns[place] = column.filter(kept)

    used = [place for place, name in enumerate(header) if name or has_values(grid.columns[place])]
    if len(used) < len(header):
        grid.notes.append(f"Skipped {counted(len(header) - len(used), 'empty column')}.")
    grid.columns = [grid.columns[place] for place in used]
    stand_in = "Unnamed" if grid.header else "Column"
    names = [header[place] or f"{stand_in} {number}" for number, place in enumerate(used, 1)]
    return _unique(names, grid.notes)


def _footer(columns: list[pa.ChunkedArray], last: NDArray[np.intp]) -> Iterator[tuple[int, str]]:
    """Totals and footnotes, from the bottom up, with their labels."""
    for row in last[::-1].tolist():
        values = [column[row].as_py() for column in columns]
        cells = [
            (place, str(value).strip(PADDING))
            for place, value in enumerate(values)
            if not pd.isna(value)
        ]
        (place, label), *others = [(place, cell) for place, cell in cells if cell]
        if _TOTAL.fullmatch(label.rstrip(":")):
            is_footer = all(is_numeral(cell) for _, cell in others)
        else:
            # A name alone on the last row is a case with nothing filled in.
            is_note = _FOOTNOTE.search(label) or (
                " " in label and not is_numeral(label) and is_numeral(str(columns[place][0]))
            )
            is_footer = not others and bool(is_note)
        # A label that other rows have too is a level.
        if not is_footer or len(columns) == 1 or reads(columns[place], label).sum() > 1:
            return
        yield row, label


def _unique(names: list[str], notes: list[str]) -> list[str]:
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
    if renamed_names := [new for new, old in zip(unique, names, strict=True) if new != old]:
        notes.append(f"Columns with the same name are numbered, as in {quoted(renamed_names[0])}.")
    return unique
