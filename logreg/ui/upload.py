"""A visitor's own table. It lives in their session and nowhere else."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import streamlit as st

from logreg.data.dataset import Dataset
from logreg.data.design import matrix_bytes
from logreg.data.reading import Reading, ReadOptions, read_bytes
from logreg.data.roles import ColumnRole, suggest_roles
from logreg.data.target import MAX_CLASSES, encode_target, suggest_target
from logreg.data.values import as_numbers
from logreg.errors import InputError
from logreg.limits import FILE_MB, MB
from logreg.memory import Claim, free_bytes
from logreg.model.specification import Specification, plain_term
from logreg.ui.internals import accept_uploads, drop_uploaded_file
from logreg.words import counted, quoted

WORKING_COPIES = 3  # The design matrix, a fold's copy of it, and a solver's working space.
LITTLE_MB = 20  # A cap below this would puzzle a visitor, unless it is explained.


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    claim: Claim = field(default_factory=Claim, init=False)

    def __post_init__(self) -> None:
        self.claim.resize(len(self.content))

    def read(self) -> Reading:
        own = len(self.content)
        try:
            reading = read_bytes(self.content, self.options, lambda n: self.claim.resize(own + n))
        except InputError:
            self.claim.resize(own)
            raise
        self.claim.resize(own + int(reading.frame.memory_usage().sum()))
        return reading


def file_picker(label: str, key: str, on_file: Callable[[str, bytes], None]) -> None:
    """An uploader that hands each file over and forgets it, so Streamlit holds no second copy."""
    turn = st.session_state.setdefault(f"{key}_turn", 0)

    def take() -> None:
        if file := st.session_state[f"{key}_{turn}"]:
            st.session_state[f"{key}_turn"] = turn + 1
            drop_uploaded_file(file.file_id)
            on_file(file.name, file.getvalue())

    accept_uploads(FILE_MB.value)
    # Receiving a file takes twice its size before any of our code sees it.
    most = max(1, min(FILE_MB.value, free_bytes() // (2 * MB)))
    st.file_uploader(label, key=f"{key}_{turn}", on_change=take, max_upload_size=most)
    if most < min(FILE_MB.value, LITTLE_MB):
        st.caption(
            f"The server is short of memory, so a file may have {most} MB for now. "
            "Try again in a few minutes, or run logreg on your own computer."
        )


@dataclass(frozen=True, eq=False)
class Upload:
    file: File
    reading: Reading
    roles: Mapping[str, ColumnRole]  # As suggested. The data set holds them as they are now.
    dataset: Dataset
    claim: Claim
    edits: Mapping[str, str | None] = field(default_factory=dict)  # Roles set by the person.

    @classmethod
    def open(cls, file: File, before: "Upload | None" = None) -> Self:
        """Read the file. The choices made on it `before` stay wherever they still apply."""
        reading, target = file.read(), before.dataset.target if before else None
        chosen = target if target in reading.frame.columns else suggest_target(reading.frame)
        if chosen is None:
            raise InputError(
                f"None of the {counted(reading.frame.shape[1], 'column')} read could be a target: "
                f"each has one value only, or too many to be classes (the most is {MAX_CLASSES})."
            )
        upload = cls.aimed(file, reading, str(chosen), Claim())
        if before and chosen == target:
            with suppress(InputError):
                upload = upload.with_positive(before.dataset.positive)
        return upload._edited(before.edits) if before else upload

    @classmethod
    def aimed(cls, file: File, reading: Reading, target: str, claim: Claim) -> Self:
        frame = reading.frame
        suggested = suggest_roles(frame, encode_target(frame[target]))
        roles = {str(name): role for name, role in suggested.items()}
        terms = tuple(plain_term(name, role.kind) for name, role in roles.items() if role.used)
        dataset = Dataset(
            file.name,
            frame,
            Specification(target, terms),
            about=f"{counted(len(frame), 'row')} of your own, held in this session's memory only.",
            private=True,
        )
        return cls(file, reading, roles, dataset, claim)._with(dataset)

    def with_target(self, target: str) -> Self:
        return self.aimed(self.file, self.reading, target, self.claim)._edited(self.edits)

    def _edited(self, edits: Mapping[str, str | None]) -> Self:
        upload = replace(self, edits=edits)
        for column in edits.keys() & self.roles.keys():
            with suppress(InputError):
                upload = upload.with_role(column, edits[column])
        return upload

    def with_positive(self, classes: tuple[str, ...]) -> Self:
        encode_target(self.dataset.frame[self.dataset.target], list(classes) or None)
        return self._with(
            replace(
                self.dataset, specification=replace(self.dataset.specification, positive=classes)
            )
        )

    def with_role(self, column: str, kind: str | None) -> Self:
        """`kind` is "number", "category", or None to leave the column out."""
        if kind == "number" and np.isnan(as_numbers(self.dataset.frame[column])).all():
            raise InputError(
                f"{quoted(column)} holds no numbers. Use it as a category, or leave it out."
            )
        used, categorical = set(self.dataset.features), self.dataset.categorical
        used = used | {column} if kind else used - {column}
        if kind:
            categorical = categorical | {column} if kind == "category" else categorical - {column}
        features = tuple(name for name in self.roles if name in used)
        edited = replace(self, edits={**self.edits, column: kind})
        specification = Specification.of(
            self.dataset.target, features, categorical, positive=self.dataset.positive
        )
        return edited._with(replace(self.dataset, specification=specification))

    def _with(self, dataset: Dataset) -> Self:
        self.claim.resize(WORKING_COPIES * matrix_bytes(dataset))
        return replace(self, dataset=dataset)
