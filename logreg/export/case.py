"""One case, typed in by hand: a value for each of a model's columns, None where it is missing."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis.explanation import CURVE_POINTS, Case, cell_values
from logreg.core import Array
from logreg.data.encoding import Column, NumberColumn
from logreg.export.cells import Flag, flag_cells
from logreg.export.model import Model
from logreg.words import MISSING_CELL

MOST_LEVELS = 8


def typical_case(model: Model) -> dict[str, Any]:
    """The training rows' medians and commonest levels."""
    return {
        column.name: _typical(column) if isinstance(column, NumberColumn) else column.levels[0]
        for column in model.encoder.columns
    }


def _typical(column: NumberColumn) -> float:
    """The median, as a person would type it: to four digits of its size or its range."""
    if column.binary:
        return column.high if column.fill == column.high else column.low
    size = min(abs(column.fill), column.high - column.low) or 1
    rounded = round(column.fill, max(0, 3 - math.floor(math.log10(size))))
    return rounded if column.low <= rounded <= column.high else column.fill


def cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return MISSING_CELL if cell is None else cell


def alternatives(column: Column, value: Any) -> list[Any]:
    """Values that the column might have had, among them the one that it has."""
    if not isinstance(column, NumberColumn):
        return list(dict.fromkeys([*column.levels[:MOST_LEVELS], value]))
    if column.binary:
        return list(dict.fromkeys([column.low, column.high, value]))
    ends = [column.low, column.high, *([] if value is None else [value])]
    return np.linspace(min(ends), max(ends), CURVE_POINTS).tolist()


def probabilities_if(model: Model, case: Case, name: str, cells: Sequence[Any]) -> Array:
    """The case's probabilities, with each of `cells` in turn as its value of the column `name`."""
    same = np.zeros(len(cells), np.intp)
    return model.probabilities(
        {
            column.name: cell_values(column, cells)
            if column.name == name
            else cell_values(column, [case[column.name]])[same]
            for column in model.encoder.columns
        }
    )


def case_flags(column: Column, value: Any) -> list[Flag]:
    flags = flag_cells(column, cell_values(column, [value]), pd.Series([value]))
    return [flag for flag, mask in flags if mask[0]]
