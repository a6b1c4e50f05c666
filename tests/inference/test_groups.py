"""Cluster-robust errors against statsmodels, and how often intervals hold the truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from benchmarks.intervals import coverage, doses, visits
from logreg import analyze


@pytest.mark.parametrize("classes", [2, 3])
def test_errors_and_tests_are_the_sandwichs(random_table, classes):
    frame = random_table(2, classes=classes).assign(id=np.arange(400) // 5)
    result = analyze(frame, "y ~ g + a + b", group="id")
    oracle = smf.mnlogit("y ~ g + a + b", frame).fit(disp=0)
    sums = (
        pd.DataFrame(oracle.model.score_obs(np.ravel(oracle.params, "F"))).groupby(frame.id).sum()
    )
    moves = sums.to_numpy() @ np.asarray(oracle.cov_params())
    covariance = moves.T @ moves * 80 / 79
    assert_allclose(result.coefficients.std_error, np.sqrt(np.diag(covariance)), rtol=1e-5)
    own = [5 * k + j for k in range(classes - 1) for j in (1, 2)]
    estimate = np.ravel(oracle.params, "F")[own]
    wald = estimate @ np.linalg.solve(covariance[np.ix_(own, own)], estimate)
    assert result.column_tests().chi_square["g"] == pytest.approx(wald, rel=1e-5)
    assert "cluster-robust, for 80 groups" in result.description


def test_marginal_effects_use_the_robust_errors(random_table):
    frame = random_table(2).assign(id=np.arange(400) // 5)
    options = {"groups": frame.id, "use_correction": False}
    oracle = smf.logit("y ~ a + b", frame).fit(disp=0, cov_type="cluster", cov_kwds=options)
    errors = analyze(frame, "y ~ a + b", group="id").marginal_effects.std_error
    assert_allclose(errors, oracle.get_margeff().margeff_se * np.sqrt(80 / 79), rtol=1e-4)


@pytest.mark.parametrize("options", [{}, {"intervals": "profile"}, {"firth": True}])
def test_copying_every_row_adds_no_certainty(random_table, options):
    frame = random_table(3, rows=600).assign(id=range(600))
    once = analyze(frame, "y ~ a + g", group=False, **options)
    often = analyze(pd.concat([frame] * 9), "y ~ a + g", group="id", **options)
    widths = [r.coefficients.estimate_high - r.coefficients.estimate_low for r in (once, often)]
    assert_allclose(*widths, rtol=0.1)
    assert_allclose(*(r.column_tests().chi_square["g"] for r in (once, often)), rtol=0.1)
    assert_allclose(once.validation().optimism, often.validation().optimism, atol=0.02)


def test_separated_rows_do_not_pass_for_precision_under_firth(random_table):
    frame = random_table(0).assign(id=np.arange(400) // 2)
    frame.loc[frame.index[frame.y == 1][:9], "g"] = "z"
    apart, grouped = (analyze(frame, "y ~ g", firth=True, group=g) for g in (False, "id"))
    assert (grouped.coefficients.std_error >= apart.coefficients.std_error * (1 - 1e-9)).all()


def test_too_few_groups_are_named(random_table):
    frame = random_table(0).assign(site=np.arange(400) % 3, id=np.arange(400) // 8)
    result = analyze(frame, "y ~ a + b + c", group="site")
    assert "only 3 groups" in result.findings[0].message
    assert np.isnan(result.statistics.p_value)
    result = analyze(frame.assign(g=frame.g.where(frame.id > 1, "z")), "y ~ g", group="id")
    assert "Fewer than 5 groups have “g[z]”" in result.findings[0].message


@pytest.mark.parametrize(
    ("table", "options", "low", "high"),
    [
        (doses, {"trials": "n"}, 0.92, 0.98),
        (visits, {"group": "person"}, 0.92, 0.98),
        (visits, {"group": False}, 0.65, 0.85),
    ],
)
def test_coverage(table, options, low, high):
    assert low < coverage(table, 300, **options) < high
