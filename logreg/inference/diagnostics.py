"""Variance inflation, and the rows that the fit leans on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from logreg.inference.design import label_index
from logreg.inference.fit import Fit
from logreg.inference.likelihood import row_blocks, with_bias
from logreg.inference.newton import solve
from logreg.inference.table import standard_errors

FAR = 6  # in units of a term's scale: about seven standard deviations of a normal column
HANDFUL = 3


def variance_inflation(fit: Fit) -> pd.DataFrame:
    """Each term's generalized factor (Fox and Monette): for one predictor, the usual one."""
    design = fit.design
    if fit.likelihood.n_classes == 2 and (fit.firth or not fit.separation):
        information = fit.unpenalized.curvature
    else:  # no one covariance matrix describes the terms, so the cases count alike
        X = with_bias(design.X)
        information = (X.T * fit.likelihood.counts) @ X
    covariance = design.unmix @ solve(information, design.unmix.T)
    information = design.mix.T @ information @ design.mix
    information -= np.outer(information[-1], information[-1]) / information[-1, -1]
    rows = []
    for own in design.terms.values():
        block = np.ix_(own, own)
        log_factor = np.linalg.slogdet(covariance[block] @ information[block]).logabsdet
        rows.append((np.exp(log_factor), len(own), np.exp(log_factor / len(own))))
    names = (term.columns[0] if term.plain else term.name for term in design.terms)
    return pd.DataFrame(rows, label_index(names, "column"), ["vif", "df", "vif_per_term"])


def influence(fit: Fit) -> dict[str, np.ndarray]:
    """Leverage and Cook's distance as in R, for one case of each row and any number of classes."""
    X, y, size = fit.design.X, fit.likelihood.y, fit.likelihood.size
    identity = np.eye(fit.likelihood.n_classes - 1)
    covariance = fit.model_covariance.reshape(X.shape[1] + 1, -1)
    rank = max(size - fit.flat.shape[1], 1)
    leverage, cook = np.empty(len(y)), np.empty(len(y))
    for rows in row_blocks(len(y), covariance.shape[1]):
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
    return {"probability": own, "leverage": leverage, "cooks_distance": cook}


def dominating_values(fit: Fit) -> dict[int, np.ndarray]:
    """By predictor, the few far-out rows without which its estimate would be another.

    That is: Newton's first step without them moves it by two standard errors and half its size.
    """
    design, counts = fit.design, fit.likelihood.counts
    far, m = {}, counts.sum()
    for j, each in enumerate(design.predictors):
        if each.level is None and len(each.term.factors) == 1 and not each.term.curved:
            rows = np.flatnonzero(np.abs(design.scaled(j)) > FAR)
            if 0 < counts[rows].sum() <= max(2, m // 10):
                far[j] = rows
    if not far:
        return {}
    ordinary = counts.copy()
    ordinary[np.concatenate(list(far.values()))] = 0
    if ordinary.sum() < m / 2:
        return {}
    rest = replace(fit.likelihood, counts=ordinary)(fit.top.theta)
    # Firth's penalty pulls against the rows, and would go on doing so.
    step = solve(rest.curvature, rest.gradient - fit.unpenalized.gradient)

    without = solve(rest.curvature, np.eye(len(step)))

    def dominated(j: int) -> bool:
        own = fit.by_class(design.unmix[[j]])
        # A whole tail rightly carries much information, so the other rows must disagree with it.
        few = counts[far[j]].sum() <= HANDFUL
        errors = standard_errors(own, fit.model_covariance if few else without)
        large = np.abs(own @ step) > np.maximum(2 * errors, np.abs(own @ fit.top.theta) / 2)
        return bool((large & fit.exists(own)).any())

    return {j: rows for j, rows in far.items() if dominated(j)}
