"""Formulas as R writes them. They come from links and files, so they are only ever parsed.

formula = name "~" sum
sum     = ["-"] cross {("+" | "-") cross}
cross   = product {"*" product}
product = power {":" power}
power   = atom ["^" number]
atom    = name | function "(" arguments ")" | "." | "1" | "(" sum ")"
"""

import difflib
import inspect
import re
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property
from typing import Any, NoReturn

import pandas as pd

from logreg.data.values import holds_numbers
from logreg.errors import InputError
from logreg.limits import COLUMNS
from logreg.model.specification import Specification, columns_read, in_order
from logreg.model.terms import TERM_KINDS, Category, Number, Term, crossed
from logreg.model.terms.term import BARE_NAME, spelt
from logreg.words import listed, quoted

Everything = Callable[[Any], Iterable[Hashable]]  # From a target, the columns that "." stands for.

LONGEST = 200_000
DEEPEST = 20
MOST_SPELT = 5
SAMPLE_ROWS = 4000
MOST_CODES = 6
_TOKEN = re.compile(rf"`(?:[^`\\]|\\.)*`|{BARE_NAME.pattern}|\d[\w.]*|\S", re.DOTALL)


def is_formula(text: Any, frame: pd.DataFrame) -> bool:
    """Whether the text is a formula. The exact name of a column never is."""
    return isinstance(text, str) and "~" in text and text not in frame.columns


def parse_formula(
    text: str, frame: pd.DataFrame | None = None, everything: Everything | None = None
) -> Specification:
    """The target and terms of `target ~ terms`. Without a table, any bare name is a number."""
    parser = _Parser(text, frame, everything)
    target = parser.column() if parser.next != "~" else parser.refuse("the target")
    parser.expect("~")
    return Specification(target, parser.terms(target))


def parse_terms(
    text: str, frame: pd.DataFrame, target: Hashable, everything: Everything | None = None
) -> tuple[Term, ...]:
    """The terms of a formula's right-hand side."""
    return _Parser(text, frame, everything).terms(target)


