"""The scikit-learn face of the core."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from logreg.core import Array, Objective, probabilities, row_losses, train
from logreg.core.checks import require_weights
from logreg.core.optimizers import OPTIMIZERS
from logreg.errors import InputError
from logreg.limits import CELLS

_WARNINGS = {
    "diverged": "The cost grew without bound, so training was stopped. Lower learning_rate.",
    "oscillating": "The cost is oscillating. Lower learning_rate, or standardize the features.",
    "no_optimum": (
        "No finite optimum exists: the features separate a class from the others, so the "
        "coefficients could grow for ever. Set lam above 0, and give every class some weight."
    ),
}
_STALLED = "The solver stopped short of the optimum. Raise lam, or standardize the features."
_TABLE: dict[str, Any] = {"dtype": np.float64, "accept_sparse": ("csr", "csc")}


class LogisticRegression(ClassifierMixin, BaseEstimator):
    """Logistic regression for two classes, and softmax regression for more.

    It fits the features as given, unscaled, by minimizing
    ``mean(log loss) + lam / m * ((1 - l1_ratio) / 2 * sum(w²) + l1_ratio * sum(|w|))``.

    Parameters
    ----------
    solver : "exact", "newton", "gd", "sgd", "momentum" or "adam"
        The first two go to the optimum. The others take `iterations` passes over the data.
    learning_rate, iterations
        The step size and the number of passes of the first-order solvers.
    lam : float
        The strength of the penalty, 0 for none. scikit-learn's C is 1 / lam.
    l1_ratio : float
        0 for L2, 1 for L1, and elastic net between them. Above 0 it needs "exact" or "gd".
    batch_size, random_state
        The rows in each step of "sgd", and the seed of its shuffles.
    tol : float or None
        First-order solvers stop early once no slope exceeds it. For the others it is the relative
        distance from the optimal cost at which to stop, 1e-9 if None.
    class_weight : dict, "balanced" or None
        Multiplies the weight of each class's rows.

    Attributes
    ----------
    classes_, coef_, intercept_, n_iter_, n_features_in_, feature_names_in_
        As in scikit-learn, except that `n_iter_` is a plain integer.
    cost_history_ : array
        The cost after each iteration.
    status_ : "converged", "descending", "oscillating", "diverged" or "no_optimum"
        How training ended. The last three come with a ConvergenceWarning.
    """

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
        random_state: int | np.random.RandomState | None = 0,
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
        # Checking arrays that are ready as they are would take a third of a small fit.
        if type(X) is np.ndarray and type(y) is np.ndarray and _are_ready(X, y):
            features: Any = X
            labels, self.n_features_in_ = y, X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            _require_labels(y)
            with _as_input_error():
                # The core notices NaN and infinity in its first pass, which saves one here.
                features, labels = validate_data(self, X, y, ensure_all_finite=False, **_TABLE)
        if issparse(features):
            rows, columns = features.shape  # The solvers work on every cell, zeros too.
            CELLS.check(rows * columns, f"Filled in, {rows:,} rows of {columns:,} columns are")
            features = features.toarray()
        classes, codes = _encode(labels)
        weight = self._row_weights(classes, codes, sample_weight)
        trace = train(
            Objective(features, codes, len(classes), self.lam, self.l1_ratio, weight),
            self.solver,
            learning_rate=self.learning_rate,
            iterations=self.iterations,
            batch_size=self.batch_size,
            seed=self._seed(),
            tol=self.tol,
        )
        self.classes_ = classes
        self.coef_ = np.atleast_2d(trace.theta[:-1].T)
        self.intercept_ = np.atleast_1d(trace.theta[-1])
        self.cost_history_ = trace.costs[1:]
        self.n_iter_ = len(self.cost_history_)
        self.status_ = trace.status
        if trace.status in _WARNINGS:
            warnings.warn(_WARNINGS[trace.status], ConvergenceWarning, stacklevel=2)
        elif trace.status == "descending" and self.solver not in OPTIMIZERS:
            warnings.warn(_STALLED, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The scores z: the log-odds of `classes_[1]`, or a column for each of three or more."""
        check_is_fitted(self, "coef_")
        with _as_input_error():
            features = validate_data(self, X, reset=False, **_TABLE)
        z = features @ self.coef_.T + self.intercept_
        return z[:, 0] if len(self.classes_) == 2 else z

    def predict(self, X: ArrayLike) -> NDArray:
        z = self.decision_function(X)
        return self.classes_[(z > 0).astype(np.intp) if z.ndim == 1 else z.argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> Array:
        z = self.decision_function(X)
        if z.ndim == 1:
            return np.column_stack([probabilities(-z), probabilities(z)])
        return probabilities(z)

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """Finite even where a probability rounds to zero."""
        z = self.decision_function(X)
        codes = range(len(self.classes_))
        return -np.column_stack([row_losses(z, np.full(len(z), code)) for code in codes])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _row_weights(
        self, classes: NDArray, codes: NDArray, sample_weight: ArrayLike | None
    ) -> Array | None:
        weight = None
        if sample_weight is not None:
            with _as_input_error("sample_weight: "):
                weight = np.asarray(sample_weight, dtype=np.float64)
            require_weights("sample_weight", weight, len(codes))
        if self.class_weight is not None:
            with _as_input_error("class_weight: "), np.errstate(divide="ignore"):
                by_class = compute_class_weight(
                    self.class_weight, classes=classes, y=classes[codes], sample_weight=weight
                )
            require_weights("class_weight", by_class, len(classes))
            weight = by_class[codes] * (1 if weight is None else weight)
        if weight is not None and np.count_nonzero(np.bincount(codes, weight)) < 2:
            raise InputError("sample_weight and class_weight leave one class. Two are needed.")
        return weight

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer) and self.random_state >= 0:
            return int(self.random_state)
        with _as_input_error("random_state: "):
            return int(check_random_state(self.random_state).randint(2**31 - 1))


def _are_ready(X: Any, y: Any) -> bool:
    is_table = X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    return is_table and y.dtype.kind in "biu" and y.shape == X.shape[:1]


def _require_labels(y: Any) -> None:
    """Refuse gaps in y before scikit-learn's checks, to which `pd.NA` is a TypeError."""
    if y is not None and not issparse(y) and (gaps := pd.isna(np.asarray(y, object)).sum()):
        raise InputError(f"y is missing (NaN) in {gaps:,} of its rows. Leave those rows out.")


def _encode(labels: NDArray) -> tuple[NDArray, NDArray]:
    """The sorted classes and each row's place among them."""
    small = labels.dtype == np.intp and labels.min() == 0 and 0 < labels.max() < len(labels)
    if small and (sizes := np.bincount(labels)).all():  # Their own codes, which saves a sort.
        return np.arange(len(sizes)), labels
    try:
        classes = np.unique(labels)
    except TypeError as error:
        raise InputError("y mixes kinds of label. Use one kind.") from error
    kind = "multiclass" if classes.dtype.kind in "biu" else type_of_target(classes, input_name="y")
    if kind not in ("binary", "multiclass"):
        raise InputError(f"Unknown label type: {kind}. y must hold classes: integers or text.")
    if len(classes) < 2:
        raise InputError("y has only one class. At least two are needed.")
    if len(classes) == 2:
        return classes, (labels == classes[1]).view(np.uint8)
    return classes, np.searchsorted(classes, labels)


@contextmanager
def _as_input_error(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{prefix}{error}") from error
