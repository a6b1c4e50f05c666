"""The design matrix: a data set split into training and test rows, and encoded."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from logreg.core import Array
from logreg.data.dataset import Dataset, remembered
from logreg.data.encoding import MOST_LEVELS, Encoder, Rows, Values, column_values, learn_column
from logreg.data.target import Target, encode_target
from logreg.data.values import as_levels
from logreg.errors import InputError
from logreg.limits import CELLS, COLUMNS, MB


@dataclass(frozen=True)
class Recipe:
    """The settings that decide a design. Empty names mean the data set's own choice."""

    features: tuple[str, ...]
    positive: tuple[str, ...]
    standardize: bool
    test_share: float
    seed: int


@dataclass(frozen=True, eq=False)
class Part:
    name: str  # "training" or "test"
    X: Array
    y: Rows
    rows: Rows  # Positions in the data set's table.


@dataclass(frozen=True, eq=False)
class Design:
    target: Target
    encoder: Encoder
    train: Part
    test: Part | None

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


@remembered(8, if_large=1)
def target_of(dataset: Dataset, positive: tuple[str, ...]) -> Target:
    chosen = positive or dataset.positive
    given = chosen[0] if len(chosen) == 1 else list(chosen) or None
    return encode_target(dataset.frame[dataset.target], given)


@remembered(256, if_large=256)
def _levels(dataset: Dataset, name: str) -> Values:
    return column_values(dataset.frame[name], categorical=True)


@remembered(256, if_large=1)
def _numbers(dataset: Dataset, name: str) -> Values:
    return column_values(dataset.frame[name], categorical=False)


def values_of(dataset: Dataset, name: str) -> Values:
    return (_levels if name in dataset.categorical else _numbers)(dataset, name)


@remembered(1, if_large=1)
def class_names(dataset: Dataset) -> list[str]:
    """The target's classes, before any are pooled as positive."""
    return list(as_levels(dataset.frame[dataset.target]).categories)


def _rough_width(dataset: Dataset) -> int:
    """The matrix's columns, but for flags of missing numbers, without a pass over the rows."""
    levels: list[Any] = [
        _levels(dataset, name) for name in dataset.categorical & set(dataset.features)
    ]
    return len(dataset.features) + sum(min(len(each.categories), MOST_LEVELS) for each in levels)


def matrix_bytes(dataset: Dataset) -> int:
    """About what the design matrix and the work on it will take, known before they are made."""
    terms, classes = _rough_width(dataset), len(target_of(dataset, ()).classes)
    rows, parameters = len(dataset.frame), terms * (classes if classes > 2 else 1)
    # Allowances for the linear program that tests for separation, and for each class's pictures.
    separation = 100 * min(rows, 2 * terms) * parameters
    return 8 * (rows * (terms + 2 * classes) + parameters**2) + separation + 2 * MB * (classes - 2)


def held_out(codes: Rows, share: float, seed: int, *, stratified: bool) -> np.ndarray:
    """Which rows to test on: the last of a seeded shuffle, overall or within each class."""
    order = np.random.RandomState(seed).permutation(len(codes))
    tested = np.zeros(len(codes), dtype=bool)
    if not stratified:
        tested[order[len(order) - math.ceil(round(share * len(order), 9)) :]] = True
        return tested
    shuffled = codes[order]
    for code in range(codes.max() + 1):
        members = order[shuffled == code]
        tested[members[max(1, len(members) - round(share * len(members))) :]] = True
    return tested


def encode_split(dataset: Dataset, recipe: Recipe, train: Rows, test: Rows) -> Design:
    features = recipe.features or dataset.features
    if not features:
        raise InputError("No column is used as a feature. Choose at least one on the Data page.")
    target = target_of(dataset, recipe.positive)
    values = {name: values_of(dataset, name) for name in features}
    encoder, matrix = Encoder.learn(values, train, standardize=recipe.standardize)
    return Design(
        target,
        encoder,
        Part("training", matrix, target.codes[train], train),
        Part("test", encoder.encode(values, test), target.codes[test], test) if len(test) else None,
    )


def _split(dataset: Dataset, recipe: Recipe) -> tuple[Rows, Rows]:
    codes = target_of(dataset, recipe.positive).codes
    known = np.flatnonzero(codes >= 0)
    if isinstance(split := dataset.split, np.ndarray):
        tested = split[known]
    else:
        share = 0 if split == "none" else recipe.test_share
        tested = held_out(codes[known], share, recipe.seed, stratified=split == "stratified")
    return known[~tested], known[tested]


@remembered(16, if_large=1)
def design_of(dataset: Dataset, recipe: Recipe) -> Design:
    return encode_split(dataset, recipe, *_split(dataset, recipe))


@remembered(1, if_large=1)
def surplus_features(dataset: Dataset, recipe: Recipe) -> list[str]:
    """The fewest to leave out for the matrix to be within its limits: the widest, then the last."""
    room = min(COLUMNS.value, CELLS.value // len(dataset.frame))
    if _rough_width(dataset) + len(dataset.features) <= room:
        return []
    train, _ = _split(dataset, recipe)
    widths = {
        name: len(learn_column(name, values_of(dataset, name)[train]).terms)
        for name in dataset.features
    }
    names = sorted(widths, key=widths.__getitem__)
    fitting = np.searchsorted(np.cumsum([widths[name] for name in names]), room, side="right")
    return names[fitting:]
