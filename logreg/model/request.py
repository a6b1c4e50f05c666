"""What a caller asks to have modelled, checked against the table."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from logreg.errors import InputError
from logreg.words import listed, quoted


@dataclass(frozen=True)
class ModelRequest:
    target: Hashable
    features: list[Hashable] | None  # None leaves them to the defaults.
    categorical: list[Hashable] | None
    roles: Mapping[str, Any]  # Count, trials, group and time: a name, None to guess, or False.

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        target: Hashable,
        features: Iterable[Hashable] | None,
        categorical: Iterable[Hashable] | None,
        **roles: Any,
    ) -> Self:
        check_frame(frame)
        known(frame, [target])
        chosen = None if features is None else known(frame, features)
        categories = None if categorical is None else known(frame, categorical)
        request = cls(target, chosen, categories, roles)
        _check_roles(frame, target, roles, request.predictors)
        return request

    @property
    def predictors(self) -> set[Hashable]:
        """The columns that must be features, and so cannot be guessed to count or group rows."""
        return set((self.categorical or ()) if self.features is None else self.features)

    @property
    def named(self) -> dict[str, Hashable]:
        """The roles that were given a column."""
        return {
            role: name for role, name in self.roles.items() if not isinstance(name, bool | None)
        }


def check_frame(frame: Any) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. logreg.read_table makes one.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"Several columns are called {quoted(repeated)}. Give each its own name.")
    if not len(frame):
        raise InputError("The table is empty: it has no rows.")


def known(frame: pd.DataFrame, names: Any) -> list[Hashable]:
    """The names without repeats, all of which are columns. A lone name stands for a list of one."""
    names = list(names) if pd.api.types.is_list_like(names) else [names]
    columns = set(frame.columns)
    for name in names:
        if not isinstance(name, Hashable) or name not in columns:
            present = listed(map(quoted, frame.columns), 20)
            raise InputError(f"The table has no column {quoted(name)}. Its columns are {present}.")
    return list(dict.fromkeys(names))


def _check_roles(
    frame: pd.DataFrame, target: Hashable, asked: Mapping[str, Any], predictors: set[Hashable]
) -> None:
    if target in predictors:
        raise InputError(f"{quoted(target)} is the target, so it cannot also be a feature.")
    taken = {target: "the target"}
    for role, name in asked.items():
        if name is None or name is False or (name is True and role == "time"):
            continue
        if name is True:
            raise InputError(f"{role} must be a column's name, None for the default, or False.")
        known(frame, [name])
        other = taken.get(name, "a feature" if name in predictors and role != "time" else None)
        if other:
            raise InputError(f"{quoted(name)} cannot be both the {role} and {other}.")
        taken[name] = f"the {role}"
