"""The design matrix: a data set split into training and test rows, and encoded."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.arrays import Codes, Rows
from logreg.core import Array, row_losses, scores
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.splitting import Selection, Split, held_out, split_cases
from logreg.data.target import Target, encode_target
from logreg.data.values import as_levels
from logreg.errors import InputError
from logreg.limits import CELLS, COLUMNS, MB, check_matrix
from logreg.memory import Claim
from logreg.model.columns import MOST_LEVELS, CategoryColumn, Column, Values
from logreg.model.encoder import Encoder, learn_terms
from logreg.model.formula import bare_term, parse_terms, write_terms
from logreg.model.specification import Specification, columns_read
from logreg.model.terms import Term

WORKING_COPIES = 3  # The design matrix, a fold's copy of it, and a solver's working space.


@dataclass(frozen=True)
class Recipe:
    """The settings that decide a design. Empty names mean the data set's own choice."""

    features: tuple[str, ...]
    positive: tuple[str, ...]
    standardize: bool
    test_share: float
    seed: int
    terms: str = ""  # Those of the columns that are bent or crossed.


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Selection):
    """The training or the test cases, encoded."""

    name: str  # "training" or "test"
    X: Array
    y: Codes

    @property
    def each_case(self) -> Rows:
        """The row of each case, which is for a sample only: there may be billions."""
        rows = np.arange(len(self.y))
        return rows if self.weights is None else rows.repeat(self.weights.astype(np.intp))

    def mean(self, values: NDArray) -> Array:
        """The mean over the cases, of values whose last axis is the rows."""
        return np.average(values, axis=-1, weights=self.weights)

    def loss(self, theta: Array) -> float:
        return float(self.mean(row_losses(scores(self.X, theta), self.y)))


@dataclass(frozen=True, eq=False)
class Design:
    specification: Specification
    target: Target
    encoder: Encoder
    train: Part
    test: Part | None
    share: float = 1.0  # Of the training rows, if it has only a sample of them.
    claim: Claim | None = None  # On the memory that curves and interactions add.

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.classes

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def parts(self) -> list[Part]:
        return [self.train, self.test] if self.test else [self.train]

    @property
    def scored(self) -> Part:
        """The rows that scores are reported on."""
        return self.test or self.train


@dataset_cache(8, if_large=1)
def target_of(dataset: Dataset, positive: tuple[str, ...]) -> Target:
    chosen = positive or dataset.positive
    given = chosen[0] if len(chosen) == 1 else list(chosen) or None
    return encode_target(dataset.cases.frame[dataset.target], given, dataset.cases.counts)


@dataset_cache(256, if_large=256)
def levels_of(dataset: Dataset, name: str) -> pd.Categorical:
    return CategoryColumn.read(dataset.cases.frame[name])


@dataset_cache(256, if_large=1)
def _numbers(dataset: Dataset, name: str, kind: type[Column]) -> Values:
    return kind.read(dataset.cases.frame[name])


def values_of(dataset: Dataset, name: str, kind: type[Column] | None = None) -> Values:
    """A raw column as `kind` reads it: by default, as the data set's own terms do."""
    kind = (
        kind or dataset.specification.kinds.get(name) or bare_term(dataset.frame, name).reads[name]
    )
    return levels_of(dataset, name) if kind.has_levels else _numbers(dataset, name, kind)


def values_for(dataset: Dataset, specification: Specification) -> dict[str, Values]:
    return {name: values_of(dataset, name, kind) for name, kind in specification.kinds.items()}


@dataset_cache(32, if_large=32)
def _shapes(dataset: Dataset, terms: str) -> tuple[tuple[Term, ...], int]:
    """The terms that the setting's text names, and their number of matrix columns."""
    shapes = parse_terms(terms, dataset.frame, dataset.target, lambda _: dataset.features)
    # On all rows, so that the log of zero or a huge product is refused whatever the split.
    learned = learn_terms(shapes, values_for(dataset, Specification(dataset.target, shapes)))[1]
    width = sum(term.width for term in learned)
    check_matrix(len(dataset.cases.frame), width)
    return shapes, width


@dataset_cache(32, if_large=32)
def _specification(dataset: Dataset, features: tuple[str, ...], terms: str) -> Specification:
    own = dataset.specification
    if terms:
        own = own.with_shapes(_shapes(dataset, terms)[0])
    return own.with_features(features or dataset.features) if features or terms else own


def specification_of(dataset: Dataset, recipe: Recipe) -> Specification:
    """The data set's own, with the recipe's choice of features, terms and positive class."""
    specification = _specification(dataset, recipe.features, recipe.terms)
    return replace(specification, positive=recipe.positive) if recipe.positive else specification


