"""The largest eigenvalue of a matrix that is too large to form."""

from collections.abc import Callable

import numpy as np

from logreg.core.model import Array


def largest_eigenvalue(multiply: Callable[[Array], Array], size: int) -> float:
    """Of a positive semi-definite matrix, by Lanczos iteration, rounded up by its error bound."""
    vector = np.random.default_rng(0).normal(size=size)
    basis, images = np.empty((2, 0, size))
    for _ in range(size):
        basis = np.vstack([basis, vector / np.linalg.norm(vector)])
        images = np.vstack([images, multiply(basis[-1])])
        values, vectors = np.linalg.eigh(basis @ images.T)
        vector = vectors[:, -1] @ (images - values[-1] * basis)
        error = np.linalg.norm(vector)
        if error <= 0.005 * values[-1] and (len(basis) >= 10 or error <= 1e-9 * values[-1]):
            break
        vector -= basis @ vector @ basis  # Rounding lets the directions already found creep back.
    return float(values[-1] + error)
