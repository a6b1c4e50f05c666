"""One or two features of a data set, expanded into polynomial terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.dataset import Dataset, remembered
from logreg.data.design import Recipe, design_of, encode_split, held_out
from logreg.data.encoding import Encoder
from logreg.words import shortened

MOST_ROWS = 5000
ENOUGH_VALUES = 10  # For a feature's points to spread along an axis.
_RAISED = "²³⁴⁵⁶⁷⁸"
_POWERS = str.maketrans("2345678", _RAISED)


@dataclass(frozen=True, eq=False)
class Plane:
    axes: tuple[str, ...]
    degree: int
    encoder: Encoder  # Standardizes the axes first, since raw powers would be nearly collinear.
    places: Array  # Each row's position on the axes, in their own units.
    expanded: Dataset
    share: float  # Of the data set's rows, which are sampled if there are many.

    def terms_at(self, places: Array) -> pd.DataFrame:
        return _monomials(self.encoder, self.axes, places, self.degree)


def _factor_names(axes: tuple[str, ...], degree: int) -> list[str]:
    """Short enough for a product of two to fit a label, and never mistakable for a product."""
    if degree == 1:
        return list(axes)
    short = [shortened(name.partition(" (")[0] or name, 15) for name in axes]  # Without units.
    names = short if len(set(short)) == len(axes) else axes
    return [f"({name})" if set(name) & set("·" + _RAISED) else name for name in names]


def _monomials(encoder: Encoder, axes: tuple[str, ...], places: Array, degree: int) -> pd.DataFrame:
    starts = [span.start for span in encoder.spans]
    unit = ((places - encoder.centre[starts]) / encoder.scale[starts]).T
    powers = [
        (total - second, second) for total in range(1, degree + 1) for second in range(total + 1)
    ]
    names, terms = _factor_names(axes, degree), {}
    for pair in powers:
        if len(axes) == 2 or not pair[1]:
            factors = [(i, power) for i, power in enumerate(pair) if power]
            name = "·".join(names[i] + str(n).translate(_POWERS) * (n > 1) for i, n in factors)
            terms[name] = np.prod([unit[i] ** power for i, power in factors], axis=0)
    return pd.DataFrame(terms)


@remembered(8, if_large=8)
def numeric_features(dataset: Dataset, features: tuple[str, ...]) -> dict[str, int]:
    """Those that can be an axis, each with its number of distinct values, up to enough."""
    rows = dataset.frame.iloc[:: 1 + len(dataset.frame) // MOST_ROWS]
    return {
        name: min(rows[name].nunique(), ENOUGH_VALUES)
        for name in features or dataset.features
        if name not in dataset.categorical
    }


def suggested_axes(variety: dict[str, int]) -> list[str]:
    """The first two that vary enough. A 0/1 column would put every point on one of two lines."""
    first, *others = sorted(variety, key=lambda name: -variety[name])
    return [first, *(name for name in others if variety[name] > 2 or variety[first] <= 2)][:2]


@remembered(16, if_large=2)
def plane_of(dataset: Dataset, recipe: Recipe, axes: tuple[str, ...], degree: int) -> Plane:
    """It keeps the data set's own split, so its test rows are the experiment's test rows."""
    design = design_of(dataset, recipe)
    parts = design.parts
    surplus = max(0.0, 1 - MOST_ROWS / sum(len(part.y) for part in parts))
    chosen = [part.rows[~held_out(part.y, surplus, 0, stratified=True)] for part in parts]
    rows = np.concatenate(chosen)
    scaled = Recipe(axes, recipe.positive, True, recipe.test_share, recipe.seed)
    flat = encode_split(dataset, scaled, chosen[0], rows)
    starts = [span.start for span in flat.encoder.spans]
    places = (flat.scored.X * flat.encoder.scale + flat.encoder.centre)[:, starts]
    frame = _monomials(flat.encoder, axes, places, degree)
    features = tuple(frame.columns)
    # Named after the target, since class names such as "admit = 1" are made from it.
    target = dataset.target + " " * (dataset.target in features)
    frame[target] = dataset.frame[dataset.target].to_numpy()[rows]
    positive = design.target.positive
    expanded = Dataset(
        dataset.title,
        frame,
        target,
        features,
        positive=recipe.positive
        or dataset.positive
        or (() if positive is None else (str(positive),)),
        split=np.arange(len(rows)) >= len(chosen[0]),
    )
    return Plane(axes, degree, flat.encoder, places, expanded, 1 - surplus)
