"""Where the table starts in a sheet or text file, and whether it has a header."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from statistics import median_high

import pyarrow as pa

from logreg.data.reading.grid import MISSING
from logreg.data.reading.numerals import Numerals, is_numeral
from logreg.data.reading.options import ReadOptions
from logreg.errors import InputError
from logreg.words import counted, quoted

SAMPLE_ROWS = 200
_JUDGED_COLUMNS = 100  # Enough to tell a header from data, however wide the table.
# One sure unit tells a row of units from a first row of unreadable numbers.
_UNIT = re.compile(
    r"[(\[].+[)\]]|.*[%$€£°/].*|-|[kmµc]?[glms]|lbs?|mmhg|usd|eur|gbp|(year|month|day|hour)s|min",
    re.IGNORECASE,
)

Row = list[str]


@dataclass(frozen=True)
class Layout:
    header: Row | None
    first_data_row: int
    options: ReadOptions  # With `header` and `skip_rows` resolved.
    notes: list[str]


def find_layout(sample: list[Row], options: ReadOptions) -> Layout:
    """`sample` is the file's first rows, empty ones included."""
    skipped = options.skip_rows or 0
    rows = {
        place: [cell.strip() for cell in row[:_JUDGED_COLUMNS]]
        for place, row in enumerate(sample)
        if place >= skipped and _filled(row)
    }
    if not rows:
        if skipped:
            raise InputError(f"No table is left below the first {skipped:,} rows.")
        raise InputError("The file is empty.")
    numeric = _numeric_columns(list(rows.values()))
    top = _top_row(rows, numeric) if options.skip_rows is None else min(rows)
    first, *below = (row for place, row in rows.items() if place >= top)
    header = _is_header(first, below, numeric) if options.header is None else options.header

    notes = []
    if titles := [row for row in sample[:top] if _filled(row)]:
        opening = quoted(" ".join(titles[0]))
        notes.append(f"Skipped {counted(len(titles), 'row')} above the table, from {opening}.")
    start = top + header
    if not header:
        notes.append("The first row is read as data, so the columns are named by their position.")
    elif start in rows and len(below) > 1 and _is_units(rows[start], numeric):
        notes.append(f"Skipped the row under the header, {quoted(' '.join(rows[start]))}.")
        start += 1
    resolved = replace(options, header=header, skip_rows=top)
    return Layout(sample[top] if header else None, start, resolved, notes)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_word(cell: str) -> bool:
    return cell not in MISSING and any(map(str.isalpha, cell)) and not is_numeral(cell)


def _numeric_columns(rows: list[Row]) -> set[int]:
    """Judged on the later rows, which are clear of titles and headers."""
    numeric = set()
    for place, column in enumerate(zip_longest(*rows[len(rows) // 2 :][-30:], fillvalue="")):
        cells = [cell for cell in column if cell not in MISSING]
        if 2 * sum(map(is_numeral, cells)) > len(cells):
            numeric.add(place)
    return numeric


def _over_numbers(row: Row, numeric: set[int]) -> Row:
    return [cell for place, cell in enumerate(row) if place in numeric and cell not in MISSING]


def _top_row(rows: dict[int, Row], numeric: set[int]) -> int:
    """The header, or the first row of data: whatever is above it fills fewer cells."""
    usual = median_high(map(_filled, rows.values()))
    top, fullest = None, 0
    for place, row in rows.items():
        filled = _filled(row)
        if re.match(r"#\s|##|//|```", row[0]) and filled < usual:
            continue
        over_numbers = _over_numbers(row, numeric)
        names_numbers = bool(over_numbers) and all(map(_is_word, over_numbers))
        # pandas and R leave the first name blank.
        wide_enough = 2 * filled > usual or (not row[0] and filled == len(row) - 1)
        if wide_enough and (top is None or (names_numbers and filled > fullest)):
            top = place
        fullest = max(fullest, filled)
        if fullest >= usual:
            break
    return min(rows) if top is None else top


def _is_header(first: Row, below: list[Row], numeric: set[int]) -> bool:
    numerals = [cell for cell in first if is_numeral(cell)]
    data = [row for row in below if row != first]  # A header may come again further down.
    names_over_numbers = votes = 0
    for place, (cell, *column) in enumerate(zip_longest(first, *data, fillvalue="")):
        if cell in MISSING:
            continue
        if place in numeric:
            names_over_numbers += _is_word(cell) and cell not in column
        elif cell in column:
            votes -= 1
        elif 2 * len(set(column)) <= len(column):  # Data would be one of the few levels below.
            votes += 1
    if not numerals:
        return names_over_numbers > 0 or -2 * votes < len(first)
    if names_over_numbers >= len(numerals):
        return True
    # Columns may be named 0, 1, 2, or by year or wavelength: such names run in order.
    values = Numerals(pa.array(numerals)).parse(".").tolist()
    steps = {later - earlier for earlier, later in pairwise(values)}
    evenly = len(steps) == 1 and min(steps) > 0 and all(map(str.isdecimal, numerals))
    if not evenly and (len(values) < 5 or min(steps) <= 0 <= max(steps)):
        return False
    counts_columns = values == list(range(len(first))) and (len(first) > 4 or _has_fractions(data))
    return counts_columns or votes + names_over_numbers > 0


def _has_fractions(rows: list[Row]) -> bool:
    return any(is_numeral(cell) and not cell.isdecimal() for row in rows for cell in row)


def _is_units(row: Row, numeric: set[int]) -> bool:
    """Units under the names of the numeric columns, or a ruled line under all the names."""
    if all(re.fullmatch(r"(:?[-=]{2,}:?)?", cell) for cell in row):
        return True
    over_numbers = _over_numbers(row, numeric)
    return (
        len(over_numbers) == _filled(row)
        and 2 * len(over_numbers) > len(numeric)
        and not any(map(is_numeral, over_numbers))
        and any(_UNIT.fullmatch(cell) for cell in over_numbers)
    )
