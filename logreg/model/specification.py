"""What is modelled, as one frozen value. Clicks, a formula and arguments all write it."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from logreg.errors import InputError
from logreg.model.columns import Column
from logreg.model.terms import Category, Number, Term, crossed
from logreg.model.terms.term import spelt
from logreg.words import quoted

ROLES = ("count", "trials", "group", "group_within", "time")


def columns_read(terms: Iterable[Term]) -> dict[Any, type[Column]]:
    """The raw columns of the terms, and how each is read."""
    kinds: dict[Any, type[Column]] = {}
    for factor in (factor for term in terms for factor in term.factors):
        for name, kind in factor.reads.items():
            if kinds.setdefault(name, kind) is not kind:
                raise InputError(
                    f"{quoted(name)} is a {kinds[name].kind} in one term and a {kind.kind} in "
                    "another. Write it the same way in both."
                )
    return kinds


def plain_term(column: Hashable, kind: str) -> Term:
    """The term of a "number", "date" or "category" column that is neither bent nor crossed."""
    return Category(column) if kind == "category" else Number(column, dated=kind == "date")


def in_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Main effects before interactions, as in R, and without terms that another one covers."""
    distinct = list(dict.fromkeys(terms))
    alike: dict[frozenset, list[Term]] = {}
    for term in distinct:
        alike.setdefault(frozenset(term.columns), []).append(term)
    needed = [
        term
        for term in distinct
        if not any(other != term and other.covers(term) for other in alike[frozenset(term.columns)])
    ]
    return tuple(sorted(needed, key=lambda term: len(term.factors)))


@dataclass(frozen=True)
class Specification:
    target: Any
    terms: tuple[Term, ...]
    positive: tuple[str, ...] = ()  # Empty leaves the choice to `encode_target`.
    count: Any = None  # The column that says how many cases a row stands for.
    trials: Any = None  # The column that the target is a number of events out of.
    non_events: bool = False  # Whether `trials` holds only the others, as in R's cbind(yes, no).
    group: Any = None  # The column whose rows belong together, such as a patient's ID.
    group_within: Any = None  # The column in each of whose levels those IDs start again.
    time: Any = None  # The column that puts the rows in order of time.
    copies: tuple[Any, ...] = ()  # Without a group, rows equal in these columns are one.
    row_order: bool = False  # Without a time, whether the rows' order is one.
    missing_codes: tuple[tuple[Any, tuple[float, ...]], ...] = ()  # A column's values for a gap.

    @classmethod
    def of(
        cls,
        target: Hashable,
        features: Iterable[Hashable],
        categorical: Collection[Hashable] = (),
        **others: Any,
    ) -> Self:
        """A specification with one plain term for each feature."""
        terms = (Category(name) if name in categorical else Number(name) for name in features)
        return cls(target, tuple(terms), **others)

    @cached_property
    def kinds(self) -> dict[Any, type[Column]]:
        """How each raw column is read."""
        return columns_read(self.terms)

    @cached_property
    def features(self) -> tuple[Any, ...]:
        return tuple(self.kinds)

    @cached_property
    def categorical(self) -> frozenset[Any]:
        return frozenset(name for name, kind in self.kinds.items() if kind.has_levels)

    @property
    def role_columns(self) -> tuple[Any, ...]:
        """The columns that count, group or order the rows."""
        named = (getattr(self, role) for role in ROLES)
        return tuple(dict.fromkeys([*(name for name in named if name is not None), *self.copies]))

    @property
    def is_plain(self) -> bool:
        return all(term.plain for term in self.terms)

    @property
    def formula(self) -> str:
        """Its formula, with every category in C() so that it means the same on any table."""
        return f"{spelt(self.target)} ~ {' + '.join(term.formula for term in self.terms) or 1}"

    def with_features(self, features: Iterable[Hashable]) -> Self:
        """The same with only these columns' terms, and a plain number for each new column."""
        names = dict.fromkeys(features)
        kept = [term for term in self.terms if all(name in names for name in term.columns)]
        read = columns_read(kept)
        kept += [
            plain_term(name, self.kinds[name].kind) if name in self.kinds else Number(name)
            for name in names
            if name not in read
        ]
        return self._with(kept, names)

    def with_term(self, term: Term) -> Self:
        """The same with one more term, which if it is of one column replaces that column's.

        It does so in products too. In an added product, plain columns take the shape that they have
        in the model.
        """
        if len(term.factors) > 1:
            product = crossed(
                (factor.plain and self.shape_of(factor.columns[0])) or factor
                for factor in term.factors
            )
            return self._with([*self.terms, product], self.features)
        swapped = [
            crossed(term if factor.columns == term.columns else factor for factor in each.factors)
            for each in self.terms
        ]
        return self._with([*swapped, term], self.features)

    def with_shapes(self, terms: Collection[Term]) -> Self:
        """The same with these terms in place of all others of their columns."""
        shaped = columns_read(terms)
        kept = [term for term in self.terms if shaped.keys().isdisjoint(term.columns)]
        return self._with([*kept, *terms], self.features)

    def shape_of(self, column: Hashable) -> Term | None:
        """The column's main effect, or its first one."""
        return next((term for term in self.terms if term.columns == (column,)), None)

    def crossed_with(self, column: Hashable) -> list[Any]:
        """The columns that make a product of two with this one, the latest last."""
        pairs = [term.columns for term in self.terms if len(term.columns) == 2]
        return list(dict.fromkeys(n for two in pairs if column in two for n in two if n != column))

    def _with(self, terms: Iterable[Term], order: Iterable[Hashable]) -> Self:
        places = {name: place for place, name in enumerate(order)}
        last = len(places)
        by_column = sorted(
            terms, key=lambda term: last if term.factors[1:] else places.get(term.columns[0], last)
        )
        return replace(self, terms=in_order(by_column))

    def to_json(self) -> dict[str, Any]:
        return {
            "formula": self.formula,
            "positive": list(self.positive),
            **{role: getattr(self, role) for role in ROLES},
            "copies": list(self.copies),
            "non_events": self.non_events,
            "row_order": self.row_order,
            "missing_codes": {name: list(codes) for name, codes in self.missing_codes},
        }

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Specification":
        """The inverse of `to_json`."""
        from logreg.model.formula import parse_formula

        codes = document.get("missing_codes", {})
        roles: dict[str, Any] = {role: document.get(role) for role in ROLES}
        return replace(
            parse_formula(document["formula"]),
            positive=tuple(document.get("positive", ())),
            **roles,
            copies=tuple(document.get("copies", ())),
            non_events=document.get("non_events", False),
            row_order=document.get("row_order", False),
            missing_codes=tuple((name, tuple(values)) for name, values in codes.items()),
        )
