"""How a text file sets its cells apart, and its first rows."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from logreg.data.reading.layout import SAMPLE_ROWS, Row
from logreg.data.reading.number_grammar import is_numeral
from logreg.data.reading.options import SEPARATORS, ReadOptions, Reserve
from logreg.data.reading.text import wrong_encoding

_SAMPLE_BYTES = 2**23
_LINE = re.compile(rb"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")
# A quoted cell, whichever the separator is, or else any other letter of a line.
_QUOTED = rb'(?<![^\r\n\t;|, ])"(?:[^"]++|"")*+"(?![^\r\n\t;|, ])'
_RECORD = re.compile(rb'(?:%b|[^\r\n"]++|")+' % _QUOTED)
_WHOLE_ROW = re.compile(rb'"(?P<quoted>(?:[^"\r\n]++|"")*+)"')
_ONE_CELL = re.compile(rb"(?<![^\r\n])%b;*+(?![^\r\n])|(?<!;);++(?![^\r\n])" % _WHOLE_ROW.pattern)

# The default refuses a cell over 128 kB, such as an embedding.
csv.field_size_limit(max(csv.field_size_limit(), _SAMPLE_BYTES))


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'


def find_dialect(content: bytes, options: ReadOptions) -> Dialect:
    start = _start(content)
    for line in islice(_LINE.finditer(content, start), options.skip_rows or 0):
        start = line.end()
    # With quoted cells out of the way, every separator is judged on the same rows.
    records = islice(_RECORD.finditer(content[start : start + _SAMPLE_BYTES]), SAMPLE_ROWS)
    written = [record[0] for record in records if record[0].strip()]
    lines = [re.sub(_QUOTED, b'""', line).decode(errors="replace") for line in written]
    separator = options.separator or _separator(lines)
    mark = re.escape(separator)
    single = re.compile(rf"(?:^|{mark}) *'[^']*' *(?:{mark}|$)")
    quoting = [single.search(line) is not None for line in lines]
    singles = any(quoting[:1]) or sum(quoting) > min(2, len(lines) / 2)
    # Beside double quotes, or around O'Brien, they cannot be what holds a cell together.
    unsafe = re.compile(rf"\"\"|(?:^|{mark}) *'[^']*\w'\w")
    return Dialect(separator, "'" if singles and not any(map(unsafe.search, lines)) else '"')


def out_of_one_column(content: bytes, reserve: Reserve) -> bytes | None:
    """The text as it was before a spreadsheet opened it as one column and saved it, if one did.

    That puts whole rows in quotation marks, or ends each in the separators of empty columns.
    """
    start = _start(content)
    lines = content[start : start + _SAMPLE_BYTES // 32].splitlines()[:SAMPLE_ROWS]
    lines = [line for line in lines if line.strip(b";")]
    if len(lines) < 3:
        return None
    bare = [_ONE_CELL.sub(_row_within, line) for line in lines]
    mark = max(b",;\t", key=bare[0].count)
    width = bare[0].count(mark)
    changed = [row for row, line in zip(bare, lines, strict=True) if row != line]
    if not width or 2 * len(changed) < len(lines):
        return None
    # Semicolons that also stand within the rows are their separator.
    padded = lines[0].endswith(b";")
    fitting = sum(row.count(mark) >= width and not (padded and b";" in row) for row in bare)
    if fitting < 0.9 * len(lines) or not (padded or any(map(_WHOLE_ROW.fullmatch, lines[1:]))):
        return None
    reserve(4 * len(content))
    return _ONE_CELL.sub(_row_within, content[start:])


def _row_within(line: re.Match[bytes]) -> bytes:
    return (line["quoted"] or b"").replace(b'""', b'"')


def first_rows(content: bytes, dialect: Dialect, count: int) -> tuple[list[Row], list[int]]:
    """The rows, and the offset in bytes of each and of what follows the last."""
    ends = [_start(content)]

    def lines() -> Iterator[str]:
        for match in _LINE.finditer(content, ends[0]):
            ends.append(match.end())
            line = match[0].decode()
            yield line.strip().replace("\t", " ") if dialect.separator == " " else line

    reader = csv.reader(
        lines(), delimiter=dialect.separator, quotechar=dialect.quote, skipinitialspace=True
    )
    rows, offsets = [], ends[:1]
    try:
        for row in islice(reader, count):
            rows.append(row)
            offsets.append(ends[reader.line_num])
            if offsets[-1] > _SAMPLE_BYTES and len(rows) > 5:
                break
    except UnicodeError:
        raise wrong_encoding("utf-8") from None
    except csv.Error:  # A cell too long for the csv module ends the sample.
        pass
    return rows, offsets


def _start(content: bytes) -> int:
    return len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0


def _separator(lines: list[str]) -> str:
    """The separator under which most rows have the same number of cells.

    csv.Sniffer is thrown by title rows, and prefers the comma of 1,5;2,5.
    """
    if lines and (hint := re.match(r'sep=([^\w"])', lines[0], re.I)):
        return hint[1]
    shares = {mark: _agreement(lines, mark) for mark in SEPARATORS}
    spaces = shares.pop(" ")
    best = max(shares, key=shares.__getitem__)
    # A heading over numbers such as 1,5 or 1,200 is one column.
    if lines and not re.search(r"[,\d]", lines[0]) and all(map(is_numeral, lines[1:])):
        return best if best != "," and shares[best] else "\t"
    if shares[best] > 0.25:
        return best
    return " " if spaces > 0.6 else ","


def _agreement(lines: list[str], separator: str) -> float:
    filled = [line for line in lines if line.strip(separator + " \t")]
    counts = (
        len(line.split()) - 1 if separator == " " else line.count(separator) for line in filled
    )
    widths = Counter(filter(None, counts))
    # Rows that it splits at all count too, so that uneven rows do not hide the separator.
    return (max(widths.values()) + widths.total()) / 2 / len(filled) if widths else 0
