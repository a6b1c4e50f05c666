"""The workspace and its parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from logreg.data.reading import ReadOptions
from logreg.model.specification import Specification
from logreg.settings import UPLOAD, Settings

Texts = Mapping[str, str]  # Settings by name, each written as in an address.


@dataclass(frozen=True)
class FileId:
    name: str
    digest: str  # The SHA-256 of its bytes.


@dataclass(frozen=True)
class Roles:
    """What the person chose about a table's columns. None leaves a role to the default."""

    target: str
    positive: tuple[str, ...] = ()
    columns: tuple[tuple[str, str | None], ...] = ()  # A column's kind, or None to leave it out.
    count: str | bool | None = None  # For these four, False is no such column.
    trials: str | bool | None = None
    group: str | bool | None = None
    time: str | bool | None = None  # True is the order of the rows.
    missing_codes: tuple[tuple[str, tuple[float, ...]], ...] = ()


@dataclass(frozen=True)
class Source:
    """A person's own table: all that is needed, beside the file, to model it again."""

    file: FileId
    options: ReadOptions  # As given.
    layout: ReadOptions  # As resolved.
    roles: Roles
    specification: Specification  # The roles as resolved.
    rows: int
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Pin:
    """A run kept for comparison. It holds no rows, so pinning one costs next to nothing."""

    name: str
    settings: Settings
    source: Source | None  # None for built-in data.
    specification: Specification  # The one in force, with the settings' features and terms.
    described: Mapping[str, str]  # Each setting in words, by its label.
    scores: Mapping[str, str | float | None]
    steps: tuple[int, ...]  # Enough iterations to draw the cost history.
    costs: tuple[float, ...]


@dataclass(frozen=True)
class NewRows:
    """The rows to score on the Predict page."""

    file: FileId | None = None  # None is the table in use.
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Workspace:
    texts: Texts = field(default_factory=dict)  # Every setting and view that is not at its default.
    source: Source | None = None  # It stays while built-in data is in use.
    set_aside: Texts = field(default_factory=dict)  # Meanwhile, the texts that go with it.
    model: FileId | None = None  # A saved model, opened on the Predict page.
    pins: tuple[Pin, ...] = ()
    new_rows: NewRows | None = None

    @property
    def data(self) -> str:
        return self.texts.get("data", Settings.data)

    @property
    def on_own_table(self) -> bool:
        return self.data == UPLOAD

    @property
    def files(self) -> list[FileId]:
        """Each file that it names, the table in use first."""
        sources = [self.source, *(pin.source for pin in self.pins)]
        named = [*(source.file for source in sources if source), self.model]
        named.append(self.new_rows.file if self.new_rows else None)
        return list(dict.fromkeys(file for file in named if file))
