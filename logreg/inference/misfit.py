"""Curves and interactions that the model lacks, found at a fraction of the cost of its fit.

A rough score statistic for every candidate costs a few matrix products. The strongest then get
exact tests, each given those found before it, at a level that is divided among all the checks.
"""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import chdtrc, chdtri

from logreg.core import scores, sigmoid
from logreg.errors import InputError
from logreg.inference.fit import Fit
from logreg.inference.likelihood import BLOCK_CELLS, Likelihood
from logreg.inference.newton import Expansion, maximize, solve
from logreg.inference.robust import group_sums
from logreg.inference.sample import Sample, spread_rows
from logreg.model.terms import Spline, Term, crossed

FALSE_ALARMS = 0.005  # The share of tables with no such effect that get a curve, or an interaction.
LEAST_GAIN = 1e-3  # Of the deviance. With enough cases, any model is provably a little wrong.
PROMISING = 0.35  # The rough statistic errs low, so this share of the critical value earns a test.
MOST_TESTED, MOST_FOUND = 5, 3  # Each costs a small refit. Others show once these are added.
SPLINE_DF = 4
KNOT_SHARES = np.array([0.15, 0.5, 0.85])
FAR = 20  # In units of a predictor's scale. Values are clipped here, so none swamps the rest.
FEWEST_CASES = 10  # Of each class.
ROWS_A_CLASS = 2500  # Or a sixteenth of the table's. More would find only what hardly matters.
MOST_RIVALS = 3  # Classes that are set against the commonest.
WIDEST_CROSSED, MOST_CROSSED = 12, 40  # Predictors in one term, and in all that are paired.


@dataclass(frozen=True)
class MissingTerm:
    term: Term
    p_value: float  # Multiplied by the number of checks.
    checks: int


@dataclass(frozen=True)
class _Candidate:
    term: Term
    strength: float  # The rough statistic, as a share of its critical value.
    predictors: Callable[[], np.ndarray]  # What it would add to the matrix.


@dataclass(frozen=True, eq=False)
class _TwoClassFit:
    """Some rows of two classes, and the model at or near its best for them."""

    likelihood: Likelihood
    point: Expansion
    groups: np.ndarray | None

    @cached_property
    def p(self) -> np.ndarray:
        return sigmoid(scores(self.likelihood.X, self.point.theta))

    @cached_property
    def residual(self) -> np.ndarray:
        return self.likelihood.counts * (self.likelihood.y - self.p)

    @cached_property
    def weight(self) -> np.ndarray:
        return self.likelihood.counts * self.p * (1 - self.p)

    def tried_with(self, Z: np.ndarray, level: float) -> tuple[float, "_TwoClassFit"]:
        """The p-value of more predictors and, if it is under `level`, the fit with them.

        It is the larger of the score test's, which a few odd rows can make far too small, and the
        likelihood-ratio test's, which sparse cells can.
        """
        X, point, weighted = self.likelihood.X, self.point, Z.T * self.weight
        cross = np.column_stack([weighted @ X, weighted.sum(axis=1)])
        explained, own = solve(point.curvature, cross.T), weighted @ Z
        rotation = _whitener(own - cross @ explained, own.trace())
        df = rotation.shape[1]
        if not df:
            return 1.0, self
        new = rotation.T @ (Z - scores(X, explained)).T  # Orthonormal, and orthogonal to X.
        slope = new @ self.residual
        chi_square = slope @ slope
        if self.groups is not None:
            sums = group_sums(new.T, self.residual[:, None], self.groups)[:, :-1]
            chi_square = min(chi_square, slope @ solve(sums.T @ sums, slope))
        if chdtrc(df, chi_square) >= level:
            return 1.0, self

        wider = replace(self.likelihood, X=np.vstack([new, X.T]).T)
        curvature = np.eye(wider.size)
        curvature[df:, df:] = point.curvature
        theta, gradient = np.append(np.zeros(df), point.theta), np.append(slope, point.gradient)
        start = Expansion(theta, point.value, gradient, curvature)
        try:
            top = maximize(wider, start, tolerance=max(2, chi_square / 8))
        except InputError:
            return 1.0, self
        gain = 2 * (top.value - point.value) - point.gradient @ solve(
            point.curvature, point.gradient
        )
        if gain - df < LEAST_GAIN * -2 * point.value:
            return 1.0, self
        return float(chdtrc(df, min(chi_square, gain))), _TwoClassFit(wider, top, self.groups)


