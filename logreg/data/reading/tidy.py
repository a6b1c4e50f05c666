"""Rows and columns that are not data, and the names of those that are."""

import re
from collections.abc import Iterable
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.data.reading.grid import Grid, counted, is_text, quoted
from logreg.data.reading.numerals import is_numeral
from logreg.errors import InputError

_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|totale|totaal|average|mean", re.IGNORECASE)
_FOOTER_ROWS = 20


def tidy(grid: Grid) -> list[str]:
    """Drop what is not data from the grid, and return the names of its columns."""
    rows = len(grid.columns[0]) if grid.columns else 0
    header = [" ".join(name.split()) for name in grid.header or [""] * len(grid.columns)]
    dropped = np.zeros(rows, dtype=bool)

    def drop(places: NDArray[np.intp] | list[int], note: str) -> None:
        if len(places):
            dropped[places] = True
            grid.notes.append(note)

    # Parquet has no layout to tidy: a row of missing values there is a row.
    if rows and grid.options.header is not None:
        empty = _rows_reading(grid.columns, [""] * len(header))
        drop(empty, f"Skipped {counted(len(empty), 'empty row')}.")
        if grid.header:
            repeats = _rows_reading(grid.columns, [name.strip() for name in grid.header])
            drop(repeats, f"Skipped {counted(len(repeats), 'repeat')} of the header.")
        for place, label in _footer(grid.columns, np.flatnonzero(~dropped)[-_FOOTER_ROWS:][1:]):
            drop([place], f"Skipped the row {quoted(label)} below the table.")
    if dropped.all():
        raise InputError("The file has a header but no rows of data.")
    if dropped.any():
        kept = pa.array(~dropped)
        for place, column in enumerate(grid.columns):
            grid.columns[place] = column.filter(kept)

    used = [place for place, name in enumerate(header) if name or _has_values(grid.columns[place])]
    if len(used) < len(header):
        grid.notes.append(f"Skipped {counted(len(header) - len(used), 'empty column')}.")
    grid.columns = [grid.columns[place] for place in used]
    stand_in = "Unnamed" if grid.header else "Column"
    names = [header[place] or f"{stand_in} {number}" for number, place in enumerate(used, 1)]
    return _unique(names, grid.notes)


def _equals(cells: pa.ChunkedArray, text: str) -> NDArray[np.bool_]:
    if not is_text(cells):
        return cells.is_null().to_numpy() & (text == "")
    # Files joined end to end bring their byte-order marks along.
    trimmed = pc.utf8_trim(cells, " \t\u00a0\ufeff\x1a")
    return pc.equal(trimmed, text).fill_null(text == "").to_numpy()


def _has_values(column: pa.ChunkedArray) -> bool:
    return not (_equals(column[:1], "").all() and _equals(column, "").all())


def _rows_reading(columns: list[pa.ChunkedArray], cells: list[str]) -> NDArray[np.intp]:
    """The rows that consist of these cells. Each column looks only at the rows still in doubt."""
    pairs = sorted(zip(columns, cells, strict=True), key=lambda pair: is_text(pair[0]))
    rows = np.flatnonzero(_equals(*pairs[0]))
    for column, cell in pairs[1:]:
        if not len(rows):
            break
        rows = rows[_equals(column.take(rows), cell)]
    return rows


def _footer(columns: list[pa.ChunkedArray], last: NDArray[np.intp]) -> Iterable[tuple[int, str]]:
    """Totals and footnotes, from the bottom up, with their labels."""
    for row in last[::-1].tolist():
        values = [column[row].as_py() for column in columns]
        cells = [
            (place, str(value).strip()) for place, value in enumerate(values) if value is not None
        ]
        (place, label), *others = [(place, cell) for place, cell in cells if cell]
        if _TOTAL.fullmatch(label.rstrip(":")):
            is_footer = all(is_numeral(cell) for _, cell in others)
        else:
            is_note = not others and re.search(r"^(#|```)|[^\W\d].*[\s:]|\s.*[^\W\d]", label)
            is_footer = bool(is_note) and not is_numeral(label) and len(columns) > 2
        # A label that other rows have too is a level.
        if not is_footer or len(columns) == 1 or _equals(columns[place], label).sum() > 1:
            return
        yield row, label


def _unique(names: list[str], notes: list[str]) -> list[str]:
    taken, seen = set(names), {}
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
