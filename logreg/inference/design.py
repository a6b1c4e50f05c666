"""The model's matrix of the complete rows, scaled and without columns that others repeat."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from logreg.errors import InputError
from logreg.inference.collinearity import last_digit, make_independent
from logreg.inference.sample import Sample
from logreg.limits import COLUMNS, check_matrix
from logreg.model.columns import INFERENCE
from logreg.model.encoder import Encoder
from logreg.model.terms import Label, Term
from logreg.words import quoted

INTERCEPT = "Intercept"
ROUNDING = 1e-15  # relative noise that a few floating-point operations leave in a number


@dataclass(frozen=True)
class Predictor:
    """One matrix column of a term, entered as (value - centre) / scale.

    A number that holds only the codes 0 and 1, or 1 and 2, has the higher as its `level`.
    """

    name: Hashable
    term: Term
    level: str | None
    reference: str | None
    centre: float
    scale: float

    @property
    def column(self) -> Hashable:
        """The raw column, or the name of the interaction."""
        return self.term.columns[0] if len(self.term.factors) == 1 else self.term.name


@dataclass(frozen=True)
class Overlap:
    """A predictor that the `partners` columns give, but for an `unexplained` share of variance."""

    predictor: Predictor
    partners: list[Hashable]
    unexplained: float


@dataclass(frozen=True)
class ScaledDesign:
    """The scaled matrix `X` that is fitted. `unmix` turns its weights into the `predictors`'.

    The two differ only where predictors are very nearly collinear. Both put the bias last.
    """

    X: np.ndarray
    unmix: np.ndarray
    predictors: list[Predictor]
    encoder: Encoder  # Writes them, and the dropped ones too.
    kept: np.ndarray  # Which of the encoder's matrix columns they are.
    unknown: np.ndarray  # A mixture of those for each dropped part of an interaction.
    overlaps: list[Overlap]

    @cached_property
    def mix(self) -> np.ndarray:
        """Column j is what one more of scaled predictor j adds to a row of [X, 1]."""
        return np.linalg.inv(self.unmix)

    @cached_property
    def terms(self) -> dict[Term, list[int]]:
        """The positions of each term's predictors."""
        positions: dict[Term, list[int]] = {}
        for j, predictor in enumerate(self.predictors):
            positions.setdefault(predictor.term, []).append(j)
        return positions

    @cached_property
    def columns(self) -> dict[Hashable, list[int]]:
        """The positions of the predictors that change with each raw column."""
        positions: dict[Hashable, list[int]] = {}
        for term, own in self.terms.items():
            for column in filter(self._varies, term.columns):
                positions.setdefault(column, []).extend(own)
        return positions

    @cached_property
    def partners(self) -> dict[Hashable, list[Hashable]]:
        """For each raw column in an interaction, the others that its effect depends on."""
        found: dict[Hashable, dict[Hashable, None]] = {}
        varying = (list(filter(self._varies, term.columns)) for term in self.terms)
        for crossed in (columns for columns in varying if len(columns) > 1):
            for column in crossed:
                found.setdefault(column, {}).update(dict.fromkeys(crossed))
        return {column: [c for c in crossed if c != column] for column, crossed in found.items()}

    @cached_property
    def nonlinear(self) -> list[Hashable]:
        """The numbers whose effect on the log-odds is not a straight line."""
        factors = (factor for term in self.terms for factor in term.factors)
        columns = dict.fromkeys(factor.columns[0] for factor in factors if not factor.plain)
        return [column for column in columns if column in self.columns and not self.levels(column)]

    def _varies(self, column: Hashable) -> bool:
        """Whether the column is no constant. A product may keep one in the model."""
        raw: Any = self.encoder.column(column)
        return (
            len(raw.choices) > 1
            if raw.choices
            else raw.high - raw.low > 2 * ROUNDING * abs(raw.high)
        )

    def levels(self, column: Hashable) -> list[Any]:
        """A raw column's levels or its two codes, the reference first. Empty for a measurement."""
        choices = self.encoder.column(column).choices or []
        return [] if choices == [-1, 1] else choices  # Its coefficient is for half of that step.

    def positions(self, columns: Iterable[Hashable]) -> list[int]:
        return list(dict.fromkeys(j for column in columns for j in self.columns[column]))

    def scaled(self, j: int) -> np.ndarray:
        """The values of scaled predictor j."""
        if np.count_nonzero(self.unmix[:, j]) == 1:
            return self.X[:, j]
        return self.X @ self.mix[:-1, j] + self.mix[-1, j]

    def contrasts(self, changes: np.ndarray) -> np.ndarray:
        """Changes in the encoder's matrix as rows that act on one class's weights.

        NaN where the answer would need a combination of values that no row has.
        """
        rows = changes[:, self.kept] @ self.unmix[:-1]
        size = np.abs(changes).max(axis=1, initial=0)
        rows[np.abs(changes @ self.unknown).max(axis=1, initial=0) > 1e-6 * size] = np.nan
        return rows


