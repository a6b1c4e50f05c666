"""What the reader says that it did, and the other ways in which it could have done it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


class ReadingWarning(UserWarning):
    """Reading a table lost some of what the file holds, or left a question open."""


@dataclass(frozen=True)
class Note:
    text: str  # It quotes the file, so a page must show it as plain text.
    key: str = ""  # What `ReadOptions.answered` takes, to decide otherwise.
    choices: Mapping[str, str] = field(default_factory=dict)  # Other answers, with their labels.
    chosen: str | None = None  # The person's answer, if the note follows from one.
    loses: bool = False  # Whether rows or values of the file are not in the table.
    asks: bool = False  # Whether a column stays text until one of the choices is made.

    def __str__(self) -> str:
        return self.text
