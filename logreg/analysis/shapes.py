"""Whether a model's terms suit the data: its fit along one column, and its cross-validated loss."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from logreg.analysis.folds import folds, sample_remark, sampled_design
from logreg.arrays import Rows
from logreg.core import Array, probabilities, scores
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Design, values_for
from logreg.data.splitting import FOLDS
from logreg.data.weighted import quantile, take
from logreg.experiment import fit
from logreg.model.columns import Column
from logreg.model.fitted import class_probabilities
from logreg.progress import report_progress
from logreg.settings import Settings

MOST_BINS = 10
CASES_A_BIN = 15
MOST_GROUPS = 4
CURVE_POINTS = 41
CURVE_ROWS = 5000
BANDWIDTH = 0.1  # As a share of the rows, in the order of the column.


def solved(settings: Settings) -> Settings:
    """These settings, standardized and solved: stopping early would hide what terms add."""
    kept: dict[str, Any] = vars(settings.recipe) | {"standardize": True}
    return Settings(solver="exact", lam=settings.lam, l1_ratio=settings.l1_ratio, **kept)


@dataset_cache(32, if_large=8)
def _fold_losses(dataset: Dataset, settings: Settings, most: int | None) -> Array:
    losses = []
    for done, fold in enumerate(folds(dataset, settings.recipe, most)):
        report_progress("Cross-validating the terms", done / FOLDS)
        losses.append(fold.scored.loss(fit(fold, settings).theta))
    return np.array(losses)


@dataclass(frozen=True, eq=False)
class Losses:
    """Each fold's log loss on the rows that it left out."""

    own: Array
    straight: Array  # Of the same columns, none bent or crossed.
    remark: str

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> "Losses":
        settings = solved(settings)
        # Wider terms get a smaller sample, and both must be judged on the same folds.
        sample = sampled_design(dataset, settings.recipe, None)
        most = sample.train.size if sample.share < dataset.share else None
        own = _fold_losses(dataset, settings, most)
        straight = _fold_losses(dataset, replace(settings, terms=""), most)
        return cls(own, straight, sample_remark(dataset, settings.recipe, most))

    @property
    def wins(self) -> int:
        return int(np.count_nonzero(self.own < self.straight))

    @property
    def verdict(self) -> int:
        """1 if the terms help by over two standard errors, -1 if they so hurt, and otherwise 0."""
        gains = self.straight - self.own
        doubt = 2 * gains.std(ddof=1) / np.sqrt(len(gains))
        return int(np.sign(gains.mean())) if abs(gains.mean()) > max(doubt, 5e-4) else 0


@dataclass(frozen=True, eq=False)
class BinnedFit:
    """The observed and modelled shares of some rows along a column, or at its levels' places."""

    name: str
    x: Array  # Of each bin of rows.
    observed: Array  # The class's share in each bin.
    modelled: Array  # The model's mean probability in each bin.
    cases: np.ndarray
    curve_x: Array
    curve: Array  # The model's probability.


@dataclass(frozen=True, eq=False)
class FitAlong:
    column: Column
    levels: list[str]  # Empty for a number.
    code: int  # Of the class that is drawn.
    classes: tuple[str, ...]
    partner: str | None  # The column that makes the groups.
    groups: list[BinnedFit]


@dataset_cache(16, if_large=2)
def _theta(dataset: Dataset, settings: Settings) -> Array:
    return fit(sampled_design(dataset, settings.recipe, None), settings).theta


def fit_along(dataset: Dataset, settings: Settings, name: str, partner: str | None) -> FitAlong:
    """The observed and the modelled share of a class along a column, in each group of another."""
    settings = solved(settings)
    design, theta = sampled_design(dataset, settings.recipe, None), _theta(dataset, settings)
    train, column = design.train, design.encoder.column(name)
    values = {k: v[train.rows] for k, v in values_for(dataset, design.specification).items()}
    weights = np.ones(len(train.y)) if train.weights is None else train.weights
    p = class_probabilities(train.X.copy(), theta)

    x, levels = column.places(values[name], weights, 2 * MOST_BINS)
    known = ~np.isnan(x)
    code = 1 if design.binary else _most_changed(x[known], p[known])
    members, names = (np.zeros(len(x), int), [""])
    if partner:
        members, names = design.encoder.column(partner).strata(
            values[partner], weights, MOST_GROUPS
        )

    groups = []
    for place, title in enumerate(names):
        if not len(rows := np.flatnonzero(known & (members == place))):
            continue
        w, discrete = weights[rows], bool(levels) or len(np.unique(x[rows])) <= MOST_BINS
        bins = np.unique(x[rows], return_inverse=True)[1] if discrete else _bins(x[rows], w)
        cases = np.bincount(bins, w)
        at, observed, modelled = (
            np.bincount(bins, w * each[rows]) / cases for each in (x, train.y == code, p[:, code])
        )
        curve = (at, modelled) if discrete else _curve(design, theta, values, name, rows, code)
        groups.append(BinnedFit(title, at, observed, modelled, cases, *curve))
    return FitAlong(column, levels, code, design.classes, partner, groups)


def _most_changed(x: Array, p: Array) -> int:
    """The class whose probability varies most along x."""
    parts = [part for part in np.array_split(np.argsort(x), MOST_BINS) if len(part)]
    return int(np.var([p[part].mean(axis=0) for part in parts], axis=0).argmax()) if parts else 0


def _bins(x: Array, weights: Array) -> Rows:
    """Each row's bin, of about equally many cases."""
    count = int(np.clip(weights.sum() // CASES_A_BIN, 3, MOST_BINS))
    edges = quantile(x, np.arange(1, count) / count, weights)
    return np.unique(np.searchsorted(edges, x), return_inverse=True)[1]


def _curve(
    design: Design, theta: Array, values: dict, name: str, rows: Rows, code: int
) -> tuple[Array, Array]:
    """The mean probability at each value, were it given to the rows that are near that value.

    Rows from afar would differ in other columns too, and the curve would then miss the dots
    however good the model was.
    """
    x, train, part = values[name], design.train, design.encoder.only(name)
    ordered = rows[np.argsort(x[rows], kind="stable")]
    some = ordered[np.linspace(0, len(rows) - 1, min(len(rows), CURVE_ROWS)).astype(int)]
    # Short of the ends, where a stray value would squeeze the rest together.
    grid = np.quantile(x[some], np.linspace(0.01, 0.99, CURVE_POINTS))
    grid = np.union1d(grid, np.linspace(grid[0], grid[-1], CURVE_POINTS))
    # Ranks through a few quantiles, since the true ones jump at ties and would roughen the line.
    anchors = np.unique(np.quantile(x[some], np.linspace(0, 1, 6)))
    rank_of = partial(np.interp, xp=anchors, fp=np.linspace(0, 1, len(anchors)))
    ranks = rank_of(x[some])
    own, curve = design.encoder.positions(name), []
    # The scores without this column's terms, which alone are encoded again.
    rest = scores(train.X, theta)[some] - train.X[np.ix_(some, own)] @ theta[own]
    others = {each.name: values[each.name][some] for each in part.columns}
    weights = take(train.weights, some)
    for value in grid:
        z = rest + part.encode(others | {name: np.full(len(some), value)}) @ theta[own]
        near = np.exp(-(((ranks - rank_of(value)) / BANDWIDTH) ** 2) / 2)
        p = probabilities(z) if design.binary else probabilities(z)[:, code]
        curve.append(np.average(p, weights=near if weights is None else near * weights))
    return grid, np.array(curve)
