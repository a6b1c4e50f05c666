"""Predictions from probabilities, and how good they are."""

import numpy as np
from numpy.typing import NDArray

from logreg.arrays import Codes
from logreg.core import Array
from logreg.data.weighted import tally

Z95 = 1.959963984540054  # Standard errors either side of an estimate, in a 95% interval.


def decide(p: Array, threshold: float, *, binary: bool) -> Codes:
    """The predicted class: positive above the threshold, or else the likeliest of several."""
    return (p > threshold).astype(np.intp) if binary else p.argmax(axis=-1)


def confusion(y: Codes, predicted: Codes, n_classes: int, weights: Array | None = None) -> Codes:
    """Counts indexed [true, predicted]. Leading axes of `predicted`, such as frames, are kept."""
    cells = (y * n_classes + predicted).reshape(-1, len(y))
    cells += np.arange(len(cells))[:, None] * n_classes**2
    cases = None if weights is None else np.tile(weights, len(cells))
    counts = tally(cells.ravel(), cases, len(cells) * n_classes**2)
    return counts.reshape(*predicted.shape[:-1], n_classes, n_classes)


def _share(part: NDArray, whole: NDArray) -> Array:
    return part / np.where(whole > 0, whole, np.nan)


def rates(counts: Codes) -> dict[str, Array]:
    """Accuracy, precision and recall, NaN where undefined. Several classes are averaged."""
    right = np.diagonal(counts, axis1=-2, axis2=-1)
    per_class = {
        "precision": _share(right, counts.sum(axis=-2)),
        "recall": _share(right, counts.sum(axis=-1)),
    }
    result = {"accuracy": _share(right.sum(axis=-1), counts.sum(axis=(-2, -1)))}
    for name, values in per_class.items():
        if counts.shape[-1] == 2:
            result[name] = values[..., 1]
        else:  # A class that is present but never predicted scores 0, as in scikit-learn.
            present = (counts.sum(axis=-1) + counts.sum(axis=-2)) > 0
            result[name] = np.nansum(values, axis=-1) / present.sum(axis=-1)
    return result
