"""Average marginal effects on the probabilities, with standard errors by the delta method.

A raw column is changed and encoded again, so that its curve and its interactions move with it.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from logreg.analysis.metrics import Z95
from logreg.inference.design import centre_and_scale
from logreg.inference.fit import Fit
from logreg.inference.odds_ratios import level_names
from logreg.inference.sample import Sample
from logreg.inference.table import standard_errors, term_index
from logreg.model.columns import Values

NUDGE = 1e-5  # of a column's spread, in a central difference


class _Mean(NamedTuple):
    """A mean over the cases, for each class."""

    value: np.ndarray
    gradient: np.ndarray  # in theta
    change: np.ndarray  # the mean change that it makes to the encoder's matrix


def marginal_effects(sample: Sample, fit: Fit) -> pd.DataFrame:
    """For a number the mean slope; for a level the mean change from the reference level."""
    n_classes, names, scales, rows = len(sample.classes), [], [], []
    for column, own in fit.design.columns.items():
        exists = fit.exists(fit.by_class(fit.design.unmix[own])).all()
        for name, scale, mean in _Varied(sample, fit, column).effects():
            known = exists and not np.isnan(fit.design.contrasts(mean.change[None])).any()
            names.append(name)
            scales.append(scale)
            pair = mean.value, standard_errors(mean.gradient, fit.covariance)
            rows.append(pair if known else np.full((2, n_classes), np.nan))

    shown = slice(n_classes == 2, None)  # of two classes, only the positive
    table = np.reshape(rows, (-1, 2, n_classes)) / np.reshape(scales, (-1, 1, 1))
    effect, error = (table[:, part, shown].T.ravel() for part in (0, 1))
    columns = {
        "effect": effect,
        "std_error": error,
        "p_value": chdtrc(1, (effect / error) ** 2),
        "ci_low": effect - Z95 * error,
        "ci_high": effect + Z95 * error,
    }
    return pd.DataFrame(columns, term_index(names, sample.classes[shown]))


class _Varied:
    """The fit, with one raw column at other values."""

    def __init__(self, sample: Sample, fit: Fit, column: Hashable) -> None:
        design = fit.design
        self.sample, self.fit, self.column = sample, fit, column
        self.encoder, self.places = design.encoder.only(column), design.encoder.positions(column)
        self.kept, self.mix = design.kept[self.places], design.mix[:, design.columns[column]]
        weights = design.unmix[design.columns[column]] @ fit.top.theta.reshape(len(self.mix), -1)
        self.weights = np.column_stack([np.zeros(len(weights)), weights])
        self.shares = sample.counts / sample.counts.sum()

    def effects(self) -> Iterator[tuple[Hashable, float, _Mean]]:
        """Each effect's name, the step of the column that it is for, and its size."""
        design = self.fit.design
        if not (levels := design.levels(self.column)):
            values = np.asarray(self.sample.columns[self.column])
            scale = centre_and_scale(values, self.sample)[1]
            yield level_names(design, self.column)[None], scale, self._slope(values, scale)
            return
        actual = self._encoded(self.sample.columns[self.column])
        first = self._at(levels[0], actual)
        for level, name in level_names(design, self.column).items():
            mean = self._at(level, actual)
            yield name, 1.0, _Mean(*(a - b for a, b in zip(mean, first, strict=True)))

    def _encoded(self, values: Values) -> np.ndarray:
        return self.encoder.encode({**self.sample.columns, self.column: values})

    def _slope(self, x: np.ndarray, scale: float) -> _Mean:
        """Each class's mean dp/dx, times the scale."""
        nudge = np.maximum(NUDGE * scale, 4 * np.spacing(np.abs(x)))
        if x.min() > 0:  # A logarithm bends fastest near zero.
            nudge = np.minimum(nudge, 100 * NUDGE * x)
        above, below = x + nudge, x - nudge
        change = (self._encoded(above) - self._encoded(below)) * (scale / (above - below))[:, None]
        p, rise = self.fit.probabilities, change[:, self.kept] @ self.weights
        slopes = p * (rise - (p * rise).sum(axis=1, keepdims=True))
        gradients = [
            self._through_scores(slopes[:, [k]] * (is_k - p) - p[:, [k]] * slopes)
            + self._through_change(change, p[:, [k]] * (is_k - p))
            for k, is_k in enumerate(np.eye(p.shape[1]))
        ]
        return self._mean(slopes, gradients, change)

    def _at(self, level: object, actual: np.ndarray) -> _Mean:
        """The mean probabilities with every row put at one level."""
        single = self.encoder.column(self.column).values([level])
        change = self._encoded(single[np.zeros(len(actual), dtype=np.intp)]) - actual
        p = self.fit.likelihood.probabilities(self.fit.scores + change[:, self.kept] @ self.weights)
        by_scores = (p[:, [k]] * (is_k - p) for k, is_k in enumerate(np.eye(p.shape[1])))
        gradients = [self._through_scores(d) + self._through_change(change, d) for d in by_scores]
        return self._mean(p, gradients, change)

    def _mean(self, values: np.ndarray, gradients: list[np.ndarray], change: np.ndarray) -> _Mean:
        whole = np.zeros(len(self.fit.design.kept))
        whole[self.places] = self.shares @ change
        return _Mean(self.shares @ values, np.reshape(gradients, (len(gradients), -1)), whole)

    def _through_scores(self, by_score: np.ndarray) -> np.ndarray:
        """The derivatives of a mean in the weights, given each row's in its scores."""
        by_score = by_score[:, 1:] * self.shares[:, None]
        return np.vstack([self.fit.design.X.T @ by_score, by_score.sum(axis=0)])

    def _through_change(self, change: np.ndarray, by_score: np.ndarray) -> np.ndarray:
        """The same for the part of the scores that the change adds."""
        return self.mix @ (change.T @ (by_score[:, 1:] * self.shares[:, None]))[self.kept]
