"""The columns and rows that an analysis uses, and an account of those it does not."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis.inference.wording import quoted
from logreg.data.roles import ColumnRole, suggest_roles
from logreg.data.target import Target, encode_target
from logreg.data.values import as_levels, as_numbers, level_key
from logreg.errors import InputError
from logreg.limits import check_matrix

_BOXED_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True)
class Sample:
    """The complete rows. The first class is the baseline, and each first level a reference."""

    target: Target
    y: np.ndarray
    classes: list[str]
    columns: dict[Hashable, np.ndarray | pd.Categorical]
    index: pd.Index
    gaps: dict[Hashable, tuple[int, int]]  # rows that a column lacks, and that it alone lacks
    left_out: dict[Hashable, ColumnRole]


def select_sample(
    frame: pd.DataFrame,
    target: Hashable,
    positive: Any,
    features: Iterable[Hashable] | None,
    categorical: Iterable[Hashable] | None,
    reference: Mapping[Hashable, Any],
    baseline: Any,
) -> Sample:
    _check_frame(frame)
    _known(frame, [target])
    outcome = encode_target(frame[target], positive)
    columns, left_out = _choose_columns(frame, target, outcome, features, categorical)
    for name in reference:
        if not isinstance(columns.get(name), pd.Categorical):
            raise InputError(f"“{name}” is not a category in this model, so it has no reference.")

    labelled = outcome.codes >= 0
    missing = {name: pd.isna(values) & labelled for name, values in columns.items()}
    missing = {name: rows for name, rows in missing.items() if rows.any()}
    lacking = sum(missing.values(), np.zeros(len(frame), dtype=np.int16))
    gaps = {
        name: (int(rows.sum()), int((lacking[rows] == 1).sum())) for name, rows in missing.items()
    }
    complete = labelled & (lacking == 0)
    rows = slice(None) if complete.all() else complete

    present = np.flatnonzero(np.bincount(outcome.codes[rows])).tolist()
    if len(present) < 2:
        worst = max(gaps, key=gaps.__getitem__)
        raise InputError(
            f"{'The complete rows are all of one class' if present else 'No row is complete'}. "
            f"Leave out “{worst}”, which has no usable value in {gaps[worst][0]:,} rows."
        )
    if baseline is not None:
        first = _baseline(frame[target], outcome, baseline, present)
        present.sort(key=lambda code: code != first)
    recode = np.zeros(len(outcome.classes), dtype=np.intp)
    recode[present] = range(len(present))

    for name, values in columns.items():
        values = values[rows]
        if isinstance(values, pd.Categorical):
            values = _with_reference(name, values, reference.get(name))
        columns[name] = values
    classes = [outcome.classes[code] for code in present]
    y = recode[outcome.codes[rows]]
    return Sample(outcome, y, classes, columns, frame.index[rows], gaps, left_out)


def _choose_columns(
    frame: pd.DataFrame,
    target: Hashable,
    outcome: Target,
    features: Iterable[Hashable] | None,
    categorical: Iterable[Hashable] | None,
) -> tuple[dict[Hashable, Any], dict[Hashable, ColumnRole]]:
    """Each feature's values, and the columns that the defaults left out."""
    categories = None if categorical is None else _known(frame, categorical)
    left_out = {}
    if features is None:
        roles = suggest_roles(frame, outcome)
        names = [name for name, role in roles.items() if role.used or name in (categories or ())]
        left_out = {name: roles[name] for name in roles if name not in names}
    else:
        names = _known(frame, features)
        if target in names:
            raise InputError(f"“{target}” is the target, so it cannot also be a feature.")
        roles = suggest_roles(frame[names], outcome) if categories is None else {}
    check_matrix(len(frame), len(names))
    if categories is None:
        categories = [name for name, role in roles.items() if role.kind == "category"]

    columns: dict[Hashable, Any] = {}
    for name in names:
        column = frame[name]
        numeric = column.dtype.kind in "biufm" or pd.api.types.infer_dtype(column) in _BOXED_NUMBERS
        if numeric and name not in categories:
            columns[name] = as_numbers(column)
            continue
        levels = as_levels(column)
        if len(levels.categories) == 1 and _is_tick_box(frame, name, outcome):
            # Its blanks are answers, not gaps.
            levels = pd.Categorical.from_codes(levels.codes + 1, ["", *levels.categories])
        columns[name] = levels
    return columns, left_out


def _is_tick_box(frame: pd.DataFrame, name: Hashable, outcome: Target) -> bool:
    """Of a column with one value, whether it is blank too often to be a constant."""
    role = suggest_roles(frame[[name]], outcome)[name]
    return role.used or role.leak


def _check_frame(frame: pd.DataFrame) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("analyze needs a pandas DataFrame. logreg.read_table makes one of a file.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"Several columns are called “{repeated}”. Give each its own name.")


def _known(frame: pd.DataFrame, names: Any) -> list[Hashable]:
    """The names without repeats. A lone name stands for a list of one."""
    names = list(names) if pd.api.types.is_list_like(names) else [names]
    columns = set(frame.columns)
    for name in names:
        if not isinstance(name, Hashable) or name not in columns:
            raise InputError(
                f"The table has no column “{name}”. Its columns are {quoted(frame.columns, 20)}."
            )
    return list(dict.fromkeys(names))


def _baseline(column: pd.Series, outcome: Target, wanted: Any, present: list[int]) -> int:
    """The code of the class, which may be named as it is shown or as it is written."""
    if len(outcome.classes) == 2:
        raise InputError("A baseline is for three or more classes. With two, choose the positive.")
    for names in (outcome.classes, as_levels(column).categories):
        for code in present:
            if level_key(names[code]) == level_key(wanted):
                return code
    classes = quoted([outcome.classes[code] for code in present])
    raise InputError(f"No complete row has the class “{wanted}”. The classes are {classes}.")


def _with_reference(name: Hashable, values: pd.Categorical, wanted: Any) -> pd.Categorical:
    """The levels that occur, with the reference first."""
    levels: Sequence[str] = values.categories[np.flatnonzero(np.bincount(values.codes))].tolist()
    if wanted is not None:
        if level_key(wanted) not in map(level_key, levels):
            raise InputError(
                f"No complete row has “{wanted}” in “{name}”. Its levels are {quoted(levels, 20)}."
            )
        levels = sorted(levels, key=lambda level: level_key(level) != level_key(wanted))
    return values if list(values.categories) == levels else values.set_categories(levels)
