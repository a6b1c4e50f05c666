"""The encoding and separator of a text file, and its first rows."""

import codecs
import csv
import re
from collections import Counter
from itertools import accumulate, islice

import charset_normalizer

from logreg.data.reading.numerals import is_numeral
from logreg.data.reading.options import SEPARATORS, Reserve
from logreg.errors import InputError

NOT_A_TABLE = (
    "This file is not a table that can be read. Use CSV, TSV, text, Excel (.xlsx or .xls) or "
    "Parquet, with one row a case."
)
_BLOCK = 2**16
_SAMPLE_BYTES = 2**22
# With Cyrillic or Japanese among the candidates, accented Western files are often taken for them.
_DETECTED = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_OTHER_FORMAT = re.compile(
    rb'\s*(%PDF|\{\\rtf|<[?!]|<(html|table|svg)\b|[\[\s]*\{\s*"|\[\s*\[)', re.I
)


def to_utf8(content: bytes, encoding: str | None, reserve: Reserve) -> tuple[bytes, str]:
    """The content in UTF-8, uncopied if it was so already, and the encoding that it had."""
    if encoding is None:
        sample = _telling_part(content)
        # Tables look like noise beside prose, so no candidate is ruled out for that.
        matches = charset_normalizer.from_bytes(
            sample, cp_isolation=_DETECTED, threshold=100, preemptive_behaviour=False
        )
        if not matches:
            raise InputError(f"{NOT_A_TABLE} If it is one, choose its encoding.")
        # Valid UTF-8 is no accident, though its minus signs may rank below three accented letters.
        encoding = max(
            matches, key=lambda m: m.encoding == "utf_8" and b"\0" not in sample
        ).encoding
    try:
        encoding = codecs.lookup(encoding).name
        if encoding != "utf-8":
            reserve(4 * len(content))
            content = content.decode(encoding).encode()
    except (LookupError, UnicodeError):
        raise wrong_encoding(encoding) from None
    head = content[:_BLOCK]
    if _OTHER_FORMAT.match(head.removeprefix(codecs.BOM_UTF8)):
        raise InputError(NOT_A_TABLE)
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", head)) > 1 + len(head) / 100:
        raise InputError(NOT_A_TABLE)
    return content, encoding


def wrong_encoding(encoding: str) -> InputError:
    return InputError(f"The file is not text in {encoding}. Choose another encoding.")


def _telling_part(content: bytes) -> bytes:
    """The first lines that are not plain ASCII, wherever they are: only they show the encoding."""
    if b"\0" in content[:_BLOCK]:  # UTF-16 cannot be cut at a newline byte.
        return content
    starts = range(0, len(content), _BLOCK)
    start = next((at for at in starts if not content[at : at + _BLOCK].isascii()), 0)
    end = content.find(b"\n", start + _BLOCK)
    return content[content.rfind(b"\n", 0, start) + 1 : end if end > 0 else None]


class Head:
    """The first lines of UTF-8 text."""

    def __init__(self, content: bytes, count: int) -> None:
        start = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
        lines = [line[0] for line in islice(_LINE.finditer(content, start, _SAMPLE_BYTES), count)]
        self._offsets = list(accumulate(map(len, lines), initial=start))
        if self._offsets[-1] == _SAMPLE_BYTES < len(content):
            lines.pop()  # It was cut short.
            if not lines:
                raise InputError(NOT_A_TABLE)
        try:
            self.lines = [line.decode() for line in lines]
        except UnicodeError:
            raise wrong_encoding("utf-8") from None

    def rows(self, separator: str) -> tuple[list[list[str]], list[int]]:
        """The rows, and the offset in bytes of each and of what follows the last."""
        spaced = separator == " "
        lines = (line.strip().replace("\t", " ") for line in self.lines) if spaced else self.lines
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows, offsets = [], self._offsets[:1]
        try:
            for row in reader:
                rows.append(row)
                offsets.append(self._offsets[reader.line_num])
        except csv.Error:  # A cell too long for the csv module ends the sample.
            pass
        return rows, offsets

    def separator(self, skip_rows: int) -> str:
        """The separator under which most rows have the same number of cells.

        csv.Sniffer is thrown by title rows, and prefers the comma of 1,5;2,5.
        """
        lines = [line.strip() for line in self.lines[skip_rows:] if line.strip()]
        if lines and (hint := re.match(r'"?sep=([^\w"])', lines[0], re.I)):
            return hint[1]
        shares = {mark: self._agreement(mark, skip_rows) for mark in SEPARATORS}
        spaces = shares.pop(" ")
        best = max(shares, key=shares.__getitem__)
        # A heading over numbers such as 1,5 or 1,200 is one column.
        if lines and not re.search(r"[,\d]", lines[0]) and all(map(is_numeral, lines[1:])):
            return best if best != "," and shares[best] else "\t"
        if shares[best] > 0.25:
            return best
        return " " if spaces > 0.6 else ","

    def _agreement(self, separator: str, skip_rows: int) -> float:
        rows = [row for row in self.rows(separator)[0][skip_rows:] if any(map(str.strip, row))]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        # Rows that it splits at all count too, so that uneven rows do not hide the separator.
        return (max(widths.values()) + widths.total()) / 2 / len(rows)
