"""The files that a workspace names, in memory: their bytes, their cells and their data sets."""

import hashlib
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self
from weakref import WeakValueDictionary

from logreg.data.dataset import Dataset
from logreg.data.design import WORKING_COPIES, matrix_bytes
from logreg.data.reading import Reading, ReadOptions, read_bytes
from logreg.data.target import MAX_CLASSES
from logreg.errors import InputError
from logreg.limits import MB
from logreg.memory import Claim
from logreg.model.defaults import Resolved, default_target
from logreg.model.specification import Specification
from logreg.words import counted, quoted
from logreg.workspace.roles import (
    fitted_to,
    resolve_columns,
    resolve_roles,
    roles_that_give,
    with_kinds,
)
from logreg.workspace.value import FileId, Roles, Source


class FileMissing(InputError):
    """The work needs a file that the server does not hold. `file` is None if it never did."""

    def __init__(self, file: FileId | None, noun: str = "table") -> None:
        self.file, self.noun = file, noun
        super().__init__(
            f"The server no longer has {quoted(file.name)}."
            if file
            else "This address is for an uploaded table, and the file is needed."
        )


@dataclass(frozen=True, eq=False)
class ParsedFile:
    """A file as read. Its memory is claimed while this is held."""

    reading: Reading
    claim: Claim
    # The default features for the roles last asked about, which a column's own role cannot change.
    defaults: dict[Roles, Specification] = field(default_factory=dict)

    def resolve(self, roles: Roles) -> Resolved:
        frame, others = self.reading.frame, replace(roles, columns=())
        by_default = self.defaults.get(others)
        if not (roles.columns and by_default):
            resolved = resolve_roles(frame, others)
            self.defaults.clear()
            self.defaults[others] = by_default = resolved.specification
        return resolve_columns(frame, roles, by_default) if roles.columns else resolved


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)
    claim: Claim = field(default_factory=Claim, init=False, repr=False)
    _hashed: Future | None = field(default=None, init=False, repr=False)
    # What is made from it is shared for as long as anyone holds it, as in a room.
    _cells: WeakValueDictionary[ReadOptions, ParsedFile] = field(
        default_factory=WeakValueDictionary, init=False, repr=False
    )
    _tables: WeakValueDictionary[Source, "Table"] = field(
        default_factory=WeakValueDictionary, init=False, repr=False
    )

    def __post_init__(self) -> None:
        self.claim.resize(len(self.content))
        if len(self.content) > MB:  # hashlib releases the GIL, so this overlaps the reading.
            hashing = ThreadPoolExecutor(1)
            vars(self)["_hashed"] = hashing.submit(hashlib.sha256, self.content)
            hashing.shutdown(wait=False)

    @cached_property
    def id(self) -> FileId:
        hashed = self._hashed.result() if self._hashed else hashlib.sha256(self.content)
        return FileId(self.name, hashed.hexdigest())

    def read(self, options: ReadOptions) -> ParsedFile:
        if cells := self._cells.get(options):
            return cells
        claim = Claim()
        try:
            reading = read_bytes(self.content, options, claim.resize)
            claim.resize(int(reading.frame.memory_usage().sum()))
        except InputError:
            claim.resize(0)  # The error's traceback would hold it.
            raise
        self._cells[options] = cells = ParsedFile(reading, claim)
        return cells


@dataclass(frozen=True, eq=False)
class Table:
    """A source with its file, ready to be modelled. Its memory is claimed while it is held."""

    source: Source
    file: File
    cells: ParsedFile
    dataset: Dataset
    claim: Claim

    @classmethod
    def open(
        cls,
        file: File,
        options: ReadOptions | None = None,
        roles: Roles | None = None,
        replacing: "Table | None" = None,
    ) -> Self:
        """Read the file, with as much of `roles` as applies to it and the defaults for the rest."""
        options = options or ReadOptions()
        cells = file.read(options)
        frame = cells.reading.frame
        if roles is None or roles.target not in frame.columns:
            if (target := default_target(frame)) is None:
                raise InputError(
                    f"None of the {counted(frame.shape[1], 'column')} read could be a target: each "
                    f"has one value only, or too many to be classes (the most is {MAX_CLASSES})."
                )
            roles = Roles(str(target), columns=roles.columns if roles else ())
        return cls._resolving(file, options, fitted_to(frame, roles), replacing)

    @classmethod
    def _resolving(
        cls, file: File, options: ReadOptions, roles: Roles, replacing: "Table | None"
    ) -> Self:
        cells = file.read(options)
        frame = cells.reading.frame
        resolved = cells.resolve(roles)
        layout, shape = cells.reading.options, (len(frame), tuple(frame.columns))
        # A file that came again under another name keeps the first.
        named = replacing.source.file if replacing and replacing.file is file else file.id
        source = Source(named, options, layout, roles, resolved.specification, *shape)
        table = cls.of(file, source, replacing)
        vars(table).setdefault("resolved", resolved)
        return table

    @classmethod
    def of(cls, file: File, source: Source, replacing: "Table | None" = None) -> Self:
        """The table exactly as the source has it, whatever the defaults are now."""
        if isinstance(shared := file._tables.get(source), cls):
            return shared
        cells = file.read(source.options)
        if cells.reading.options != source.layout:  # This release would guess otherwise.
            cells = file.read(source.layout)
        for topic in ("side table", "second table"):  # The work may predate their being skipped.
            if cells.reading.frame.shape != (source.rows, len(source.columns)):
                cells = file.read(source.layout.answered(topic, "keep"))
        frame = cells.reading.frame
        if (len(frame), tuple(frame.columns)) != (source.rows, source.columns):
            raise InputError(
                f"{quoted(source.file.name)} does not have the rows and columns that the work "
                "was done on."
            )
        about = f"{counted(len(frame), 'row')} of your own, held in the server's memory only."
        dataset = Dataset(source.file.name, frame, source.specification, about=about, private=True)
        claim = Claim()
        claim.resize(
            WORKING_COPIES * matrix_bytes(dataset),
            instead_of=replacing.claim if replacing else None,
        )
        file._tables[source] = table = cls(source, file, cells, dataset, claim)
        return table

    @property
    def name(self) -> str:
        return self.source.file.name

    @property
    def options(self) -> ReadOptions:
        """The reading options as given. `reading.options` has them as resolved."""
        return self.source.options

    @property
    def reading(self) -> Reading:
        return self.cells.reading

    @property
    def roles(self) -> Roles:
        return self.source.roles

    @cached_property
    def resolved(self) -> Resolved:
        """The suggested roles and the guesses, with their reasons."""
        return self.cells.resolve(self.roles)

    def with_roles(self, roles: Roles) -> Self:
        fitting = fitted_to(self.reading.frame, roles)
        return self._resolving(self.file, self.options, fitting, self)

    def held_to_specification(self) -> Self:
        """The table with roles that keep its specification through later edits."""
        source = self.source
        if self.resolved.specification == source.specification:
            return self
        roles = roles_that_give(source.specification, source.columns)
        return self.of(self.file, replace(source, options=source.layout, roles=roles), self)

    def with_kinds(self, kinds: Mapping[str, str | None]) -> Self:
        """Each of these columns as a "number" or a "category", or left out for None."""
        return self.with_roles(with_kinds(self.reading.frame, self.roles, kinds))

    def roles_for(self, target: str) -> Roles:
        """The roles for another target. What was chosen about other columns stays."""
        if target == self.roles.target:
            return self.roles
        return replace(self.roles, target=target, positive=(), trials=None)
