"""The choices made in reading a file, and what comes of them."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from logreg.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "vertical bar", ",": "comma", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 with no byte-order mark",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp932": "Shift JIS (Japanese)",
    "gbk": "GBK (Chinese)",
    "cp949": "Windows-949 (Korean)",
}

# Called before each large allocation with the bytes that reading will need at its peak, apart from
# the file's own. A later call replaces an earlier one. It refuses by raising InputError.
Reserve = Callable[[int], None]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    sheet: str | int | None = None  # A name, or a position from 0.
    separator: str | None = None  # A space stands for any run of spaces.
    decimal: str | None = None  # For the columns whose own cells do not prove the mark.
    encoding: str | None = None
    header: bool | None = None
    skip_rows: int | None = None  # Rows above the table, empty ones included.
    as_text: bool = False  # The same rows and columns, with every cell as it was written.

    def __post_init__(self) -> None:
        separator, skip_rows = self.separator, self.skip_rows
        if separator is not None and (
            len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'
        ):
            raise InputError("The separator must be one character, such as , or ;")
        if self.decimal not in (None, *DECIMALS):
            raise InputError("The decimal mark must be a point or a comma.")
        # pandas takes header=0 to mean that there is one, so 0 must not pass for False.
        if not isinstance(self.header, bool | None):
            raise InputError("header must be True or False. skip_rows skips title rows.")
        if skip_rows is not None and not (isinstance(skip_rows, int) and skip_rows >= 0):
            raise InputError("The rows to skip must be a whole number, 0 or more.")


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame
    options: ReadOptions  # As resolved. A choice that the format does not have is None.
    sheets: tuple[str, ...]
    notes: tuple[str, ...]  # They quote the file, so a page must show them as plain text.
