"""Firth's penalized log-likelihood for two classes: l(theta) + log det I(theta) / 2.

For each row x of c cases, let w = p(1 - p) and u = (1 - 2p) x. With the hat matrix P of the
weights c w, and leverages h = diag(P):

    gradient  = sum (c (y - p) + h (1/2 - p)) x
    curvature = sum w (c + h) x x' - 1/4 sum over pairs P_ij² (u_i - u_j)(u_i - u_j)'
"""

import numpy as np

from logreg.core import row_losses, sigmoid
from logreg.inference.likelihood import Likelihood, with_bias
from logreg.inference.newton import Expansion

# The sum over pairs is quadratic in the rows, and nearly all of it comes from those of highest
# leverage. Leaving out the rest shortens the steps a little and does not move the optimum.
PAIRED_ROWS = 200


class FirthLikelihood:
    def __init__(self, likelihood: Likelihood) -> None:
        self.X, self.y, self.counts = with_bias(likelihood.X), likelihood.y, likelihood.counts

    def __call__(self, theta: np.ndarray) -> Expansion:
        z = self.X @ theta
        p, q = sigmoid(z), sigmoid(-z)
        weighted = self.X * np.sqrt(self.counts * p * q)[:, None]
        root = _cholesky(weighted.T @ weighted)
        if root is None:
            return Expansion(theta, -np.inf, np.zeros_like(theta), np.eye(len(theta)))
        whitened = weighted @ np.linalg.inv(root).T
        leverage = np.einsum("ij,ij->i", whitened, whitened)
        value = np.log(np.diag(root)).sum() - self.counts @ row_losses(z, self.y)
        gradient = (self.counts * (self.y - p) + leverage * (0.5 - p)) @ self.X

        weighted *= np.sqrt(1 + leverage / self.counts)[:, None]
        top = np.argpartition(leverage, max(len(z) - PAIRED_ROWS, 0))[-PAIRED_ROWS:]
        high = whitened[top]
        pairs = (high @ high.T) ** 2
        u = self.X[top] * (q - p)[top, None]
        paired = u.T @ (pairs.sum(axis=1)[:, None] * u - pairs @ u)
        return Expansion(theta, float(value), gradient, weighted.T @ weighted - paired / 2)


def _cholesky(information: np.ndarray) -> np.ndarray | None:
    """The Cholesky factor, or None where the determinant is only rounding error."""
    try:
        root = np.linalg.cholesky(information)
    except np.linalg.LinAlgError:
        return None
    return root if (np.diag(root) ** 2 > 1e-14 * np.diag(information) + 1e-100).all() else None
