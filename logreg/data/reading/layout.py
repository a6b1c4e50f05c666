"""Where the table starts in a sheet or text file, and which of its rows name the columns."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise, zip_longest
from statistics import median_high

import numpy as np
import pyarrow as pa

from logreg.data.reading.beside import other_blocks
from logreg.data.reading.dates import look_like_dates
from logreg.data.reading.grid import MISSING, NO_ANSWER, PADDING, Grid
from logreg.data.reading.notes import Note
from logreg.data.reading.number_grammar import is_numeral, mostly_numerals, shape_of
from logreg.data.reading.numerals import Numerals
from logreg.data.reading.options import ReadOptions
from logreg.errors import InputError
from logreg.words import counted, quoted

SAMPLE_ROWS = 200
JUDGED_COLUMNS, JUDGED_LETTERS = 100, 200  # Enough to tell a header from data.
_MOST_HEADER_ROWS = 4
_YEAR = re.compile(r"(19|20)\d\d")
_HUNDREDS = re.compile(r"\d{3}|\d+[ ,.]\d{3}$")
_UNIT = re.compile(
    r"[(\[].+[)\]]|.*[%$€£°/].*|-|[kmµc]?[glms]|lbs?|mmhg|usd|eur|gbp|(year|month|day|hour)s|min",
    re.IGNORECASE,
)
# What survey tools put under a question, in place of a name.
_FILLER = re.compile(r'(open-ended )?response|\{"ImportId".*', re.IGNORECASE)
_NO_VALUE = re.compile(rf"{NO_ANSWER}|none|[-–—.]+|#.*", re.IGNORECASE)

Row = list[str]


def find_layout(sample: list[Row], options: ReadOptions) -> Grid:
    """A grid with all but its columns. `sample` is the file's first rows, empty ones included."""
    skipped = options.skip_rows or 0
    rows = {
        place: [cell.strip(PADDING)[:JUDGED_LETTERS] for cell in row[:JUDGED_COLUMNS]]
        for place, row in enumerate(sample)
        if place >= skipped and _filled(row)
    }
    if not rows:
        if skipped:
            raise InputError(f"No table is left below the first {skipped:,} rows.")
        raise InputError("The file is empty.")
    rows = _without_side_tables(rows)
    numeric = _numeric_columns(list(rows.values()))
    top = min(rows)
    if options.skip_rows is None:
        top = _top_row(rows, numeric)
        top -= _completes(rows.get(top - 1, []), rows[top])
    places = [place for place in rows if place >= top]
    table = [rows[place] for place in places]
    depth = 1 if options.header is False else _header_depth(table, numeric)
    header = options.header
    if header is None:
        header = depth > 1 or _is_header(table[0], table[1:], numeric)
    if options.answer("header rows"):
        depth = 1

    grid = Grid(None, [], replace(options, header=header, skip_rows=top), first_row=top + 1)
    if titles := [row for row in sample[:top] if _filled(row)]:
        text = f"Skipped {counted(len(titles), 'row')} above the table, from {_opening(titles[0])}."
        blank = f" With empty ones, that is {top:,}." if top > len(titles) else ""
        is_table = sum(_filled(row) > 2 for row in titles) > _MOST_HEADER_ROWS
        grid.notes.append(Note(text + blank, "skip_rows", loses=is_table))
    if not header:
        text = "The first row is read as data, so the columns are named by their position."
        grid.notes.append(Note(text, "header"))
        return grid
    grid.header = _names([sample[place] for place in places[:depth]])
    grid.first_row = places[depth - 1] + 2
    if depth > 1:
        text = (
            f"The header goes on for {counted(depth - 1, 'more row')}, from {_opening(table[1])}."
        )
        # Lone words could also be a case of rare levels.
        lone_words = not any(" " in cell or _FILLER.match(cell) for cell in table[1])
        grid.notes.append(Note(text, "header rows", ("keep",), loses=lone_words))
    return grid