def terms_setting(dataset: Dataset, specification: Specification) -> str:
    """The text of the `terms` setting that turns the data set's own terms into these."""
    own = set(dataset.specification.terms)
    shaped = columns_read(term for term in specification.terms if term not in own)
    terms = [term for term in specification.terms if not shaped.keys().isdisjoint(term.columns)]
    return write_terms(terms, dataset.frame)


@dataset_cache(1, if_large=1)
def class_names(dataset: Dataset) -> list[str]:
    """The target's classes, before any are pooled as positive."""
    return list(as_levels(dataset.cases.frame[dataset.target]).categories)


def rough_width(dataset: Dataset, recipe: Recipe | None = None) -> int:
    """The matrix's columns, but for flags of missing numbers, without a pass over the rows."""
    own = specification_of(dataset, recipe) if recipe else dataset.specification
    levels = [levels_of(dataset, name) for name in own.categorical]
    shaped = _shapes(dataset, recipe.terms)[1] if recipe and recipe.terms else 0
    indicators = sum(min(len(each.categories), MOST_LEVELS) for each in levels)
    return max(len(own.terms), 1) + shaped + indicators


def matrix_bytes(dataset: Dataset, recipe: Recipe | None = None) -> int:
    """About what the design matrix and the work on it will take, known before they are made."""
    terms, classes = rough_width(dataset, recipe), len(target_of(dataset, ()).classes)
    rows, parameters = len(dataset.cases.frame), terms * (classes if classes > 2 else 1)
    # Allowances for the linear program that tests for separation, and for each class's pictures.
    separation = 100 * min(rows, 2 * terms) * parameters
    return 8 * (rows * (terms + 2 * classes) + parameters**2) + separation + 2 * MB * (classes - 2)


def encode_split(
    dataset: Dataset, recipe: Recipe, train: Selection, test: Selection | None, share: float = 1.0
) -> Design:
    """The design learned from `train`, which is this `share` of the rows that lambda is for."""
    specification = specification_of(dataset, recipe)
    if not specification.terms:
        raise InputError("No column is used as a feature. Choose at least one on the Data page.")
    target, values = target_of(dataset, recipe.positive), values_for(dataset, specification)
    weights = None
    if train.weights is not None:
        weights = np.bincount(train.rows, train.weights, len(target.codes)).astype(float)
    encoder, matrix = Encoder.learn(
        specification.terms, values, train.rows, weights=weights, standardize=recipe.standardize
    )
    if not matrix.shape[1]:
        raise InputError("No feature varies among the training rows. Choose other columns.")

    def part(name: str, X: Array, cases: Selection) -> Part:
        return Part(cases.rows, cases.weights, name=name, X=X, y=target.codes[cases.rows])

    tested = part("test", encoder.encode(values, test.rows), test) if test and test.size else None
    trained = part("training", matrix, train)
    return Design(specification, target, encoder, trained, tested, share * dataset.share)


def split_of(dataset: Dataset, recipe: Recipe) -> Split:
    cases, codes = dataset.cases, target_of(dataset, recipe.positive).codes
    known, rule = Selection.labelled(cases, codes), dataset.split
    if isinstance(rule, np.ndarray):
        return known.divided(rule[known.rows])
    if rule == "shuffled":
        tested = held_out(codes[known.rows], recipe.test_share, recipe.seed, stratified=False)
        return known.divided(tested)
    train, test = split_cases(cases, codes, 0 if rule == "none" else recipe.test_share, recipe.seed)
    if not np.ptp(codes[train.rows]):
        raise InputError(
            "The earlier rows are all of one class, so nothing can be learned from them. Lower the "
            "test share, or set the time to none on the Data page."
        )
    return train, test


@dataset_cache(16, if_large=1)
def design_of(dataset: Dataset, recipe: Recipe) -> Design:
    claim = None
    if recipe.terms and dataset.private:  # The table's own claim covers only its plain terms.
        claim, added = Claim(), matrix_bytes(dataset, recipe) - matrix_bytes(dataset)
        claim.resize(WORKING_COPIES * max(added, 0))
    return replace(encode_split(dataset, recipe, *split_of(dataset, recipe)), claim=claim)


@dataset_cache(1, if_large=1)
def surplus_features(dataset: Dataset, recipe: Recipe) -> list[str]:
    """The fewest to leave out for the matrix to be within its limits: the widest, then the last."""
    room = min(COLUMNS.value, CELLS.value // len(dataset.cases.frame))
    if rough_width(dataset) + len(dataset.features) <= room:
        return []
    train = split_of(dataset, recipe)[0].rows
    own, widths = dataset.specification, dict.fromkeys(dataset.features, 0)
    for term in learn_terms(own.terms, values_for(dataset, own), train)[1]:
        widths[term.columns[0]] += term.width
    names = sorted(widths, key=widths.__getitem__)
    fitting = np.searchsorted(np.cumsum([widths[name] for name in names]), room, side="right")
    return names[fitting:]
