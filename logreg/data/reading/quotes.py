"""Quotation marks that open a cell by accident, and would swallow the rows after it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np

from logreg.data.reading.dialect import Dialect
from logreg.data.reading.grid import MISSING
from logreg.data.reading.layout import SAMPLE_ROWS
from logreg.data.reading.number_grammar import is_numeral, mostly_numerals
from logreg.errors import InputError
from logreg.limits import MB

_LINE = re.compile(rb"[^\r\n]+")
_JUDGED_LINES = 6


def unbalanced_lines(content: bytes, quote: str) -> list[int]:
    """Where each line starts that has an odd number of quotation marks."""
    letters, starts, start = np.frombuffer(content, np.uint8), [], 0
    line_end = b"\n" if b"\n" in content else b"\r"
    while (first := content.find(quote.encode(), start)) >= 0:
        start = content.rfind(line_end, start, first) + 1 or start
        end = content.find(line_end, first + MB) + 1 or len(content)
        block = letters[start:end]
        bounds = np.concatenate([[0], np.flatnonzero(block == ord(line_end)) + 1, [len(block)]])
        counts = np.diff(np.searchsorted(np.flatnonzero(block == ord(quote)), bounds))
        starts += (start + bounds[:-1][counts % 2 == 1]).tolist()
        start = end
    return starts


class StrayQuotes:
    """Finds and mends the cells that open with a quotation mark by accident.

    A quoted cell may span lines, but not lines that are each a whole row of the table.
    """

    def __init__(self, content: bytes, dialect: Dialect) -> None:
        self._content, self._quote = content, dialect.quote.encode()
        q, s = (re.escape(mark.encode()) for mark in (dialect.quote, dialect.separator))
        self._opening = re.compile(rb"(?: *%b)" % q)
        self._inside = re.compile(rb"(?:[^%b]++|%b%b)*+" % (q, q, q))
        self._plain = re.compile(rb"[^%b\r\n]*+" % s)
        self._cell = re.compile(
            rb"(?:^|%b)( *%b(?:[^%b]++|%b%b)*+%b *(?=%b|$)|[^%b]*+)" % (s, q, q, q, q, q, s, s)
        )
        self._separator = dialect.separator.encode()
        lines = islice(_LINE.finditer(content, 0, 4 * MB), SAMPLE_ROWS)
        rows = [self._cells(line[0]) for line in lines]
        self._width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        # A row whose quoted cells are closed, and go on in no line that has a row's separators.
        inside, wide = self._inside.pattern, rb"(?:[^%b\n]*+%b){%d}" % (s, s, self._width - 1)
        first_line = rb"(?:[^%b\r\n]++|%b%b)*+" % (q, q, q)
        closed = rb" *%b%b(?:\r?\n(?!%b)%b)?%b *" % (q, first_line, wide, inside, q)
        cell = rb"(?:%b|(?! *%b)%b)" % (closed, q, self._plain.pattern)
        self._sound_row = re.compile(rb"%b(?:%b%b)*(?![^\r\n])" % (cell, s, cell))
        columns = zip(*(row for row in rows if len(row) == self._width), strict=True)
        self._numeric = [n for n, cells in enumerate(islice(columns, 30)) if mostly_numerals(cells)]

    def mended(self, unbalanced: list[int]) -> tuple[bytes, list[str]]:
        """The content with each such cell properly quoted, and those cells."""
        content, quote = self._content, self._quote
        pieces, cells, copied = [], [], 0
        for start in self._strays(unbalanced):
            end = self._end(self._plain, start)
            cells.append(content[start:end].decode(errors="replace"))
            pieces += [content[copied:start], quote, content[start:end].replace(quote, 2 * quote)]
            pieces.append(quote)
            copied = end
        return b"".join([*pieces, content[copied:]]) if cells else content, cells

    def _strays(self, unbalanced: list[int]) -> Iterator[int]:
        """Where each cell starts that opens with a stray mark."""
        content, at = self._content, 0
        for line in unbalanced:
            if line < at:
                continue
            if sound := self._sound_row.match(content, line):
                at = sound.end()
                continue
            at = line
            while True:  # From cell to cell, to the end of the row.
                if opening := self._opening.match(content, at):
                    close = self._end(self._inside, opening.end())
                    if self._is_stray(line, at, close):
                        yield at
                    else:
                        at = close
                at = self._end(self._plain, at) + 1
                if content[at - 1 : at] != self._separator:
                    break

    def _is_stray(self, line: int, start: int, close: int) -> bool:
        content = self._content
        line_end = self._end(_LINE, start)
        if close < line_end:
            return False
        lines = islice(_LINE.finditer(content, line), _JUDGED_LINES)
        spanned = takewhile(lambda match: match.start() <= close, lines)
        first, *later = (self._is_row(match[0]) for match in spanned)
        closed = close < len(content) and not self._plain_text(close + 1)
        if closed:
            return first and all(later) and (bool(self._numeric) or len(later) > 1)
        if first and (all(later) or close == len(content)):
            return True
        if close == len(content) or (len(later) > 1 and all(later)):
            raise InputError(
                f"On line {len(content[:line].splitlines()) + 1:,}, a cell opens with a quotation "
                f"mark ({self._quote.decode()}) that is never closed. Remove or close it."
            )
        return False

    def _is_row(self, line: bytes) -> bool:
        if line.count(self._separator) < self._width - 1:
            return False
        cells = self._cells(line)
        return len(cells) == self._width > 1 and all(
            is_numeral(cells[place]) or cells[place] in MISSING for place in self._numeric
        )

    def _cells(self, line: bytes) -> list[str]:
        cells = self._cell.findall(b" " + line)
        return [cell.strip(b" " + self._quote).decode(errors="replace") for cell in cells]

    def _plain_text(self, start: int) -> bytes:
        return self._content[start : self._end(self._plain, start)].strip()

    def _end(self, pattern: re.Pattern[bytes], start: int) -> int:
        match = pattern.match(self._content, start)
        return match.end() if match else start
