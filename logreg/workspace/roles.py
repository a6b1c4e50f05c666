"""From what a person chose about a table's columns to the specification that is modelled."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from logreg.data.values import as_levels, as_numbers, match_levels
from logreg.errors import InputError
from logreg.model.defaults import Resolved, resolve
from logreg.model.specification import Specification, plain_term
from logreg.words import quoted
from logreg.workspace.value import Roles

PARTS = ("count", "trials", "group", "time")


def resolve_columns(frame: pd.DataFrame, roles: Roles, by_default: Specification) -> Resolved:
    """The roles resolved, with `roles.columns` laid over the default features."""
    kinds = kinds_in(by_default) | dict(roles.columns)
    terms = (
        plain_term(name, "date" if kind == "number" and frame[name].dtype.kind == "M" else kind)
        for name in frame.columns
        if name != roles.target and (kind := kinds.get(name))
    )
    return resolve_roles(frame, roles, Specification(roles.target, tuple(terms)))


def resolve_roles(
    frame: pd.DataFrame, roles: Roles, terms: Specification | None = None
) -> Resolved:
    """The roles with a guess for all that they leave open, and the positive class by name."""
    resolved = resolve(
        frame,
        terms or roles.target,
        positive=roles.positive[0] if len(roles.positive) == 1 else list(roles.positive) or None,
        missing_codes=dict(roles.missing_codes),
        every_column=True,
        **{part: getattr(roles, part) for part in PARTS},
    )
    if roles.positive or resolved.target.positive is None:
        return resolved
    positive = tuple(as_levels(pd.Series([resolved.target.positive])).categories)
    return replace(resolved, specification=replace(resolved.specification, positive=positive))


def kinds_in(specification: Specification) -> dict[str, str | None]:
    """Each feature's kind: "number", "category" or "date"."""
    return {name: column.kind for name, column in specification.kinds.items()}


def with_kinds(frame: pd.DataFrame, roles: Roles, kinds: Mapping[str, str | None]) -> Roles:
    """The roles with these columns' kinds. A new feature no longer counts or groups the rows."""
    for name, kind in kinds.items():
        if kind == "number" and not _holds_a_number(frame[name]):
            raise InputError(
                f"{quoted(name)} holds no numbers. Use it as a category, or leave it out."
            )
    freed = {part: False for part in PARTS[:3] if kinds.get(getattr(roles, part))}
    return replace(roles, columns=tuple({**dict(roles.columns), **kinds}.items()), **freed)  # type: ignore[arg-type]


def fitted_to(frame: pd.DataFrame, roles: Roles) -> Roles:
    """Those of the roles that can apply to this frame, which has their target."""
    others = set(frame.columns) - {roles.target}
    parts = {part: getattr(roles, part) for part in PARTS}
    gone = {
        part: None for part, name in parts.items() if isinstance(name, str) and name not in others
    }
    playing = {parts[part] for part in PARTS[:3]}
    columns = tuple(
        (name, kind)
        for name, kind in roles.columns
        if name in frame.columns and name not in playing
        if kind != "number" or _holds_a_number(frame[name])
    )
    positive = roles.positive
    if positive:
        classes = list(as_levels(frame[roles.target]).categories)
        if len(positive) >= len(classes) or (match_levels(classes, list(positive)) < 0).any():
            positive = ()
    codes = tuple(each for each in roles.missing_codes if each[0] in frame.columns)
    return replace(roles, positive=positive, columns=columns, missing_codes=codes, **gone)  # type: ignore[arg-type]


def _holds_a_number(column: pd.Series) -> bool:
    return not np.isnan(as_numbers(column)).all()


def roles_that_give(specification: Specification, columns: tuple[str, ...]) -> Roles:
    """Roles that leave nothing to the defaults, but for finding copied rows again."""
    kinds, codes = kinds_in(specification), dict(specification.missing_codes)
    return Roles(
        specification.target,
        specification.positive,
        tuple((name, kinds.get(name)) for name in columns if name != specification.target),
        specification.count or False,
        specification.trials or False,
        specification.group or (None if specification.copies else False),
        specification.time or specification.row_order,
        tuple((name, codes.get(name, ())) for name in columns),
    )
