from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from logreg.core import SOLVERS, Objective, scores, supports_l1, train
from logreg.core.batches import blocks
from logreg.core.optimizers import OPTIMIZERS
from logreg.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

FIRST_ORDER = ["gd", "sgd", "momentum", "adam"]


@pytest.mark.parametrize(
    ("scaled_on", "expected"),
    [
        (455, [0.6727278696847815, 0.09716383886224068, 0.3615606325069606, 0.06095682719111317]),
        (569, [0.6736181705483931, 0.09948018550611928, 0.3544773963283704, 0.06229584507724582]),
    ],
)
def test_the_reference_run(scaled_on, expected):
    X, y = load_breast_cancer(return_X_y=True)
    order = np.random.RandomState(42).permutation(569)
    X, y = X[order], y[order]
    X = (X - X[:scaled_on].mean(axis=0)) / X[:scaled_on].std(axis=0)
    objective = Objective(X[:455], y[:455])
    run, best = train(objective, "gd"), train(objective)
    found = [run.costs[1], run.costs[1000], run.theta[-1], best.costs[-1]]
    assert found == pytest.approx(expected, abs=1e-12)
    assert run.costs[0] == pytest.approx(np.log(2))
    assert (run.status, best.status) == ("descending", "converged")
    right = [np.sum((scores(X[455:], fit.theta) > 0) == y[455:]) for fit in (run, best)]
    assert right == [110, 111]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", [(300, 6, 2), (300, 6, 3), (6000, 30, 2), (6000, 30, 3)], ids=str)
def test_recorded_costs_belong_to_recorded_thetas(simulate, solver, shape):
    objective = Objective(*simulate(*shape), shape[2], 5.0, 0.5 * supports_l1(solver))
    run = train(objective, solver, iterations=120, batch_size=200, keep=[1, 7, 110, 500])
    steps = [0, 1, 7, 110, 120] if solver in FIRST_ORDER else list(range(len(run.costs)))
    assert run.steps.tolist() == steps
    np.testing.assert_array_equal(run.thetas[-1], run.theta)
    costs = [objective.cost(theta) for theta in run.thetas]
    np.testing.assert_allclose(run.costs[run.steps], costs, rtol=1e-9)


@pytest.mark.parametrize("solver", ["momentum", "adam"])
def test_rules_match_scikit_learns(cancer, solver):
    objective = Objective(*cancer)
    thetas = [objective.zeros()]
    if solver == "adam":
        peer = AdamOptimizer(thetas, 0.01, epsilon=0)
    else:
        peer = SGDOptimizer(thetas, 0.01, momentum=0.9, nesterov=False)
    for _ in range(50):
        peer.update_params(thetas, [objective.gradient(thetas[0])])
    np.testing.assert_allclose(train(objective, solver, iterations=50).theta, thetas[0], atol=1e-5)


@pytest.mark.parametrize("batch_size", [1, 32, 178, 1000])
def test_an_epoch_steps_once_for_each_batch(wine, batch_size):
    X, y = wine
    order, theta = np.random.default_rng(5).permutation(178), np.zeros((14, 3))
    for first in range(0, 178, batch_size):
        rows = order[first : first + batch_size]
        theta -= 0.01 * Objective(X[rows], y[rows], 3, lam=len(rows) / 178).gradient(theta)
    run = train(Objective(X, y, 3), "sgd", iterations=1, batch_size=batch_size, seed=5)
    np.testing.assert_allclose(run.theta, theta, atol=1e-13)


@pytest.mark.parametrize(
    ("solver", "rate", "lam", "status"),
    [
        ("gd", 1e-4, 1, "descending"),
        ("gd", 1e-9, 1, "descending"),
        ("gd", 10, 1, "converged"),
        ("gd", 10, 0, "descending"),
        ("gd", 100, 1, "oscillating"),
        ("gd", 100, 9, "oscillating"),
        ("gd", 100, 9.11, "diverged"),
        ("gd", 100, 10, "diverged"),
        ("gd", 1e200, 1, "diverged"),
        ("momentum", 1, 1, "converged"),
        ("momentum", 100, 15, "oscillating"),
        ("momentum", 100, 20, "diverged"),
        ("adam", 0.001, 1, "descending"),
        ("adam", 100, 1000, "oscillating"),
        ("sgd", 0.01, 1, "descending"),
        ("sgd", 10, 1, "oscillating"),
        ("sgd", 100, 1000, "diverged"),
    ],
)
def test_status_follows_the_cost(cancer, solver, rate, lam, status):
    run = train(Objective(*cancer, lam=lam), solver, learning_rate=rate)
    assert run.status == status
    assert np.isfinite(run.costs).all()
    assert np.isfinite(run.thetas).all()
    assert len(run.costs) == 1001 or status == "diverged"


