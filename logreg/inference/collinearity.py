"""Terms that earlier terms already give, exactly or nearly. As in R, the later one yields."""

from dataclasses import dataclass

import numpy as np

from logreg.analysis.overlap import NEARLY

EXACT = 5e-7  # a term that others give to this share of its size in every row is theirs, rounded
UNSTABLE = 1e-6  # below this share, cross-products keep too few digits of what is left


@dataclass(frozen=True)
class Dependence:
    term: int
    partners: list[int]  # the earlier terms that give it
    unexplained: float  # the share of its variance that they leave; zero if it was dropped


def make_independent(
    X: np.ndarray, owners: np.ndarray, rounding: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[Dependence]]:
    """Find the dependent terms of X, whose columns are scaled and belong to `owners`.

    A term that is very nearly dependent is overwritten by what is left of it, so that the fit
    stays accurate. `rounding` is each term's floating-point noise. Returns the terms kept, the
    matrix U with [new X, 1] = [old X, 1] @ U, and the dependences.
    """
    m, n = X.shape
    gram = np.empty((n + 1, n + 1))
    gram[:n, :n], gram[n, n] = X.T @ X, m
    gram[n, :n] = gram[:n, n] = X.sum(axis=0)
    scatter = gram[:n, :n] - np.outer(gram[n, :n], gram[n, :n]) / m
    totals = gram[n, :n].copy()
    unmix = np.eye(n + 1)
    orthonormal = np.zeros((n + 1, n + 1))  # mixtures of the bias and the terms kept so far
    orthonormal[n, n] = m**-0.5
    kept, found = np.ones(n, dtype=bool), []

    for j in range(n):
        along = gram[j] @ orthonormal
        recipe, left = -orthonormal @ along, gram[j, j] - along @ along
        recipe[j] = 1
        original = unmix @ recipe
        if left < UNSTABLE * gram[j, j]:
            rest = X @ recipe[:n] + recipe[n]
            correction = -orthonormal @ (np.append(rest @ X, rest.sum()) @ orthonormal)
            rest += X @ correction[:n] + correction[n]
            original += unmix @ correction
            noise = np.abs(original[:n]) @ rounding
            if (np.abs(rest) <= EXACT * (1 + np.abs(X[:, j])) + noise).all():
                kept[j] = False
                found.append(Dependence(j, _partners(j, original, scatter, 1e-4), 0.0))
                continue
            left = rest @ rest
            size = np.sqrt(left / m)
            X[:, j], unmix[:, j] = rest / size, original / size
            gram[j] = gram[:, j] = np.append(X[:, j] @ X, X[:, j].sum())
            orthonormal[j, j] = m**-0.5
        else:
            orthonormal[:, j] = recipe / np.sqrt(left)

        # The levels of one column always explain each other in part, and that is no fault.
        sibling_rows = totals[:j][owners[:j] == owners[j]].sum()
        alone = totals[j] * (1 - totals[j] / (m - sibling_rows)) if sibling_rows else scatter[j, j]
        if left < NEARLY * alone:
            found.append(Dependence(j, _near_partners(j, original, scatter, kept), left / alone))
    return kept, unmix, found


def _partners(j: int, recipe: np.ndarray, scatter: np.ndarray, share: float) -> list[int]:
    """The earlier terms that weigh at least `share` of the heaviest in term j's recipe."""
    weights = np.abs(recipe[:j]) * np.sqrt(np.abs(np.diag(scatter)[:j]))
    return np.flatnonzero(weights > share * weights.max(initial=0)).tolist()


def _near_partners(j: int, recipe: np.ndarray, scatter: np.ndarray, kept: np.ndarray) -> list[int]:
    """One term if one is enough, and otherwise those that matter most."""
    earlier = np.flatnonzero(kept[:j])
    explained = scatter[j, earlier] ** 2 / (np.diag(scatter)[earlier] * scatter[j, j])
    if explained.max() > 1 - NEARLY:
        return [int(earlier[explained.argmax()])]
    return _partners(j, recipe, scatter, 0.1)
