import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import load_breast_cancer, load_wine


@pytest.fixture(scope="session")
def raw_cancer():
    """The reference run's training rows, unscaled."""
    X, y = load_breast_cancer(return_X_y=True)
    rows = np.random.RandomState(42).permutation(569)[:455]
    return X[rows], y[rows]


@pytest.fixture(scope="session")
def cancer(raw_cancer):
    X, y = raw_cancer
    return (X - X.mean(axis=0)) / X.std(axis=0), y


@pytest.fixture(scope="session")
def wine():
    X, y = load_wine(return_X_y=True)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


@pytest.fixture(scope="session")
def simulate():
    """Draws a table whose classes follow a softmax model."""

    def draw(m, n, classes=2, *, signal=1.5, correlation=0.0, seed=0):
        rng = np.random.default_rng(seed)
        X = np.sqrt(1 - correlation) * rng.normal(size=(m, n))
        X += np.sqrt(correlation) * rng.normal(size=(m, 1))
        z = X @ rng.normal(size=(n, classes)) * signal / np.sqrt(n)
        return X, (z + rng.gumbel(size=z.shape)).argmax(axis=1)

    return draw


@pytest.fixture(scope="session")
def steepest_slope():
    """The conditions for an optimum, written apart from the core: 0 where they hold."""

    def measure(objective, theta):
        X, weight = objective.X, objective.sample_weight
        weight = np.ones(len(X)) if weight is None else weight
        if theta.ndim == 1:
            theta = np.column_stack([np.zeros(len(theta)), theta])
        w, b = theta[:-1], theta[-1]
        errors = softmax(X @ w + b, axis=1) - np.eye(len(b))[objective.y]
        errors *= weight[:, None] / weight.sum()
        l1, l2 = (
            np.array([objective.l1_ratio, 1 - objective.l1_ratio]) * objective.lam / sum(weight)
        )
        slope = (X - X.mean(axis=0)).T @ errors + l2 * w
        slope = np.where(w, slope + l1 * np.sign(w), np.maximum(abs(slope) - l1, 0))
        slope /= np.sqrt(X.var(axis=0) + l2 + 1e-12)[:, None]
        return abs(np.vstack([slope, errors.sum(axis=0)])[:, int(len(b) == 2) :]).max()

    return measure
