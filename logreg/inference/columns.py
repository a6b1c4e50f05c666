"""Which columns an analysis uses, and their values."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.roles import ColumnRole, suggest_roles
from logreg.data.target import Target
from logreg.data.values import as_levels, as_numbers
from logreg.errors import InputError
from logreg.model.columns import Values
from logreg.words import listed, quoted

_BOXED_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True)
class Gappy:
    """The columns that a table must do without if it is to describe half of the rows."""

    missing: Mapping[Hashable, int] = field(default_factory=dict)  # the emptiest first
    complete: int = 0  # the rows that would be left with them
    rows: int = 0

    @classmethod
    def among(cls, columns: Mapping[Hashable, Values], outcome: Target) -> "Gappy":
        """Columns are taken in, the fullest first, unless they would cost too many rows."""
        labelled = outcome.codes >= 0
        gaps, rows = gaps_in(columns, labelled), int(labelled.sum())
        kept, with_all, missing = labelled, labelled, {}
        for place, name in enumerate(sorted(gaps, key=lambda name: gaps[name].sum())):
            with_all, with_it = with_all & ~gaps[name], kept & ~gaps[name]
            last_resort = place == 0 and len(gaps) == len(columns)
            if 2 * with_it.sum() >= min(rows, 2 * kept.sum()) or last_resort:
                kept = with_it
            else:
                missing[name] = int(gaps[name].sum())
        return cls(dict(reversed(missing.items())), int(with_all.sum()), rows)


def gaps_in(columns: Mapping[Hashable, Values], labelled: np.ndarray) -> dict[Hashable, np.ndarray]:
    """For each column that lacks any of the labelled rows, a mask of those."""
    masks = ((name, pd.isna(values) & labelled) for name, values in columns.items())
    return {name: mask for name, mask in masks if mask.any()}


def choose_features(
    frame: pd.DataFrame,
    target: Hashable,
    outcome: Target,
    features: Iterable[Hashable] | None,
    categorical: Iterable[Hashable] | None,
) -> tuple[list[Hashable], list[Hashable], dict[Hashable, ColumnRole]]:
    """The features, the categories, and the columns that their roles leave out."""
    categories = None if categorical is None else known(frame, categorical)
    left_out = {}
    if features is None:
        roles = suggest_roles(frame, outcome)
        names = [name for name, role in roles.items() if role.used or name in (categories or ())]
        used = set(names)
        left_out = {name: role for name, role in roles.items() if name not in used}
    else:
        names = known(frame, features)
        if target in names:
            raise InputError(f"{quoted(target)} is the target, so it cannot also be a feature.")
        roles = suggest_roles(frame[names], outcome) if categories is None else {}
    if categories is None:
        categories = [name for name, role in roles.items() if role.kind == "category"]
    else:
        categories += [name for name in names if not _is_numeric(frame[name])]
    return names, categories, left_out


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "biufm" or pd.api.types.infer_dtype(column) in _BOXED_NUMBERS


def read_columns(
    frame: pd.DataFrame, outcome: Target, names: Iterable[Hashable], categories: Iterable[Hashable]
) -> dict[Hashable, Values]:
    columns: dict[Hashable, Values] = {}
    categories = set(categories)
    for name in names:
        column = frame[name]
        if name not in categories:
            columns[name] = as_numbers(column)
            continue
        levels = as_levels(column)
        if len(levels.categories) == 1 and _is_tick_box(frame, name, outcome):
            # Its blanks are answers, not gaps.
            levels = pd.Categorical.from_codes(levels.codes + 1, ["", *levels.categories])
        columns[name] = levels
    return columns


def _is_tick_box(frame: pd.DataFrame, name: Hashable, outcome: Target) -> bool:
    """Of a column with one value, whether it is blank too often to be a constant."""
    role = suggest_roles(frame[[name]], outcome)[name]
    return role.used or role.leak


def known(frame: pd.DataFrame, names: Any) -> list[Hashable]:
    """The names without repeats. A lone name stands for a list of one."""
    names = list(names) if pd.api.types.is_list_like(names) else [names]
    columns = set(frame.columns)
    for name in names:
        if not isinstance(name, Hashable) or name not in columns:
            present = listed(map(quoted, frame.columns), 20)
            raise InputError(f"The table has no column {quoted(name)}. Its columns are {present}.")
    return list(dict.fromkeys(names))
