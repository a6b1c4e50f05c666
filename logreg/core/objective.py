"""The cost J of one training problem: data, loss and penalty together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg.core.checks import require_number, require_weights
from logreg.core.eigenvalue import largest_eigenvalue
from logreg.core.loss import Loss
from logreg.core.model import Array, encode, penalty, quietly, row_losses, scores
from logreg.errors import InputError

# Up to this width, one pass that forms XᵀX is quicker than many passes that multiply by it.
_NARROW = 300


@dataclass(frozen=True, eq=False)
class Objective:
    """J as a function of theta (see `model`). y holds class codes from 0 to n_classes - 1."""

    X: Array
    y: NDArray
    n_classes: int = 2
    lam: float = 1.0
    l1_ratio: float = 0.0
    sample_weight: Array | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", np.asarray(self.X, np.float64))  # No copy if it already is.
        require_number("n_classes", self.n_classes, 2, whole=True)
        require_number("lam", self.lam, 0)
        require_number("l1_ratio", self.l1_ratio, 0, 1)
        if self.X.ndim != 2 or len(self.X) == 0:
            raise InputError(f"X must be a table with at least one row, not shape {self.X.shape}.")
        if self.y.shape != self.X.shape[:1]:
            raise InputError(f"y must hold one class for each of the {len(self.X)} rows of X.")
        if self.y.dtype.kind not in "biu" or self.y.min() < 0 or self.y.max() >= self.n_classes:
            raise InputError(f"y must hold integer class codes from 0 to {self.n_classes - 1}.")
        if self.sample_weight is not None:
            require_weights("sample_weight", self.sample_weight, len(self.y))

    @cached_property
    def m(self) -> float:
        """The number of rows, or their total weight."""
        return len(self.y) if self.sample_weight is None else float(self.sample_weight.sum())

    @cached_property
    def loss(self) -> Loss:
        share = np.full(len(self.y), 1 / self.m)
        if self.sample_weight is not None:
            share *= self.sample_weight
        return Loss(self.X, encode(self.y, self.n_classes), share)

    @property
    def l1(self) -> float:
        """The multiplier of sum(|w|) in J."""
        return self.lam * self.l1_ratio / self.m

    @property
    def l2(self) -> float:
        """The multiplier of sum(w²) / 2 in J."""
        return self.lam * (1 - self.l1_ratio) / self.m

    @property
    def ridge(self) -> Array:
        """`l2` for each weight and 0 for the bias, shaped like theta."""
        ridge = self.zeros()
        ridge[:-1] = self.l2
        return ridge

    @property
    def class_shares(self) -> Array:
        shares = self.loss.share @ self.loss.target
        if self.n_classes == 2:
            return np.array([self.loss.share @ (1 - self.loss.target), shares])
        return shares

    @property
    def surely_has_optimum(self) -> bool:
        """A penalty holds the weights back, and rows of every class hold the bias."""
        return bool(self.lam > 0 and self.class_shares.all())

    def zeros(self) -> Array:
        size = self.X.shape[1] + 1
        return np.zeros(size if self.n_classes == 2 else (size, self.n_classes))

    def cost(self, theta: Array) -> float:
        losses = row_losses(scores(self.X, theta), self.y)
        return float(self.loss.share @ losses) + self.penalty(theta)

    def penalty(self, theta: Array) -> float:
        return float(penalty(theta[:-1].ravel(), self.lam, self.l1_ratio, self.m))

    @quietly
    def gradient(self, theta: Array) -> Array:
        """Of the smooth part of J: the loss and the L2 penalty."""
        return self.loss.at(theta).gradient + self.ridge * theta

    @quietly
    def hessian(self, theta: Array) -> Array:
        """Of the smooth part of J, with rows and columns in the order of `theta.ravel()`."""
        hessian = self.loss.hessian(scores(self.X, theta))
        hessian[np.diag_indices_from(hessian)] += self.ridge.ravel()
        return hessian

    @quietly
    def safe_learning_rate(self) -> float:
        """2 / L, where L bounds the curvature: at any lower rate, gradient descent never climbs."""
        X, share = self.X, self.loss.share

        def times_gram(vector: Array) -> Array:
            weighted = share * scores(X, vector)
            return np.append(weighted @ X, weighted.sum())

        if X.shape[1] <= _NARROW:
            spread = np.linalg.eigvalsh(self.loss.gram(share))[-1]
        else:
            spread = largest_eigenvalue(times_gram, X.shape[1] + 1)
        # The loss bends by at most 1/4 along a score, or 1/2 under softmax.
        return float(2 / (spread / (4 if self.n_classes == 2 else 2) + self.l2))
