"""Files as people save them, read into a DataFrame.

A format's reader gives a Grid of raw cells, `tidy` drops what is not data, and `convert` types each
column. docs/tables.md states the rules.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.data.attrs import attach
from logreg.data.reading.columns import Column, as_strings, convert
from logreg.data.reading.delimited import read_delimited
from logreg.data.reading.extent import OLD_EXCEL, ZIP
from logreg.data.reading.grid import MISSING, Grid
from logreg.data.reading.notes import Note
from logreg.data.reading.options import (
    DECIMALS,
    ENCODINGS,
    SEPARATORS,
    Reading,
    ReadOptions,
    Reserve,
)
from logreg.data.reading.parquet import PARQUET, read_parquet
from logreg.data.reading.tidy import tidy
from logreg.data.reading.workbook import read_workbook
from logreg.errors import InputError
from logreg.limits import FILE_MB, MB, check_file, check_table
from logreg.words import listed, quoted

__all__ = [
    "DECIMALS",
    "ENCODINGS",
    "MISSING",
    "SEPARATORS",
    "Note",
    "ReadOptions",
    "Reading",
    "read_bytes",
    "read_table",
]

_READERS = {ZIP: read_workbook, OLD_EXCEL: read_workbook, PARQUET: read_parquet}


def read_table(
    path_or_file: str | os.PathLike[str] | IO,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, text, Excel or Parquet, with numbers as numbers and missing cells as missing.

    Whatever is left as None is worked out from the content. Raises InputError, a ValueError, for a
    file that is no table, is ambiguous or is over a limit.
    """
    if isinstance(path_or_file, str | os.PathLike):
        path = Path(path_or_file).expanduser()
        try:
            check_file(path.stat().st_size)
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror}.") from error
    else:
        content = path_or_file.read(FILE_MB.value * MB + 1)
        if isinstance(content, str):
            content, encoding = content.encode(), "utf-8"
    options = ReadOptions(sheet, separator, decimal, encoding, header, skip_rows)
    return read_bytes(content, options).frame


def read_bytes(
    content: bytes, options: ReadOptions | None = None, reserve: Reserve = lambda size: None
) -> Reading:
    """Read a file's content, and say how it was read. `reserve` may refuse it beforehand."""
    check_file(len(content))
    try:
        read = _READERS.get(content[:4], read_delimited)
        grid = read(content, options or ReadOptions(), reserve)
        names = tidy(grid)
        check_table(len(grid.columns[0]), len(names))
        if grid.options.as_text:
            values = [as_strings(cells.fill_null("")) for cells in grid.columns]
        else:
            values = [column.values for column in _convert_all(grid, names)]
        frame = pd.DataFrame(dict(zip(names, values, strict=True)), copy=False)
        grid.columns.clear()
        first = (grid.options.skip_rows or 0) + bool(grid.header) + 1
        attach(frame, grid.notes, {}, np.arange(len(frame)) + first)
        kind = {ZIP: "xlsx", OLD_EXCEL: "xls", PARQUET: "parquet"}.get(content[:4], "text")
        notes, decimal = tuple(map(Note, grid.notes)), grid.options.decimal or "."
        return Reading(frame, grid.options, grid.sheets, notes, kind, decimal)
    finally:
        pa.default_memory_pool().release_unused()


def _convert_all(grid: Grid, names: list[str]) -> list[Column]:
    """Convert the columns, with one decimal mark for those that do not prove their own."""
    assumed = grid.options.decimal or "."

    def take(place: int) -> Column:
        column = convert(grid.columns[place], assumed)
        if not column.ambiguous:
            grid.columns[place] = None  # Its memory serves the next column.
        return column

    # Arrow and numpy release the GIL, but on short columns there is only Python to run.
    with ThreadPoolExecutor(min(4, pa.cpu_count()) if len(grid.columns[0]) > 50_000 else 1) as pool:
        columns = list(pool.map(take, range(len(names))))
    decimal = grid.options.decimal or _decimal_mark(grid, names, columns)
    if decimal != assumed:
        columns = [
            convert(cells, decimal) if column.ambiguous else column
            for cells, column in zip(grid.columns, columns, strict=True)
        ]
    grid.options = replace(grid.options, decimal=decimal)
    grid.notes += _column_notes(names, columns)
    return columns


def _decimal_mark(grid: Grid, names: list[str], columns: list[Column]) -> str:
    proven = {grid.proven_decimal, *(column.decimal for column in columns)} - {None}
    if len(proven) == 1:
        return str(proven.pop())
    doubtful = [(name, c) for name, c in zip(names, columns, strict=True) if c.ambiguous]
    for _, column in doubtful:
        if column.is_money:  # Prices have two decimals, so $1,500 is thousands.
            return "." if "," in str(column.ambiguous) else ","
    for name, column in doubtful:
        cell, separator = str(column.ambiguous), grid.options.separator
        # Semicolons come from countries that write 1.500 for thousands; commas from the others.
        if separator == ";" or ("," in cell and separator != ","):
            raise InputError(
                f"In the column {quoted(name)}, {quoted(cell)} could be a decimal or thousands, "
                "and nothing else in the file says which. Choose the decimal mark.",
            )
    return "."


def _column_notes(names: list[str], columns: list[Column]) -> list[str]:
    """One note a remark, however many columns share it."""
    sharing: dict[str, list[str]] = {}
    for name, column in zip(names, columns, strict=True):
        for remark in column.remarks:
            sharing.setdefault(remark, []).append(quoted(name))
    return [f"In {listed(shared, 3)}, {remark}." for remark, shared in sharing.items()]