def opens_table(block: list[Row], above: list[Row], header: Row) -> bool:
    """Whether the rows after a gap have, below any titles, a header that is not the table's own."""
    numeric = _numeric_columns(above)
    for place, (row, following) in enumerate(pairwise(block[: _MOST_HEADER_ROWS + 1])):
        names = [cell.casefold() for cell in row if cell]
        if is_header_again(row, header):
            return False
        # pandas and R leave the first name blank.
        if len(names) + (not row[0]) < max(2, _filled(following)) or _filled(following) < 2:
            continue
        columns = zip(*block[place:], strict=True)
        if len(set(names)) < len(names) or any(name and name in rest for name, *rest in columns):
            return False
        # Years may be names too, but only a word shows that the row is no data.
        words = [
            "" if _YEAR.fullmatch(cell) and not _YEAR.fullmatch(upper) else cell
            for cell, upper in zip(row, above[-1], strict=True)
        ]
        # In a table of two columns, a name and one odd word may well be a case.
        one_will_do = max(len(names), *map(_filled, above)) > 2
        return _is_unlike_data(words, above, numeric, spanned=one_will_do)
    return False


def is_header_again(row: Row, header: Row) -> bool:
    """Whether the row has the header's names, in any letter case."""
    ours, theirs = ([name.strip(PADDING).casefold() for name in r if name] for r in (row, header))
    return ours == theirs


def _without_side_tables(rows: dict[int, Row]) -> dict[int, Row]:
    """The rows, blank where another table stands beside: its header may be on any of them."""
    filled = [np.array(list(map(bool, cells))) for cells in zip_longest(*rows.values())]
    blocks = other_blocks(filled, [""] * len(filled))
    beside = {place for block, apart in blocks if apart and len(block) > 1 for place in block}
    if not beside:
        return rows
    own = {n: ["" if at in beside else c for at, c in enumerate(row)] for n, row in rows.items()}
    return {place: row for place, row in own.items() if any(row)}


def _filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _opening(row: Row) -> str:
    return quoted(" ".join(row)[: 10 * JUDGED_LETTERS])


def _is_word(cell: str) -> bool:
    return cell not in MISSING and any(map(str.isalpha, cell)) and not is_numeral(cell)


