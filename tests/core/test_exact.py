import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, scale

from logreg.core import Objective, largest_useful_lam, probabilities, scores, solve_path, train
from logreg.core.exact import lasso
from logreg.core.exact.packed import PackedLoss
from logreg.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

both_solvers = pytest.mark.parametrize("solver", ["exact", "newton"])


@pytest.fixture
def solved(steepest_slope):
    def solve(objective, solver="exact", within=1e-5, **settings):
        run = train(objective, solver, **settings)
        assert run.status == "converged"
        assert steepest_slope(objective, run.theta) < within
        assert run.costs[-1] == pytest.approx(objective.cost(run.theta), rel=1e-7)
        return run

    return solve


@both_solvers
@pytest.mark.parametrize("m", [300, 40_000])
def test_units_and_offsets_change_nothing(simulate, solved, solver, m):
    X, y = simulate(m, 5)
    units = np.array([1e-9, 1, 1e9, 1, 1e4])
    run = solved(Objective(X * units + [0, 1e9, 0, -2000, 0], y, lam=0), solver)
    expected = sm.Logit(y, sm.add_constant(X)).fit(disp=False).params[1:]
    np.testing.assert_allclose(run.theta[:-1] * units, expected, atol=1e-6)


@both_solvers
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("m", [300, 40_000])
def test_collinear_and_constant_columns_add_nothing(simulate, solved, solver, classes, m):
    X, y = simulate(m, 3, classes)
    padded = np.column_stack([X, X[:, 0], X[:, 1] - 2 * X[:, 2], np.full(m, 0.1), np.zeros(m)])
    theta = solved(Objective(padded, y, classes, lam=0), solver).theta
    expected = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False).predict()
    p = probabilities(scores(padded, theta))
    np.testing.assert_allclose(p, expected[:, 1] if classes == 2 else expected, atol=1e-6)
    assert not theta[-3:-1].any()
    assert abs(theta).max() < 10


@pytest.mark.parametrize(("solver", "l1_ratio"), [("newton", 0), ("exact", 0), ("exact", 1)])
@pytest.mark.parametrize("m", [40, 400])
@pytest.mark.parametrize("scaled", [True, False])
def test_high_degree_polynomials_with_a_tiny_penalty(solved, solver, l1_ratio, m, scaled):
    points, y = make_moons(m, noise=0.3, random_state=0)
    X = PolynomialFeatures(8, include_bias=False).fit_transform(points)
    solved(Objective(scale(X) if scaled else X, y, 2, 1e-4, l1_ratio), solver, within=1e-8)


@pytest.mark.parametrize("shape", [(20, 100, 2), (30, 2000, 3), (100, 6000, 2)], ids=str)
@pytest.mark.parametrize("spread", [0, 6])
@pytest.mark.parametrize(("solver", "l1_ratio"), [("newton", 0), ("exact", 0), ("exact", 1)])
def test_more_columns_than_rows(simulate, solved, shape, spread, solver, l1_ratio):
    X, y = simulate(*shape)
    X[:, :7] *= np.logspace(0, spread, 7)
    solved(Objective(X, y, shape[2], 0.5, l1_ratio), solver)


@pytest.mark.parametrize("lam", [0, 1e-4, 1])
def test_rare_levels_that_a_sample_misses(simulate, solved, lam):
    X, y = simulate(50_000, 4)
    rare = np.zeros((50_000, 6))
    for level in range(6):
        rare[np.flatnonzero(y == 0)[level], level] = 1
        rare[np.flatnonzero(y == 1)[3 * level : 3 * level + 3], level] = 1
    objective = Objective(np.hstack([X, rare]), y, lam=lam)
    np.testing.assert_allclose(solved(objective).theta, train(objective, "newton").theta, atol=5e-3)


@pytest.mark.parametrize("lam", [0, 1e-12])
def test_a_long_flat_valley_is_not_mistaken_for_the_bottom(simulate, lam):
    X, y = simulate(3000, 200)
    plain = X.copy()
    plain[:, 1] = y + np.random.default_rng(1).normal(size=3000)
    X[:, 1] = X[:, 0] + 1e-5 * plain[:, 1]
    cost = train(Objective(X, y, lam=lam)).costs[-1]
    assert cost == pytest.approx(train(Objective(plain, y, lam=0)).costs[-1], rel=1e-2)
    assert cost == pytest.approx(train(Objective(X, y, lam=lam), "newton").costs[-1], rel=1e-7)


@both_solvers
@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_a_far_outlier_on_its_own_side_changes_nothing(simulate, solver, lam, far):
    X, y = simulate(300, 1, seed=3)
    expected = train(Objective(X, y, lam=lam)).theta
    objective = Objective(np.vstack([X, [far * np.sign(expected[0])]]), np.append(y, 1), lam=lam)
    run = train(objective, solver)
    assert run.status == "converged"
    np.testing.assert_allclose(run.theta, expected, atol=1e-5)