def test_a_diverging_run_stops_while_its_cost_can_be_plotted(cancer):
    costs = train(Objective(*cancer, lam=10), "gd", learning_rate=100).costs
    assert 5 < len(costs) < 50
    assert 1e3 < costs[-1] < 1e8


@pytest.mark.parametrize("rate", [0.01, 100])
def test_unscaled_features_oscillate_however_large_the_cost(raw_cancer, rate):
    run = train(Objective(*raw_cancer), "gd", learning_rate=rate)
    assert (run.status, len(run.costs)) == ("oscillating", 1001)


@pytest.mark.parametrize("iterations", [1, 2, 5, 20, 100])
@pytest.mark.parametrize("seed", range(3))
def test_batch_noise_around_a_falling_cost_is_not_oscillation(cancer, iterations, seed):
    run = train(Objective(*cancer), "sgd", iterations=iterations, batch_size=1, seed=seed)
    assert run.status in ("descending", "converged")


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("classes", [2, 3])
def test_tol_stops_at_the_optimum(simulate, steepest_slope, l1_ratio, classes):
    objective = Objective(*simulate(200, 8, classes), classes, 15.0, l1_ratio)
    run = train(objective, "gd", learning_rate=1, iterations=10**9, tol=1e-9)
    assert run.status == "converged"
    assert 1e-10 < steepest_slope(objective, run.theta) < 1e-8
    np.testing.assert_array_equal(run.theta == 0, train(objective).theta == 0)


@pytest.mark.parametrize("solver", FIRST_ORDER)
@pytest.mark.parametrize("tol", [None, 1e-2])
def test_separable_data_never_converges_without_a_penalty(solver, tol):
    objective = Objective(np.array([[-2.0], [-1], [1], [2]]), np.array([0, 0, 1, 1]), lam=0)
    run = train(objective, solver, learning_rate=100, tol=tol)
    assert run.status in ("descending", "no_optimum")


@pytest.mark.parametrize("solver", SOLVERS)
def test_progress_is_reported_and_can_cancel(cancer, solver):
    heard = []

    def listen(fraction, costs):
        heard.append((fraction, costs))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(Objective(*cancer), solver, iterations=10**9, progress=listen)
    [(fraction, costs)] = heard
    assert 0 <= fraction < 1
    assert costs[0] == pytest.approx(np.log(2))


def test_threads_do_not_disturb_each_other(cancer):
    objective = Objective(*cancer)

    def run(solver):
        return train(objective, solver, learning_rate=100, iterations=100).costs.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, SOLVERS * 2)) == list(map(run, SOLVERS)) * 2


@pytest.mark.parametrize("solver", ["sgd", "momentum", "adam", "newton"])
def test_l1_is_refused_where_it_gives_no_zeros(cancer, solver):
    assert not supports_l1(solver)
    with pytest.raises(InputError, match="'gd' or 'exact'"):
        train(Objective(*cancer, l1_ratio=0.5), solver)


@pytest.mark.parametrize("start", [np.zeros(30), np.full(31, np.nan)])
def test_a_bad_start_is_named(cancer, start):
    with pytest.raises(InputError, match=r"^start "):
        train(Objective(*cancer), start=start)


@pytest.mark.parametrize("seed", range(12))
def test_every_recorded_cost_is_the_formulas(seed):
    """From ordinary runs to those whose probabilities round to 0 or 1, or whose loss vanishes."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(3, 400), 4)) * 10.0 ** rng.integers(-1, 4)
    objective = Objective(X, (X[:, 0] + seed % 2 * X[:, 1] ** 2 > 0).astype(int), lam=seed % 3)
    trace = train(objective, "gd", learning_rate=0.3, iterations=150, keep=range(151))
    np.testing.assert_allclose(trace.costs, list(map(objective.cost, trace.thetas)), rtol=1e-10)


@pytest.mark.parametrize("solver", ["gd", "adam"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_table_read_in_blocks_takes_the_same_steps(simulate, solver, classes, weighted):
    X, y = simulate(20_011, 110, classes)
    objective = Objective(X, y, classes, 50.0, 0, np.arange(len(y)) % 3 / 2 if weighted else None)
    assert len(blocks(objective)) == 3
    update, thetas = OPTIMIZERS[solver].new_rule(), [objective.zeros()]
    for _ in range(4):
        thetas.append(update(thetas[-1], objective.gradient(thetas[-1]), 0.05))
    run = train(objective, solver, learning_rate=0.05, iterations=4, keep=range(5))
    np.testing.assert_allclose(run.thetas, thetas, atol=1e-11)
    np.testing.assert_allclose(run.costs, list(map(objective.cost, thetas)), rtol=1e-12)