def bare_term(frame: pd.DataFrame, name: Hashable) -> Term:
    """What a column's bare name means. As in R, a number stays a number."""
    column = frame[name]
    if column.dtype.kind == "M":
        return Number(name, dated=True)
    if column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return Category(name)
    if column.dtype.kind in "iufm":
        return Number(name)
    some = column.iloc[:: 1 + len(column) // SAMPLE_ROWS].dropna()
    # A few numerals written as text are codes. Many are a measurement that pandas left as text.
    coded = pd.api.types.is_string_dtype(some) and some.nunique() <= MOST_CODES
    return Number(name) if not coded and holds_numbers(some) else Category(name)


def write_terms(terms: Iterable[Term], frame: pd.DataFrame) -> str:
    """A right-hand side that `parse_terms` reads back, with `a * b` for `a + b + a:b`."""

    def spell(factor: Term) -> str:
        column = factor.columns[0]
        bare = factor.plain and factor == bare_term(frame, column)
        return spelt(column) if bare else factor.formula

    terms = list(terms)
    present = set(terms)
    starred = {t for t in terms if len(t.factors) == 2 and present.issuperset(t.factors)}
    implied = {factor for term in starred for factor in term.factors}
    return " + ".join(
        (" * " if term in starred else ":").join(map(spell, term.factors))
        for term in terms
        if term not in implied
    )


def write_formula(
    specification: Specification, frame: pd.DataFrame, everything: Collection[Hashable]
) -> str:
    """The whole formula for a person to edit. Of many columns, "." stands for `everything`."""
    terms, start = specification.terms, f"{spelt(specification.target)} ~ "
    if len(terms) <= MOST_SPELT or 2 * len(specification.features) < len(everything):
        return start + write_terms(terms, frame)
    dot = dict.fromkeys(bare_term(frame, name) for name in everything)
    implied = set(in_order([*dot, *terms])) - set(terms)
    absent = "".join(f" - {spelt(term.columns[0])}" for term in dot if term in implied)
    others = write_terms((term for term in terms if term not in dot), frame)
    return f"{start}.{absent}{others and ' + ' + others}"


class _Parser:
    def __init__(
        self, text: str, frame: pd.DataFrame | None, everything: Everything | None
    ) -> None:
        if len(text) > LONGEST:
            raise InputError(f"The formula is over the limit of {LONGEST:,} characters.")
        self.tokens, self.place, self.depth = _TOKEN.findall(text.replace("−", "-")), 0, 0
        self.frame, self.everything = frame, everything
        self.target: Any = None
        self.names = {} if frame is None else {str(name): name for name in frame.columns}
        self.bare: dict[Hashable, Term] = {}

    @property
    def next(self) -> str:
        return self.tokens[self.place] if self.place < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        token = self.next if self.next in wanted else ""
        self.place += bool(token)
        return token

    def expect(self, token: str) -> None:
        if not self.take(token):
            self.refuse(quoted(token))

    def refuse(self, expected: str) -> NoReturn:
        if self.next == "`":
            raise InputError("The formula opens a backtick (`) and does not close it.")
        found = quoted(self.next) if self.next else "its end"
        after = f" after {quoted(self.tokens[self.place - 1])}" if self.place else " first"
        raise InputError(f"The formula needs {expected}{after}, but has {found}.")

    def terms(self, target: Hashable) -> tuple[Term, ...]:
        self.target = target
        terms = in_order(self.sum())
        if self.next:
            self.refuse("+, -, * or :")
        if target in columns_read(terms):
            raise InputError(f"{quoted(target)} is the target, so it cannot also be a feature.")
        return terms

    def sum(self) -> list[Term]:
        terms: dict[Term, None] = {}
        sign = self.take("+", "-") or "+"
        while sign:
            if (sign, self.next) in (("-", "1"), ("+", "0")):
                raise InputError("The model always has an intercept. Take out the -1 or the 0.")
            for term in self.cross():
                if sign == "+":
                    terms[term] = None
                else:
                    terms.pop(term, None)
            COLUMNS.check(len(terms), f"The formula has {len(terms):,} terms,")
            sign = self.take("+", "-")
        return list(terms)

    def cross(self) -> list[Term]:
        terms = self.product()
        while self.take("*"):
            others = self.product()
            terms = list(dict.fromkeys([*terms, *others, *self.pairs(terms, others)]))
        return terms

    def product(self) -> list[Term]:
        terms = self.power()
        while self.take(":"):
            terms = self.pairs(terms, self.power())
        return terms

    def power(self) -> list[Term]:
        terms = base = self.atom()
        if self.take("^"):
            order = self.whole_number()
            if len(base) == 1:
                raise InputError(
                    f"In a formula, ^ crosses several terms, and raises none to a power. For a "
                    f"curve, write poly({spelt(base[0].columns[0])}, {order})."
                )
            for _ in range(min(order, len(base)) - 1):
                terms = list(dict.fromkeys([*terms, *self.pairs(terms, base)]))
        return terms

    def pairs(self, left: list[Term], right: list[Term]) -> list[Term]:
        if not (left and right):  # One side is the intercept.
            return left or right
        size = len(left) * len(right)
        COLUMNS.check(size // 2, f"The formula crosses {size:,} pairs of terms,")
        return list(dict.fromkeys(crossed((a, b)) for a in left for b in right))

    def atom(self) -> list[Term]:
        if self.take("("):
            self.depth += 1
            if self.depth > DEEPEST:
                raise InputError(f"The formula's brackets are over {DEEPEST} deep.")
            terms = self.sum()
            self.expect(")")
            self.depth -= 1
            return terms
        if self.take("."):
            return self.dot
        if self.take("1"):
            return []
        return [self.call() if self.at_call else self.bare_term(self.column())]

    @cached_property
    def dot(self) -> list[Term]:
        names = self.everything(self.target) if self.everything else self.names.values()
        return [self.bare_term(name) for name in names if name != self.target]

    @property
    def at_call(self) -> bool:
        called = self.tokens[self.place + 1 : self.place + 2] == ["("]
        return called and BARE_NAME.fullmatch(self.next) is not None

    def bare_term(self, name: Hashable) -> Term:
        if name not in self.bare:
            self.bare[name] = Number(name) if self.frame is None else bare_term(self.frame, name)
        return self.bare[name]

    def call(self, *, inner: bool = False) -> Term:
        function = self.next
        functions = {name: kind for name, kind in TERM_KINDS.items() if kind.usage}
        if function not in (*functions, "C", "factor", "days"):
            self.suggest_backticks()
            usages = ["C(x)", *(kind.usage for kind in functions.values()), "days(x)"]
            raise InputError(
                f"The formula calls {quoted(function)}, which is not one of its functions: "
                f"{listed(usages)}."
            )
        if inner and function != "days":
            raise InputError(f"{function}() cannot go inside another function. Only days() can.")
        self.place += 2
        term: Term
        if function in functions:
            number: Any = self.call(inner=True) if self.at_call else self.bare_term(self.column())
            if type(number) is not Number:
                raise InputError(
                    f"{function}() needs numbers, and {quoted(number.column)} holds categories."
                )
            kind: Any = functions[function]
            arguments = self.arguments(kind)
            term = kind(number.column, *arguments, dated=number.dated)
        else:
            name = self.column()
            term = Number(name, dated=True) if function == "days" else Category(name)
        self.expect(")")
        return term

    def arguments(self, kind: type[Term]) -> list[int]:
        """The whole numbers that follow the column, each perhaps named, as in `df = 4`."""
        _, *parameters = inspect.signature(kind).parameters.values()
        numbers = []
        for parameter in parameters:
            if parameter.default is parameter.empty:
                if not self.take(","):
                    raise InputError(f"{kind.kind}() also needs a number, as in {kind.usage}.")
                if self.take(parameter.name):
                    self.expect("=")
                numbers.append(self.whole_number())
        return numbers

    def whole_number(self) -> int:
        if not re.fullmatch(r"[0-9]{1,6}", self.next):
            self.refuse("a whole number")
        return int(self.take(self.next))

    def column(self) -> Hashable:
        token = self.next
        if len(token) > 1 and token[0] == "`":
            name = re.sub(r"\\([`\\])", r"\1", token[1:-1])
        else:
            self.suggest_backticks()
            name = token if BARE_NAME.fullmatch(token) else self.refuse("a column")
        if self.frame is not None and name not in self.names:
            folded = {each.casefold(): each for each in self.names}
            close = difflib.get_close_matches(name.casefold(), folded, 1)
            present = listed(map(quoted, self.names), 20)
            hint = f"Did you mean {spelt(folded[close[0]])}?" if close else ""
            raise InputError(
                f"The table has no column {quoted(name)}. {hint or f'Its columns are {present}.'}"
            )
        self.place += 1
        return self.names.get(name, name)

    def suggest_backticks(self) -> None:
        """Refuse the name of a column that has spaces or signs, if it stands here bare."""
        if self.next in self.names and BARE_NAME.fullmatch(self.next):
            following = self.tokens[self.place + 1 : self.place + 2]
            if not following or following[0] in "+-*:^~),":
                return
        for name in self.names:
            parts = _TOKEN.findall(name)
            written = self.tokens[self.place : self.place + len(parts)] == parts
            if parts and written and spelt(name) != name:
                raise InputError(f"Put the column's name in backticks: {spelt(name)}.")
