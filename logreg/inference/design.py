"""From the complete rows to a matrix of independent, well-scaled terms."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from logreg.errors import InputError
from logreg.inference.collinearity import make_independent
from logreg.inference.sample import Sample
from logreg.limits import COLUMNS, check_matrix
from logreg.model.columns import NumberColumn, Values
from logreg.words import quoted

INTERCEPT = "Intercept"
ROUNDING = 1e-15  # relative noise that a few floating-point operations leave in a number


@dataclass(frozen=True)
class Term:
    """A number, entered as (value - centre) / scale, or one level of a category, as 0 or 1.

    A number that holds only the codes 0 and 1, or 1 and 2, is both: the higher is its level.
    """

    name: Hashable
    column: Hashable
    level: str | None = None
    reference: str | None = None
    centre: float = 0.0
    scale: float = 1.0
    numeric: bool = True


@dataclass(frozen=True)
class Overlap:
    """A term that the `partners` columns give, but for an `unexplained` share of its variance."""

    term: Term
    partners: list[Hashable]
    unexplained: float


@dataclass(frozen=True)
class Design:
    """`X` is what is fitted; `unmix` turns its weights into those of the scaled `terms`.

    The two differ only where terms are very nearly collinear. Both put the bias last.
    """

    X: np.ndarray
    unmix: np.ndarray
    terms: list[Term]
    constant: list[Hashable]
    overlaps: list[Overlap]

    @cached_property
    def mix(self) -> np.ndarray:
        """Column j is what one more of scaled term j adds to a row of [X, 1]."""
        return np.linalg.inv(self.unmix)

    @cached_property
    def columns(self) -> dict[Hashable, list[int]]:
        """The positions of each column's terms."""
        positions: dict[Hashable, list[int]] = {}
        for j, term in enumerate(self.terms):
            positions.setdefault(term.column, []).append(j)
        return positions

    @property
    def column_index(self) -> pd.Index:
        return label_index(self.columns, "column")

    def positions(self, columns: Iterable[Hashable]) -> list[int]:
        return [j for column in columns for j in self.columns[column]]

    def scaled(self, j: int) -> np.ndarray:
        """The values of scaled term j."""
        if np.count_nonzero(self.unmix[:, j]) == 1:
            return self.X[:, j]
        return self.X @ self.mix[:-1, j] + self.mix[-1, j]


def label_index(labels: Iterable[Hashable], name: str) -> pd.Index:
    """An index that keeps labels of any type as they are."""
    return pd.Index(list(labels), name=name, dtype=object, tupleize_cols=False)


def build_design(sample: Sample) -> Design:
    rows = len(sample.y)
    terms, constant = [], []
    for column, values in sample.columns.items():
        own = _terms(column, values)
        terms += own
        if not own:
            constant.append(column)
    _check_size(rows, terms, len(sample.classes))
    terms = _with_unique_names(terms)

    X = np.empty((rows, len(terms)), order="F")
    for j, term in enumerate(terms):
        values = sample.columns[term.column]
        if isinstance(values, pd.Categorical):
            X[:, j] = values.codes == values.categories.get_loc(term.level)
        else:
            np.subtract(values, term.centre, out=X[:, j])
            X[:, j] /= term.scale

    numbers = {column: number for number, column in enumerate(sample.columns)}
    owners = np.array([numbers[term.column] for term in terms])
    rounding = np.array([ROUNDING * abs(term.centre) / term.scale for term in terms])
    kept, unmix, dependences = make_independent(X, owners, rounding)
    overlaps = []
    for each in dependences:
        term = terms[each.term]
        partners = dict.fromkeys(terms[j].column for j in each.partners)
        overlaps.append(Overlap(term, [c for c in partners if c != term.column], each.unexplained))
    if not kept.all():
        with_bias = np.append(kept, True)
        X, unmix = X[:, kept], unmix[np.ix_(with_bias, with_bias)]
        terms = [term for term, keep in zip(terms, kept, strict=True) if keep]
    return Design(X, unmix, terms, constant, overlaps)


def _terms(column: Hashable, values: Values) -> list[Term]:
    """A column's terms: none if it is constant."""
    if isinstance(values, pd.Categorical):
        reference, *levels = values.categories
        return [
            Term(f"{column}[{level}]", column, level, reference, numeric=False) for level in levels
        ]
    low, high = float(values.min()), float(values.max())
    if high - low == 1 and NumberColumn.learn(str(column), values).binary:
        return [Term(column, column, f"{high:.15g}", f"{low + 0:.15g}", centre=low)]
    # Quantiles of a sample are quick, and one wild value cannot squeeze the rest together.
    some = np.sort(values[:: 1 + len(values) // 1000])
    centre = float(some[len(some) // 2])
    reach, noise = max(high - centre, centre - low), ROUNDING * abs(centre)
    if reach <= noise:
        return []
    distances = np.sort(np.abs(some - centre))
    distances = distances[distances > noise]
    typical = distances[(len(distances) - 1) * 3 // 4] if len(distances) else reach
    return [Term(column, column, centre=centre, scale=float(max(typical, reach * 1e-12)))]


def _check_size(rows: int, terms: list[Term], n_classes: int) -> None:
    if len(terms) >= rows:
        widest, count = Counter(term.column for term in terms).most_common(1)[0]
        culprit = f" {quoted(widest)} alone has {count + 1:,} levels." if count > 1 else ""
        raise InputError(
            f"{rows:,} complete rows cannot determine {len(terms) + 1:,} coefficients."
            f"{culprit} Choose fewer columns, or use the penalized model."
        )
    size = len(terms) * (n_classes - 1)
    if n_classes > 2:
        advice = "Leave some columns out, or choose a positive class to set against the rest."
        replace(COLUMNS, advice=advice).check(
            size,
            f"Each of the {n_classes - 1} classes beside the baseline needs its own "
            f"{len(terms):,} terms. That makes {size:,},",
        )
    check_matrix(rows, size)


def _with_unique_names(terms: list[Term]) -> list[Term]:
    """A column may be called "Intercept", or "rank[2]"."""
    taken: set[Hashable] = {INTERCEPT}
    renamed = []
    for term in terms:
        while term.name in taken:
            term = replace(term, name=f"{term.name} (column)")
        taken.add(term.name)
        renamed.append(term)
    return renamed
