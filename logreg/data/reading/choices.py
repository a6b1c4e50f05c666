"""One column's share of the options and answers, and the notes that reading it leaves."""

from dataclasses import dataclass, field
from typing import Any

from logreg.data.attrs import PLAIN, ColumnStyle
from logreg.data.reading.notes import Note
from logreg.data.reading.options import ReadOptions
from logreg.words import quoted


@dataclass
class ConvertedColumn:
    """A column as read."""

    values: Any
    style: ColumnStyle = PLAIN
    notes: list[Note] = field(default_factory=list)
    proves: str | None = None  # Its decimal mark, if it is plainly numbers with that mark.
    doubtful: bool = False  # Whether the other columns' decimal mark would change it.


@dataclass
class ColumnChoices:
    name: str
    options: ReadOptions
    others_mark: str | None = None  # The decimal mark on which the other columns agree.
    notes: list[Note] = field(default_factory=list)

    def answer(self, topic: str) -> str | None:
        """The answer for this column, or else for all. `keeps_text` sees to "text"."""
        answer = self.own_answer(topic) or self.options.answer(topic)
        return None if answer == "text" else answer

    def keeps_text(self) -> bool:
        """Whether "text" is the answer for this column, or for all with one of its notes so far."""
        keys = {note.topic for note in self.notes}
        return any(
            answer == "text" and (key in keys or key.partition(":")[2] == self.name)
            for key, answer in self.options.answers
        )

    def own_answer(self, topic: str) -> str | None:
        """The answer for this very column, which alone overrules what its cells prove."""
        return self.options.answer(f"{topic}:{self.name}")

    def note(self, topic: str, remark: str, *offers: str, **flags: Any) -> None:
        """Leave a note, unless its topic is answered. `remark` completes "In X, ..."."""
        if not self.answer(topic):
            text = f"In {quoted(self.name)}, {remark}"
            self.notes.append(Note(text, topic, offers, self.name, **flags))
