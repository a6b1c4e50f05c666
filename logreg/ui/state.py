"""How a page reads its visitor's workspace and asks for a change."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.settings import DATA_NAMES, UPLOAD, Settings
from logreg.ui.visitors import Visitor
from logreg.workspace import arrivals
from logreg.workspace.changes import PrivatePart, Revision, at_address, changed, without
from logreg.workspace.groups import (
    GROUP_OF,
    SettingGroup,
    as_texts,
    default_of,
    kind_of,
    public_texts,
)
from logreg.workspace.tables import Table
from logreg.workspace.value import Texts, Workspace

__all__ = ["GROUP_OF", "kind_of"]

T = TypeVar("T")

# Not in the session: a run that is being replaced may still be supposing in its own thread.
_supposed: ContextVar[Workspace | None] = ContextVar("supposed", default=None)


def visitor() -> Visitor:
    # A server's first deep link runs a page without the shell, as far as its header.
    return st.session_state.get("visitor") or Visitor()


def workspace() -> Workspace:
    return _supposed.get() or visitor().workspace


def apply(outcome: Workspace | Revision) -> None:
    """Make this the visitor's workspace, and leave them its notices. Every change ends here."""
    new, notices = (outcome, []) if isinstance(outcome, Workspace) else outcome
    visitor().workspace = new
    for notice in notices:
        notify(notice)


def notify(message: str, *, good: bool = False) -> None:
    st.session_state.setdefault("notices", []).append((message, good))


# Settings and views


@dataclass(frozen=True, eq=False)
class Group(SettingGroup[T]):
    def read(self, defaults: T | None = None) -> T:
        return self.parse(workspace().texts, defaults)

    def reset(self) -> None:
        apply(without(workspace(), self.kinds))


EXPERIMENT = Group(Settings())


def value_of(name: str) -> Any:
    texts = workspace().texts
    return kind_of(name).parse(texts[name]) if name in texts else default_of(name)


def params() -> dict[str, str]:
    """Every setting that is not at its default and is safe in a link."""
    return public_texts(workspace())


def all_texts() -> Texts:
    """Every setting that is not at its default, private ones too."""
    return workspace().texts


def change(**values: Any) -> None:
    change_texts(as_texts(values))


def change_texts(texts: Texts) -> None:
    """Apply the changes that are valid, and leave a notice of each that is not."""
    apply(changed(workspace(), texts, visitor().shelf.dataset_of))


def show_address(query: Texts, private: PrivatePart | None = None) -> None:
    """Follow a link. The visitor's table, pinned runs and lesson progress stay."""
    apply(at_address(workspace(), query, private, visitor().shelf.dataset_of))


def reset_experiment() -> None:
    change(data=Settings.data)  # This also drops what other groups say about the last data.
    EXPERIMENT.reset()


@contextmanager
def supposing(texts: Texts) -> Iterator[None]:
    """A block that reads the settings as they would be after these changes."""
    token = _supposed.set(changed(workspace(), texts, visitor().shelf.dataset_of)[0])
    try:
        yield
    finally:
        _supposed.reset(token)


# The data


def current_dataset() -> Dataset:
    """The data in use. Raises FileMissing if that is a table which the server does not hold."""
    return visitor().shelf.dataset_of(workspace())


def current_table() -> Table | None:
    """The visitor's own table, or None while they use built-in data."""
    now = workspace()
    return visitor().shelf.table_of(now.source) if now.on_own_table else None


def data_title() -> str:
    """The name of the data in use, even if its file is missing."""
    now = workspace()
    if not now.on_own_table:
        return current_dataset().title
    return now.source.file.name if now.source else DATA_NAMES[UPLOAD]


def _edit_table(edit: Callable[[Table], Table]) -> None:
    try:
        if table := current_table():
            shelf = visitor().shelf
            source = shelf.add_table(edit(table))
            apply(arrivals.on_changed_source(workspace(), source, shelf.dataset_of))
    except InputError as error:
        notify(str(error))


def change_roles(target: str | None = None, **roles: Any) -> None:
    """Choose the own table's target, count, trials, group, time or missing codes."""

    def edit(table: Table) -> Table:
        if "missing_codes" in roles:
            given = {name: tuple(codes) for name, codes in roles["missing_codes"].items()}
            roles["missing_codes"] = tuple((dict(table.roles.missing_codes) | given).items())
        chosen = table.roles if target is None else table.roles_for(target)
        return table.with_roles(replace(chosen, **roles))

    _edit_table(edit)


def set_roles(kinds: Mapping[str, str | None]) -> None:
    """Use each column as a "number" or a "category", or leave it out for None."""
    if workspace().on_own_table:
        _edit_table(lambda table: table.with_kinds(kinds))
        return
    # A built-in column has one kind, and the choice among them goes in the link.
    every, used = current_dataset().features, value_of("features")
    kept = tuple(name for name in every if kinds.get(name, name in (used or every)))
    if kept:
        change(features=() if kept == every else kept)
    else:
        notify("The model needs at least one feature.")


def set_role(column: str, kind: str | None) -> None:
    set_roles({column: kind})


def reread(options: ReadOptions) -> None:
    """Read the own table's file in another way. The roles stay wherever they still apply."""
    _edit_table(lambda table: Table.open(table.file, options, table.roles, table))
