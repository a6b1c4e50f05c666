"""One or two features of a data set, expanded into polynomial terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.dataset import Dataset, remembered
from logreg.data.design import Recipe, design_of, encode_split, held_out
from logreg.data.encoding import Encoder

MOST_ROWS = 5000
_POWERS = str.maketrans("2345678", "²³⁴⁵⁶⁷⁸")


@dataclass(frozen=True, eq=False)
class Plane:
    axes: tuple[str, ...]
    degree: int
    encoder: Encoder  # Standardizes the axes first, since raw powers would be nearly collinear.
    places: Array  # Each row's position on the axes, in their own units.
    expanded: Dataset
    sampled: bool

    def terms_at(self, places: Array) -> pd.DataFrame:
        return _monomials(self.encoder, self.axes, places, self.degree)


def _monomials(encoder: Encoder, axes: tuple[str, ...], places: Array, degree: int) -> pd.DataFrame:
    starts = [span.start for span in encoder.spans]
    unit = ((places - encoder.centre[starts]) / encoder.scale[starts]).T
    powers = [
        (total - second, second) for total in range(1, degree + 1) for second in range(total + 1)
    ]
    terms = {}
    for pair in powers:
        if len(axes) == 2 or not pair[1]:
            factors = [(i, power) for i, power in enumerate(pair) if power]
            name = "·".join("xy"[i] + str(n).translate(_POWERS) * (n > 1) for i, n in factors)
            terms[name] = np.prod([unit[i] ** power for i, power in factors], axis=0)
    return pd.DataFrame(terms)


@remembered(16, if_large=2)
def plane_of(dataset: Dataset, recipe: Recipe, axes: tuple[str, ...], degree: int) -> Plane:
    """It keeps the data set's own split, so its test rows are the experiment's test rows."""
    design = design_of(dataset, recipe)
    parts = [design.train, *([design.test] if design.test else [])]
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
    expanded = Dataset(
        dataset.title,
        frame,
        target,
        features,
        positive=recipe.positive or dataset.positive or _default_positive(design.target.positive),
        split=np.arange(len(rows)) >= len(chosen[0]),
    )
    return Plane(axes, degree, flat.encoder, places, expanded, surplus > 0)


def _default_positive(positive: object) -> tuple[str, ...]:
    return () if positive is None else (str(positive),)
