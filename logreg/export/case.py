"""One case, typed in by hand: a value for each of a model's columns, None where it is missing."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from logreg.core import Array
from logreg.model.cells import Flag
from logreg.model.columns import Column
from logreg.model.fitted import Model, class_probabilities
from logreg.model.what_if import Baseline, Case

MOST_LEVELS = 8


def typical_case(model: Model) -> dict[str, Any]:
    """The training rows' medians and commonest levels."""
    return {column.name: column.typical for column in model.encoder.columns}


def typical_row(model: Model) -> pd.DataFrame:
    """The columns that the model needs, over the typical case as a file would hold it."""
    return pd.DataFrame([{each.name: each.entry(each.typical) for each in model.encoder.columns}])


def alternatives(column: Column, value: Any) -> list[Any]:
    """Values that the column might have had, among them the one that it has."""
    if column.choices:
        return list(dict.fromkeys([*column.grid()[:MOST_LEVELS], value]))
    return column.grid(value)


def probabilities_if(model: Model, case: Case, name: str, cells: Sequence[Any]) -> Array:
    """The case's probabilities, with each of `cells` in turn as its value of the column `name`."""
    rows = Baseline.of_case(model.encoder, case).rows_if(name, cells)
    return class_probabilities(rows, model.theta)


def case_flags(column: Column, value: Any) -> list[Flag]:
    return [flag for flag, mask in column.flags(column.values([value])).items() if mask[0]]
