"""A visitor's settings. They are held as their URL text, so the address bar is always complete."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import streamlit as st

from logreg.data.builtin import built_in
from logreg.data.dataset import Dataset
from logreg.data.design import target_of
from logreg.errors import InputError
from logreg.settings import UPLOAD, Settings
from logreg.settings.kinds import Kind, kinds_of
from logreg.words import quoted

T = TypeVar("T")

GROUP_OF: dict[str, "Group[Any]"] = {}


@dataclass(frozen=True, eq=False)
class Group(Generic[T]):
    """Settings that are read together, as one frozen value."""

    defaults: T
    prefix: str = ""
    only: tuple[str, ...] = ()
    page: str | None = None  # The page whose share links carry the group; None is all.
    keeps_defaults: bool = False  # For a group that is read against other defaults than its own.
    lasting: bool = False  # For a group that going back must not undo.
    of_data: bool = False  # For a group that names rows or columns, and so goes with the data.
    kinds: dict[str, Kind] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for name, kind in kinds_of(type(self.defaults)).items():  # type: ignore[arg-type]
            if name in self.only or not self.only:
                self.kinds[self.prefix + name] = kind
                GROUP_OF[self.prefix + name] = self

    def parse(self, texts: Mapping[str, str], defaults: T | None = None) -> T:
        values = {
            name.removeprefix(self.prefix): kind.parse(texts[name])
            for name, kind in self.kinds.items()
            if name in texts
        }
        return replace(defaults or self.defaults, **values)  # type: ignore[type-var]

    def read(self, defaults: T | None = None) -> T:
        return self.parse(params(), defaults)

    def reset(self) -> None:
        for name in self.kinds:
            params().pop(name, None)


EXPERIMENT = Group(Settings())


def kind_of(name: str) -> Kind:
    return GROUP_OF[name].kinds[name]


def value_of(name: str) -> Any:
    group = GROUP_OF[name]
    if name in params():
        return group.kinds[name].parse(params()[name])
    return getattr(group.defaults, name.removeprefix(group.prefix))


def params() -> dict[str, str]:
    """Every setting that is not at its default."""
    return st.session_state.setdefault("params", {})


def current_dataset() -> Dataset:
    name = value_of("data")
    return st.session_state.upload.dataset if name == UPLOAD else built_in(name)


def change(**values: Any) -> None:
    change_texts({name: kind_of(name).to_text(value) for name, value in values.items()})


def reset_experiment() -> None:
    change(data=Settings.data)  # This also drops what other groups say about the last data.
    EXPERIMENT.reset()


def change_texts(texts: Mapping[str, str]) -> None:
    """Apply the changes that are valid, and leave a notice of each that is not."""
    known = [name for name in texts if name in GROUP_OF]
    # First those that reset others, and the solver before the penalty that it must support.
    known.sort(key=lambda name: (-len(kind_of(name).resets), "solver" not in name))
    for name in known:
        try:
            st.session_state.params = _changed(name, texts[name])
        except InputError as error:
            notify(str(error))
        except ValueError as error:
            notify(f"Ignored {quoted(name)} in the link: it must be {error}.")


@contextmanager
def supposing(texts: Mapping[str, str]) -> Iterator[None]:
    """A block that reads the settings as they would be after these changes."""
    actual, notices = params(), list(st.session_state.get("notices", []))
    try:
        change_texts(texts)
        yield
    finally:
        st.session_state.params, st.session_state.notices = actual, notices


def _changed(name: str, text: str) -> dict[str, str]:
    group, kind = GROUP_OF[name], kind_of(name)
    value = kind.parse(text)
    changed = params() | {name: kind.to_text(value)}
    if name == "data" and value == UPLOAD and "upload" not in st.session_state:
        raise InputError(
            "This address is for an uploaded table, and the file is needed: tables are never "
            "stored, even over a reload. Load it on the Data page. Built-in data is shown for now."
        )
    if value != value_of(name):
        stale = {group.prefix + each for each in kind.resets}
        changed = {key: text for key, text in changed.items() if key not in stale}
    if name == "data" and value != value_of(name):
        changed = {key: text for key, text in changed.items() if not GROUP_OF[key].of_data}
    if name in ("features", "positive") and value:
        _check_names(name, value)
    group.parse(changed)
    if value == getattr(group.defaults, name.removeprefix(group.prefix)) and (
        not group.keeps_defaults
    ):
        del changed[name]
    return changed


def _check_names(name: str, names: tuple[str, ...]) -> None:
    dataset = current_dataset()
    if dataset.private:  # Its names must stay out of the URL.
        raise ValueError("chosen on the Data page for your own table")
    if name == "features" and not set(names) <= set(dataset.features):
        raise ValueError("a list of this data set's features")
    if name == "positive":
        try:
            target_of(dataset, names)
        except InputError:
            raise ValueError("one or some of this data set's classes") from None


def notify(message: str, *, good: bool = False) -> None:
    st.session_state.setdefault("notices", []).append((message, good))