@pytest.mark.parametrize("shape", [(2000, 300, 2), (1500, 400, 3), (20_000, 30, 4)], ids=str)
@pytest.mark.parametrize("correlation", [0, 0.9])
@pytest.mark.parametrize("unit", [1, 1e30])
def test_short_cuts_on_large_data_reach_the_optimum(simulate, solved, shape, correlation, unit):
    X, y = simulate(*shape, correlation=correlation)
    X[:, 0] = (X[:, 0] + 100) * unit
    solved(Objective(X, y, shape[2], sample_weight=np.arange(len(y)) % 3 * 1.0))


@both_solvers
@pytest.mark.parametrize("size", [3, 1000])
def test_any_start_reaches_the_optimum(cancer, solved, solver, size):
    start = size * np.random.default_rng(0).normal(size=31)
    run = solved(Objective(*cancer), solver, start=start)
    np.testing.assert_array_equal(run.thetas[0], start)
    assert np.diff(run.costs).max() <= 0


@pytest.mark.parametrize("lam", [0, 1])
@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_with_no_columns_the_bias_is_the_log_odds(lam, l1_ratio):
    objective = Objective(np.empty((4, 0)), np.array([0, 1, 1, 1]), 2, lam, l1_ratio)
    assert train(objective).theta == pytest.approx([np.log(3)])
    assert train(objective, "gd", learning_rate=1).theta == pytest.approx([np.log(3)])


def test_l1_zeroes_fifteen_reference_weights(cancer, solved):
    assert np.sum(solved(Objective(*cancer, l1_ratio=1)).theta == 0) == 15


@pytest.mark.parametrize("l1_ratio", [0, 0.3, 1])
@pytest.mark.parametrize(
    "shape", [(150, 10, 2), (150, 10, 3), (150, 6, 4), (3000, 80, 2), (30, 90, 2)]
)
def test_every_point_of_a_path_is_converged(simulate, steepest_slope, l1_ratio, shape):
    objective = Objective(*simulate(*shape, correlation=0.5), shape[2], l1_ratio=l1_ratio)
    lams = largest_useful_lam(objective) * np.logspace(0, -4, 15)
    for lam, theta in zip(lams, solve_path(objective, lams), strict=True):
        assert steepest_slope(replace(objective, lam=lam), theta) < 3e-5
        best = train(replace(objective, lam=lam)).costs[-1]
        assert replace(objective, lam=lam).cost(theta) == pytest.approx(best, rel=1e-7)


@pytest.mark.parametrize("l1_ratio", [0.3, 1])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_largest_useful_lam_is_where_the_first_weight_enters(simulate, l1_ratio, classes):
    X, y = simulate(200, 5, classes)
    objective = Objective(X + 3, y, classes, l1_ratio=l1_ratio, sample_weight=1.0 + y)
    at, below = solve_path(objective, largest_useful_lam(objective) * np.array([1, 0.999]))
    assert not at[:-1].any()
    assert below[:-1].any()


def test_a_path_needs_positive_lams(cancer):
    with pytest.raises(InputError, match="lams"):
        solve_path(Objective(*cancer), [1, 0])


