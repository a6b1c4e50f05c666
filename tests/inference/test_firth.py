"""Firth's correction against its definition, maximized by a general optimizer."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import chi2
from sklearn.datasets import load_breast_cancer

from logreg import analyze


def penalized(beta, X, y):
    z = X @ beta
    information = (X.T * expit(z) * expit(-z)) @ X
    return y @ z - np.logaddexp(0, z).sum() + np.linalg.slogdet(information).logabsdet / 2


def best_with(X, y, j, value, start=0):
    def loss(rest):
        return -penalized(np.insert(rest, j, value), X, y)

    return -minimize(loss, np.zeros(X.shape[1] - 1) + start).fun


def test_a_two_by_two_table_gains_a_half_in_each_cell():
    frame = pd.DataFrame({"x": ["a"] * 10 + ["b"] * 6, "y": [1] * 3 + [0] * 7 + [1] * 6})
    result = analyze(frame, "y", firth=True)
    assert result.coefficients.odds_ratio["x[b]"] == pytest.approx((6.5 / 0.5) / (3.5 / 7.5))
    assert (result.method, result.intervals) == ("firth", "profile")
    assert result.findings[0].kind == "separation"
    assert "Firth" in result.description


@pytest.mark.parametrize("seed", range(4))
def test_estimates_intervals_and_tests(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(60), rng.normal(size=(60, 2)), np.arange(60) < 7])
    y = (rng.logistic(size=60) < X @ [0, 1, -1, 50]).astype(int)
    result = analyze(pd.DataFrame(X[:, 1:]).assign(y=y), "y", firth=True)
    top, table = minimize(lambda beta: -penalized(beta, X, y), np.zeros(4)), result.coefficients
    assert_allclose(table.estimate, top.x, atol=1e-4)
    p = expit(X @ top.x)
    assert_allclose(table.std_error**2, np.diag(np.linalg.inv((X.T * p * (1 - p)) @ X)), 1e-3)
    assert result.log_likelihood == pytest.approx(np.log(np.where(y, p, 1 - p)).sum(), 1e-5)
    for j, row in enumerate(table.itertuples()):
        values = (row.estimate_low, row.estimate_high, 0)
        lost = [2 * (-top.fun - best_with(X, y, j, value)) for value in values]
        assert_allclose(chi2.sf(lost, 1), [0.05, 0.05, row.p_value], rtol=1e-3)
    assert_allclose(result.column_tests().p_value, table.p_value.iloc[1:], rtol=1e-6)


def test_an_interval_reaches_a_ridge_that_no_multiple_of_the_estimate_leads_to():
    rng = np.random.default_rng(2)
    X = np.column_stack([np.ones(16), rng.normal(size=(16, 3))])
    y = (X.sum(axis=1) > 1).astype(int)
    table = analyze(pd.DataFrame(X[:, 1:]).assign(y=y), "y", firth=True).coefficients
    top = penalized(table.estimate.to_numpy(), X, y)
    starts = table.estimate.to_numpy() * rng.uniform(0, 5, (12, 1)) + 3 * rng.normal(size=(12, 4))
    for j, row in enumerate(table.itertuples()):
        for end in (row.estimate_low, row.estimate_high):
            best = max(best_with(X, y, j, end, np.delete(start, j)) for start in starts)
            assert 2 * (top - best) > chi2.isf(0.05, 1) - 0.05


def test_completely_separated_breast_cancer():
    data = load_breast_cancer(as_frame=True)
    result = analyze(data.frame, "target", firth=True)
    table = result.coefficients
    assert (table.estimate_low < table.estimate).all()
    assert (table.estimate < table.estimate_high).all()
    assert [finding.kind for finding in result.findings[:2]] == ["separation", "several_peaks"]
    X, y = np.column_stack([np.ones(569), data.data]), data.target.to_numpy()
    beta = table.estimate.to_numpy()
    for nudge in np.diag(table.std_error * 1e-5):
        assert abs(penalized(beta + nudge, X, y) - penalized(beta - nudge, X, y)) < 1e-7


def test_progress_rises_and_can_cancel(random_table):
    seen = []
    analyze(random_table(0), "y", firth=True, progress=seen.append)
    assert seen == sorted(seen) and len(set(seen)) > 5 and seen[-1] == 1

    def cancel(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        analyze(random_table(0), "y", firth=True, progress=cancel)


def test_a_far_row_does_not_trap_the_fit_on_a_low_peak():
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(size=80), 500)
    y = (rng.logistic(size=81) < 3 * x).astype(int)
    X = np.column_stack([np.ones(81), x])
    table = analyze(pd.DataFrame({"x": x, "y": y}), "y", firth=True).coefficients
    near_zero = [penalized(np.array([0, slope]), X, y) for slope in (0, 0.005, 0.02)]
    assert near_zero[0] < near_zero[1] > near_zero[2]  # the trap
    high = minimize(lambda beta: -penalized(beta, X, y), [0, 3])
    assert_allclose(table.estimate, high.x, atol=1e-4)
