"""The model's own AUC, Brier score and calibration slope, less what it owes to its own rows.

Harrell's bootstrap: the model is refitted to each resample, and the optimism is how much better it
scores there than on the table. A resample is a set of counts for the same rows.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from logreg.core import probabilities
from logreg.errors import InputError
from logreg.inference.firth import FirthLikelihood
from logreg.inference.fit import Fit
from logreg.inference.likelihood import Likelihood, class_scores
from logreg.inference.newton import maximize
from logreg.progress import report_progress

MEASURES = ["auc", "brier", "calibration_slope"]
MOST_RESAMPLES, FEWEST_RESAMPLES = 200, 10
WORK = 2.5e9  # Resamples times rows times the cost of a row: a few seconds.


def optimism_table(fit: Fit) -> pd.DataFrame:
    """Each measure's apparent value, optimism and corrected value, and the resamples that count."""
    likelihood = replace(fit.likelihood, possible=None, flat=None)
    apparent, optimisms = np.full(len(MEASURES), np.nan), []
    if fit.design.predictors and (fit.firth or not fit.separation):
        _, apparent = _measures(fit.scores, likelihood, likelihood.counts)
        cost = len(likelihood.y) * (400 * likelihood.n_classes + likelihood.size**2)
        resamples = int(np.clip(WORK // cost, FEWEST_RESAMPLES, MOST_RESAMPLES))
        for done, counts in enumerate(_resamples(fit, resamples)):
            report_progress("Refitting to bootstrap resamples", done / resamples)
            with suppress(InputError):  # One with no fit is passed over, as in R's rms.
                z = class_scores(likelihood.X, _refit(fit, likelihood, counts))
                there, here = _measures(z, likelihood, counts)
                # The corrected slope is the mean one on the table. A resample's own is 1 by maximum
                # likelihood, and has no limit where the resample is separated.
                optimisms.append(np.append(there, apparent[-1]) - here)
    enough = len(optimisms) >= FEWEST_RESAMPLES // 2
    optimism = np.ma.masked_invalid(optimisms).mean(axis=0).filled(np.nan) if enough else np.nan
    columns = {"apparent": apparent, "optimism": optimism, "corrected": apparent - optimism}
    return pd.DataFrame(columns | {"resamples": len(optimisms)}, pd.Index(MEASURES, name="measure"))


def _resamples(fit: Fit, count: int) -> Iterator[np.ndarray]:
    """Counts for the rows, from drawing whole groups, or else cases, with replacement."""
    rng, counts, groups = np.random.default_rng(0), fit.likelihood.counts, fit.groups
    for _ in range(count):
        if groups is None:
            yield rng.multinomial(round(counts.sum()), counts / counts.sum()).astype(float)
        else:
            G = groups.max() + 1
            yield counts * np.bincount(rng.integers(G, size=G), minlength=G)[groups]


def _refit(fit: Fit, likelihood: Likelihood, counts: np.ndarray) -> np.ndarray:
    """Theta for a resample. A predictor that does not vary in it keeps a weight of zero."""
    rows, n_classes = counts > 0, likelihood.n_classes
    X, y = likelihood.X[rows], likelihood.y[rows]
    if len(np.unique(y)) < n_classes:
        raise InputError("The resample lacks a class.")
    varies = np.append(np.ptp(X, axis=0) > 0, True)
    drawn = Likelihood(X if varies.all() else X[:, varies[:-1]], y, n_classes, counts[rows])
    theta = np.zeros((len(varies), n_classes - 1))
    if fit.firth:
        objective = FirthLikelihood(drawn)
        found = maximize(objective, objective(np.zeros(drawn.size)), tolerance=1e-6).theta
    else:
        start = drawn(fit.top.theta.reshape(theta.shape)[varies].ravel())
        # Where a resample is separated, this stops with its rows all but certain.
        found = maximize(drawn, start, tolerance=1e-4).theta
    theta[varies] = found.reshape(-1, n_classes - 1)
    return theta.ravel()


def _measures(
    z: np.ndarray, table: Likelihood, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The AUC and Brier score under these counts, and all three measures on the table.

    Several classes are each set against the rest.
    """
    p, classes, there, here = probabilities(z), range(z.shape[1] == 2, z.shape[1]), [], []
    for k in classes:
        others = np.delete(z, k, axis=1)
        log_odds = z[:, k] - (others[:, 0] if len(classes) == 1 else logsumexp(others, axis=1))
        y, ranks = (table.y == k).astype(np.intp), np.unique(log_odds, return_inverse=True)[1]
        errors, auc = (p[:, k] - y) ** 2, _auc(ranks, y, table.counts)
        slope = _calibration_slope(log_odds, y, table.counts) if auc < 1 else np.nan
        there.append((_auc(ranks, y, counts), np.average(errors, weights=counts)))
        here.append((auc, np.average(errors, weights=table.counts), slope))
    return np.mean(there, axis=0), np.mean(here, axis=0)


def _auc(ranks: np.ndarray, y: np.ndarray, counts: np.ndarray) -> float:
    """The chance that an event outranks a case that is none, a tie counting half."""
    events, others = np.bincount(ranks, counts * y), np.bincount(ranks, counts * (1 - y))
    return float(events @ (others.cumsum() - others / 2) / events.sum() / others.sum())


def _calibration_slope(log_odds: np.ndarray, y: np.ndarray, counts: np.ndarray) -> float:
    """The factor by which these log-odds would fit the outcomes best."""
    likelihood = Likelihood(log_odds[:, None], y, 2, counts)
    return float(maximize(likelihood, likelihood(np.array([1.0, 0])), tolerance=1e-6).theta[0])
