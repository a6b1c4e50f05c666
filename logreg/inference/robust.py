"""Cluster-robust covariance: the rows of a group may depend on each other in any way.

With B the inverse of the information, and s_g the sum of the gradients of group g's cases:

    covariance = G / (G - 1) * B (sum over groups of s_g s_g') B
"""

import numpy as np


def group_sums(X: np.ndarray, residuals: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(G, size): each group's part of the gradient, given (m, K - 1) residuals times counts."""
    return np.column_stack(
        [np.bincount(groups, x * residual) for x in (*X.T, 1.0) for residual in residuals.T]
    )


def sandwich(bread: np.ndarray, sums: np.ndarray) -> np.ndarray:
    moves = sums @ bread
    return moves.T @ moves * (len(sums) / (len(sums) - 1))


def at_least(covariance: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """`covariance`, raised to `floor` in each direction where it is the smaller."""
    root = np.linalg.cholesky(floor)
    ratios, directions = np.linalg.eigh(np.linalg.solve(root, np.linalg.solve(root, covariance).T))
    directions = root @ directions
    return (directions * np.maximum(ratios, 1)) @ directions.T
