"""Average marginal effects on the probabilities, with standard errors by the delta method."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.analysis.metrics import Z95
from logreg.inference.fit import Fit
from logreg.inference.table import standard_errors, term_index


def marginal_effects(fit: Fit, classes: list[str]) -> pd.DataFrame:
    """For a number the mean slope; for a level the mean change from the reference level."""
    design, n_classes = fit.design, len(classes)
    effects = np.full((len(design.terms), n_classes), np.nan)
    gradients = np.zeros((*effects.shape, fit.likelihood.size))
    weights = design.unmix @ fit.top.theta.reshape(-1, n_classes - 1)
    weights = np.column_stack([np.zeros(len(weights)), weights])
    for own in design.columns.values():
        if not fit.exists(fit.by_class(design.unmix[own])).all():
            continue
        if design.terms[own[0]].level is None:
            effects[own], gradients[own] = _slope(fit, own[0], weights)
        else:
            effects[own], gradients[own] = _level_changes(fit, own, weights)

    shown = slice(n_classes == 2, None)  # of two classes, only the positive
    effect = effects[:, shown].T.ravel()
    contrasts = gradients[:, shown].swapaxes(0, 1).reshape(-1, fit.likelihood.size)
    error = np.where(np.isnan(effect), np.nan, standard_errors(contrasts, fit.covariance))
    scales = np.tile([term.scale for term in design.terms], len(classes[shown]))
    columns = {
        "effect": effect / scales,
        "std_error": error / scales,
        "p_value": chdtrc(1, (effect / error) ** 2),
        "ci_low": (effect - Z95 * error) / scales,
        "ci_high": (effect + Z95 * error) / scales,
    }
    return pd.DataFrame(columns, term_index([term.name for term in design.terms], classes[shown]))


def _slope(fit: Fit, j: int, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each class's mean dp/dx for term j, and its gradient in theta."""
    p = fit.probabilities
    slopes = p * (weights[j] - (p @ weights[j])[:, None])
    gradients = []
    for k, is_k in enumerate(np.eye(p.shape[1])):
        by_score = (slopes[:, [k]] * (is_k - p) - p[:, [k]] * slopes)[:, 1:]
        by_weight = (p[:, k] @ (is_k - p))[1:]
        gradients.append(_pull_back(fit, by_score) + np.outer(fit.design.mix[:, j], by_weight))
    return slopes.mean(axis=0), np.reshape(gradients, (p.shape[1], -1)) / len(p)


def _level_changes(fit: Fit, own: list[int], weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mean probabilities with every row put at each level, less those at the reference."""
    actual = np.column_stack([fit.design.scaled(j) for j in own])
    at_reference = fit.scores - actual @ weights[own]
    means, gradients = [], []
    for level in np.eye(len(own) + 1)[:, 1:]:
        p = fit.likelihood.probabilities(at_reference + level @ weights[own])
        means.append(p.mean(axis=0))
        for k, is_k in enumerate(np.eye(p.shape[1])):
            by_score = (p[:, [k]] * (is_k - p))[:, 1:]
            moved = np.outer(level, by_score.sum(axis=0)) - actual.T @ by_score
            gradients.append(_pull_back(fit, by_score) + fit.design.mix[:, own] @ moved)
    stacked = np.reshape(gradients, (len(means), p.shape[1], -1)) / len(p)
    return np.array(means[1:]) - means[0], stacked[1:] - stacked[0]


def _pull_back(fit: Fit, by_score: np.ndarray) -> np.ndarray:
    """From a sum's derivatives in each row's scores to its derivatives in the weights."""
    return np.vstack([fit.design.X.T @ by_score, by_score.sum(axis=0)])