@np.errstate(over="ignore", under="ignore")
def missing_terms(sample: Sample, fit: Fit, skipped: Collection[Hashable]) -> list[MissingTerm]:
    """The terms that the evidence calls for, strongest first. The `skipped` columns get none."""
    design = fit.design
    mains = {
        term: own
        for term, own in design.terms.items()
        if len(term.factors) == 1 and term.columns[0] not in skipped
    }
    lines = {
        term: own[0]
        for term, own in mains.items()
        if term.plain and not design.levels(term.columns[0])
    }
    blocks = _crossable(fit, mains)
    pairs = [
        (a, b)
        for a, b in combinations(blocks, 2)
        if a.columns != b.columns and b.columns[0] not in design.partners.get(a.columns[0], ())
    ]
    pair_fits = list(_two_class_fits(sample, fit)) if lines or pairs else []
    checks = {1: len(lines) * len(pair_fits), 2: len(pairs) * len(pair_fits)}
    found: dict[Term, MissingTerm] = {}
    for pair_fit, spread in pair_fits:
        scaled = pair_fit.likelihood.X
        if np.count_nonzero(design.unmix) > len(design.unmix):
            scaled = scores(scaled, design.mix[:, :-1])
        scaled = scaled.clip(-FAR, FAR)
        candidates = [
            *_curves(pair_fit, scaled, spread, lines, checks[1]),
            *_interactions(pair_fit, scaled, blocks, pairs, checks[2]),
        ]
        for candidate in sorted(candidates, key=lambda each: -each.strength)[:MOST_TESTED]:
            term, count = candidate.term, checks[len(candidate.term.factors)]
            p_value, with_it = pair_fit.tried_with(candidate.predictors(), FALSE_ALARMS / count)
            if p_value * count < FALSE_ALARMS:
                found.setdefault(term, MissingTerm(term, p_value * count, count))
                pair_fit = with_it
            if len(found) == MOST_FOUND:
                return list(found.values())
    return list(found.values())


def _crossable(fit: Fit, mains: dict[Term, list[int]]) -> dict[Term, list[int]]:
    """The terms to pair: all that are narrow enough, or of very many those that matter most."""
    narrow = {term: own for term, own in mains.items() if len(own) <= WIDEST_CROSSED}
    if sum(map(len, narrow.values())) <= MOST_CROSSED:
        return narrow
    z = (fit.top.theta**2 / np.diag(fit.model_covariance)).reshape(len(fit.design.unmix), -1)
    ranked = sorted(narrow, key=lambda term: -z[narrow[term]].max())
    fitting = np.cumsum([len(narrow[term]) for term in ranked]) <= MOST_CROSSED
    chosen = set(ranked[: fitting.sum()])
    return {term: own for term, own in narrow.items() if term in chosen}


