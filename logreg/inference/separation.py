"""Separation, decided by linear programming.

Each row and each class it does not belong to make a pair, whose margin in a direction d of theta
is the row's own score less that class's. The data is separated if some d has no negative margin
and at least one positive. The likelihood then rises for ever along d, and in the limit the pairs
with positive margins are ruled out (Albert and Anderson, 1984).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from logreg.errors import InputError
from logreg.inference.likelihood import Likelihood, class_scores, with_bias
from logreg.inference.newton import Expansion, level_directions, solve
from logreg.progress import report_progress

TIE = 1e-9  # the share of a vector's length below which it counts as rounding
BATCH = 300  # pairs added to the working set in one round, beyond two a coefficient


@dataclass(frozen=True)
class Separation:
    ruled_out: np.ndarray  # (m, K): every pair that any direction separates
    flat: np.ndarray  # orthonormal directions that move no other pair's margin
    direction: np.ndarray  # separates all of `ruled_out` at once

    @property
    def certain(self) -> np.ndarray:
        """The rows whose class is predicted perfectly."""
        return (~self.ruled_out).sum(axis=1) == 1


def proves_overlap(likelihood: Likelihood, point: Expansion) -> bool:
    """Whether `point` shows that the optimum is finite, which spares the linear program.

    By Stiemke's lemma it is if some positive weights on the pairs make their margins cancel. The
    fitted probabilities, corrected to first order by Newton's step, cancel exactly, and they stay
    positive if that step spreads no row's scores by as much as one.
    """
    if level_directions(point.curvature, below=1e-9).size:
        return False  # the step itself would be rounding error
    change = class_scores(likelihood.X, solve(point.curvature, point.gradient))
    return bool(np.abs(change).max() < 0.25)


class Pairs:
    """The linear program, solved on a working set of pairs that grows until it speaks for all."""

    def __init__(self, likelihood: Likelihood, theta: np.ndarray) -> None:
        """`theta` is any rough fit: the pairs it finds hardest are likely to decide the matter."""
        self.X, self.y, self.n_classes = likelihood.X, likelihood.y, likelihood.n_classes
        self.lengths = np.sqrt(np.einsum("ij,ij->i", self.X, self.X) + 1)[:, None]
        self.size = likelihood.size
        self.theta, self.rivals = theta, self.y[:, None] != np.arange(self.n_classes)
        margins = self._margins(theta)
        self.working = self._lowest(margins, self.rivals)
        self.separated_at_start = bool(margins[self.rivals].min() > TIE * np.linalg.norm(theta))

    def separate(self) -> Separation:
        """All that can be separated."""
        if self.separated_at_start:
            return Separation(self.rivals, np.eye(self.size), self.theta)
        *_, last = self._rounds(np.eye(self.size))
        return last

    def can_separate(self, needed: np.ndarray, basis: np.ndarray) -> bool:
        """Whether a mixture of the columns of `basis` rules out every `needed` pair."""
        return all(found.ruled_out[needed].all() for found in self._rounds(basis))

    def _rounds(self, basis: np.ndarray) -> Iterator[Separation]:
        """Ever tighter upper bounds on what is separable. The last one is exact."""
        rng = np.random.default_rng(0)
        while True:
            report_progress("Looking for separation", 0.0)
            separated, direction, flat = _separate_most(self._constraints(self.working) @ basis)
            direction, flat = basis @ direction, basis @ flat
            # A pair that a random flat direction leaves alone lies in the span of pairs known to
            # overlap, so it overlaps too.
            probe = flat @ rng.standard_normal(flat.shape[1])
            ruled_out = np.abs(self._margins(probe)) > TIE * np.linalg.norm(probe)
            ruled_out.flat[self.working] = separated
            yield Separation(ruled_out, flat, direction)
            margins = self._margins(direction)
            undecided = ruled_out & (margins <= TIE * np.linalg.norm(direction))
            undecided.flat[self.working] = False
            if not undecided.any():
                return
            self.working = np.concatenate([self.working, self._lowest(margins, undecided)])

    def _margins(self, direction: np.ndarray) -> np.ndarray:
        """(m, K) margins, each row scaled to unit length so that no extreme row sets the scale."""
        z = class_scores(self.X, direction)
        return (np.take_along_axis(z, self.y[:, None], axis=1) - z) / self.lengths

    def _lowest(self, margins: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Flat indices of a batch of pairs: those of lowest margin, and a spread of others."""
        pairs = np.flatnonzero(among)
        batch = BATCH + 2 * self.size
        if len(pairs) <= batch:
            return pairs
        half = batch // 2
        lowest = pairs[np.argpartition(margins.flat[pairs], half)[:half]]
        return np.union1d(lowest, pairs[:: len(pairs) // half])

    def _constraints(self, pairs: np.ndarray) -> np.ndarray:
        """The matrix that turns a direction into these pairs' margins."""
        rows, rivals = np.divmod(pairs, self.n_classes)
        coding = np.eye(self.n_classes)[:, 1:]
        signs = coding[self.y[rows]] - coding[rivals]
        unit = with_bias(self.X[rows]) / self.lengths[rows]
        return (unit[:, :, None] * signs[:, None, :]).reshape(len(pairs), -1)


def _separate_most(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The most rows of A @ d that can be positive with none negative; that d; the flat directions.

    Solved as the dual, which has only one constraint a coefficient: weights u + v that cancel the
    rows, with u <= 1 as large as it can be. Overlapping rows reach u = 1, and the rest get none.
    """
    from scipy import optimize, sparse  # slow to import, and most fits never come here

    count, size = A.shape
    half = sparse.csc_array(A.T)
    for method in ("highs-ds", "highs-ipm"):
        solved = optimize.linprog(
            np.repeat([-1.0, 0.0], count),
            A_eq=sparse.hstack([half, half]),
            b_eq=np.zeros(size),
            bounds=np.repeat([[0, 1], [0, np.inf]], count, axis=0),
            method=method,
            options={"presolve": False},
        )
        if solved.success:
            break
    else:
        raise InputError(
            "Whether these columns separate the classes could not be decided. "
            "Leave out columns that nearly repeat each other or that hold extreme values."
        )
    separated = solved.x[:count] < 0.5
    # Square, so that the decomposition returns every direction however few rows overlap.
    overlap = np.vstack([A[~separated], np.zeros((size, size))])
    _, strengths, directions = np.linalg.svd(overlap, full_matrices=False)
    flat = directions[strengths <= TIE].T
    return separated, flat @ (flat.T @ -solved.eqlin.marginals), flat
