"""The baseline: gradient descent as tutorials write it, a gradient pass and then a cost pass."""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


def gradient_descent(
    X: np.ndarray, y: np.ndarray, rate: float, iterations: int, lam: float
) -> tuple[np.ndarray, float, list[float]]:
    m, n = X.shape
    w, b, costs = np.zeros(n), 0.0, []
    for _ in range(iterations):
        error = sigmoid(X @ w + b) - y
        w = w - rate * (X.T @ error / m + lam / m * w)
        b = b - rate * np.mean(error)
        p = sigmoid(X @ w + b)
        loss = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
        costs.append(loss + lam / (2 * m) * np.sum(w**2))
    return w, b, costs
