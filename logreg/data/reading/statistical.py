"""The files of SPSS, Stata and SAS, with their value labels and declared missing values."""

import io
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from logreg.data.reading.choices import ColumnChoices
from logreg.data.reading.formats import Unpacked
from logreg.data.reading.grid import Cells, Grid
from logreg.data.reading.options import ReadOptions, Reserve
from logreg.data.values import level_name
from logreg.errors import InputError
from logreg.limits import CELLS, ROWS, check_table, check_unpacked
from logreg.words import counted, listed, quoted

_PROGRAMS = {"spss": "SPSS", "stata": "Stata", "sas": "SAS"}
_BYTES_A_CELL = 60  # pyreadstat makes a Python object of each.


def read_statistical(file: Unpacked, options: ReadOptions, reserve: Reserve) -> Grid:
    read = _reader(file.content, options.encoding)
    try:
        _, meta = read(io.BytesIO(file.content), metadataonly=True)
        width = max(meta.number_columns or 0, 1)
        # Transport files do not say how many rows they have, but take a few bytes a cell.
        rows = meta.number_rows if (meta.number_rows or 0) > 0 else None
        check_table(rows or 0, width)
        text_bytes = len(file.content)
        if file.content.startswith(b"$FL3"):  # Compressed, so that only its widths bound its text.
            check_unpacked(
                text_bytes := (rows or ROWS.value) * sum(meta.variable_storage_width.values())
            )
        reserve(_BYTES_A_CELL * (rows * width if rows else len(file.content) // 4) + 3 * text_bytes)
        most = min(ROWS.value, CELLS.value // width) + 1
        frame, meta = read(io.BytesIO(file.content), row_limit=most, dates_as_pandas_datetime=True)
        labels = meta.variable_value_labels
        if file.catalog:
            formats = pyreadstat.read_sas7bcat(io.BytesIO(file.catalog))[1].value_labels
            labels = {name: formats.get(each, {}) for name, each in meta.variable_to_label.items()}
    except InputError:
        raise
    except Exception as error:  # Damage surfaces as whatever the parser trips over.
        advice = "Choose its encoding." if "encod" in str(error) else "Save it again, or as CSV."
        raise InputError(
            f"The {_PROGRAMS[file.format]} file is damaged, or cannot be read. {advice}"
        ) from None

    grid = Grid(list(frame.columns), [], options.without_layout())
    for name, column in frame.items():
        choices, named = ColumnChoices(str(name), options), labels.get(name, {})
        gaps = _declared_missing(column, meta.missing_ranges.get(name, []), named, choices)
        column = column.mask(column.isin(gaps)) if gaps else column
        spelt = (level_name(each) for gap in gaps for each in (gap, named.get(gap, gap)))
        cells = _labelled(column, named, choices) or _plain(column)
        grid.columns.append(replace(cells, missing=tuple(dict.fromkeys(spelt))))
        grid.notes += choices.notes
    return grid


def _reader(content: bytes, encoding: str | None) -> Callable[..., Any]:
    if content.startswith(b"$FL"):
        return partial(pyreadstat.read_sav, user_missing=True, encoding=encoding)
    if b"SPSS PORT FILE" in content[:300]:
        return pyreadstat.read_por
    if content.startswith(b"HEADER"):
        return partial(pyreadstat.read_xport, encoding=encoding)
    read = pyreadstat.read_sas7bdat if content.startswith(b"\0") else pyreadstat.read_dta
    return partial(read, encoding=encoding)


def _declared_missing(
    column: pd.Series, ranges: list[Mapping[str, Any]], labels: Mapping, choices: ColumnChoices
) -> list[Any]:
    """The values, such as 99, that SPSS marks as missing. The others' .a to .z arrive as NaN."""
    if not ranges or choices.answer("missing") or column.dtype.kind == "M":
        return []
    ends = [each[end] for each in ranges for end in ("lo", "hi")]
    values = pd.Series([*column.dropna().unique(), *labels, *ends], dtype=column.dtype)
    gaps = values[np.logical_or.reduce([values.between(each["lo"], each["hi"]) for each in ranges])]
    if (declared := column.isin(gaps)).any():
        found = (quoted(labels.get(each, level_name(each))) for each in column[declared].unique())
        remark = f"the file declares {listed(found, 3)} missing, in "
        choices.note("missing", f"{remark}{counted(int(declared.sum()), 'cell')}.", "keep")
    return gaps.unique().tolist()


def _labelled(column: pd.Series, labels: Mapping, choices: ColumnChoices) -> Cells | None:
    """The labels as levels in the order of their codes, if they name nearly every value."""
    if not labels or choices.answer("labels"):
        return None
    column = column.mask(column == "") if column.dtype == "str" else column.infer_objects()
    places, values = pd.factorize(column, sort=True)
    named = [value for value in values if str(labels.get(value, "")).strip()]
    if not named:
        return None
    example = f"{quoted(labels[named[0]])} for {level_name(named[0])}"
    if len(named) < 0.8 * len(values):  # A scale with labels at its ends is still numbers.
        choices.note("", f"only some values have labels, as {example}, so the values are used.")
        return None
    names = [level_name(labels[value] if value in named else value) for value in values]
    uses = Counter(names)
    names = [
        name if uses[name] == 1 else f"{name} ({level_name(value)})"
        for name, value in zip(names, values, strict=True)
    ]
    choices.note("labels", f"the value labels are used, such as {example}.", "codes")
    indices = pa.array(places, pa.int32(), mask=places < 0)
    levels = pa.DictionaryArray.from_arrays(indices, pa.array(names), ordered=True)
    codes = zip(names, map(float, values), strict=True) if values.dtype.kind in "if" else ()
    return Cells(pa.chunked_array([levels]), codes=tuple(codes))


def _plain(column: pd.Series) -> Cells:
    column = column.infer_objects()
    if column.dtype.kind in "ifM":
        return Cells(pa.chunked_array([pa.array(column)]))
    if pd.api.types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float"):
        return Cells(pa.chunked_array([pa.array(column.astype(float))]))
    return Cells(pa.chunked_array(column.astype("str")))
