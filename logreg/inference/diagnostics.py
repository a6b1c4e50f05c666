"""Variance inflation, and the rows that the fit leans on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from logreg.inference.fit import Fit
from logreg.inference.likelihood import with_bias
from logreg.inference.newton import solve
from logreg.inference.table import standard_errors

FAR = 6  # in units of a term's scale: about seven standard deviations of a normal column
HANDFUL = 3
BLOCK_CELLS = 2_000_000


def variance_inflation(fit: Fit) -> pd.DataFrame:
    """Fox and Monette's generalized factor, which for a single term is the ordinary one."""
    design = fit.design
    if fit.likelihood.n_classes == 2 and (fit.firth or not fit.separation):
        information = fit.unpenalized.curvature
    else:  # no one covariance matrix describes the terms, so the rows count alike
        X = with_bias(design.X)
        information = X.T @ X
    covariance = design.unmix @ solve(information, design.unmix.T)
    information = design.mix.T @ information @ design.mix
    information -= np.outer(information[-1], information[-1]) / information[-1, -1]
    rows = []
    for own in design.columns.values():
        block = np.ix_(own, own)
        log_factor = np.linalg.slogdet(covariance[block] @ information[block]).logabsdet
        rows.append((np.exp(log_factor), len(own), np.exp(log_factor / len(own))))
    return pd.DataFrame(rows, design.column_index, ["vif", "df", "vif_per_term"])


def influence(fit: Fit, index: pd.Index) -> pd.DataFrame:
    """Leverage and Cook's distance as in R, written for any number of classes."""
    X, y, size = fit.design.X, fit.likelihood.y, fit.likelihood.size
    identity = np.eye(fit.likelihood.n_classes - 1)
    covariance = fit.covariance.reshape(X.shape[1] + 1, -1)
    rank = max(size - fit.flat.shape[1], 1)
    leverage, cook = np.empty(len(y)), np.empty(len(y))
    block = 1 + BLOCK_CELLS // covariance.shape[1]
    for rows in (slice(start, start + block) for start in range(0, len(y), block)):
        x, p = with_bias(X[rows]), fit.probabilities[rows, 1:, None]
        half = (x @ covariance).reshape(len(x), len(identity), -1, len(identity))
        spread = np.einsum("ikjl,ij->ikl", half, x)  # the covariance of each row's scores
        hat = (p * (identity - p.swapaxes(1, 2))) @ spread
        residual = (y[rows, None] == np.arange(1, len(identity) + 1))[:, :, None] - p
        rest = identity - hat
        alone = np.linalg.det(rest) < 1e-9  # without such a row some estimate would not exist
        rest[alone] = identity
        pull = np.linalg.solve(rest, residual)
        leverage[rows] = np.trace(hat, axis1=1, axis2=2)
        cook[rows] = np.where(alone, np.nan, (pull * (spread @ pull)).sum(axis=(1, 2)) / rank)

    own = fit.probabilities[np.arange(len(y)), y]
    columns = {"probability": own, "leverage": leverage, "cooks_distance": cook}
    return pd.DataFrame(columns, index).sort_values("cooks_distance", ascending=False)


def dominating_values(fit: Fit) -> dict[int, np.ndarray]:
    """By term, the few far-out rows without which its estimate would be another.

    That is: Newton's first step without them moves it by two standard errors and half its size.
    """
    design, m = fit.design, len(fit.design.X)
    far = {}
    for j, term in enumerate(design.terms):
        if term.level is None:
            rows = np.flatnonzero(np.abs(design.scaled(j)) > FAR)
            if 0 < len(rows) <= max(2, m // 10):
                far[j] = rows
    if not far:
        return {}
    ordinary = np.ones(m, dtype=bool)
    ordinary[np.concatenate(list(far.values()))] = False
    if ordinary.mean() < 0.5:
        return {}
    rest = replace(fit.likelihood, counted=ordinary)(fit.top.theta)
    # Firth's penalty pulls against the rows, and would go on doing so.
    step = solve(rest.curvature, rest.gradient - fit.unpenalized.gradient)

    without = solve(rest.curvature, np.eye(len(step)))

    def dominated(j: int) -> bool:
        own = fit.by_class(design.unmix[[j]])
        # A whole tail rightly carries much information, so the other rows must disagree with it.
        errors = standard_errors(own, fit.covariance if len(far[j]) <= HANDFUL else without)
        large = np.abs(own @ step) > np.maximum(2 * errors, np.abs(own @ fit.top.theta) / 2)
        return bool((large & fit.exists(own)).any())

    return {j: rows for j, rows in far.items() if dominated(j)}
