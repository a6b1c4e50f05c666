"""CSV and its relatives. Arrow parses a regular file; pandas, which forgives more, the others."""

import re
from collections import Counter
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from logreg.data.reading.grid import MISSING, Grid, has_values, is_text, reads, rows_reading
from logreg.data.reading.layout import SAMPLE_ROWS, Row, find_layout
from logreg.data.reading.options import ReadOptions, Reserve
from logreg.data.reading.text import Head, to_utf8, wrong_encoding
from logreg.errors import InputError
from logreg.limits import MB, check_table

_PLAIN = {mark: re.compile(rf"-?\d*[{mark}]?\d+([eE][-+]?\d+)?") for mark in ".,"}
_LINE_END = re.compile(b"\n")
_COULD_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def read_delimited(content: bytes, options: ReadOptions, reserve: Reserve) -> Grid:
    content, encoding = to_utf8(content, options.encoding, reserve)
    head = Head(content, SAMPLE_ROWS + (options.skip_rows or 0))
    separator = options.separator or head.separator(options.skip_rows or 0)
    rows, offsets = head.rows(separator)
    layout = find_layout(rows, replace(options, sheet=None, encoding=encoding, separator=separator))
    header, start = layout.header, offsets[layout.first_data_row]
    sample = [row for row in rows[layout.first_data_row :] if any(row)]
    widths = Counter(map(len, sample)).most_common(1)
    width = widths[0][0] if widths else len(header or ())
    body = pa.py_buffer(content)[start:]

    # Lines are counted exactly; the sample says how many of them are rows.
    line_end = b"\n" if b"\n" in content[start : offsets[-1]] else b"\r"
    sample_lines = max(1, content.count(line_end, start, offsets[-1]))
    lines = _count(body, line_end)
    row_count = round(lines * min(1, len(sample) / sample_lines))
    check_table(row_count, width)

    grid = Grid(header, [], layout.options, layout.notes)
    quotes = _count(body, b'"') if content.find(b'"', start) >= 0 else 0
    # Arrow would take a quote after a space as text, and let an unclosed one swallow the file.
    spaced_quotes = quotes and f'{separator} "'.encode() in content
    regular = separator != " " and quotes % 2 == 0 and not spaced_quotes
    decimal, typed = _fraction_columns(sample, width, separator)
    text_bytes = 2 * len(body) + 24 * row_count * width  # Parsed, trimmed and converted.
    if regular and typed and not options.as_text:
        typed_bytes = (16 if quotes else 10) * lines * len(typed)
        reserve(typed_bytes + text_bytes * (width - len(typed)) // width + min(len(body), 64 * MB))
        arrays = {place: np.empty(lines + 1) for place in typed}
        grid.columns = _parse_regular(body, separator, width, bool(quotes), arrays, decimal)
        del arrays
        # A typed cell no longer tells a blank from NA, and only a row of blanks is to be dropped.
        if grid.columns and not len(rows_reading(grid.columns, [""] * width)):
            grid.proven_decimal = decimal
            return _fit_header(grid)
        grid.columns = []
    reserve(text_bytes)
    if regular:
        grid.columns = _parse_regular(body, separator, width, bool(quotes), {}, decimal)
    if not grid.columns:
        width = max(width, len(header or ()))
        first_line = content.count(line_end, 0, start) + 1
        widest = max([width, *map(len, sample)]) + 1
        check_table(lines, widest - 1)
        grid.columns = _parse_irregular(body, separator, width, widest, first_line)
        if regular or any(len(row) < width for row in sample):
            grid.notes.append("Rows with too few cells are read as ending in blank ones.")
    return _fit_header(grid)


def _count(body: pa.Buffer, byte: bytes) -> int:
    """Three times as quick as bytes.count."""
    values = np.frombuffer(body, np.uint8)
    blocks = (values[start : start + MB // 4] for start in range(0, len(values), MB // 4))
    return sum(int(np.count_nonzero(block == ord(byte))) for block in blocks)


def _fraction_columns(sample: list[Row], width: int, separator: str) -> tuple[str, set[int]]:
    """The decimal mark and the columns of plain fractions, which Arrow converts as it parses.

    Whole numbers are left as text, since a later one may be an ID that a float would change.
    """
    found: dict[str, set[int]] = {mark: set() for mark in _PLAIN}
    for place, column in zip(range(width), zip_longest(*sample[:40], fillvalue=""), strict=False):
        cells = [cell for cell in column if cell not in MISSING]
        for mark, plain in _PLAIN.items():
            proof = (mark in cell and not _COULD_BE_THOUSANDS.fullmatch(cell) for cell in cells)
            if mark != separator and any(proof) and all(map(plain.fullmatch, cells)):
                found[mark].add(place)
    return max(found.items(), key=lambda item: len(item[1]))


def _parse_regular(
    body: pa.Buffer,
    separator: str,
    width: int,
    quotes: bool,
    typed: dict[int, NDArray],
    decimal: str,
) -> list[pa.ChunkedArray]:
    """No columns if any row has another width, or a `typed` column has a cell that is no number.

    The typed columns go into the given arrays a piece at a time, so Arrow never holds a full copy.
    """
    types = {str(place): pa.float64() if place in typed else pa.string() for place in range(width)}
    # Blocks of a few rows would cut a wide table into very many chunks.
    reading = csv.ReadOptions(column_names=list(types), block_size=max(MB, 4096 * width))
    parsing = csv.ParseOptions(delimiter=separator, newlines_in_values=quotes)
    converting = csv.ConvertOptions(column_types=types, null_values=MISSING, decimal_point=decimal)
    chunks: list[list[pa.Array]] = [[] for _ in types]
    start = rows = 0
    try:
        while start < len(body):
            # Inside quotes, a line end would be no place to cut.
            line_end = None if quotes else _LINE_END.search(body, start + 24 * reading.block_size)
            end = line_end.end() if line_end else len(body)
            piece = csv.read_csv(body[start:end], reading, parsing, converting)
            for place, column in enumerate(piece.columns):
                if place in typed:
                    parts = [chunk.to_numpy(zero_copy_only=False) for chunk in column.chunks]
                    np.concatenate(parts, out=typed[place][rows : rows + len(piece)])
                else:
                    chunks[place] += column.chunks
            start, rows = end, rows + len(piece)
    except ValueError:  # Arrow's, or numpy's if mixed line ends make more rows than were counted.
        return []
    for place, values in typed.items():
        chunks[place] = [pa.array(values[:rows])]
    return [pa.chunked_array(*pair) for pair in zip(chunks, types.values(), strict=True)]


def _parse_irregular(
    body: pa.Buffer, separator: str, width: int, widest: int, first_line: int
) -> list[pa.ChunkedArray]:
    """Short rows are padded. A long row is refused, as its cells may be in the wrong columns."""
    try:
        frame = pd.read_csv(
            pa.BufferReader(body),
            sep=r"\s+" if separator == " " else separator,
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
            raise _long_row(first_line + int(line[1]) - 1) from None
        raise InputError(
            'A cell opens with a quotation mark (") that is never closed. Remove or close it.'
        ) from None
    columns = [pa.chunked_array(column) for _, column in frame.items()]
    fitting = np.logical_and.reduce([reads(column, "") for column in columns[width:]])
    if not fitting.all():
        raise _long_row(first_line + int(fitting.argmin()))
    return columns[:width]


def _long_row(line: int) -> InputError:
    return InputError(
        f"Row {line:,} of the file has more cells than the table has columns. Put quotation marks "
        "around any cell that contains the separator, or choose another separator.",
    )


def _fit_header(grid: Grid) -> Grid:
    """Give the header one name a column."""
    header, columns = grid.header, grid.columns
    if header is None or not len(columns[0]):
        return grid
    unnamed = list(filter(has_values, columns[len(header) :]))
    # R writes no name, and no separator, over its row names.
    if len(unnamed) == 1 and is_text(columns[0]) and len(columns[0].unique()) == len(columns[0]):
        header = ["", *header]
        grid.notes.append("The header is one name short, so the first column is read as row names.")
    elif unnamed:
        raise InputError(
            f"The header has {len(header)} names, but the rows have {len(columns)} cells. Add the "
            "missing names, quote the cells that contain the separator, or choose another one.",
        )
    grid.columns += [
        pa.chunked_array([pa.repeat("", len(columns[0]))]) for _ in header[len(columns) :]
    ]
    grid.header = header + [""] * (len(columns) - len(header))
    return grid
