"""Collinearity, by variance inflation. It is apart from `inference`, which is slow to import."""

import numpy as np

from logreg.arrays import Mask
from logreg.core import Array
from logreg.data.weighted import take

NEARLY = 0.01  # The share of variance left unexplained at a variance inflation of 100.
MOST_ROWS = 20_000  # Enough to judge by, at any allowed width.


def nearly_collinear(X: Array, weights: Array | None = None) -> Mask:
    """A mask of the columns that the others nearly give."""
    some = slice(None, None, len(X) // MOST_ROWS + 1)
    X, weights = X[some], take(weights, some)
    X = X - np.average(X, axis=0, weights=weights)
    if weights is not None:
        X *= np.sqrt(weights)[:, None]
    X /= np.linalg.norm(X, axis=0).clip(1e-150)
    # A slight ridge lets exact copies be inverted too.
    inflation = np.linalg.inv(X.T @ X + 1e-6 * np.eye(X.shape[1])).diagonal()
    return (inflation > 1 / NEARLY) & X.any(axis=0)
