"""Dividing cases between training and testing: at random, by whole groups, or forwards in time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from logreg.arrays import Codes, Rows
from logreg.core import Array
from logreg.data.cases import Cases
from logreg.data.weighted import noun_for, take, total
from logreg.errors import InputError

FOLDS = 5
_MOST_EXACT = 10**9  # numpy draws without replacement only from fewer cases.


@dataclass(frozen=True, eq=False)
class Selection:
    """Some cases. A row of many may have some in one selection, and the rest in another."""

    rows: Rows  # Positions in the cases' table, in order.
    weights: Array | None = None  # The cases taken from each, unless rows are single cases.

    @classmethod
    def labelled(cls, cases: Cases, classes: Codes) -> Self:
        rows = np.flatnonzero(classes >= 0)
        return cls(rows, take(cases.counts, rows))

    @property
    def size(self) -> int:
        return total(self.rows, self.weights)

    @property
    def noun(self) -> str:
        return noun_for(self.weights)

    def divided(self, taken: NDArray) -> "tuple[Selection, Selection]":
        """What is left, and what is taken: whole rows by a mask, or a number of cases from each."""
        if self.weights is None:
            return Selection(self.rows[~taken]), Selection(self.rows[taken])
        taken = self.weights * taken if taken.dtype == bool else taken
        left = self.weights - taken
        return (
            Selection(self.rows[left > 0], left[left > 0]),
            Selection(self.rows[taken > 0], taken[taken > 0]),
        )


Split = tuple[Selection, Selection]  # To train on, and to test on.


def held_out(codes: Codes, share: float, seed: int, *, stratified: bool) -> np.ndarray:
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


def split_at_random(selection: Selection, classes: Codes, share: float, seed: int) -> Split:
    """A split that takes the same share of each class. `classes` is for the whole table."""
    y, weights = classes[selection.rows], selection.weights
    if weights is None:
        return selection.divided(held_out(y, share, seed, stratified=True))
    return selection.divided(_drawn(weights, y, share, np.random.default_rng(seed)))


def split_cases(cases: Cases, classes: Codes, share: float, seed: int) -> Split:
    """The cases of known class, with about this share of them held out."""
    selection = Selection.labelled(cases, classes)
    if not share:
        return selection.divided(np.zeros(len(selection.rows), bool))
    if cases.times is not None:
        return selection.divided(_periods(selection, cases.times, np.array([1 - share])) > 0)
    if cases.groups is None:
        return split_at_random(selection, classes, share, seed)
    groups, strata = _strata(selection, cases.groups, classes)
    return selection.divided(held_out(strata, share, seed, stratified=True)[groups])


def fold_splits(cases: Cases, selection: Selection, classes: Codes, seed: int) -> Iterator[Split]:
    """Each fold's cases, beside those that its model learns from: the others, or the earlier."""
    rng, y = np.random.default_rng(seed), classes[selection.rows]
    if cases.times is not None:
        # The first third is only ever learned from, since a model of less would say little.
        periods = _periods(selection, cases.times, np.linspace(1 / 3, 1, FOLDS + 1)[:-1])
        for period in np.unique(periods)[1:]:
            yield selection.divided(periods < period)[1], selection.divided(periods == period)[1]
    elif cases.groups is not None:
        groups, strata = _strata(selection, cases.groups, classes)
        if len(strata) < 2:
            raise InputError("Cross-validation needs at least two groups to train on.")
        places = _dealt(strata, rng)[groups]
        yield from (selection.divided(places == fold) for fold in range(places.max() + 1))
    elif selection.weights is None:
        places = _dealt(y, rng)
        yield from (selection.divided(places == fold) for fold in range(FOLDS))
    else:
        left = selection.weights
        for remaining in range(FOLDS, 1, -1):
            taken = _drawn(left, y, 1 / remaining, rng)
            left = left - taken
            yield selection.divided(taken)
        yield selection.divided(left)


def _dealt(strata: Codes, rng: np.random.Generator) -> Rows:
    """A fold for each, dealt like cards from a shuffle of one stratum after another."""
    shuffled, places = rng.permutation(len(strata)), np.empty(len(strata), np.intp)
    places[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % FOLDS
    return places


def _drawn(weights: Array, y: Codes, share: float, rng: np.random.Generator) -> Array:
    """How many of each row's cases a shuffle would take. Each class keeps at least one."""
    taken = np.zeros(len(y))
    for code in np.unique(y):
        counts = weights[y == code].astype(np.int64)
        size = int(counts.sum())
        if size < _MOST_EXACT:
            wanted = min(round(share * size), size - 1)
            taken[y == code] = rng.multivariate_hypergeometric(counts, wanted)
        else:
            taken[y == code] = rng.binomial(counts, share)
    return taken


def _strata(selection: Selection, groups: Codes, classes: Codes) -> tuple[Rows, Rows]:
    """Each row's group, numbered afresh, and for each group the rarest class that it holds."""
    y = classes[selection.rows]
    own = np.unique(groups[selection.rows], return_inverse=True)[1]
    strata = np.empty(own.max() + 1, np.intp)
    for code in np.argsort(-np.bincount(y, selection.weights), kind="stable"):
        strata[own[y == code]] = code
    return own, strata


def _periods(selection: Selection, times: Codes, starts: Array) -> Rows:
    """Each row's period, where periods start after these shares of the cases.

    Rows of one moment stay together, and the first and last moments are in different periods.
    """
    own = times[selection.rows]
    sizes = np.bincount(own, selection.weights)
    middles = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    periods = np.searchsorted(starts, middles)
    periods[own.max()], periods[own.min()] = len(starts), 0
    return periods[own]
