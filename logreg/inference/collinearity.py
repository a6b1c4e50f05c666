"""Matrix columns that earlier ones give, exactly or nearly. As in R, the later one yields."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import numpy as np

from logreg.analysis.inflation import NEARLY
from logreg.inference.likelihood import row_blocks

SIX_DIGITS = 5e-7  # a larger share of a column's size is never put down to how it was written
UNSTABLE = 1e-6  # below this share, cross-products keep too few digits of what is left
ARITHMETIC = 1e-12  # the share of their size that is lost in taking columns from each other


@dataclass(frozen=True)
class Dependence:
    position: int
    partners: list[int]  # the earlier columns that give it
    unexplained: float  # the share of its variance that they leave; zero if it was dropped
    recipe: np.ndarray  # [X, 1] @ recipe is what they leave


def last_digit(values: np.ndarray) -> float:
    """The size of the last digit to which the values were rounded. Whole numbers are exact."""
    some = values[:: len(values) // 200 + 1]
    if np.all(some == np.round(some)):
        return 0.0
    written = [Decimal(repr(value)).normalize().as_tuple() for value in some.tolist()]
    digits, largest = max(len(each.digits) for each in written), np.abs(values).max()
    with np.errstate(over="ignore"):
        single = some.astype(np.float32)
    # Single precision, as it is in memory or as it is printed.
    if digits > 7 and (np.all(single == some) or np.all(single.astype(str).astype(float) == some)):
        return 4 * float(np.spacing(np.float32(largest)))
    return 10.0 ** (np.floor(np.log10(largest)) + 1 - digits)


def make_independent(
    X: np.ndarray,
    weights: np.ndarray | None,
    owners: np.ndarray,
    rounding: np.ndarray,
    written_to: Callable[[int], float],
) -> tuple[np.ndarray, np.ndarray, list[Dependence]]:
    """The columns of X to keep, the matrix U with [new X, 1] = [old X, 1] @ U, and the dependences.

    X is scaled, and its columns belong to the terms `owners`. One that is very nearly dependent is
    overwritten by what is left of it, so that the fit stays accurate. It is dropped only if that
    is no more than the columns' floating-point noise (`rounding`) and their last written digits.
    """
    n, written_to = X.shape[1], cache(written_to)
    counts = np.ones(len(X)) if weights is None else weights
    m = counts.sum()

    def against_all(x: np.ndarray) -> np.ndarray:
        return np.append((counts * x) @ X, counts @ x)

    gram = np.empty((n + 1, n + 1))
    if weights is None:
        gram[:n, :n] = X.T @ X
    else:
        gram[:n, :n] = sum((X[rows].T * counts[rows]) @ X[rows] for rows in row_blocks(len(X), n))
    gram[n] = gram[:, n] = np.append(counts @ X, m)
    scatter = gram[:n, :n] - np.outer(gram[n, :n], gram[n, :n]) / m
    totals = gram[n, :n].copy()
    unmix = np.eye(n + 1)
    orthonormal = np.zeros((n + 1, n + 1))  # mixtures of the bias and the columns kept so far
    orthonormal[n, n] = m**-0.5
    kept, found = np.ones(n, dtype=bool), []

    for j in range(n):
        along = gram[j] @ orthonormal
        recipe, left = -orthonormal @ along, gram[j, j] - along @ along
        recipe[j] = 1
        original = unmix @ recipe
        if left <= UNSTABLE * gram[j, j]:
            rest = X @ recipe[:n] + recipe[n]
            correction = -orthonormal @ (against_all(rest) @ orthonormal)
            rest += X @ correction[:n] + correction[n]
            original += unmix @ correction
            parts, sizes = np.abs(original[:n]), 1 + np.abs(X[:, j])
            beyond_noise = np.abs(rest) - parts @ rounding - ARITHMETIC * parts.sum() * sizes
            if (beyond_noise <= SIX_DIGITS * sizes).all() and (
                beyond_noise.max() <= 0
                or beyond_noise.max()
                <= sum(parts[k] * written_to(k) for k in np.flatnonzero(parts > 1e-4).tolist())
            ):
                kept[j] = False
                found.append(Dependence(j, _partners(j, original, scatter, 1e-4), 0.0, original))
                continue
            left = counts @ rest**2
            size = np.sqrt(left / m)
            X[:, j], unmix[:, j] = rest / size, original / size
            gram[j] = gram[:, j] = against_all(X[:, j])
            orthonormal[j, j] = m**-0.5
        else:
            orthonormal[:, j] = recipe / np.sqrt(left)

        if left >= NEARLY * scatter[j, j]:
            continue
        # The levels of one category always explain each other in part, and that is no fault.
        siblings = totals[:j][owners[:j] == owners[j]].sum()
        alone = totals[j] * (1 - totals[j] / (m - siblings)) if 0 < siblings < m else scatter[j, j]
        if left < NEARLY * alone:
            partners = _near_partners(j, original, scatter, kept)
            found.append(Dependence(j, partners, left / alone, original))
    return kept, unmix, found


def _partners(j: int, recipe: np.ndarray, scatter: np.ndarray, share: float) -> list[int]:
    """The earlier columns that weigh at least `share` of the heaviest in column j's recipe."""
    weights = np.abs(recipe[:j]) * np.sqrt(np.abs(np.diag(scatter)[:j]))
    return np.flatnonzero(weights > share * weights.max(initial=0)).tolist()


def _near_partners(j: int, recipe: np.ndarray, scatter: np.ndarray, kept: np.ndarray) -> list[int]:
    """One column if one is enough, and otherwise those that matter most."""
    earlier = np.flatnonzero(kept[:j])
    explained = scatter[j, earlier] ** 2 / (np.diag(scatter)[earlier] * scatter[j, j])
    if explained.max(initial=0) > 1 - NEARLY:
        return [int(earlier[explained.argmax()])]
    return _partners(j, recipe, scatter, 0.1)
