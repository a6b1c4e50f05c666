"""Settings in groups, and which of them may appear in an address."""

from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from logreg.settings.kinds import Kind, kinds_of
from logreg.workspace.value import Texts, Workspace

T = TypeVar("T")

GROUP_OF: dict[str, "SettingGroup[Any]"] = {}
NAMING = ("features", "terms", "positive")  # The experiment's settings that name parts of its data.


@dataclass(frozen=True, eq=False)
class SettingGroup(Generic[T]):
    """Settings that are read together, as one frozen value."""

    defaults: T
    prefix: str = ""
    only: tuple[str, ...] = ()
    page: str | None = None  # The page whose share links carry the group; None is all.
    keeps_defaults: bool = False  # For a group that is read against other defaults than its own.
    lasting: bool = False  # For lists of names that Back and Undo must not shorten.
    of_data: bool = False  # For a group that names rows or columns, and so goes with the data.
    private: bool = False  # For a group that is never in the address.
    kinds: dict[str, Kind] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for name, kind in kinds_of(type(self.defaults)).items():  # type: ignore[arg-type]
            if name in self.only or not self.only:
                self.kinds[self.prefix + name] = kind
                GROUP_OF[self.prefix + name] = self

    def parse(self, texts: Texts, defaults: T | None = None) -> T:
        values = {
            name.removeprefix(self.prefix): kind.parse(texts[name])
            for name, kind in self.kinds.items()
            if name in texts
        }
        return replace(defaults or self.defaults, **values)  # type: ignore[type-var]


def kind_of(name: str) -> Kind:
    return GROUP_OF[name].kinds[name]


def default_of(name: str) -> Any:
    group = GROUP_OF[name]
    return getattr(group.defaults, name.removeprefix(group.prefix))


def as_texts(values: dict[str, Any]) -> dict[str, str]:
    return {name: kind_of(name).to_text(value) for name, value in values.items()}


def names_data(name: str) -> bool:
    """Whether the setting's value may hold the data's columns, classes or cells."""
    return name in NAMING or GROUP_OF[name].of_data


def _is_private(name: str, workspace: Workspace) -> bool:
    return GROUP_OF[name].private or (workspace.on_own_table and names_data(name))


def public_texts(workspace: Workspace) -> dict[str, str]:
    """The part of the work that is safe in an address."""
    return {n: text for n, text in workspace.texts.items() if not _is_private(n, workspace)}


def private_texts(workspace: Workspace) -> dict[str, str]:
    return {n: text for n, text in workspace.texts.items() if _is_private(n, workspace)}


def lasting_texts(*several: Texts) -> dict[str, str]:
    """Each lasting list, with the entries that it has in any of these."""
    entries: dict[str, tuple[str, ...]] = {}
    for texts in several:
        for name in (name for name in texts if GROUP_OF[name].lasting):
            both = (*entries.get(name, ()), *kind_of(name).parse(texts[name]))
            entries[name] = tuple(dict.fromkeys(both))
    return as_texts(entries)
