"""Files as people save them, read into a DataFrame.

A format's reader gives a Grid of raw cells, `tidy` finds what is not data, and `columns` types each
column. Every change leaves a Note. docs/tables.md states the rules.
"""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.data.attrs import attach
from logreg.data.reading.columns import as_written, convert_all, written_mark
from logreg.data.reading.formats import Unpacked, unpack
from logreg.data.reading.grid import MISSING, Grid
from logreg.data.reading.notes import Note, ReadingWarning, answer_note, gathered, sentences
from logreg.data.reading.options import (
    DECIMALS,
    ENCODINGS,
    SEPARATORS,
    Reading,
    ReadOptions,
    Reserve,
)
from logreg.data.reading.tidy import name_columns, not_data
from logreg.errors import InputError
from logreg.limits import FILE_MB, MB, check_file, check_table

__all__ = [
    "DECIMALS",
    "ENCODINGS",
    "MISSING",
    "SEPARATORS",
    "Note",
    "ReadOptions",
    "Reading",
    "ReadingWarning",
    "read_bytes",
    "read_table",
]


def read_table(
    path_or_file: str | os.PathLike[str] | IO,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    missing: Iterable[str | float] | None = None,
    day_first: bool | None = None,
    answers: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a table from text, a workbook, Parquet, or a file of SPSS, Stata, SAS or Weka.

    Whatever is left as None is worked out from the content. `frame.attrs["notes"]` says what was
    changed, and a note that loses data is also a ReadingWarning. Raises InputError, a ValueError,
    for a file that is no table, has ambiguous numbers or is over a limit.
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
    listed = ReadOptions.from_json({"missing": missing, "answers": answers})
    given = (sheet, separator, decimal, encoding, header, skip_rows, listed.missing, day_first)
    reading = read_bytes(content, ReadOptions(*given, listed.answers))
    for note in reading.notes:
        if note.asks and note.topic == "mark":
            raise InputError(f'{note} Choose the decimal mark, with decimal="." or decimal=",".')
    serious = [_with_remedy(note) for note in reading.notes if note.loses or note.asks]
    for sentence in sentences(serious):
        warnings.warn(sentence, ReadingWarning, stacklevel=2)
    return reading.frame


def read_bytes(
    content: bytes, options: ReadOptions | None = None, reserve: Reserve = lambda size: None
) -> Reading:
    """Read a file's content, and say how it was read. `reserve` may refuse it beforehand."""
    check_file(len(content))
    options = options or ReadOptions()
    try:
        file = unpack(content, reserve)
        unpacked, kind = 0 if file.content is content else len(file.content), file.format
        grid = _read_grid(file, options, lambda size: reserve(unpacked + size))
        del file
        dropped = not_data(grid)
        if dropped.all():
            raise InputError("The table has no rows of data.")
        kept = np.ones(grid.height, bool) if options.every_row else ~dropped
        if not kept.all():
            for place, cells in enumerate(grid.columns):
                grid.columns[place] = cells.filter(kept)
        names = name_columns(grid)
        check_table(grid.height, len(names))
        if options.as_text:
            values, styles = list(map(as_written, grid.columns)), {}
            decimal = written_mark(grid, names)
        else:
            columns, decimal = convert_all(grid, names)
            values = [column.values for column in columns]
            styles = {name: column.style for name, column in zip(names, columns, strict=True)}
            grid.notes += [note for column in columns for note in column.notes]
        notes = (*gathered(grid.notes), *(answer_note(*answer) for answer in options.answers))
        frame = pd.DataFrame(dict(zip(names, values, strict=True)), copy=False)
        attach(frame, sentences(notes), styles, grid.first_row + np.flatnonzero(kept))
        extra = tuple(np.flatnonzero(dropped[kept]).tolist())
        return Reading(frame, grid.options, grid.sheets, notes, kind, decimal, extra)
    finally:
        pa.default_memory_pool().release_unused()


def _read_grid(file: Unpacked, options: ReadOptions, reserve: Reserve) -> Grid:
    """The file's raw cells. Each format's library is loaded only when such a file arrives."""
    if file.format in ("xlsx", "xls", "ods"):
        from logreg.data.reading.workbook import read_workbook

        return read_workbook(file, options, reserve)
    if file.format in ("spss", "stata", "sas"):
        from logreg.data.reading.statistical import read_statistical

        return read_statistical(file, options, reserve)
    if file.format == "parquet":
        from logreg.data.reading.parquet import read_parquet

        return read_parquet(file.content, options, reserve)
    from logreg.data.reading.arff import read_arff
    from logreg.data.reading.delimited import read_delimited

    read = read_arff if file.format == "arff" else read_delimited
    return read(file.content, options, reserve)


def _with_remedy(note: Note) -> Note:
    if note.topic == "dates" and note.asks:
        return replace(note, text=f"{note} The column stays text until you pass day_first=.")
    if not note.offers:
        return note
    remedy = f"To decide otherwise, pass answers={ {note.key: note.offers[-1]}!r}."
    return replace(note, text=f"{note} {remedy}")
