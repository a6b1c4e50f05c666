"""The scikit-learn face of the core."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from logreg.core import Array, Objective, probabilities, train
from logreg.errors import InputError

_WARNINGS = {
    "diverged": "The cost grew without bound, so training was stopped. Lower learning_rate.",
    "oscillating": "The cost is bouncing. Lower learning_rate, or standardize the features.",
    "no_optimum": "The features separate the classes, so no finite optimum exists. Set lam > 0.",
}


class LogisticRegression(ClassifierMixin, BaseEstimator):
    def __init__(
        self,
        solver: str = "exact",
        learning_rate: float = 0.01,
        iterations: int = 1000,
        lam: float = 1.0,
        l1_ratio: float = 0.0,
        *,
        batch_size: int = 32,
        tol: float | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int = 0,
    ) -> None:
        self.solver = solver
        self.learning_rate = learning_rate
        self.iterations = iterations
        self.lam = lam
        self.l1_ratio = l1_ratio
        self.batch_size = batch_size
        self.tol = tol
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        features, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has only one class; at least two are needed.")
        weight = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        if self.class_weight is not None:
            by_class = compute_class_weight(
                self.class_weight, classes=self.classes_, y=labels, sample_weight=weight
            )
            weight = by_class[codes] * (1 if weight is None else weight)
        trace = train(
            Objective(features, codes, len(self.classes_), self.lam, self.l1_ratio, weight),
            self.solver,
            learning_rate=self.learning_rate,
            iterations=self.iterations,
            batch_size=self.batch_size,
            seed=self.random_state,
            tol=self.tol,
        )
        self.coef_ = np.atleast_2d(trace.theta[:-1].T)
        self.intercept_ = np.atleast_1d(trace.theta[-1])
        self.cost_history_ = trace.costs[1:]
        self.n_iter_ = len(self.cost_history_)
        self.status_ = trace.status
        if trace.status in _WARNINGS:
            warnings.warn(_WARNINGS[trace.status], ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        z = validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_.T + self.intercept_
        return z[:, 0] if len(self.classes_) == 2 else z

    def predict_proba(self, X: ArrayLike) -> Array:
        z = self.decision_function(X)
        if z.ndim == 1:
            return np.column_stack([probabilities(-z), probabilities(z)])
        return probabilities(z)

    def predict(self, X: ArrayLike) -> NDArray:
        z = self.decision_function(X)
        return self.classes_[(z > 0).astype(int) if z.ndim == 1 else z.argmax(axis=1)]
