"""What became of new rows, where their table says so."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.attrs import PLAIN
from logreg.data.cases import with_blanks_apart
from logreg.data.values import level_name, read_numbers
from logreg.errors import InputError
from logreg.model.cells import find_columns
from logreg.model.columns import CategoryColumn
from logreg.model.fitted import Model

POOLED_NAMES = ("other", "the rest")  # Of a class of many levels, in a version 1 file.


@dataclass(frozen=True, eq=False)
class Outcomes:
    cases: Array  # Of each class in each row. A row of unknown outcome has none.
    strange: pd.Series  # The outcome's cells that are neither blank nor one of the classes.
    groups: np.ndarray | None  # A code for each row, if the table has the model's groups.


def sizes_of(model: Model, frame: pd.DataFrame) -> Array:
    """How many cases each row stands for: one, unless it has the model's count or trials."""
    sizes = np.nan_to_num(_trials(model, frame))
    if (cells := _column(frame, model.count)) is not None:
        sizes *= np.nan_to_num(_whole_numbers(cells))
    return sizes


def _trials(model: Model, frame: pd.DataFrame) -> Array:
    cells, events = _column(frame, model.trials), _column(frame, model.target)
    if cells is None:
        return np.ones(len(frame))
    if not model.specification.non_events:
        return _whole_numbers(cells)
    return np.ones(len(frame)) if events is None else _whole_numbers(cells) + _whole_numbers(events)


def outcomes_of(model: Model, frame: pd.DataFrame) -> Outcomes | None:
    """The rows' outcomes, or None if the table has no column for them or leaves it blank."""
    if (cells := _column(frame, model.target)) is None:
        return None
    cases, strange = (_classes if model.trials is None else _events)(model, frame, cells)
    if not (cases.any() or strange.any()):
        return None
    return Outcomes(cases, cells[strange], _groups(_column(frame, model.group)))


def _groups(cells: pd.Series | None) -> np.ndarray | None:
    if cells is None:
        return None
    codes = pd.factorize(cells.mask(cells == ""))[0]
    codes = with_blanks_apart(codes, codes < 0)
    return codes if codes.any() else None


def _classes(model: Model, frame: pd.DataFrame, cells: pd.Series) -> tuple[Array, np.ndarray]:
    members = model.class_levels or [level_name(each).split(" or ") for each in model.classes]
    column = CategoryColumn(model.target, tuple(level for own in members for level in own))
    missing_codes = dict(model.specification.missing_codes).get(model.target, ())
    levels = column.read_levels(cells, model.styles.get(model.target, PLAIN), missing_codes)
    other = 0 if not model.class_levels and model.classes[0] in POOLED_NAMES else -1
    owners = np.array([*(code for code, own in enumerate(members) for _ in own), other])
    codes = np.where(levels.isna(), -1, owners[column.positions(levels)])
    cases = (codes[:, None] == np.arange(len(members))) * sizes_of(model, frame)[:, None]
    return cases, (codes < 0) & ~levels.isna()


def _events(model: Model, frame: pd.DataFrame, cells: pd.Series) -> tuple[Array, np.ndarray]:
    events, trials = _whole_numbers(cells), _trials(model, frame)
    known = (events <= trials) & (trials > 0)
    repeats = sizes_of(model, frame) / np.where(known, trials, 1)
    cases = np.column_stack([trials - events, events]) * repeats[:, None]
    if level_name(model.classes[1]) == "0":  # The absence of the event was made the positive class.
        cases = cases[:, ::-1]
    return np.where(known[:, None], cases, 0), events > trials


def _whole_numbers(cells: pd.Series) -> Array:
    values = read_numbers(cells, PLAIN).values
    return np.where((values >= 0) & (values == np.floor(values)), values, np.nan)


def _column(frame: pd.DataFrame, name: str | None) -> pd.Series | None:
    try:
        return None if name is None else frame.iloc[:, find_columns([name], frame.columns)[0]]
    except InputError:
        return None
