"""The choices made in reading a file, and what comes of them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self

import pandas as pd

from logreg.data.reading.notes import ANSWERS, Note
from logreg.errors import InputError
from logreg.words import quoted

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 with no byte-order mark",
    "cp1252": "Windows-1252 (Western European)",
    "mac-roman": "Mac Roman (Western European)",
    "cp850": "DOS 850 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "iso8859-2": "ISO 8859-2 (Central European)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "koi8-u": "KOI8 (Cyrillic)",
    "cp866": "DOS 866 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1258": "Windows-1258 (Vietnamese)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jp": "EUC-JP (Japanese)",
    "gb18030": "GBK (simplified Chinese)",
    "cp950": "Big5 (traditional Chinese)",
    "cp949": "Windows-949 (Korean)",
}

Format = Literal["text", "xlsx", "xls", "ods", "parquet", "spss", "stata", "sas", "arff"]

# Called before each large allocation with the bytes that reading will need at its peak, apart from
# the file's own. A later call replaces an earlier one. It refuses by raising InputError.
Reserve = Callable[[int], None]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None leaves a choice to the reader."""

    sheet: str | int | None = None  # A name, or a position from 0.
    separator: str | None = None  # A space stands for any run of spaces.
    decimal: str | None = None  # For the columns whose own cells do not prove the mark.
    encoding: str | None = None
    header: bool | None = None
    skip_rows: int | None = None  # Rows above the table, empty ones included.
    missing: tuple[str, ...] | None = None  # The spellings that count as missing, beside a blank.
    day_first: bool | None = None  # For the columns whose own dates do not prove the order.
    answers: tuple[tuple[str, str], ...] = ()  # The key of a note, and one of its choices.
    as_text: bool = False  # The same rows and columns, with every cell as the file holds it.
    every_row: bool = False  # Empty rows, totals and the like stay, to be handed back.

    def __post_init__(self) -> None:
        separator, skip_rows = self.separator, self.skip_rows
        if separator is not None and not (
            isinstance(separator, str)
            and len(separator) == 1
            and separator.isascii()
            and separator not in '"\r\n\0'
        ):
            raise InputError("The separator must be one character, such as , or ;")
        if self.decimal not in (None, *DECIMALS):
            raise InputError("The decimal mark must be a point or a comma.")
        # pandas takes header=0 to mean that there is one, so 0 must not pass for False.
        if not isinstance(self.header, bool | None):
            raise InputError("header must be True or False. skip_rows skips title rows.")
        if skip_rows is not None and not (isinstance(skip_rows, int) and skip_rows >= 0):
            raise InputError("The rows to skip must be a whole number, 0 or more.")
        if not isinstance(self.day_first, bool | None):
            raise InputError("day_first must be True or False.")
        if not (isinstance(self.sheet, str | int | None) and isinstance(self.encoding, str | None)):
            raise InputError("The sheet must be a name or a position, and the encoding a name.")
        for key, answer in self.answers:
            if answer not in (known := ANSWERS.get(key.partition(":")[0], {})):
                raise InputError(
                    f"The answer to {quoted(key)} must be one of: {', '.join(known)}."
                    if known
                    else f"There is no question {quoted(key)}. There are: {', '.join(ANSWERS)}."
                )

    def answered(self, key: str, choice: str | None) -> Self:
        """These options with a note decided otherwise. None hands it back to the reader."""
        others = tuple(answer for answer in self.answers if answer[0] != key)
        return replace(self, answers=others if choice is None else (*others, (key, choice)))

    def answer(self, key: str) -> str | None:
        return next((answer for each, answer in self.answers if each == key), None)

    def without_layout(self) -> Self:
        """These options for a format that names and separates its columns itself."""
        return replace(self, sheet=None, separator=None, header=None, skip_rows=None)

    def to_json(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        saved = {
            each.name: value
            for each in fields(self)
            if (value := getattr(self, each.name)) != each.default
        }
        for name, kind in (("missing", list), ("answers", dict)):
            if name in saved:
                saved[name] = kind(saved[name])
        return saved

    @classmethod
    def from_json(cls, saved: Any) -> Self:
        try:
            missing, answers = saved.get("missing"), saved.get("answers") or {}
            if missing is not None:
                missing = tuple(map(str, [missing] if isinstance(missing, str) else missing))
            pairs = tuple((str(key), str(choice)) for key, choice in answers.items())
            return cls(**{**saved, "missing": missing, "answers": pairs})
        except (AttributeError, TypeError):
            raise InputError(
                "These are not reading options: missing is a list, and answers a dict."
            ) from None

    def arguments(self) -> dict[str, Any]:
        """The keyword arguments with which `read_table` reads a file this way."""
        return replace(self, as_text=False, every_row=False).to_json()


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame
    options: ReadOptions  # With the layout as resolved. A choice that the format lacks is None.
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    format: Format = "text"
    decimal: str = "."  # The mark of most of its numbers, and so of its owner's spreadsheet.
    not_data: tuple[int, ...] = ()  # Under `every_row`, the rows that would have been dropped.

    @property
    def is_workbook(self) -> bool:
        return self.format in ("xlsx", "xls", "ods")