@pytest.mark.parametrize("shape", [(100_000, 20), (4000, 400), (300, 5000)], ids=str)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("solver", "l1_ratio", "copies"),
    [("exact", 0, 1), ("exact", 1, 1), ("gd", 0, 1.5), ("sgd", 0, 1.5)],
)
def test_extra_memory_in_copies_of_x(simulate, shape, order, solver, l1_ratio, copies):
    X, y = simulate(*shape, correlation=0.3)
    X = np.asarray(X, order=order)
    tracemalloc.start()
    train(Objective(X, y, lam=10, l1_ratio=l1_ratio), solver, iterations=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < copies * X.nbytes


def test_an_enormous_hessian_is_refused(simulate):
    with pytest.raises(InputError, match="limit is 10,000"):
        train(Objective(*simulate(300, 200, 60), 60), "newton")


@pytest.mark.parametrize("l1_ratio", [0, 1])
@pytest.mark.parametrize("lam", [1e-3, 1])
def test_a_tall_table_with_rare_levels_and_a_constant(simulate, solved, lam, l1_ratio):
    X, y = simulate(40_000, 2)
    levels = np.random.default_rng(0).random((len(y), 5)) < [0.1, 0.03, 0.01, 1e-3, 1e-4]
    X = np.column_stack([X, scale(levels), np.full(len(y), 0.1)])
    assert solved(Objective(X, y, lam=lam, l1_ratio=l1_ratio)).theta[-2] == 0


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("shape", [(300, 50, 6), (60, 70, 8), (500, 220, 2)], ids=str)
def test_a_path_with_hundreds_of_weights_into_separation(simulate, steepest_slope, l1_ratio, shape):
    X, y = simulate(*shape, correlation=0.3)
    X[:, 1] = X[:, 0]
    objective, lams = Objective(X, y, shape[2], l1_ratio=l1_ratio), np.logspace(1, -3, 15)
    for lam, theta in zip(lams, solve_path(objective, lams), strict=True):
        assert steepest_slope(replace(objective, lam=lam), theta) < 3e-5
    last = replace(objective, lam=lams[-1])
    assert last.cost(theta) == pytest.approx(train(last).costs[-1], rel=1e-7)


@pytest.mark.parametrize("l1_ratio", [0.5, 1])
def test_a_very_weak_l1_penalty_on_separable_data(simulate, solved, l1_ratio):
    solved(Objective(*simulate(200, 260), lam=1e-5, l1_ratio=l1_ratio), within=1e-9)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("shape", [(3000, 40), (30_000, 10), (150, 400)], ids=str)
def test_short_cuts_lose_no_digits(simulate, shape, classes):
    objective = Objective(*simulate(*shape, classes, correlation=0.5), classes)
    best = objective.cost(train(objective, "newton", tol=1e-14).theta)
    assert objective.cost(train(objective).theta) == pytest.approx(best, rel=2e-9)


def test_a_rough_hessian_is_within_a_fifth_in_every_direction(simulate):
    X, y = simulate(300, 3, 4, signal=6)
    objective = Objective(X, y, 4)
    z = scores(X, train(objective).theta)
    rough = objective.loss.hessian(z, exact=False)
    exact = objective.loss.hessian(z)
    assert not np.allclose(rough, exact)
    assert np.linalg.eigvalsh(exact - rough).min() > -1e-12
    assert np.linalg.eigvalsh(rough - 0.8 * exact).min() > -1e-12


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("classes", [2, 4])
def test_one_enormous_cell_does_not_end_the_fit_early(simulate, seed, classes):
    """Its row's curvature hides what the other rows have to gain, until it has got clear."""
    rng = np.random.default_rng(seed)
    X, y = simulate(int(10 ** rng.uniform(2.3, 3.7)), 12, classes, correlation=0.5, seed=seed)
    X[0, 0] *= 10 ** rng.uniform(5, 9)
    objective = Objective(X, y, classes)
    # Where the other rows' optimum predicts this one, it is the optimum of all.
    others = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X[1:], y[1:])
    y[0] = others.predict(X[:1])[0]
    best = objective.cost(np.vstack([others.coef_.T, others.intercept_]).squeeze())
    assert objective.cost(train(objective).theta) == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_the_last_step_is_checked_like_any_other(simulate, seed):
    """Under a slight penalty, a step that promises nothing may throw a rare level's rows far."""
    X, y = simulate(1500, 4, 5, signal=3, seed=seed)
    rng = np.random.default_rng(seed)
    X = np.hstack([X, np.eye(14)[rng.choice(14, len(y), p=rng.dirichlet(np.full(14, 0.4)))]])
    objective = Objective((X + rng.normal(size=18) * 3) * 10 ** rng.uniform(-2, 3, 18), y, 5, 1e-4)
    run = train(objective)
    assert run.costs[-1] == pytest.approx(objective.cost(run.theta), rel=1e-9)
    assert run.costs[-1] == pytest.approx(train(objective, "newton", tol=1e-13).costs[-1], rel=1e-6)


@pytest.mark.parametrize("shape", [(300, 5, 2), (40_000, 50, 2), (9000, 8, 3), (700, 230, 12)])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("size", [0.3, 100])
def test_a_packed_copy_has_the_tables_own_loss(simulate, shape, dtype, size):
    X, y = simulate(*shape)
    objective = Objective(X, y, shape[2], lam=0, sample_weight=np.arange(len(y)) % 3 * 1.0)
    theta = size * np.random.default_rng(0).normal(size=objective.zeros().shape)
    with np.errstate(all="ignore"):
        loss, gradient, z = PackedLoss.of(objective.loss, dtype).at(theta)
    close = 1000 * float(np.finfo(dtype).eps)
    assert loss == pytest.approx(objective.cost(theta), rel=close)
    np.testing.assert_allclose(gradient, objective.gradient(theta), atol=close)
    np.testing.assert_allclose(z, scores(X, theta), atol=size * close)


def test_a_weak_l1_penalty_on_separable_classes_takes_few_solves(simulate, solved, monkeypatch):
    solves, solve = [], lasso._solve_afresh
    monkeypatch.setattr(lasso, "_solve_afresh", lambda *given: solves.append(1) or solve(*given))
    solved(Objective(*simulate(300, 60, 4, signal=2, seed=6), 4, 1e-4, 1), within=1e-8)
    assert len(solves) < 500
