"""The linear algebra that numpy lacks."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from logreg.core.model import Array


def solver_for(matrix: Array, *, reused: bool) -> Callable[[Array], Array]:
    """A function that divides by a positive semi-definite matrix, which is overwritten.

    Scaling to a unit diagonal removes the features' units. Just enough is then added to the
    diagonal to survive collinear columns.
    """
    scale = 1 / np.sqrt(np.maximum(matrix.diagonal(), 1e-200))
    matrix *= scale
    matrix *= scale[:, None]
    root: NDArray | None = None
    damping = 1e-14
    while root is None:
        np.fill_diagonal(matrix, 1 + damping)
        with suppress(np.linalg.LinAlgError):
            root = np.linalg.cholesky(matrix)
        damping *= 10
    if not reused:
        return lambda vector: scale * np.linalg.solve(matrix, scale * vector)
    _invert_lower(root)
    root *= scale
    return lambda vector: root.dot(vector).dot(root)


def _invert_lower(lower: Array) -> None:
    """In place and by halves, since `inv` cannot use the zeros of a triangular matrix."""
    if len(lower) <= 48:
        lower[:] = np.linalg.inv(lower)
        return
    half = len(lower) // 2
    top, corner, bottom = lower[:half, :half], lower[half:, :half], lower[half:, half:]
    _invert_lower(top)
    _invert_lower(bottom)
    corner[:] = -(bottom @ corner @ top)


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
