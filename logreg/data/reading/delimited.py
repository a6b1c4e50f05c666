"""CSV and its relatives. Arrow parses a regular file; pandas, which forgives more, the others."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from logreg.data.reading.dialect import Dialect, find_dialect, first_rows, out_of_one_column
from logreg.data.reading.formats import check_text
from logreg.data.reading.grid import (
    MISSING,
    Cells,
    Grid,
    has_values,
    is_text,
    reads,
    rows_reading,
)
from logreg.data.reading.layout import SAMPLE_ROWS, Row, find_layout, opens_table
from logreg.data.reading.notes import Note
from logreg.data.reading.numerals import Numerals, are_lists
from logreg.data.reading.options import ENCODINGS, ReadOptions, Reserve
from logreg.data.reading.quotes import StrayQuotes, unbalanced_lines
from logreg.data.reading.text import to_utf8, wrong_encoding
from logreg.errors import InputError
from logreg.limits import MB, check_table
from logreg.threads import map_columns
from logreg.words import counted, quoted

_PLAIN = {mark: re.compile(rf"-?(\d*+[{mark}])?\d++([eE][-+]?\d+)?") for mark in ".,"}
_LINE_END = re.compile(b"\n")
_COULD_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def read_delimited(content: bytes, options: ReadOptions, reserve: Reserve) -> Grid:
    content, encoding = to_utf8(content, options.encoding, reserve)
    check_text(content)
    lines = out_of_one_column(content, reserve)
    grid = read_cells(lines or content, find_dialect(lines or content, options), options, reserve)
    if lines:
        grid.notes.insert(0, Note("Each row stood whole in one cell, and is split into columns."))
    _unwrap(grid)
    grid.options = replace(grid.options, encoding=encoding)
    grid.notes[:0] = encoding_notes(content, encoding)
    return grid


def _unwrap(grid: Grid) -> None:
    """Take off single quotes that the parser left around every name, or every cell of a column."""
    wrapped = re.compile(r"^\s*'(.*)'\s*$")
    if grid.header and all(map(wrapped.match, filter(None, grid.header))):
        grid.header = [wrapped.sub(r"\1", name) for name in grid.header]
    for place, cells in enumerate(grid.columns):
        first = list(filter(None, cells.values[:5].to_pylist())) if is_text(cells.values) else []
        if len(first) > 1 and all(map(wrapped.match, first)):
            bare = pc.replace_substring_regex(cells.values, wrapped.pattern, r"\1")
            grid.columns[place] = Cells(bare)


def encoding_notes(utf8: bytes, encoding: str) -> list[Note]:
    """Any encoding but UTF-8 is shown, with a word by which to judge it."""
    if encoding == "utf-8":
        return []
    word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", utf8[: MB // 16].decode(errors="ignore"))
    example = f", which gives {quoted(word[0])}" if word else ""
    return [Note(f"The text is read as {ENCODINGS.get(encoding, encoding)}{example}.", "encoding")]


def read_cells(content: bytes, dialect: Dialect, options: ReadOptions, reserve: Reserve) -> Grid:
    """The header and raw cells of delimited text in UTF-8."""
    unbalanced, strays = unbalanced_lines(content, dialect.quote), list[str]()
    if unbalanced and dialect.separator != " " and not options.answer("quotes"):
        reserve(2 * len(content))
        content, strays = StrayQuotes(content, dialect).mended(unbalanced)
    rows, offsets = first_rows(content, dialect, SAMPLE_ROWS + (options.skip_rows or 0))
    grid = find_layout(rows, replace(options, sheet=None, separator=dialect.separator))
    if strays:
        text = f"Kept a stray quotation mark as text in {counted(len(strays), 'cell')}, such as"
        grid.notes.append(Note(f"{text} {quoted(strays[0])}.", "quotes", ("keep",)))
    start, end = offsets[grid.first_row - 1], len(content)
    while end > start and content[end - 1] in b"\r\n":
        end -= 1
    body = pa.py_buffer(content)[start : end + 1]
    sample = [row for row in rows[grid.first_row - 1 :] if any(row)]
    if grid.header and _has_wider_table(sample, grid.header):  # As a spreadsheet would pad it.
        grid.header += [""] * (max(map(len, sample)) - len(grid.header))
    widths = Counter(map(len, sample)).most_common(1)
    width = widths[0][0] if widths else len(grid.header or ())

    # Lines are counted exactly; the sample says how many of them are rows.
    line_end = b"\n" if b"\n" in content[start : offsets[-1]] else b"\r"
    sample_lines = max(1, content.count(line_end, start, offsets[-1]))
    lines = _count(body, line_end)
    row_count = round(lines * min(1, len(sample) / sample_lines))
    check_table(row_count, width)

    # Arrow would take a quote after a space as text.
    has_quotes = content.find(dialect.quote.encode(), start) >= 0
    spaced_quotes = has_quotes and f"{dialect.separator} {dialect.quote}".encode() in content
    regular = dialect.separator != " " and not spaced_quotes
    parsing = csv.ParseOptions(
        delimiter=dialect.separator,
        quote_char=dialect.quote,
        newlines_in_values=bool(unbalanced),
        ignore_empty_lines=False,
    )
    decimal, typed = _fraction_columns(sample, width, dialect.separator)
    text_bytes = 2 * len(body) + 24 * lines * width  # Parsed, trimmed and converted.
    answered = {key.partition(":")[2] for key, _ in options.answers} - {""}
    typed -= {place for place, name in enumerate(grid.header or ()) if name in answered}
    if regular and typed and not options.as_text:
        typed_bytes = (16 if unbalanced else 10) * lines * len(typed)
        reserve(typed_bytes + text_bytes * (width - len(typed)) // width + min(len(body), 64 * MB))
        arrays = {place: np.empty(lines + 2) for place in typed}
        grid.columns = _parse_regular(body, parsing, width, arrays, decimal)
        del arrays
        # A typed cell no longer tells a blank from NA, and only a row of blanks is to be dropped.
        blank = len(rows_reading(grid.columns, [""] * width)) if grid.columns else -1
        if blank == 0 or blank == _empty_lines(content, start, end):
            return _fit_header(grid)
        grid.columns = []
    reserve(text_bytes)
    if regular:
        grid.columns = _parse_regular(body, parsing, width, {}, decimal)
    if not grid.columns:
        width = max(width, len(grid.header or ()))
        widest = max([width, *map(len, sample)]) + 1
        check_table(lines, widest - 1)
        grid.columns = _parse_irregular(body, dialect, width, widest, grid.first_row)
        if any(len(row) < width for row in sample) or (regular and lines > len(rows)):
            grid.notes.append(Note("Any row with too few cells is read as ending in blank ones."))
    return _fit_header(grid)


def _has_wider_table(sample: list[Row], header: Row) -> bool:
    """Whether the first row that is longer than the header opens another table."""
    start = next((place for place, row in enumerate(sample) if len(row) > len(header)), 0)
    if start < 2:
        return False
    widest = max(map(len, sample))
    rows = [row + [""] * (widest - len(row)) for row in sample]
    return opens_table(rows[start:], rows[:start], header)


def _count(body: pa.Buffer, byte: bytes) -> int:
    """How often the byte occurs, found three times as quickly as by bytes.count."""
    values = np.frombuffer(body, np.uint8)
    blocks = (values[start : start + MB // 4] for start in range(0, len(values), MB // 4))
    return sum(int(np.count_nonzero(block == ord(byte))) for block in blocks)


def _empty_lines(content: bytes, start: int, end: int) -> int:
    return sum(content.count(pair, max(start - 1, 0), end) for pair in (b"\n\n", b"\n\r", b"\r\r"))


def _fraction_columns(sample: list[Row], width: int, separator: str) -> tuple[str, set[int]]:
    """The decimal mark and the columns of plain fractions, which Arrow converts as it parses.

    Whole numbers are left as text, since a later one may be an ID that a float would change.
    """
    found: dict[str, set[int]] = {mark: set() for mark in _PLAIN}
    rows = sample[: 40 if width > 100 else None]
    for place, column in zip(range(width), zip_longest(*rows, fillvalue=""), strict=False):
        cells = [cell for cell in column if cell not in MISSING]
        for mark, plain in _PLAIN.items():
            marked = [cell for cell in cells if mark in cell]
            if mark == separator or len(marked) < 2 or not all(map(plain.fullmatch, cells)):
                continue
            doubts = sum(_COULD_BE_THOUSANDS.fullmatch(cell) is not None for cell in marked)
            proven = 2 * doubts < len(marked) or Numerals(pa.array(cells)).proven_mark(2) == mark
            if proven and not are_lists(set(cells)):
                found[mark].add(place)
    return max(found.items(), key=lambda item: len(item[1]))


def _parse_regular(
    body: pa.Buffer, parsing: csv.ParseOptions, width: int, typed: dict[int, NDArray], decimal: str
) -> list[Cells]:
    """The columns, or none if a row has another width or a `typed` cell is no number.

    The typed columns go into the given arrays a piece at a time, so Arrow never holds a full copy.
    """
    types = {str(place): pa.float64() if place in typed else pa.string() for place in range(width)}
    # Blocks of a few rows would cut a wide table into very many chunks.
    reading = csv.ReadOptions(column_names=list(types), block_size=max(MB, 4096 * width))
    converting = csv.ConvertOptions(column_types=types, null_values=MISSING, decimal_point=decimal)
    chunks: list[list[pa.Array]] = [[] for _ in types]
    start = rows = 0

    def keep(piece: pa.Table, rows: int, place: int) -> None:
        if place in typed:
            parts = [chunk.to_numpy(zero_copy_only=False) for chunk in piece[place].chunks]
            np.concatenate(parts, out=typed[place][rows : rows + len(piece)])
        else:
            chunks[place] += piece[place].chunks

    try:
        while start < len(body):
            line_end = _LINE_END.search(body, start + 24 * reading.block_size)
            # Inside quotes, a line end would be no place to cut.
            end = line_end.end() if line_end and not parsing.newlines_in_values else len(body)
            piece = csv.read_csv(body[start:end], reading, parsing, converting)
            map_columns(partial(keep, piece, rows), range(width), len(piece))
            start, rows = end, rows + len(piece)
    except ValueError:  # Arrow's, or numpy's if mixed line ends make more rows than were counted.
        return []
    return [
        Cells(pa.chunked_array([typed[place][:rows]]), decimal=decimal)
        if place in typed
        else Cells(pa.chunked_array(parts, pa.string()))
        for place, parts in enumerate(chunks)
    ]


def _parse_irregular(
    body: pa.Buffer, dialect: Dialect, width: int, widest: int, first_row: int
) -> list[Cells]:
    """The columns, with short rows padded. A long row is refused: its cells may be misplaced."""
    try:
        frame = pd.read_csv(
            pa.BufferReader(body),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            quotechar=dialect.quote,
            names=range(widest),
            dtype="str",
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except UnicodeError:
        raise wrong_encoding("utf-8") from None
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _long_row(first_row + int(line[1]) - 1) from None
        raise InputError(
            f"A cell opens with a quotation mark ({dialect.quote}) that is never closed. Remove or "
            "close it."
        ) from None
    columns = [pa.chunked_array(column) for _, column in frame.items()]
    fitting = np.logical_and.reduce([reads(column, "") for column in columns[width:]])
    if not fitting.all():
        raise _long_row(first_row + int(fitting.argmin()))
    return list(map(Cells, columns[:width]))


def _long_row(line: int) -> InputError:
    return InputError(
        f"Row {line:,} of the file has more cells than the table has columns. Put quotation marks "
        "around any cell that contains the separator, or choose another separator. If a second "
        "table starts there, move it to a file of its own.",
    )


def _fit_header(grid: Grid) -> Grid:
    """Give the header one name a column."""
    header, columns = grid.header, grid.columns
    if header is None or not grid.height:
        return grid
    unnamed, first = list(filter(has_values, columns[len(header) :])), columns[0].values
    # R writes no name, and no separator, over its row names.
    if len(unnamed) == 1 and is_text(first) and _never_repeats(first):
        header = ["", *header]
        grid.notes.append(Note("The header is one name short, so the first column is row names."))
    elif unnamed:
        raise InputError(
            f"The header has {len(header)} names, but the rows have {len(columns)} cells. Add the "
            "missing names, quote the cells that contain the separator, or choose another one.",
        )
    blank = Cells(pa.chunked_array([pa.repeat("", grid.height)]))
    grid.header = header + [""] * (len(columns) - len(header))
    grid.columns += [blank] * (len(header) - len(columns))
    return grid


def _never_repeats(cells: pa.ChunkedArray) -> bool:
    filled = cells.filter(~reads(cells, ""))
    return len(filled.unique()) == len(filled)
