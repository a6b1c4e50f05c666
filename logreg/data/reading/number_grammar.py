"""One number as people write it: 1,200.50 or 1.200,50, $5, (300), −4, 12%, 70 kg, >80.

The grammar looks at a cell's shape, which is the cell with every digit written as 9.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from logreg.data.reading.units import CURRENCY, is_known

NINES = bytes.maketrans(b"012345678", b"9" * 9)
OTHER_MARK = {".": ",", ",": "."}
GROUP_MARKS = " \u00a0\u202f\u2009'’"
# A coarse sieve that Arrow can run, so that the shapes of free text never reach Python.
PLAUSIBLE = rf"^\D{{0,10}}9[-+.,9eE{GROUP_MARKS}]{{0,60}}\D{{0,16}}(m9)?$"
_MINUS = "-−–"
_LETTER = r"[^\W\d_]"
_WORD = rf"°[CF]?|(?:{_LETTER}{{1,8}}/)?[cmk]?m9|{_LETTER}{{1,10}}(?:/{_LETTER}{{1,5}})?\.?"


def _grammar(decimal: str) -> re.Pattern[str]:
    mark = f"[{OTHER_MARK[decimal]}{GROUP_MARKS}]"
    whole = rf"9+|9{{1,3}}(?P<mark>{mark})999(?:(?P=mark)999)*"
    if decimal == ".":
        whole += "|9{1,2}(?:,99)+,999"  # India's 12,34,567.
    digits = rf"(?:(?:{whole})(?:[{decimal}]9*)?|[{decimal}]9+)(?:[eE][-+]?9{{1,3}})?"
    sign = f"[{_MINUS}+]"
    before = rf"(?:{sign}?\s*(?:{CURRENCY}\s*)?|{CURRENCY}\s*{sign}\s*)"
    # Accountants put a negative amount in brackets, or its minus sign last.
    before = rf"(?:[<>]=?|[≤≥~≈])?\s*(?:{before}|(?P<open>(?:{CURRENCY}\s*)?\((?:{CURRENCY})?\s*))"
    unit = rf"\s*(?:{CURRENCY}|%)?"
    no_cents = rf"(?<=[.,])[{_MINUS}]-?{unit}"
    after = rf"(?(open)(?:{unit}\)|\){unit})|(?:{unit}[-+]?|{no_cents}|\+?\s?(?:{_WORD})))"
    return re.compile(rf"(?P<before>{before})(?P<digits>{digits})(?P<after>{after})")


_GRAMMARS = {decimal: _grammar(decimal) for decimal in OTHER_MARK}


@dataclass(frozen=True)
class Shape:
    before: str = ""
    digits: str = ""
    after: str = ""
    marks: str = ""  # The decimal marks under which it is a number: none, one or both.

    @property
    def ambiguous(self) -> bool:
        """Whether it is a different number under each mark, as 1,500 is."""
        return len(self.marks) == 2 and ("." in self.digits or "," in self.digits)

    @property
    def unit(self) -> str:
        return re.sub(rf"[\s()<>=≤≥~≈+{re.escape(_MINUS)}]", "", self.before + self.after)

    @property
    def negative(self) -> bool:
        # The dash of the price 12,- stands for no cents.
        after = self.after.lstrip(_MINUS) if self.digits.endswith((",", ".")) else self.after
        return not set(_MINUS + "(").isdisjoint(self.before + after)

    @property
    def bounded(self) -> bool:
        return self.before.startswith(tuple("<>≤≥~≈")) or "+" in self.after


NO_NUMBER = Shape()


@lru_cache(maxsize=4096)
def parse_shape(shape: str) -> Shape:
    matches = {mark: m for mark, grammar in _GRAMMARS.items() if (m := grammar.fullmatch(shape))}
    if not matches:
        return NO_NUMBER
    parts = next(iter(matches.values()))
    found = Shape(parts["before"], parts["digits"], parts["after"], "".join(matches))
    # Letters that touch the digits are more often a code, as in 12A and 3rd.
    touching = found.after[:1].isalpha() and found.after.isascii() and "/" not in found.after
    return NO_NUMBER if touching and not is_known(found.unit) else found


def shape_of(cell: str) -> Shape:
    """The shape of a trimmed cell."""
    return parse_shape(cell.encode().translate(NINES).decode()) if len(cell) < 80 else NO_NUMBER


def is_numeral(cell: str) -> bool:
    """Whether the cell is surely a number. "2019 sales" is one only among its like."""
    shape = shape_of(cell.strip())
    return bool(shape.marks) and (not shape.unit or is_known(shape.unit))


def mostly_numerals(cells: Collection[str]) -> bool:
    """Whether over half of the cells are surely numbers."""
    return 2 * sum(map(is_numeral, cells)) > len(cells)
