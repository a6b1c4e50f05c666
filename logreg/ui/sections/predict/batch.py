"""A visitor's file of new rows, and its scores under the model in use."""

from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.reading import Reading, ReadOptions
from logreg.errors import InputError
from logreg.export.check import Check, check_of
from logreg.export.scoring import Scored, new_row_options, score
from logreg.memory import Claim
from logreg.model.fitted import Model
from logreg.ui.sections.predict.in_use import InUse
from logreg.ui.state import apply, notify, visitor, workspace
from logreg.ui.waiting import wait_for
from logreg.workspace.tables import File, FileMissing, ParsedFile
from logreg.workspace.value import NewRows

CELL_BYTES = 40  # A number read from its cell, shown, and written to a file that is held twice.


@dataclass(frozen=True, eq=False)
class ClaimedScores:
    scored: Scored
    claim: Claim


@dataclass(eq=False)
class FileToScore:
    """A file of new rows. It is kept when it fails, as other reading options may mend it."""

    name: str
    options: ReadOptions = field(default_factory=ReadOptions)  # As given.
    file: File | None = None
    cells: ParsedFile | None = None
    failure: str = ""
    _result: ClaimedScores | None = field(default=None, init=False)
    _check: Check | None = field(default=None, init=False)

    @property
    def reading(self) -> Reading | None:
        return self.cells.reading if self.cells else None

    def scored(self, in_use: InUse) -> tuple[Scored, Check | None]:
        """The rows' scores, and the model's check if they hold the outcome."""
        if not self.reading:
            raise InputError(self.failure)
        if not self._result or self._result.scored.model is not in_use.model:
            self._result = self._check = None  # Their memory serves the new ones.
            # Only a mark or an order of dates that the person chose overrules the model's.
            reading = replace(self.reading, options=self.options)
            result = wait_for("Scoring", partial(_result, in_use.model, reading, private=True))
            if result.scored.known_cases is not None:
                self._check = wait_for(
                    "Checking the model",
                    lambda: check_of(replace(result.scored, model=in_use.with_scores())),
                )
            self._result = result
        return self._result.scored, self._check


def ask_to_score(rows: NewRows) -> None:
    apply(replace(workspace(), new_rows=rows))


def load_batch(name: str, content: bytes) -> None:
    try:
        file = visitor().shelf.add(File(name, content))
    except InputError as error:
        notify(f"Could not score {name}. {error}")
        return
    asked = workspace().new_rows
    is_back = asked and asked.file and asked.file.digest == file.id.digest
    if not is_back:
        ask_to_score(NewRows(file.id))


def reread_batch(options: ReadOptions) -> None:
    if asked := workspace().new_rows:
        ask_to_score(replace(asked, options=options))


def current_batch() -> FileToScore | None:
    """The workspace's file of new rows, which is read once a session."""
    asked, batch = workspace().new_rows, st.session_state.pop("batch", None)
    if not (asked and asked.file):
        return None
    if not (
        batch
        and batch.file
        and (batch.file.id.digest, batch.options) == (asked.file.digest, asked.options)
    ):
        batch = FileToScore(asked.file.name, asked.options)
        try:
            batch.file = visitor().shelf.file(asked.file)
            read = partial(batch.file.read, new_row_options(asked.options))
            batch.cells = wait_for("Reading the rows", read)
        except FileMissing:
            batch.failure = "The server no longer has it. Give it again above."
        except InputError as error:
            batch.failure = str(error)
    st.session_state.batch = batch
    return batch


@dataset_cache(4, if_large=1)
def table_result(dataset: Dataset, model: Model) -> ClaimedScores:
    return _result(model, Reading(dataset.frame, ReadOptions()), private=dataset.private)


def _result(model: Model, reading: Reading, *, private: bool) -> ClaimedScores:
    claim, (height, width) = Claim(), reading.frame.shape
    if private:
        claim.resize(CELL_BYTES * height * (width + 2 * len(model.classes)))
    return ClaimedScores(score(model, reading), claim)
