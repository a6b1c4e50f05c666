"""One or two features of a data set, expanded into polynomial terms."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Recipe, design_of, values_of
from logreg.data.splitting import held_out
from logreg.model.columns import NumberColumn
from logreg.model.specification import Specification
from logreg.model.terms import Monomial
from logreg.words import shortened

MOST_ROWS = 5000
ENOUGH_VALUES = 10  # For a feature's points to spread along an axis.
_RAISED = "²³⁴⁵⁶⁷⁸"
_POWERS = str.maketrans("2345678", _RAISED)


@dataclass(frozen=True, eq=False)
class Plane:
    axes: tuple[str, ...]
    degree: int
    places: Array  # Each row's position on the axes, in their own units.
    expanded: Dataset

    @property
    def share(self) -> float:
        """Its share of the data set's rows, which are sampled if there are many."""
        return self.expanded.share


def _factor_names(axes: tuple[str, ...], degree: int) -> list[str]:
    """The axes' names, short enough for a product to fit a label, and never mistakable for one."""
    if degree == 1:
        return list(axes)
    short = [shortened(name.partition(" (")[0] or name, 15) for name in axes]  # Without units.
    names = short if len(set(short)) == len(axes) else axes
    return [f"({name})" if set(name) & set("·" + _RAISED) else name for name in names]


def _monomials(axes: tuple[str, ...], degree: int) -> tuple[Monomial, ...]:
    """Every product of the axes' powers, up to this total degree."""
    names, terms = dict(zip(axes, _factor_names(axes, degree), strict=True)), []
    for total in range(1, degree + 1):
        for factors in combinations_with_replacement(axes, total):
            powers = tuple(Counter(factors).items())
            raised = (names[a] + (str(n).translate(_POWERS) if n > 1 else "") for a, n in powers)
            terms.append(Monomial(powers, "·".join(raised)))
    return tuple(terms)


@dataset_cache(8, if_large=8)
def numeric_features(dataset: Dataset, features: tuple[str, ...]) -> dict[str, int]:
    """Those that can be an axis, each with its number of distinct values, up to enough."""
    frame = dataset.cases.frame
    rows = frame.iloc[:: 1 + len(frame) // MOST_ROWS]
    return {
        name: min(rows[name].nunique(), ENOUGH_VALUES)
        for name in features or dataset.features
        if name not in dataset.categorical
    }


def suggested_axes(variety: dict[str, int]) -> list[str]:
    """The first two that vary enough. A 0/1 column would put every point on one of two lines."""
    first, *others = sorted(variety, key=lambda name: -variety[name])
    return [first, *(name for name in others if variety[name] > 2 or variety[first] <= 2)][:2]


@dataset_cache(16, if_large=2)
def plane_of(dataset: Dataset, recipe: Recipe, axes: tuple[str, ...], degree: int) -> Plane:
    """The data set on these axes, with monomials up to `degree` and the experiment's split."""
    design = design_of(dataset, recipe)
    surplus = max(0.0, 1 - MOST_ROWS / sum(len(part.rows) for part in design.parts))
    train, *_ = chosen = [
        part.divided(held_out(design.target.codes[part.rows], surplus, 0, stratified=True))[0]
        for part in design.parts
    ]
    rows = np.concatenate([part.rows for part in chosen])
    frame = pd.DataFrame({dataset.target: dataset.cases.frame[dataset.target].to_numpy()[rows]})
    for name in axes:  # A point needs a place, so a gap is filled and makes no term of its own.
        values = np.asarray(values_of(dataset, name))
        column = NumberColumn.learn(name, values[train.rows], train.weights)
        frame[name] = column.filled(values[rows])
    count = dataset.specification.count or dataset.specification.trials
    if count is not None:
        frame[count] = np.concatenate([np.asarray(part.weights) for part in chosen])
    event = design.target.positive
    positive = design.specification.positive or (() if event is None else (str(event),))
    expanded = Dataset(
        dataset.title,
        frame,
        Specification(dataset.target, _monomials(axes, degree), positive, count=count),
        split=np.arange(len(rows)) >= len(train.rows),
        share=1 - surplus,
    )
    return Plane(axes, degree, frame[list(axes)].to_numpy(), expanded)
