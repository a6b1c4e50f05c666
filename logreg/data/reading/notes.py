"""What the reader says that it did, and the other ways in which it could have done it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from logreg.words import listed, quoted

_AS_TEXT = {"text": "Keep as text"}
# Each topic of a note, with the answers that it takes and their buttons' labels.
ANSWERS: dict[str, dict[str, str]] = {
    "header rows": {"keep": "Keep as data"},
    "empty rows": {"keep": "Keep the empty rows"},
    "repeated headers": {"keep": "Keep the repeats"},
    "totals": {"keep": "Keep as data", "drop": "Skip as a total"},
    "footnotes": {"keep": "Keep as data"},
    "second table": {"keep": "Keep as rows of the first", "drop": "Skip as a second table"},
    "side table": {"keep": "Keep as columns of the first", "drop": "Skip as a second table"},
    "merged cells": {"keep": "Leave them blank"},
    "quotes": {"keep": "Read as one long cell"},
    "mark": {"decimals": "Read as decimals", "thousands": "Read as thousands", **_AS_TEXT},
    "words": {"missing": "Count as missing", "zero": "Read as 0", **_AS_TEXT},
    "bounds": {"missing": "Count as missing", **_AS_TEXT},
    "unit": _AS_TEXT,
    "codes": {"numbers": "Read as numbers"},
    "dates": {"day first": "Day first", "month first": "Month first", **_AS_TEXT},
    "case": {"apart": "Keep them apart", "merge": "Merge them"},
    "missing": {"keep": "Keep as values"},
    "labels": {"codes": "Use the numbers"},
}
_SUBJECTS = {
    "mark": "decimal mark",
    "case": "spellings",
    "missing": "missing values",
    "labels": "value labels",
    "quotes": "stray quotation marks",
}
_SAID_IN_FULL = 3


class ReadingWarning(UserWarning):
    """Reading a table lost some of what the file holds, or left a question open."""


@dataclass(frozen=True)
class Note:
    text: str  # It quotes the file, so a page must show it as plain text.
    topic: str = ""  # One of ANSWERS, or the name of the option that decides otherwise.
    offers: tuple[str, ...] = ()  # The answers that would change the outcome.
    column: str | None = None
    loses: bool = False  # Whether rows or values of the file are not in the table.
    asks: bool = False  # Whether a column stays text until it is answered.
    chosen: str | None = None  # The person's own answer, if the note only repeats that.

    def __str__(self) -> str:
        return self.text

    @property
    def key(self) -> str:
        """What `ReadOptions.answered` takes."""
        return self.topic if self.column is None else f"{self.topic}:{self.column}"

    @property
    def choices(self) -> dict[str, str]:
        """Each answer on offer, with its label."""
        return {answer: ANSWERS[self.topic][answer] for answer in self.offers}


def answer_note(key: str, answer: str) -> Note:
    """The note that stands for an answer, so that it can be seen and taken back."""
    topic, named, column = key.partition(":")
    place = f" in {quoted(column)}" if named else ""
    subject, label = _SUBJECTS.get(topic, topic), ANSWERS[topic][answer]
    text = f"For the {subject}{place}, you chose: {label.lower()}."
    return Note(text, topic, column=column if named else None, chosen=answer)


def gathered(notes: Sequence[Note]) -> list[Note]:
    """The notes, with one for all where many columns have labels or raise one question."""
    alike: dict[str, list[Note]] = {}
    for note in notes:
        if note.asks or (note.topic == "labels" and not note.chosen):
            alike.setdefault(note.topic, []).append(note)
    kept = list(notes)
    for first, *rest in alike.values():
        if len(rest) >= _SAID_IN_FULL:
            text = first.text + _likewise([str(note.column) for note in rest])
            kept[kept.index(first)] = replace(first, text=text, column=None)
            absorbed = set(rest)
            kept = [note for note in kept if note not in absorbed]
    return kept


def _likewise(columns: list[str]) -> str:
    return f" Likewise in {listed(map(quoted, columns), 5)}."


def sentences(notes: Iterable[Note]) -> list[str]:
    """The notes in words. Where many columns share a topic, the first few speak for the rest."""
    said: list[str] = []
    columns: dict[str, dict[str, int]] = {}
    for note in notes:
        sharing = columns.setdefault(note.topic, {})
        if note.column is None or len(sharing) < _SAID_IN_FULL:
            said.append(note.text)
        if note.column is not None:
            sharing[note.column] = len(said) - 1
    for sharing in columns.values():
        names, places = list(sharing), list(sharing.values())
        if rest := names[_SAID_IN_FULL:]:
            said[places[_SAID_IN_FULL - 1]] += _likewise(rest)
    return said
