import numpy as np
import pytest

from logreg.core.exact.cholesky import Factor


@pytest.mark.parametrize("seed", range(3))
def test_a_factor_follows_parameters_in_and_out(seed):
    rng = np.random.default_rng(seed)
    units = 10 ** rng.uniform(-4, 4, 200)
    X = rng.normal(size=(400, 200)) * units
    hessian, ridge, wanted = X.T @ X, units**2, rng.random(200) < 0.8
    factor = Factor.of(hessian, ridge, np.flatnonzero(wanted))
    amended = 0
    for _ in range(20):
        wanted = wanted ^ (rng.random(200) < 0.04)
        factor, vector = factor.covering(wanted), rng.normal(size=200) * units
        amended += len(factor.parameters) > wanted.sum()
        expected = np.zeros(200)
        part = (hessian + np.diag(ridge))[np.ix_(wanted, wanted)]
        expected[wanted] = np.linalg.solve(part, vector[wanted])
        np.testing.assert_allclose(factor.solve(vector) * units, expected * units, atol=1e-10)
    assert 10 < amended < 20
