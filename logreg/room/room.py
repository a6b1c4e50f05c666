"""One room: who is in it, and what its teacher has asked of them."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass

from logreg.errors import InputError
from logreg.limits import LEARNERS
from logreg.memory import Claim
from logreg.room.challenge import Challenge
from logreg.room.learner import Connection, Learner, Report
from logreg.room.names import code_of, nickname
from logreg.room.outcomes import AttemptResults
from logreg.settings import UPLOAD
from logreg.words import quoted
from logreg.workspace.tables import Table
from logreg.workspace.value import Texts

ROOM_BYTES = 100_000
LEARNER_BYTES = 40_000  # Their report, their submissions, and their curves on the teacher's chart.
WHOLE = "whole"


@dataclass(frozen=True)
class Summons:
    """The teacher's call to a page. Each tab follows it once."""

    id: str
    page: str
    texts: Texts  # Where they name an uploaded table, it is the class's.


class Room:
    def __init__(self, ticket: str, teacher: Connection, clock: Callable[[], float]) -> None:
        self.ticket, self.teacher, self.clock = ticket, teacher, clock
        self.attended_at = clock()
        self.summons: Summons | None = None
        self.table: Table | None = None  # The class's one copy.
        self.challenge: Challenge | None = None
        # For each file that the class has had, by digest: WHOLE, or which rows were hidden.
        self.handed: dict[str, str] = {}
        self.given: set[str] = set()  # The digests of the files that learners were given.
        self.outcomes = AttemptResults()
        self._learners: dict[str, Learner] = {}  # By each one's secret.
        self._claim, self._lock = Claim(), threading.Lock()
        self._make_space(0)

    @property
    def code(self) -> str:
        return code_of(self.ticket)

    @property
    def learners(self) -> list[Learner]:
        return list(self._learners.values())

    def is_unused(self) -> bool:
        return not (self._learners or self.table or self.teacher.is_open())

    def _make_space(self, learners: int) -> None:
        try:
            self._claim.resize(ROOM_BYTES + learners * LEARNER_BYTES)
        except InputError:
            raise InputError("The server is short of memory. Try again in a few minutes.") from None

    def enter(self, secret: str, connection: Connection, wish: str = "") -> Learner:
        """The learner with this secret, who joins if they are new."""
        with self._lock:
            if secret not in self._learners:
                if len(self._learners) >= LEARNERS.value:
                    self._drop_one_who_never_began()
                LEARNERS.check(len(self._learners) + 1, "The room is full. One more would be")
                self._make_space(len(self._learners) + 1)
                name = nickname({each.nickname for each in self.learners}, wish)
                self._learners[secret] = Learner(name, connection, self.clock())
            learner = self._learners[secret]
        learner.connection = connection
        return learner

    def _drop_one_who_never_began(self) -> None:
        """Free the place of one closed tab, such as scanning the code twice leaves behind."""
        for secret, learner in self._learners.items():
            entered = self.challenge and self.challenge.entries_of(learner.nickname)
            if not (learner.connection.is_open() or learner.report.standings or entered):
                del self._learners[secret]
                return

    def leave(self, secret: str) -> None:
        """Forget the learner, and all that they reported."""
        with self._lock:
            learner = self._learners.pop(secret, None)
        if learner and self.challenge:
            self.challenge.withdraw(learner.nickname)

    def hear(self, learner: Learner, report: Report) -> None:
        learner.hear(report, self.clock())

    def wake_learners(self) -> None:
        for learner in self.learners:
            learner.connection.wake()

    def summon(self, page: str, texts: Texts) -> None:
        self.summons = Summons(secrets.token_hex(6), page, texts)
        self.wake_learners()

    def hand_out(self, table: Table) -> None:
        """Let everyone in the room use the whole table."""
        self._require_no_challenge()
        self.handed[table.file.id.digest] = WHOLE
        self._give(table)

    def has_whole(self, table: Table) -> bool:
        """Whether every row of this table was handed out, so that no challenge can hide any."""
        return self.handed.get(table.file.id.digest) == WHOLE

    def update_table(self, table: Table) -> None:
        """Take the teacher's present roles on the table that the class already has."""
        if not (self.table and self.table.file.id == table.file.id):
            raise InputError(
                f"The class does not have {quoted(table.name)}. Hand it out on the Room page "
                "first, or turn to built-in data."
            )
        self.table = table

    def _give(self, table: Table) -> None:
        self.table = table
        self.given.add(table.file.id.digest)

    def start(self, challenge: Challenge) -> None:
        """Open the challenge, unless the class has had any of the rows that it hides."""
        self._require_no_challenge()
        if self.handed.setdefault(challenge.digest, challenge.split_id) != challenge.split_id:
            raise InputError(
                f"The class has already had rows of {quoted(challenge.title)} that this challenge "
                "would hide. Use another table, or the made-up one."
            )
        self.challenge = challenge
        self._give(challenge.table)
        self.summon("Room", {"data": UPLOAD, "solver": "exact"})

    def _require_no_challenge(self) -> None:
        if self.challenge and self.challenge.is_open:
            raise InputError("Close the challenge first: the class is working on its table.")

    def close_challenge(self) -> None:
        if self.challenge:
            self.challenge.is_open = False
            self.wake_learners()
