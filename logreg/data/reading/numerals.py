"""Numbers as people write them: 1,200.50 and 1.200,50, $5, (300), −4, and 12% for 0.12.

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
# A coarse sieve that Arrow can run, so that the shapes of free text never reach Python.
_PLAUSIBLE = rf"^\D{{0,8}}9[-+.,9eE{_GROUP_MARKS}]{{0,60}}\D{{0,8}}$"
# A sheet's accounting formats show zero as a dash: beside the currency, or else padded just so.
_ZERO = re.compile(rf"\s*({_CURRENCY}\s*[-–]|[-–]\s*{_CURRENCY})\s*| ?-   ")
_NINES = bytes.maketrans(b"012345678", b"9" * 9)


def _grammar(decimal: str) -> re.Pattern[str]:
    mark = f"[{_OTHER_MARK[decimal]}{_GROUP_MARKS}]"
    whole = rf"9+|9{{1,3}}(?P<mark>{mark})999(?:(?P=mark)999)*"
    if decimal == ".":
        whole += "|9{1,2}(?:,99)+,999"  # India's 12,34,567.
    digits = rf"(?:(?:{whole})(?:[{decimal}]9*)?|[{decimal}]9+)(?:[eE][-+]?9{{1,3}})?"
    sign = f"[{_MINUS}+]"
    before = rf"(?:{sign}?\s*(?:{_CURRENCY}\s*)?|{_CURRENCY}\s*{sign}\s*)"
    # Accountants put a negative amount in brackets, or its minus sign last.
    before = rf"(?:{before}|(?P<open>(?:{_CURRENCY}\s*)?\((?:{_CURRENCY})?\s*))"
    unit = rf"\s*(?:{_CURRENCY}|%)?"
    after = rf"(?(open)(?:{unit}\)|\){unit})|{unit}-?)"
    return re.compile(rf"(?P<before>{before})(?P<digits>{digits})(?P<after>{after})")


_GRAMMARS = {decimal: _grammar(decimal) for decimal in _OTHER_MARK}


def is_numeral(cell: str) -> bool:
    shape = cell.strip().encode().translate(_NINES).decode()
    return len(shape) < 80 and any(grammar.fullmatch(shape) for grammar in _GRAMMARS.values())


def dashed_zeros(written: pa.ChunkedArray, among: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The places of the untrimmed cells, `among` those marked, that are an accountant's zero."""
    cells = written.filter(among)
    short = cells.filter(pc.match_substring_regex(cells, r"^\D{0,40}[-–]\D{0,12}$")).unique()
    zeros = pa.array(filter(_ZERO.fullmatch, short.to_pylist()), cells.type)
    return np.flatnonzero(among)[pc.is_in(cells, zeros).to_numpy()]


