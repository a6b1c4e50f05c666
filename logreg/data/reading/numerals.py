"""Numbers as people write them: 1,200.50 and 1.200,50, $5, 12%, (300), −4.

A million cells have only a few shapes, a shape being the cell with every digit written as 9. So the
rules below look at each shape once, in Python, and Arrow applies the outcome to all the cells.
"""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

EXACT_DIGITS = 15  # A float holds every whole number of this many digits.

_SYMBOL = r"(?:US|[ACRS]|AU|CA|HK|MX|NZ)?\$|[¢£¥￥\u20a0-\u20c0]"
_CURRENCY = rf"(?:{_SYMBOL}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|kr|zł|Kč)"
_MINUS = "-−–"
_GROUP_MARKS = " \u00a0\u202f\u2009'’"
_OTHER_MARK = {".": ",", ",": "."}
_NINES = bytes.maketrans(b"012345678", b"9" * 9)


def _grammar(decimal: str) -> re.Pattern[str]:
    mark = f"[{_OTHER_MARK[decimal]}{_GROUP_MARKS}]"
    # Groups of two are India's: 12,34,567.
    whole = rf"9+|9{{1,3}}(?P<mark>{mark})999(?:(?P=mark)999)*|9{{1,2}}(?:,99)+,999"
    if decimal == ",":
        whole = whole.rpartition("|")[0]
    digits = rf"(?:(?:{whole})(?:[{decimal}]9*)?|[{decimal}]9+)(?:[eE][-+]?9{{1,3}})?"
    sign = f"[{_MINUS}+]"
    before = rf"(?:{sign}?\s*(?:{_CURRENCY}\s*)?|{_CURRENCY}\s*{sign}\s*)"
    # Accountants put a negative amount in brackets, or its minus sign last.
    before = rf"(?:{before}|(?P<open>(?:{_CURRENCY}\s*)?\((?:{_CURRENCY})?\s*))"
    after = rf"\s*(?:{_CURRENCY}|%)?(?(open)\)|-?)"
    return re.compile(rf"(?P<before>{before})(?P<digits>{digits})(?P<after>{after})")


_GRAMMARS = {decimal: _grammar(decimal) for decimal in _OTHER_MARK}


def is_numeral(cell: str) -> bool:
    shape = re.sub("[0-8]", "9", cell.strip())
    return any(grammar.fullmatch(shape) for grammar in _GRAMMARS.values())


class Numerals:
    """One column of trimmed text, seen as numbers."""

    def __init__(self, cells: pa.Array) -> None:
        self.cells = cells
        validity, offsets, letters = cells.buffers()
        nines = pa.py_buffer(letters.to_pybytes().translate(_NINES))
        buffers = [validity, offsets, nines]
        shaped = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
        encoded = shaped.fill_null("").dictionary_encode()
        self._shape_of_cell = encoded.indices.to_numpy()
        shapes = encoded.dictionary.to_pylist()
        self._matches = {
            decimal: [grammar.fullmatch(shape) for shape in shapes]
            for decimal, grammar in _GRAMMARS.items()
        }

    def readable(self, decimal: str) -> NDArray[np.bool_]:
        return self._for_cells([match is not None for match in self._matches[decimal]])

    def parse(self, decimal: str) -> NDArray[np.float64]:
        """The value of each cell, NaN where it is no number. A percentage keeps its digits."""
        matches = self._matches[decimal]
        found = [match for match in matches if match]
        readable = self.readable(decimal)
        digits = self.cells if readable.all() else self.cells.filter(readable)
        if affixes := "".join({sign for match in found for sign in _affixes(match)}):
            digits = pc.utf8_trim(digits, affixes)
        used = {letter for match in found for letter in match["digits"]}
        for mark in used.intersection(_OTHER_MARK[decimal] + _GROUP_MARKS):
            digits = pc.replace_substring(digits, mark, "")
        if decimal == ",":
            digits = pc.replace_substring(digits, ",", ".")
        values = np.full(len(readable), np.nan)
        values[readable] = digits.cast(pa.float64()).to_numpy()
        minus = set(_MINUS + "(")
        signs = [-1.0 if match and minus & set(_affixes(match)) else 1.0 for match in matches]
        return values * self._for_cells(signs)

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the cells prove, if they prove one: 1,5 does and 1,500 does not."""
        point, comma = self.readable("."), self.readable(",")
        points, commas = np.count_nonzero(point & ~comma), np.count_nonzero(comma & ~point)
        if points or commas:
            return "." if points >= commas else ","
        if not self.marked.any():
            return None
        marked = self.cells.filter(self.marked)
        for mark, other in _OTHER_MARK.items():
            if _any_match(marked, rf"^\D*0[{mark}]"):  # No thousands group is a lone zero.
                return mark
            if _any_match(marked, rf"[$€£].*[{mark}]|[{mark}].*[$€£]"):  # Money has two decimals.
                return other
        return None

    @cached_property
    def marked(self) -> NDArray[np.bool_]:
        """The cells, such as 1,500, that are a different number under each decimal mark."""
        pairs = zip(*self._matches.values(), strict=True)
        return self._for_cells([bool(a and b and {".", ","} & set(a[0])) for a, b in pairs])

    @property
    def has_codes(self) -> bool:
        """Whether some cell, such as 00123 or a 20-digit ID, would lose digits as a number."""
        plain = [match[0] for match in self._matches["."] if match and match[0].isdigit()]
        if any(len(shape) > EXACT_DIGITS for shape in plain):
            return True
        return _any_match(self.cells.filter(pc.starts_with(self.cells, "0")), r"^0\d+$")

    def is_whole(self, decimal: str) -> bool:
        """Whether every number is written with no fraction and no exponent."""
        found = (match["digits"] for match in self._matches[decimal] if match)
        return not any(set(digits) & {decimal, "e", "E"} for digits in found)

    def has_percent(self, decimal: str) -> bool:
        return any(match and "%" in match["after"] for match in self._matches[decimal])

    def _for_cells(self, by_shape: list) -> NDArray:
        return np.array(by_shape or [False])[self._shape_of_cell]


def _affixes(match: re.Match[str]) -> str:
    return match["before"] + match["after"]


def _any_match(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())
