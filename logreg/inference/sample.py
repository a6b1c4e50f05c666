"""The complete rows that an analysis uses, and an account of the rest."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.roles import ColumnRole
from logreg.data.target import Target, encode_target
from logreg.data.values import as_levels, level_key
from logreg.errors import InputError
from logreg.inference.columns import (
    Gappy,
    choose_features,
    gaps_in,
    known,
    read_columns,
)
from logreg.limits import check_matrix
from logreg.model.columns import Values
from logreg.words import listed, quoted


@dataclass(frozen=True)
class Sample:
    """The complete rows. The first class is the baseline, and each first level a reference."""

    target: Target
    y: np.ndarray
    classes: list[str]
    columns: dict[Hashable, Values]
    index: pd.Index
    gaps: dict[Hashable, tuple[int, int]]  # rows that a column lacks, and that it alone lacks
    left_out: dict[Hashable, ColumnRole]
    gappy: Gappy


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
    known(frame, [target])
    outcome = encode_target(frame[target], positive)
    names, categories, left_out = choose_features(frame, target, outcome, features, categorical)
    check_matrix(len(frame), len(names))
    columns = read_columns(frame, outcome, names, categories)
    gappy = Gappy.among(columns, outcome) if features is None else Gappy()
    columns = {name: values for name, values in columns.items() if name not in gappy.missing}
    for name in reference:
        if not isinstance(columns.get(name), pd.Categorical):
            raise InputError(
                f"{quoted(name)} is not a category in this model, so it has no reference."
            )

    labelled = outcome.codes >= 0
    missing = gaps_in(columns, labelled)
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
            f"Leave out {quoted(worst)}, which has no usable value in {gaps[worst][0]:,} rows."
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
    return Sample(outcome, y, classes, columns, frame.index[rows], gaps, left_out, gappy)


def _check_frame(frame: pd.DataFrame) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("analyze needs a pandas DataFrame. logreg.read_table makes one of a file.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"Several columns are called {quoted(repeated)}. Give each its own name.")


def _baseline(column: pd.Series, outcome: Target, wanted: Any, present: list[int]) -> int:
    """The code of the class, which may be named as it is shown or as it is written."""
    if len(outcome.classes) == 2:
        raise InputError("A baseline is for three or more classes. With two, choose the positive.")
    for names in (outcome.classes, as_levels(column).categories):
        for code in present:
            if level_key(names[code]) == level_key(wanted):
                return code
    classes = listed(quoted(outcome.classes[code]) for code in present)
    raise InputError(f"No complete row has the class {quoted(wanted)}. The classes are {classes}.")


def _with_reference(name: Hashable, values: pd.Categorical, wanted: Any) -> pd.Categorical:
    """The levels that occur, with the reference first."""
    levels: Sequence[str] = values.categories[np.flatnonzero(np.bincount(values.codes))].tolist()
    if wanted is not None:
        if level_key(wanted) not in map(level_key, levels):
            present = listed(map(quoted, levels), 20)
            raise InputError(
                f"No complete row has {quoted(wanted)} in {quoted(name)}. Its levels are {present}."
            )
        levels = sorted(levels, key=lambda level: level_key(level) != level_key(wanted))
    return values if list(values.categories) == levels else values.set_categories(levels)
