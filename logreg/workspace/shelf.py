"""The files that the server holds for one browser tab."""

import io
from dataclasses import dataclass, field
from typing import Self

from logreg.data.builtin import built_in
from logreg.data.dataset import Dataset
from logreg.limits import MB, MODEL_MB
from logreg.memory import Claim
from logreg.model.file import load_model
from logreg.model.fitted import Model
from logreg.workspace.tables import File, FileMissing, Table
from logreg.workspace.value import FileId, Source, Workspace

PARSED_SIZE = 30  # JSON can take this many times its length as Python objects.
MOST_UNUSED_FILES = 4  # Kept for Undo and Back.


@dataclass(frozen=True, eq=False)
class OpenedModel:
    file: File
    model: Model
    claim: Claim

    @classmethod
    def of(cls, file: File) -> Self:
        claim = Claim()
        claim.resize(PARSED_SIZE * min(len(file.content), MODEL_MB.value * MB))
        return cls(file, load_model(io.BytesIO(file.content)), claim)

    @property
    def name(self) -> str:
        return self.file.name


@dataclass(eq=False)
class Shelf:
    """A tab's files.

    Only the table and the model last asked for are kept ready. Others are read again.
    """

    files: dict[str, File] = field(default_factory=dict)  # By digest, the latest last.
    table: Table | None = None
    model: OpenedModel | None = None

    def add(self, file: File) -> File:
        """Hold the file, and give the one that is held."""
        self.files.pop(file.id.digest, None)
        self.files[file.id.digest] = file
        return file

    def add_table(self, table: Table) -> Source:
        self.add(table.file)
        self.table = table
        return table.source

    def add_model(self, opened: OpenedModel) -> FileId:
        self.model = opened
        return self.add(opened.file).id

    def file(self, wanted: FileId, noun: str = "table") -> File:
        if file := self.files.get(wanted.digest):
            return file
        raise FileMissing(wanted, noun)

    def table_of(self, source: Source | None) -> Table:
        if source is None:
            raise FileMissing(None)
        table = self.table
        if not (table and (table.source is source or table.source == source)):
            self.table = table = Table.of(self.file(source.file), source, table)
        return table

    def model_of(self, wanted: FileId) -> OpenedModel:
        opened = self.model
        if not (opened and opened.file.id.digest == wanted.digest):
            self.model = opened = OpenedModel.of(self.file(wanted, "model"))
        return opened

    def dataset_of(self, workspace: Workspace) -> Dataset:
        if workspace.on_own_table:
            return self.table_of(workspace.source).dataset
        return built_in(workspace.data)

    def claims(self, digest: str) -> list[Claim]:
        """Those that end when the file is dropped, unless someone else holds it."""
        file, table, opened = self.files.get(digest), self.table, self.model
        claims = [file.claim] if file else []
        if table and table.file.id.digest == digest:
            claims += [table.cells.claim, table.claim]
        if opened and opened.file.id.digest == digest:
            claims.append(opened.claim)
        return claims

    def drop(self, digest: str) -> None:
        self.files.pop(digest, None)
        if (table := self.table) and table.file.id.digest == digest:
            self.table = None
        if (opened := self.model) and opened.file.id.digest == digest:
            self.model = None

    def clear(self) -> None:
        self.files, self.table, self.model = {}, None, None

    def unused(self, *workspaces: Workspace) -> list[str]:
        """The digests of the files that none of these names, the oldest first."""
        used = {file.digest for workspace in workspaces for file in workspace.files}
        return [digest for digest in list(self.files) if digest not in used]
