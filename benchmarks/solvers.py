"""The exact solver against scikit-learn and glum: single fits, softmax, L1 paths and memory.

Each peer runs at the loosest tolerance that brings its cost within a relative 1e-6 of the optimum.
logreg is timed both by that rule and at its default, which goes on to 1e-9.
With a seed as its argument, it draws the shapes at random.
"""

import statistics
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from glum import GeneralizedLinearRegressor  # type: ignore[import-untyped]
from sklearn import linear_model
from threadpoolctl import threadpool_limits

from benchmarks.descent import reference_data
from benchmarks.timing import print_table, race
from logreg import LogisticRegression
from logreg.core import Array, Objective, largest_useful_lam, solve_path

GAP = 1e-6
TOLERANCES = [10.0**-power for power in range(1, 11)]
# (rows, columns, correlation between neighbouring columns, classes)
BINARY = [
    (10_000, 50, 0.0, 2),
    (10_000, 50, 0.9, 2),
    (100_000, 100, 0.9, 2),
    (1_000_000, 20, 0.0, 2),
    (5000, 500, 0.0, 2),
    (5000, 500, 0.9, 2),
    (500, 3000, 0.5, 2),
]
SOFTMAX = [(200, 13, 0.5, 3), (20_000, 30, 0.5, 5), (2000, 100, 0.0, 10)]
DRAWN_SHAPES = 8  # Of each kind, when a seed is given.
PATHS = [(10_000, 50, 0.5, 2), (2000, 200, 0.5, 2)]

Fit = Callable[[float], Array]  # A tolerance -> theta, or a stack of them.


def problem(m: int, n: int, correlation: float, classes: int) -> tuple[str, Objective]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n))
    for j in range(1, n if correlation else 0):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    z = X @ rng.normal(size=(n, classes)) * 2 / np.sqrt(n)
    y = (z + rng.gumbel(size=z.shape)).argmax(axis=1)
    name = f"{m:,} x {n}, {'correlated' if correlation else 'independent'}"
    return name + (f", {classes} classes" if classes > 2 else ""), Objective(X, y, classes)


def fitted(model: Any, objective: Objective) -> Array:
    model.fit(objective.X, objective.y)
    return np.vstack([np.atleast_2d(model.coef_).T, model.intercept_]).squeeze()


def loosest(fit: Fit, arrived: Callable[[Array], bool], patience: float) -> tuple[float, float]:
    """The loosest tolerance that arrives, and its seconds; endless if it outlasts `patience`."""
    for tol in TOLERANCES:
        started = time.perf_counter()
        result = fit(tol)
        seconds = time.perf_counter() - started
        if arrived(result):
            return tol, seconds
        if seconds > patience:
            break
    return tol, np.inf


def fastest(peers: dict[str, Fit], arrived: Callable[[Array], bool]) -> dict[str, Callable]:
    """The peers worth racing, each at its tolerance: those within twice the best first timing."""
    trials: dict[str, tuple[float, float]] = {}
    best = np.inf
    for name, fit in peers.items():
        trials[name] = loosest(fit, arrived, patience=2 * best + 0.02)
        best = min(best, trials[name][1])
    return {
        name: partial(peers[name], tol)
        for name, (tol, seconds) in trials.items()
        if seconds < 2 * best + 0.02
    }


def glum(**settings: Any) -> GeneralizedLinearRegressor:
    return GeneralizedLinearRegressor(family="binomial", **settings)


def single_fit(objective: Objective) -> tuple[str, float, float, float]:
    """The fastest peer, its seconds, and logreg's at a matched and at the default tolerance."""

    def ours(tol: float | None) -> Array:
        return fitted(LogisticRegression(tol=tol), objective)

    def scikit(solver: str, tol: float) -> Array:
        model = linear_model.LogisticRegression(solver=solver, tol=tol, max_iter=10_000)
        return fitted(model, objective)

    def arrived(theta: Array) -> bool:
        return objective.cost(theta) <= optimum * (1 + GAP)

    optimum = objective.cost(scikit("newton-cholesky", 1e-10))
    assert arrived(ours(None))
    peers: dict[str, Fit] = {
        solver: partial(scikit, solver) for solver in ("lbfgs", "newton-cg", "newton-cholesky")
    }
    if objective.n_classes == 2:
        peers["glum"] = lambda tol: fitted(glum(alpha=objective.l2, gradient_tol=tol), objective)
    matched = partial(ours, loosest(ours, arrived, np.inf)[0])
    contestants = fastest(peers, arrived) | {"matched": matched, "default": partial(ours, None)}
    seconds = race(contestants, rounds=3 if objective.X.size > 5e6 else 9)
    ours_matched, ours_default = seconds.pop("matched"), seconds.pop("default")
    peer = min(seconds, key=seconds.__getitem__)
    return peer, seconds[peer], ours_matched, ours_default