class Numerals:
    """One column of trimmed text, seen as numbers."""

    def __init__(self, cells: pa.Array) -> None:
        if b"\xef\xbc" in cells.buffers()[2].to_pybytes():  # Full-width digits, as typed in Japan.
            cells = pc.utf8_normalize(cells, "NFKC")
        self.cells = cells
        validity, offsets, letters = cells.buffers()
        buffers = [validity, offsets, pa.py_buffer(letters.to_pybytes().translate(_NINES))]
        shaped = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
        encoded = shaped.fill_null("").dictionary_encode()
        plausible = pc.match_substring_regex(encoded.dictionary, _PLAUSIBLE)
        # All the implausible shapes share place 0.
        shapes = ["", *encoded.dictionary.filter(plausible).to_pylist()]
        kept = plausible.to_numpy(zero_copy_only=False)
        self._shape_of_cell = (np.cumsum(kept) * kept)[encoded.indices.to_numpy()]
        self._shape_counts = np.bincount(self._shape_of_cell, minlength=len(shapes))
        self._matches = [
            {
                mark: match
                for mark, grammar in _GRAMMARS.items()
                if (match := grammar.fullmatch(shape))
            }
            for shape in shapes
        ]

    @cached_property
    def readable(self) -> NDArray[np.bool_]:
        return self._for_cells([bool(matches) for matches in self._matches])

    @cached_property
    def two_ways(self) -> NDArray[np.bool_]:
        """The cells, such as 1,500, whose shape is a different number under each decimal mark."""
        return self._for_cells(
            [len(both) == 2 and not {".", ","}.isdisjoint(both["."][0]) for both in self._matches]
        )

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the cells prove, if any: 1,5 and 0,500 do, and 1,500 does not."""
        votes = {
            mark: self._shape_counts[[list(matches) == [mark] for matches in self._matches]].sum()
            for mark in _GRAMMARS
        }
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
        if self.two_ways.any():
            doubtful = self.cells.filter(self.two_ways)
            for mark in _GRAMMARS:
                if pc.match_substring_regex(doubtful, rf"^\D*0[{mark}]").true_count:
                    return mark
        return None

    @cached_property
    def currencies(self) -> str:
        """The currency signs around the numbers."""
        affixes = (_affixes(match) for matches in self._matches for match in matches.values())
        return " ".join(sorted({sign for text in affixes for sign in re.findall(_CURRENCY, text)}))

    @cached_property
    def percent(self) -> NDArray[np.bool_]:
        return self._for_cells([any("%" in m[0] for m in both.values()) for both in self._matches])

    def first_code(self) -> str | None:
        """A cell, such as 00123 or a 20-digit ID, that would lose digits as a number."""
        lengths = self._for_cells(
            [
                len(both["."][0]) if "." in both and both["."][0].isdigit() else 0
                for both in self._matches
            ]
        )
        zero_led = pc.starts_with(self.cells, "0").fill_null(False).to_numpy(zero_copy_only=False)
        codes = (lengths > EXACT_DIGITS) | (zero_led & (lengths > 1))
        return self.cells[int(codes.argmax())].as_py() if codes.any() else None

    def parse(self, assumed: str) -> NDArray[np.float64]:
        """Each cell's value, or NaN. `assumed` is the decimal mark if the cells prove none."""
        decimal = self.decimal or assumed
        values = np.full(len(self.cells), np.nan)
        for mark in _GRAMMARS:
            # A 2,5 typed among numbers with points has only one meaning, so it is read too.
            matches = [
                both.get(mark) if mark == decimal or decimal not in both else None
                for both in self._matches
            ]
            if any(matches):
                rows = self._for_cells([match is not None for match in matches])
                cells = self.cells if rows.all() else self.cells.filter(rows)
                digits = _digits(cells, [match for match in matches if match], mark)
                values[rows] = _magnitudes(digits, self.percent[rows])
        negative = [any(_is_negative(match) for match in both.values()) for both in self._matches]
        return values * self._for_cells([-1.0 if minus else 1.0 for minus in negative])

    def _for_cells(self, by_shape: list) -> NDArray:
        return np.array(by_shape)[self._shape_of_cell]


def _digits(cells: pa.Array, shapes: list[re.Match[str]], decimal: str) -> pa.Array:
    """The cells as a program writes numbers, without their signs."""
    if affixes := "".join({letter for shape in shapes for letter in _affixes(shape)}):
        cells = pc.utf8_trim(cells, affixes)
    used = {letter for shape in shapes for letter in shape["digits"]}
    for mark in used.intersection(_OTHER_MARK[decimal] + _GROUP_MARKS):
        cells = pc.replace_substring(cells, mark, "")
    return pc.replace_substring(cells, ",", ".") if decimal == "," else cells


def _magnitudes(digits: pa.Array, percent: NDArray[np.bool_]) -> NDArray[np.float64]:
    if not percent.any():
        return digits.cast(pa.float64()).to_numpy()
    # 1.1 / 100 is not quite the 0.011 that a workbook holds, but 1.1e-2 is.
    has_power = pc.match_substring(digits, "e", ignore_case=True).to_numpy(zero_copy_only=False)
    shifted = pc.binary_replace_slice(digits, 100, 100, "e-2")  # Past the end, so it is appended.
    values = pc.if_else(percent & ~has_power, shifted, digits).cast(pa.float64()).to_numpy()
    return np.where(percent & has_power, values / 100, values)


def _affixes(match: re.Match[str]) -> str:
    return match["before"] + match["after"]


def _is_negative(match: re.Match[str]) -> bool:
    return not set(_MINUS + "(").isdisjoint(_affixes(match))
