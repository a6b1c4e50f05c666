"""A contest on a table of which the class sees a part.

The class's table is a new file, written from the visible rows alone. The hidden rows stay here, and
all that leaves is a log loss for each submission.
"""

import hashlib
import threading
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.dataset import Dataset
from logreg.data.design import matrix_bytes, target_of
from logreg.data.splitting import held_out, split_cases
from logreg.errors import InputError
from logreg.experiment import run_experiment
from logreg.limits import SUBMISSIONS
from logreg.memory import Claim
from logreg.model.encoder import read_values
from logreg.model.fitted import class_probabilities
from logreg.model.formula import write_terms
from logreg.model.terms import Term
from logreg.settings import Settings, penalty_name
from logreg.words import plain_number, quoted
from logreg.workspace.roles import roles_that_give
from logreg.workspace.tables import WORKING_COPIES, File, Table

HIDDEN_SHARE = 0.4
FEWEST_ROWS, MOST_ROWS = 50, 20_000
LEAST_PROBABILITY = 1e-15  # So that one sure mistake costs much, but not everything.


@dataclass(frozen=True)
class Entry:
    description: str
    board_loss: float  # On the half of the hidden rows that the leaderboard uses.
    final_loss: float  # On the other half. It is shown only once the challenge has closed.


@dataclass(frozen=True)
class Place:
    """A learner's best entry on the leaderboard. Equal losses share a rank."""

    nickname: str
    entry: Entry
    submissions: int
    rank: int
    final_rank: int | None  # None while the challenge is open.


class Challenge:
    def __init__(self, whole: Table, positive: tuple[str, ...], secret: str) -> None:
        """Hide part of the table. The same secret hides the same rows, also after a restart."""
        dataset, self.title, self.digest = whole.dataset, whole.name, whole.file.id.digest
        specification = replace(dataset.specification, positive=positive or dataset.positive)
        cases, target = dataset.cases, target_of(dataset, positive)
        if cases.counts is not None:
            raise InputError("A challenge needs one row for each case, and this table has counts.")
        if not FEWEST_ROWS <= (rows := np.count_nonzero(target.codes >= 0)) <= MOST_ROWS:
            raise InputError(
                f"A challenge needs {FEWEST_ROWS} to {MOST_ROWS:,} rows with a known outcome, and "
                f"this table has {rows:,}."
            )
        seed = int.from_bytes(hashlib.sha256(f"hide {secret} {self.digest}".encode()).digest()[:4])
        visible, hidden = (p.rows for p in split_cases(cases, target.codes, HIDDEN_SHARE, seed))
        self.split_id = hashlib.sha256(secret.encode() + visible.tobytes()).hexdigest()[:16]

        # Columns that the teacher left out, such as IDs and leaks, stay out.
        roles = (specification.group, specification.group_within, specification.time)
        wanted = {*specification.features, *roles, specification.target}
        frame = cases.frame[[name for name in cases.frame.columns if name in wanted]]
        file = File(f"{PurePath(whole.name).stem} (challenge).parquet", _parquet(frame, visible))
        self.table = Table.open(file, roles=roles_that_give(specification, tuple(frame.columns)))
        seen = target_of(self.table.dataset, ())
        if sorted(seen.classes) != sorted(target.classes) or len(hidden) < 10:
            raise InputError("The table is too small to hide rows and still show every class.")

        self._claim = Claim()
        self._hidden = frame.iloc[hidden].copy()
        self._claim.resize(int(self._hidden.memory_usage().sum()))
        self._y = np.array([seen.classes.index(name) for name in target.classes])[
            target.codes[hidden]
        ]
        self._is_final = held_out(self._y, 0.5, seed, stratified=True)
        shares = np.bincount(seen.codes[seen.codes >= 0]) / np.count_nonzero(seen.codes >= 0)
        self.baseline = self._entry("No columns", np.tile(shares, (len(hidden), 1)))
        self.is_open = True
        self._entries: dict[str, tuple[Entry, ...]] = {}
        self._lock = threading.Lock()

    @property
    def hidden_rows(self) -> tuple[int, int]:
        """How many the leaderboard uses, and how many the final ranking."""
        return int(np.count_nonzero(~self._is_final)), int(np.count_nonzero(self._is_final))

    def entries_of(self, nickname: str) -> tuple[Entry, ...]:
        return self._entries.get(nickname, ())

    def withdraw(self, nickname: str) -> None:
        self._entries.pop(nickname, None)

    def submit(self, nickname: str, terms: tuple[Term, ...], lam: float, l1_ratio: float) -> Entry:
        """Fit these terms exactly on all the visible rows, and score them on the hidden ones."""
        self._require_turn(nickname)
        entry = self._score(terms, lam, l1_ratio)
        with self._lock:
            self._require_turn(nickname)  # It may have closed meanwhile.
            self._entries[nickname] = (*self.entries_of(nickname), entry)
        return entry

    def _require_turn(self, nickname: str) -> None:
        if not self.is_open:
            raise InputError("The challenge has closed.")
        SUBMISSIONS.check(len(self.entries_of(nickname)) + 1, "One more would be")

    def _score(self, terms: tuple[Term, ...], lam: float, l1_ratio: float) -> Entry:
        own = self.table.dataset
        specification = replace(own.specification, terms=terms)
        for name in specification.features:
            if name not in own.frame.columns or name == own.target:
                raise InputError(f"The challenge has no feature {quoted(name)}.")
        dataset, claim = Dataset(own.title, own.frame, specification, split="none"), Claim()
        claim.resize(WORKING_COPIES * matrix_bytes(dataset))
        run = run_experiment(dataset, Settings(solver="exact", lam=lam, l1_ratio=l1_ratio))
        with np.errstate(all="ignore"):
            X = run.design.encoder.encode(read_values(self._hidden, terms))
            p = class_probabilities(X, run.trace.theta)
        penalty = f"{penalty_name(l1_ratio)}, lambda {plain_number(lam)}"
        return self._entry(f"{write_terms(terms, own.frame)[:1000]} ({penalty})", p)

    def _entry(self, description: str, p: Array) -> Entry:
        losses = -np.log(np.fmax(p[np.arange(len(p)), self._y], LEAST_PROBABILITY))
        final = self._is_final
        return Entry(description, float(losses[~final].mean()), float(losses[final].mean()))

    def leaderboard(self) -> list[Place]:
        """The best first: by the leaderboard's half while open, and then by the other half."""
        entered = dict(self._entries)
        best = {name: min(own, key=lambda e: e.board_loss) for name, own in entered.items()}
        board = pd.Series({name: e.board_loss for name, e in best.items()}, dtype=float)
        final = pd.Series({name: e.final_loss for name, e in best.items()}, dtype=float)
        ranks, final_ranks = (each.round(9).rank(method="min").to_dict() for each in (board, final))
        places = [
            Place(
                name,
                entry,
                len(entered[name]),
                int(ranks[name]),
                None if self.is_open else int(final_ranks[name]),
            )
            for name, entry in best.items()
        ]
        return sorted(places, key=lambda place: place.final_rank or place.rank)


def _parquet(frame: pd.DataFrame, rows: np.ndarray) -> bytes:
    """A file of these rows that tells nothing of the others: no note, row number or level."""
    part = frame.iloc[rows].reset_index(drop=True)
    part.attrs = {}
    for name in part.select_dtypes("category"):
        part[name] = part[name].cat.remove_unused_categories()
    return part.to_parquet(index=False)