def single_fits(problems: Iterator[tuple[str, Objective]]) -> Iterator[list[str]]:
    ratios = []
    for name, objective in problems:
        peer, theirs, *ours = single_fit(objective)
        ratios.append([theirs / seconds for seconds in ours])
        times = [f"{seconds * 1e3:.1f}" for seconds in (theirs, *ours)]
        speedups = [f"{ratio:.2f}" for ratio in ratios[-1]]
        yield [name, peer, *times, *speedups, f"{extra_memory(objective):.2f}"]
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios, strict=True)]
    yield ["geometric mean", "", "", "", "", *means, ""]


def extra_memory(objective: Objective) -> float:
    """The peak allocated during `fit`, in copies of X."""
    tracemalloc.start()
    fitted(LogisticRegression(), objective)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / objective.X.nbytes


def l1_path(name: str, objective: Objective) -> list[str]:
    objective = replace(objective, l1_ratio=1.0)
    lams = largest_useful_lam(objective) * np.logspace(0, -3, 50)

    def costs(thetas: Array) -> Array:
        pairs = zip(lams, thetas, strict=True)
        return np.array([replace(objective, lam=lam).cost(theta) for lam, theta in pairs])

    def glum_path(tol: float) -> Array:
        model = glum(
            alpha_search=True, alpha=list(lams / objective.m), l1_ratio=1, gradient_tol=tol
        )
        model.fit(objective.X, objective.y)
        return np.column_stack([model.coef_path_, model.intercept_path_])

    def scikit_path(solver: str, tol: float) -> Array:
        # liblinear penalizes the bias, unless its column is scaled up.
        model = linear_model.LogisticRegression(
            solver=solver, l1_ratio=1, tol=tol, warm_start=True, intercept_scaling=1000
        )
        return np.array([fitted(model.set_params(C=1 / lam), objective) for lam in lams])

    def arrived(thetas: Array) -> bool:
        return bool((costs(thetas) <= optima * (1 + GAP)).all())

    optima = costs(glum_path(1e-8))
    assert arrived(solve_path(objective, lams))
    peers: dict[str, Fit] = {"glum": glum_path}
    peers |= {solver: partial(scikit_path, solver) for solver in ("liblinear", "saga")}
    seconds = race(fastest(peers, arrived) | {"logreg": lambda: solve_path(objective, lams)}, 3)
    ours = seconds.pop("logreg")
    peer = min(seconds, key=seconds.__getitem__)
    theirs = seconds[peer]
    return [name, peer, f"{theirs * 1e3:.0f}", f"{ours * 1e3:.0f}", f"{theirs / ours:.2f}"]


def problems(shapes: list[tuple[int, int, float, int]]) -> Iterator[tuple[str, Objective]]:
    if shapes[0][-1] == 2:
        yield "breast cancer, 455 x 30", Objective(*reference_data())
    for shape in shapes:
        yield problem(*shape)


def drawn_problems(rng: np.random.Generator, classes: list[int]) -> Iterator[tuple[str, Objective]]:
    """Shapes that no choice in the solver was made on."""
    for _ in range(DRAWN_SHAPES):
        n, K = int(10 ** rng.uniform(0.7, 2.5)), int(rng.choice(classes))
        m = int(10 ** rng.uniform(2.5, np.log10(4e6 / n / K)))
        yield problem(m, n, rng.choice([0, 0.5, 0.9]), K)


def main() -> None:
    warnings.simplefilter("ignore")  # Peers complain at the loose tolerances that are tried first.
    header = ["fastest peer", "peer, ms", "logreg matched, ms", "logreg default, ms"]
    header += ["times faster, matched", "times faster, default", "extra memory, copies of X"]
    with threadpool_limits(1):
        if sys.argv[1:]:
            rng = np.random.default_rng(int(sys.argv[1]))
            print_table(["two classes", *header], single_fits(drawn_problems(rng, [2])))
            print_table(["softmax", *header], single_fits(drawn_problems(rng, [3, 4, 6, 10])))
            return
        print_table(["two classes", *header], single_fits(problems(BINARY)))
        print_table(["softmax", *header], single_fits(problems(SOFTMAX)))
        print_table(
            ["50-point L1 path", "fastest peer", "peer, ms", "logreg default, ms", "times faster"],
            (l1_path(*case) for case in problems(PATHS)),
        )


if __name__ == "__main__":
    main()
