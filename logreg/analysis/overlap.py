"""When other terms nearly give a term. Apart from `inference`, which is slow to import."""

import numpy as np
from numpy.typing import NDArray

from logreg.core import Array

NEARLY = 0.01  # The share of variance left unexplained at a variance inflation of 100.
MOST_ROWS = 20_000  # Enough to judge by, at any allowed width.


def nearly_given(X: Array) -> NDArray[np.bool_]:
    """For each column. A slight ridge lets exact copies be inverted too."""
    X = X[:: len(X) // MOST_ROWS + 1]
    X = X - X.mean(axis=0)
    X /= np.linalg.norm(X, axis=0).clip(1e-150)
    inflation = np.linalg.inv(X.T @ X + 1e-6 * np.eye(X.shape[1])).diagonal()
    return (inflation > 1 / NEARLY) & X.any(axis=0)