def _numeric_columns(rows: list[Row]) -> set[int]:
    """The columns that are numbers in the later rows, which are clear of titles and headers."""
    columns = enumerate(zip_longest(*rows[len(rows) // 2 :][-30:], fillvalue=""))
    return {at for at, cells in columns if mostly_numerals([c for c in cells if c not in MISSING])}


def _top_row(rows: dict[int, Row], numeric: set[int]) -> int:
    """The header, or the first row of data: whatever is above it fills fewer cells."""
    usual = median_high(map(_filled, rows.values()))
    top, fullest = None, 0
    for place, row in rows.items():
        filled = _filled(row)
        if re.match(r"#\s|##|//|```", row[0]) and filled < usual:
            continue
        over_numbers = [
            cell for at, cell in enumerate(row) if at in numeric and cell not in MISSING
        ]
        names_numbers = bool(over_numbers) and all(map(_is_word, over_numbers))
        # pandas and R leave the first name blank.
        wide_enough = 2 * filled > usual or (not row[0] and filled == len(row) - 1)
        if wide_enough and (top is None or (names_numbers and filled > fullest)):
            top = place
        fullest = max(fullest, filled)
        if fullest >= usual:
            break
    return min(rows) if top is None else top


def _completes(above: Row, names: Row) -> bool:
    """Whether the row above is no title, as it gives names that are lacking or not told apart."""
    if _filled(above) < 2 or any(cell.endswith(":") for cell in above):
        return False
    filled = list(filter(None, names))
    if any(map(_FILLER.fullmatch, filled)):
        return True
    if len(above) != len(names) or mostly_numerals(filled):
        return False
    lacking = any(upper and not name for upper, name in zip(above, names, strict=True))
    return lacking or len(set(filled)) < len(filled)


def _header_depth(table: list[Row], numeric: set[int]) -> int:
    """How many rows a header would take: the first, and those after it that are unlike the data."""
    for place, row in enumerate(table[:_MOST_HEADER_ROWS]):
        if place and row[0].startswith('{"ImportId"'):  # The last that Qualtrics writes.
            return place + 1
    if mostly_numerals(list(filter(None, table[0]))):
        return 1
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(table) - 2) and _is_unlike_data(
        table[depth], table[depth + 1 :], numeric, spanned=_spans(table[0], table[depth])
    ):
        depth += 1
    return depth


def _spans(upper: Row, lower: Row) -> bool:
    """Whether an upper name stands over several lower cells, by repeating or by leaving gaps."""
    names = [name for name, cell in zip(upper[1:], lower[1:], strict=False) if cell]
    return "" in names or len(set(names)) < len(names)


def _is_unlike_data(row: Row, below: list[Row], numeric: set[int], *, spanned: bool) -> bool:
    """Whether a row has words where numbers, dates or a few levels belong."""
    if all(re.fullmatch(r"(:?[-=]{2,}:?)?", cell) for cell in row):  # A ruled line.
        return True
    over_numbers, over_levels, fitting = [], [], 0
    for place, (cell, *column) in enumerate(zip_longest(row, *below, fillvalue="")):
        levels = Counter(each.casefold() for each in column if each not in MISSING)
        if cell in MISSING or not levels or (cell != "-" and _NO_VALUE.fullmatch(cell)):
            continue
        if cell.casefold() in levels:
            fitting += len(levels) > 1  # A tick box's one answer is also its name.
        elif place in numeric or look_like_dates(list(levels)[-10:]):
            is_value = shape_of(cell).marks or look_like_dates([cell])
            fitting += bool(is_value)
            over_numbers += [] if is_value else [cell]
        elif 10 * list(levels.values()).count(1) <= max(levels.total(), 10 * (len(below) > 8)):
            over_levels.append(cell)
    unlike = [cell for cell in over_numbers + over_levels if cell != "-"]
    if 10 * fitting > len(unlike):
        return False
    if any(map(_FILLER.fullmatch, row)):
        return True
    only_over_numbers = len(over_numbers) == _filled(row) and 2 * _filled(row) > len(numeric)
    if only_over_numbers and any(map(_UNIT.fullmatch, over_numbers)):
        return True
    if spanned and unlike:
        return True
    if not over_numbers and not any(" " in cell for cell in unlike):
        # Or else they are rare levels.
        return len(below) >= 20 and len(set(unlike)) == len(row) > 1
    return len(set(unlike)) > 1 and (len(below) > 8 or all(" " in cell for cell in unlike))


def _names(tiers: list[Row]) -> Row:
    """The first row's names. Where one spans several columns, the second row tells them apart."""
    upper = [name.strip(PADDING) for name in tiers[0]]
    if len(tiers) == 1:
        return upper
    lower = ["" if _FILLER.fullmatch(name) else name.strip(PADDING) for name in tiers[1]]
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    spanning = [""]
    for top, bottom in pairs:
        spanning.append(top or (spanning[-1] if bottom else ""))
    uses = Counter(spanning)
    return [
        ": ".join(filter(None, (group, bottom))) if not top or uses[group] > 1 else top
        for (top, bottom), group in zip(pairs, spanning[1:], strict=True)
    ]


def _is_header(first: Row, below: list[Row], numeric: set[int]) -> bool:
    numerals = [cell for cell in first if is_numeral(cell)]
    data = [row for row in below if row != first]  # A header may come again further down.
    names_over_numbers = years_over_others = votes = 0
    for place, (cell, *column) in enumerate(zip_longest(first, *data, fillvalue="")):
        if cell in MISSING:
            continue
        if _YEAR.fullmatch(cell):
            years_over_others += 2 * sum(map(bool, map(_YEAR.fullmatch, column))) < len(column)
            votes += len(column) > 8 and not any(map(_HUNDREDS.match, column))
        elif place in numeric:
            names_over_numbers += _is_word(cell) and cell not in column
        elif cell in column:
            votes -= 1
        elif 2 * len(set(column)) <= len(column):  # Data would be one of the few levels below.
            votes += 1
    if not numerals:
        return names_over_numbers > 0 or -2 * votes < len(first)
    if names_over_numbers >= len(numerals):
        return True
    # Columns may be named by year. One such number alone may also be a measurement.
    years = list(filter(_YEAR.fullmatch, numerals))
    if len(set(years)) == len(numerals) and votes >= 0:
        signs = votes + names_over_numbers
        if 2 * years_over_others > len(years) > (signs == 0) or (signs and len(years) > 2):
            return True
    # Or they are named 0, 1, 2, or by wavelength: such names run in order.
    values = Numerals(pa.array(numerals)).parse(".", "").values.tolist()
    steps = {later - earlier for earlier, later in pairwise(values)}
    evenly = len(steps) == 1 and min(steps) > 0 and all(map(str.isdecimal, numerals))
    if not evenly and (len(values) < 5 or min(steps) <= 0 <= max(steps)):
        return False
    counts_columns = values == list(range(len(first))) and (len(first) > 4 or _has_fractions(data))
    return counts_columns or votes + names_over_numbers > 0


def _has_fractions(rows: list[Row]) -> bool:
    return any(is_numeral(cell) and not cell.isdecimal() for row in rows for cell in row)