def _two_class_fits(sample: Sample, fit: Fit) -> Iterator[tuple[_TwoClassFit, np.ndarray]]:
    """The commonest class against each of the next, and rows that are spread over their cases.

    A large class is thinned. As in a case-control study, that only shifts the log-odds.
    """
    first, *rivals = np.argsort(-sample.sizes, kind="stable")[: MOST_RIVALS + 1]
    most = max(ROWS_A_CLASS, len(sample.y) // 16)
    weights = fit.top.theta.reshape(len(fit.design.unmix), -1)
    weights = np.column_stack([np.zeros(len(weights)), weights])
    for rival in rivals:
        undecided: Any = True
        if fit.separation:
            undecided = ~fit.separation.ruled_out[:, [first, rival]].any(axis=1)
        parts, shift = [], 0.0
        for code, sign in ((first, -1), (rival, 1)):
            own = np.flatnonzero((sample.y == code) & undecided)
            if len(own) > most and sample.weights is None:
                shift += sign * np.log(most / len(own))
                # One at random from each run of rows, so that periodic data is sampled fairly.
                places = np.arange(most) + np.random.default_rng(0).random(most)
                own = own[(places * (len(own) / most)).astype(np.intp)]
            parts.append(own)
        if min(sample.counts[own].sum() for own in parts) < FEWEST_CASES:
            continue
        rows = np.sort(np.concatenate(parts))
        X, y = fit.design.X.T.take(rows, axis=1).T, (sample.y[rows] == rival).astype(np.intp)
        likelihood = Likelihood(X, y, 2, sample.counts[rows])
        theta = weights[:, rival] - weights[:, first]
        theta[-1] += shift
        groups = None if sample.groups is None else sample.groups[rows]
        yield (
            _TwoClassFit(likelihood, likelihood(theta), groups),
            spread_rows(likelihood.counts, 250),
        )


def _curves(
    pair_fit: _TwoClassFit,
    scaled: np.ndarray,
    spread: np.ndarray,
    lines: dict[Term, int],
    checks: int,
) -> Iterator[_Candidate]:
    """The promising curves, each tried as a line that may bend at three knots."""
    terms, count = list(lines), len(KNOT_SHARES)
    root = np.sqrt(pair_fit.weight).clip(1e-150)
    size = max(BLOCK_CELLS // 8 // len(root), 1)
    for chunk in (terms[start : start + size] for start in range(0, len(terms), size)):
        x = scaled.T[[lines[term] for term in chunk]]
        some = np.sort(x[:, spread], axis=1)
        # A knot at a value that ends the range, such as an amount of 0, would bend nothing.
        second = np.where(some > some[:, :1], some, FAR).min(axis=1, keepdims=True)
        last_but_one = np.where(some < some[:, -1:], some, -FAR).max(axis=1, keepdims=True)
        knots = some[:, (KNOT_SHARES * len(spread)).astype(int)].clip(second, last_but_one)
        basis = np.empty((len(chunk), count + 2, len(root)))
        basis[:, 0], basis[:, 1] = 1, x
        basis[:, 2:] = knots[:, :, None]
        np.maximum(basis[:, 2:], x[:, None], out=basis[:, 2:])
        basis *= root
        gram, slope = basis @ basis.swapaxes(1, 2), basis @ (pair_fit.residual / root)
        gram += np.eye(count + 2) * (1e-9 * gram.trace(axis1=1, axis2=2))[:, None, None]
        whitened = np.linalg.solve(np.linalg.cholesky(gram), slope[:, :, None])
        strengths = (whitened[:, 2:, 0] ** 2).sum(axis=1) / chdtri(count, FALSE_ALARMS / checks)
        for place in np.flatnonzero(strengths > PROMISING):
            ((name, kind),) = chunk[place].reads.items()
            spline = Spline(name, SPLINE_DF, dated=kind.dated)
            bends = partial(np.maximum, x[place, :, None], knots[place])
            yield _Candidate(spline, strengths[place], bends)


def _interactions(
    pair_fit: _TwoClassFit,
    scaled: np.ndarray,
    blocks: dict[Term, list[int]],
    pairs: list[tuple[Term, Term]],
    checks: int,
) -> Iterator[_Candidate]:
    """The promising interactions, each tried as if its two columns were independent."""
    if not pairs:
        return
    weight, starts = pair_fit.weight, np.cumsum([0, *map(len, blocks.values())])
    x = scaled.T[[j for own in blocks.values() for j in own]]
    x -= (x @ weight / weight.sum())[:, None]
    spans = {term: slice(*starts[place : place + 2]) for place, term in enumerate(blocks)}
    for span in (span for span in spans.values() if span.stop - span.start > 1):
        gram = (x[span] * weight) @ x[span].T
        gram += np.eye(len(gram)) * (1e-9 * gram.trace() + 1e-100)
        x[span] = np.linalg.inv(np.linalg.cholesky(gram)) @ x[span]
    squares = x * x * np.sqrt(weight)
    slopes = (x * (pair_fit.residual - weight * pair_fit.residual.sum() / weight.sum())) @ x.T
    each = slopes**2 / (squares @ squares.T + 1e-100)
    sums = np.add.reduceat(np.add.reduceat(each, starts[:-1]), starts[:-1], axis=1)
    widths, places = np.diff(starts), {term: place for place, term in enumerate(blocks)}
    degrees, inverse = np.unique(np.outer(widths, widths), return_inverse=True)
    strengths = sums / chdtri(degrees, FALSE_ALARMS / checks)[inverse].reshape(sums.shape)
    if np.triu(strengths, 1).max() <= PROMISING:
        return
    for a, b in pairs:
        if (strength := strengths[places[a], places[b]]) > PROMISING:
            yield _Candidate(
                crossed((a, b)), strength, partial(_products, x[spans[a]], x[spans[b]])
            )


def _products(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a[:, None] * b).reshape(-1, a.shape[1]).T


def _whitener(gram: np.ndarray, size: float) -> np.ndarray:
    """Mixtures with an identity for their gram matrix, less those that are only rounding."""
    values, vectors = np.linalg.eigh(gram)
    real = values > 1e-8 * size
    return vectors[:, real] / np.sqrt(values[real])