def label_index(labels: Iterable[Hashable], name: str) -> pd.Index:
    """An index that keeps labels of any type as they are."""
    return pd.Index(list(labels), name=name, dtype=object, tupleize_cols=False)


def build_design(sample: Sample, terms: Sequence[Term]) -> ScaledDesign:
    encoder, X = Encoder.learn(
        terms, sample.columns, policy=INFERENCE, weights=sample.weights, references=sample.reference
    )
    X = X.reshape(len(sample.y), X.shape[1], order="F")  # With no terms, it knows no height.
    _check_size(sample, encoder)
    owners = np.repeat(range(len(encoder.terms)), [term.width for term in encoder.terms])
    labels = _with_unique_names(encoder.labels)
    predictors = [
        _scaled_in_place(x, encoder.terms[owner], label, sample)
        for x, owner, label in zip(X.T, owners, labels, strict=True)
    ]
    centre, scale = np.reshape([(each.centre, each.scale) for each in predictors], (-1, 2)).T

    def written_to(j: int) -> float:
        term = predictors[j].term
        if not term.plain or predictors[j].level is not None:
            return 0.0
        return last_digit(np.asarray(sample.columns[term.columns[0]])) / scale[j]

    # Only a category's predictors share rows out among them.
    is_level = np.array([each.level is not None for each in predictors], dtype=bool)
    siblings = np.where(is_level, owners, -1 - np.arange(len(owners)))
    rounding = ROUNDING * np.abs(centre) / scale
    kept, unmix, dependences = make_independent(X, sample.weights, siblings, rounding, written_to)
    overlaps, unknown = [], []
    for each in dependences:
        predictor = predictors[each.position]
        own = predictor.term.columns
        sources = (column for j in each.partners for column in predictors[j].term.columns)
        partners = [column for column in dict.fromkeys(sources) if column not in own]
        # A product or a curve leans on its own columns by its very form.
        if not each.unexplained or (partners and len(own) == 1):
            overlaps.append(Overlap(predictor, partners, each.unexplained))
        if not each.unexplained and len(own) > 1:
            unknown.append(each.recipe[:-1])
    if not kept.all():
        with_bias = np.append(kept, True)
        X, unmix = X[:, kept], unmix[np.ix_(with_bias, with_bias)]
        predictors = [each for each, keep in zip(predictors, kept, strict=True) if keep]
    encoder = replace(encoder, centre=centre, scale=scale)
    mixtures = np.reshape(unknown, (len(unknown), len(kept))).T
    return ScaledDesign(X, unmix, predictors, encoder, kept, mixtures, overlaps)


def _scaled_in_place(x: np.ndarray, term: Term, label: Label, sample: Sample) -> Predictor:
    centre, scale = (x.min(), 1.0) if label.level is not None else centre_and_scale(x, sample)
    if not scale:
        x[:], scale = 0, 1.0
    elif centre or scale != 1:
        x -= centre
        x /= scale
    return Predictor(label.name, term, label.level, label.reference, float(centre), scale)


def centre_and_scale(values: np.ndarray, sample: Sample) -> tuple[float, float]:
    """A typical value, and a typical distance from it, which is zero for a constant."""
    # Quantiles of a sample are quick, and one wild value cannot squeeze the rest together.
    some = np.sort(values[sample.spread])
    centre = float(some[len(some) // 2])
    reach, noise = max(values.max() - centre, centre - values.min()), ROUNDING * abs(centre)
    if reach <= noise:
        return centre, 0.0
    distances = np.sort(np.abs(some - centre))
    distances = distances[distances > noise]
    typical = distances[(len(distances) - 1) * 3 // 4] if len(distances) else reach
    return centre, float(max(typical, reach * 1e-12))


def _check_size(sample: Sample, encoder: Encoder) -> None:
    width, n_classes = len(encoder.labels), len(sample.classes)
    if width >= sample.cases:
        widest = max(encoder.terms, key=lambda term: term.width)
        parts = f"{widest.width + 1:,} levels" if widest.plain else f"{widest.width:,} of them"
        culprit = f" {quoted(widest.name)} alone has {parts}." if widest.width > 1 else ""
        raise InputError(
            f"{sample.cases:,} complete {sample.noun}s cannot determine {width + 1:,} "
            f"coefficients.{culprit} Choose fewer columns, or use the penalized model."
        )
    size = width * (n_classes - 1)
    if n_classes > 2:
        advice = "Leave some columns out, or choose a positive class to set against the rest."
        replace(COLUMNS, advice=advice).check(
            size,
            f"Each of the {n_classes - 1} classes beside the baseline needs its own "
            f"{width:,} terms. That makes {size:,},",
        )
    check_matrix(len(sample.y), size)


def _with_unique_names(labels: list[Label]) -> list[Label]:
    """The labels, renamed where a column is itself called "Intercept", or "rank[2]"."""
    taken: set[Hashable] = {INTERCEPT}
    renamed = []
    for label in labels:
        while label.name in taken:
            label = replace(label, name=f"{label.name} (column)")
        taken.add(label.name)
        renamed.append(label)
    return renamed
