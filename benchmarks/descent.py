"""Gradient descent with its full cost history, against the textbook loop."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from threadpoolctl import threadpool_limits

from benchmarks.textbook import gradient_descent
from benchmarks.timing import print_table, race
from logreg import LogisticRegression
from logreg.core import Array

LEARNING_RATE, LAM = 0.01, 1.0


def textbook(X: Array, y: Array, iterations: int) -> list[float]:
    return gradient_descent(X, y, LEARNING_RATE, iterations, LAM)[2]


def reference_data() -> tuple[Array, Array]:
    X, y = load_breast_cancer(return_X_y=True)
    rows = np.random.RandomState(42).permutation(len(y))[:455]
    return (X[rows] - X[rows].mean(axis=0)) / X[rows].std(axis=0), y[rows]


def random_data(m: int, n: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n))
    return X, (X @ rng.normal(size=n) + rng.logistic(size=m) > 0).astype(int)


def compare(name: str, X: Array, y: Array, iterations: int, rounds: int) -> list[str]:
    model = LogisticRegression("gd", LEARNING_RATE, iterations, LAM)
    history = textbook(X, y, iterations)
    np.testing.assert_allclose(model.fit(X, y).cost_history_, history, rtol=1e-10)
    theirs, ours = race(
        {"textbook": lambda: textbook(X, y, iterations), "logreg": lambda: model.fit(X, y)}, rounds
    ).values()
    return [
        name,
        f"{iterations}",
        f"{theirs * 1e3:.1f}",
        f"{ours * 1e3:.1f}",
        f"{theirs / ours:.2f}",
    ]


def main() -> None:
    cases = [
        ("reference run, 455 x 30", *reference_data(), 1000, 31),
        ("5,000 x 20", *random_data(5000, 20), 500, 7),
        ("8,000 x 300", *random_data(8000, 300), 200, 3),
        ("120,000 x 40", *random_data(120_000, 40), 100, 3),
        ("600,000 x 12", *random_data(600_000, 12), 50, 3),
    ]
    with threadpool_limits(1):
        print_table(
            ["data", "iterations", "textbook, ms", "logreg, ms", "times faster"],
            (compare(*case) for case in cases),
        )


if __name__ == "__main__":
    main()
