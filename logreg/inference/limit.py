"""Whether a design separates the classes, and by which columns.

The linear program in `separation` decides any case. The commonest cases have quicker proofs.
"""

from bisect import bisect_left
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from logreg.errors import InputError
from logreg.inference.design import ScaledDesign
from logreg.inference.likelihood import Likelihood
from logreg.inference.newton import Expansion, maximize, moved
from logreg.inference.separation import Pairs, Separation, proves_overlap

# Each column tried costs a linear program, and a longer list would help nobody.
MOST_COLUMNS_TO_PRUNE = 40
# With more predictors than this, and few rows for each, a fit is quicker than a linear program.
WIDE, FEW_ROWS_EACH = 50, 20


@dataclass(frozen=True)
class LimitingFit:
    """The likelihood, or its limit under separation, and a point from which to climb it."""

    likelihood: Likelihood
    start: Expansion
    separation: Separation | None = None
    columns: tuple[Hashable, ...] = ()


def find_limit(design: ScaledDesign, likelihood: Likelihood) -> LimitingFit:
    """The likelihood to climb, with any separation."""
    if limit := _by_empty_cells(design, likelihood):
        return limit
    start = likelihood(likelihood.solved())
    if not proves_overlap(likelihood, start):
        pairs = Pairs(likelihood, start.theta)
        if (found := pairs.separate()).ruled_out.any():
            return _limit(likelihood, found, _fewest_columns(design, likelihood, pairs, found))
    return LimitingFit(likelihood, start)


def _limit(likelihood: Likelihood, separation: Separation, columns: list[Hashable]) -> LimitingFit:
    limit = replace(likelihood, possible=~separation.ruled_out, flat=separation.flat)
    return LimitingFit(limit, limit(np.zeros(limit.size)), separation, tuple(columns))


def _by_empty_cells(design: ScaledDesign, likelihood: Likelihood) -> LimitingFit | None:
    """The limit if some levels lack a class, and all the other pairs prove to overlap."""
    y, K = likelihood.y, likelihood.n_classes
    raising = np.vstack([-np.ones(K - 1), np.eye(K - 1)])  # What adds one to each class's score.
    masks, moves = {}, []
    for term, own in design.terms.items():
        if design.predictors[own[0]].level is None:
            continue
        levels = np.rint(sum(k * design.scaled(j) for k, j in enumerate(own, 1))).astype(np.intp)
        empty = np.bincount(levels * K + y, minlength=(len(own) + 1) * K).reshape(-1, K) == 0
        if empty.any():
            masks[term.columns[0]], others = empty[levels], design.mix[:, own].T
            indicators = [design.mix[:, -1] - others.sum(axis=0), *others]
            moves += [-np.kron(indicators[level], raising[k]) for level, k in np.argwhere(empty)]
    if not masks:
        return None
    ruled_out = np.logical_or.reduce(list(masks.values()))
    for column in list(masks)[::-1]:
        rest = [mask for other, mask in masks.items() if other != column]
        if rest and np.array_equal(np.logical_or.reduce(rest), ruled_out):
            del masks[column]
    _, strengths, directions = np.linalg.svd(moves, full_matrices=False)
    flat = directions[strengths > 1e-9 * strengths[0]].T
    limit = _limit(likelihood, Separation(ruled_out, flat, np.sum(moves, axis=0)), list(masks))
    with suppress(InputError):
        top = maximize(limit.likelihood, limit.start, tolerance=1e-4, most_steps=15)
        if proves_overlap(limit.likelihood, top):
            return replace(limit, start=top)
    return None


def _fewest_columns(
    design: ScaledDesign, likelihood: Likelihood, pairs: Pairs, separation: Separation
) -> list[Hashable]:
    """Columns that together separate all that is separable, and of which none can be spared."""
    classes = np.eye(pairs.n_classes - 1)

    def suffice(columns: list[Hashable]) -> bool:
        own, y = design.positions(columns), likelihood.y
        if len(own) == 1 and not _ranges_allow(design.scaled(own[0]), y, separation.ruled_out):
            return False
        if len(own) > max(WIDE, len(y) / FEW_ROWS_EACH):
            fewer = replace(likelihood, X=np.column_stack([design.scaled(j) for j in own]))
            theta = fewer.solved()
            if Pairs(fewer, theta).separated_at_start:
                return True
            if proves_overlap(fewer, fewer(theta)):
                return False
        basis = np.linalg.qr(design.mix[:, [*own, -1]]).Q
        try:
            return pairs.can_separate(separation.ruled_out, np.kron(basis, classes))
        except InputError:  # too close to call: at worst, one column too many is named
            return False

    weights = np.kron(design.unmix, classes)
    involved = moved(weights, separation.flat).reshape(-1, len(classes))
    pull = np.abs(weights @ separation.direction).reshape(involved.shape)
    columns = [column for column, own in design.columns.items() if involved[own].any()]
    strongest = sorted(columns, key=lambda column: -pull[design.columns[column]].max())
    for column in strongest:
        if len(strongest) == 1 or suffice([column]):
            return [column]
    enough = bisect_left(range(len(strongest)), True, key=lambda n: suffice(strongest[:n]))
    needed = strongest[:enough]
    if len(needed) <= MOST_COLUMNS_TO_PRUNE:
        for column in needed[-2::-1]:  # the bisection has shown that the last is needed
            others = [other for other in needed if other != column]
            if len(others) > 1 and suffice(others):
                needed = others
    return [column for column in columns if column in needed]


def _ranges_allow(x: np.ndarray, y: np.ndarray, ruled_out: np.ndarray) -> bool:
    """Whether one predictor might rule these pairs out: their classes' values must not overlap."""
    own = [y == code for code in range(ruled_out.shape[1])]
    low, high = np.transpose([(x[rows].min(), x[rows].max()) for rows in own])
    past = high[:, None] - low > 1e-6 * (1 + np.abs(high[:, None]))
    crossing = past & past.T
    return not (crossing & [ruled_out[rows].any(axis=0) for rows in own]).any()
