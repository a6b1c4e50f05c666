"""Separation against a textbook linear program, and the estimates that survive it."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris

from logreg import analyze
from logreg.data.builtin import BUILT_IN, built_in
from logreg.inference import Remedy, separation

NUMBERS = ["estimate", "std_error"]


def finding(result):
    return next((each for each in result.findings if each.kind == "separation"), None)


def analyze_all(frame, **options):
    return analyze(frame, "y", features=frame.columns.drop("y"), categorical=[], **options)


def unbounded(X, y):
    """Which coefficients some separating direction moves, by two programs each."""
    coding = np.eye(y.max() + 1)[:, 1:]
    rows = np.column_stack([np.ones(len(y)), X])
    A = np.array([np.kron(k - coding[c], x) for x, c in zip(rows, y, strict=True) for k in coding])
    return [
        any(linprog(s * unit, A, np.zeros(len(A)), bounds=(-1, 1)).fun < -1e-7 for s in (-1, 1))
        for unit in np.eye(A.shape[1])
    ]


@pytest.mark.parametrize("seed", range(60))
def test_exactly_the_unbounded_estimates_are_blank(seed, monkeypatch):
    monkeypatch.setattr(separation, "BATCH", 0)  # so that the working set has to grow
    rng = np.random.default_rng(seed)
    rows, classes = rng.integers(15, 60), 2 + seed % 2
    X = np.column_stack([rng.integers(-2, 3, size=(rows, 2)), rng.random(rows) < 0.15])
    X[0, 2] = 1
    z = X @ rng.normal(size=(3, classes)) * rng.choice([0.5, 2])
    y = (z + rng.gumbel(size=z.shape)).argmax(axis=1)
    y[1 : classes + 1] = range(classes)
    result = analyze_all(pd.DataFrame(X).assign(y=y))
    expected = unbounded(X, y)
    assert result.coefficients.estimate.isna().tolist() == expected
    assert (finding(result) is not None) == any(expected)


def test_surviving_estimates_are_those_of_the_overlapping_rows(random_table):
    frame = random_table(0)
    frame.loc[frame.index[frame.y == 1][:9], "g"] = "z"
    result = analyze(frame, "y", features=["g", "a", "b", "c"], intervals="profile")
    rest = frame[frame.g != "z"]
    oracle = smf.logit("y ~ g + a + b + c", rest).fit(disp=0)
    assert result.coefficients.loc["g[z]"].isna().all()
    table = result.coefficients.drop("g[z]")
    assert_allclose(table[NUMBERS].T, [oracle.params, oracle.bse], rtol=1e-5)
    same = analyze(rest, "y", features=["g", "a", "b", "c"], intervals="profile")
    assert_allclose(table, same.coefficients, rtol=1e-4)
    assert result.log_likelihood == pytest.approx(oracle.llf)
    without = smf.logit("y ~ a + b + c", frame).fit(disp=0)
    assert result.column_tests().chi_square["g"] == pytest.approx(2 * (oracle.llf - without.llf))
    effects = result.marginal_effects.effect
    assert effects["a"] == pytest.approx(same.marginal_effects.effect["a"] * 391 / 400, rel=1e-5)
    assert np.isnan(effects["g[z]"])
    assert finding(result).columns == ("g",)
    assert "9 of 400" in finding(result).message and "“g[z]”" in finding(result).message
    assert finding(result).remedies[0] == Remedy("use_firth")


@pytest.mark.parametrize("rows", [200, 30_000])
def test_only_the_responsible_columns_are_named(rows):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 6)), columns=list("abcdef"))
    for y, columns in ((frame.c > 0.3, ("c",)), (frame.b > frame.e, ("b", "e"))):
        result = analyze_all(frame.assign(y=y))
        assert finding(result).columns == columns
        assert finding(result).message.startswith("Complete")
        assert result.coefficients.isna().all(axis=None)
        assert result.log_likelihood == 0


@pytest.mark.parametrize("rows", [100, 50_000])
def test_one_swapped_pair_is_not_separation(rows):
    y = np.arange(rows) >= rows // 2
    y[[rows // 2 - 1, rows // 2]] = True, False
    result = analyze_all(pd.DataFrame({"x": np.arange(rows), "y": y}))
    assert finding(result) is None
    middle = pd.DataFrame({"x": np.arange(-50, 50), "y": y[rows // 2 - 50 : rows // 2 + 50] * 1})
    oracle = smf.logit("y ~ x", middle).fit(disp=0)
    assert_allclose(result.coefficients.loc["x", NUMBERS], [oracle.params.x, oracle.bse.x], 1e-4)


@pytest.mark.parametrize("value", [1e3, 1e6, 1e9, 1e12])
def test_a_well_predicted_outlier_changes_nothing(challenger, value):
    challenger.loc[23] = value, 0
    result = analyze(challenger, "damage")
    assert finding(result) is None
    assert_allclose(result.coefficients.estimate, [15.0429, -0.232163], rtol=1e-5)
    assert_allclose(result.coefficients.std_error, [7.37864, 0.108237], rtol=1e-5)


def test_a_separated_class_leaves_the_others_comparable():
    iris = load_iris(as_frame=True)
    frame = iris.data.set_axis(list("abcd"), axis=1).assign(y=iris.target_names[iris.target])
    result = analyze(frame, "y", baseline="versicolor")
    assert "“setosa” perfectly apart" in finding(result).message
    assert len(finding(result).columns) == 1
    assert finding(result).remedies[0] == Remedy("use_penalty")
    assert result.coefficients.loc["setosa"].isna().all(axis=None)
    oracle = smf.logit("y ~ a + b + c + d", frame.assign(y=iris.target - 1)[50:]).fit(disp=0)
    table = result.coefficients.loc["virginica"]
    assert_allclose(table[NUMBERS].T, [oracle.params, oracle.bse], rtol=1e-5)


def test_every_column_named_for_breast_cancer_is_needed():
    frame = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"})
    columns = list(finding(analyze_all(frame)).columns)
    assert finding(analyze_all(frame[[*columns, "y"]])) is not None
    for spared in columns:
        assert finding(analyze_all(frame[[*columns, "y"]].drop(columns=spared))) is None


def test_three_columns_are_found_among_sixty():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 60)))
    result = analyze_all(frame.assign(y=frame[5] + frame[20] > frame[50]))
    assert finding(result).columns == (5, 20, 50)


def test_an_estimate_lost_in_rounding_is_blank():
    # The flag has both classes, so its estimate is finite, but x already settles both rows.
    x, y = [-2, -1, 0, 1, 2, 3, -400, 400], [0, 0, 1, 0, 1, 1, 0, 1]
    result = analyze_all(pd.DataFrame({"x": x, "flag": [0] * 6 + [1, 1], "y": y}))
    assert (result.findings[0].kind, result.findings[0].columns) == ("nearly_separated", ("flag",))
    assert result.coefficients.loc["flag"].isna().all()
    oracle = smf.logit("y ~ x", pd.DataFrame({"x": x[:6], "y": y[:6]})).fit(disp=0)
    assert_allclose(result.coefficients.loc["x", NUMBERS], [oracle.params.x, oracle.bse.x], 1e-5)


@pytest.mark.parametrize("name", BUILT_IN)
def test_starter_columns_have_a_finite_fit(name):
    data = built_in(name)
    result = analyze(
        data.frame,
        data.target,
        positive=data.positive or None,
        features=data.starters,
        categorical=data.categorical,
    )
    assert np.isfinite(result.coefficients).all(axis=None)
    assert finding(result) is None
