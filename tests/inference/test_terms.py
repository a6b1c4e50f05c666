"""Curves and interactions, against statsmodels with patsy."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from patsy import build_design_matrices

from logreg import analyze
from logreg.errors import InputError

OURS = "y ~ ns(a, 3) * g + log(b) + poly(c, 2) + b:flag"
THEIRS = "y ~ cr(a, knots=k, constraints='center') * g + np.log(b) + c + I(c**2) + b:flag"


@pytest.fixture
def shaped(random_table):
    def make(classes):
        frame = random_table(7, rows=900, classes=classes)
        frame = frame.assign(b=np.exp(frame.b / frame.b.std()), flag=np.arange(900) % 2)
        k = np.quantile(frame.a, [1 / 3, 2 / 3])  # noqa: F841 (patsy reads it)
        oracle = smf.mnlogit(THEIRS, frame).fit(disp=0)
        return frame, analyze(frame, OURS), oracle

    return make


def matrix(oracle, frame):
    data = oracle.model.data
    info = getattr(data, "model_spec", None) or data.design_info
    return np.asarray(build_design_matrices([info], frame)[0])


@pytest.mark.parametrize("classes", [2, 3])
def test_marginal_effects_vary_the_raw_column(shaped, classes):
    frame, result, oracle = shaped(classes)
    assert result.log_likelihood == pytest.approx(oracle.llf)
    nudges = {"a": frame.a.std() / 1e4, "b": frame.b / 1e4, "c": frame.c.std() / 1e4}
    pairs = {
        **{x: ({x: frame[x] + h}, {x: frame[x] - h}, 2 * h) for x, h in nudges.items()},
        "g[r]": ({"g": "r"}, {"g": "p"}, 1),
        "flag": ({"flag": 1}, {"flag": 0}, 1),
    }
    estimates = np.ravel(oracle.params, "F")
    for name, (above, below, step) in pairs.items():
        high, low = (matrix(oracle, frame.assign(**side)) for side in (above, below))

        def effect(flat, high=high, low=low, step=step):
            p = [
                oracle.model.predict(flat.reshape(-1, classes - 1, order="F"), X)
                for X in (high, low)
            ]
            return np.mean((p[0] - p[1])[:, -1] / step)

        slope = sm.tools.numdiff.approx_fprime(estimates, effect, 1e-6, centered=True)
        error = np.sqrt(slope @ np.asarray(oracle.cov_params()) @ slope)
        row = result.marginal_effects.loc[name if classes == 2 else ("y = 2", name)]
        assert_allclose([row.effect, row.std_error], [effect(estimates), error], rtol=2e-3)


def test_a_curve_has_the_interval_of_its_contrasts(shaped):
    frame, result, oracle = shaped(2)
    curve = result.curve("a")
    assert set(curve["where"]) == {"g is p", "g is q", "g is r"}
    curve = curve[curve["where"] == "g is q"]
    rows = frame.iloc[[0] * len(curve)].assign(g="q")
    change = matrix(oracle, rows.assign(a=curve.value.to_numpy()))
    change = change - matrix(oracle, rows.assign(a=curve.reference.to_numpy()))
    assert_allclose(curve.estimate, change @ np.ravel(oracle.params), atol=1e-5)
    errors = np.sqrt(np.diag(change @ np.asarray(oracle.cov_params()) @ change.T))
    assert_allclose(curve.std_error, errors, atol=1e-5)


def test_no_part_of_a_curve_is_called_an_odds_ratio(shaped):
    _, result, _ = shaped(2)
    parts = result.coefficients.index.str.contains(r"ns\(|poly\(")
    assert result.coefficients[["odds_ratio", "ci_low", "ci_high"]][parts].isna().all(axis=None)
    assert not result.terms.sentence[parts].str.contains("times as high").any()
    assert not result.odds_ratios.index.str.contains(r"ns\(|poly\(").any()
    assert "g[q] where a is" in str(result)


def test_an_effect_in_each_group_is_that_groups_own(random_table):
    frame = random_table(1, rows=600).assign(sex=np.tile(["female", "male"], 300))
    result = analyze(frame, "y ~ sex * g", intervals="profile")
    for level, rows in frame.groupby("g"):
        alone = analyze(rows, "y ~ sex", intervals="profile").coefficients.loc["sex[male]"]
        row = result.odds_ratios.loc[f"sex[male] where g is {level}"]
        assert_allclose(row[alone.index].astype(float), alone, rtol=1e-4)
    assert result.terms.sentence["sex[male]"].startswith("Among rows in which “g” is “p”, where")


def test_a_combination_that_no_row_has_gets_no_effect(random_table):
    frame = random_table(1, rows=600).assign(sex=np.tile(["female", "male"], 300))
    for absent in ("p", "r"):
        result = analyze(frame[(frame.g != absent) | (frame.sex == "female")], "y ~ sex * g")
        effects = result.odds_ratios.query("column == 'sex'").estimate
        assert effects.isna().tolist() == [level == absent for level in "pqr"]
        assert np.isnan(result.marginal_effects.effect["sex[male]"])
        assert "Some combinations of “sex” and “g”" in result.findings[-1].message


def test_crude_odds_ratios_are_on_the_same_rows(random_table):
    frame = random_table(2)
    frame.loc[:59, "a"] = np.nan
    table, rows = analyze(frame, "y ~ a + g").crude_and_adjusted(), frame[60:]
    crude = [smf.logit(f"y ~ {name}", rows).fit(disp=0) for name in "ag"]
    assert_allclose(table.crude_estimate, pd.concat(fit.params[1:] for fit in crude), rtol=1e-5)
    assert_allclose(table.crude_p_value, pd.concat(fit.pvalues[1:] for fit in crude), rtol=1e-3)
    sizes = rows.groupby("g").y.agg(["size", "sum"])
    assert table.loc["g[r]", ["cases", "events"]].tolist() == sizes.loc["r"].tolist()
    assert table.loc["g[r]", ["reference_cases", "reference_events"]].tolist() == list(
        sizes.loc["p"]
    )
    assert table.cases["a"] == 340


def test_a_dot_is_the_default_columns(random_table):
    frame = random_table(0).assign(id=range(400), rare=np.where(np.arange(400) < 40, 1.5, np.nan))
    frame.loc[:19, "rare"] = np.linspace(2, 3, 20)
    result = analyze(frame, "y ~ . - c")
    assert result.features == ["a", "b", "g"]
    assert [each.columns for each in result.findings] == [("rare",), ("id",)]
    with pytest.raises(InputError, match="names its own columns"):
        analyze(frame, "y ~ a", features=["a"])


@pytest.mark.parametrize("spelling", ["seconds", "milliseconds", "dates"])
def test_two_timestamps_a_moment_apart_are_not_collinear(spelling):
    rng = np.random.default_rng(0)
    sent, wait = rng.integers(3 * 10**10, size=3000) + 17 * 10**11, rng.integers(600, size=3000)
    y = (rng.logistic(size=3000) < (wait - 300) / 100).astype(int)
    spell = {
        "seconds": lambda ms: ms / 1000,
        "milliseconds": lambda ms: ms,
        "dates": lambda ms: pd.to_datetime(ms, unit="ms"),
    }[spelling]
    frame = pd.DataFrame({"sent": spell(sent), "seen": spell(sent + wait), "y": y})
    result = analyze(frame, "y ~ sent + seen")
    oracle = sm.Logit(y, sm.add_constant(np.column_stack([sent / 1e10, wait]))).fit(disp=0)
    assert result.log_likelihood == pytest.approx(oracle.llf, rel=1e-6)
    (finding,) = result.findings
    assert "what sets them apart goes with the outcome" in finding.message


@pytest.mark.parametrize("write", ["{:.6f}", "{:.8g}", "{:.15g}"])
def test_a_rounded_conversion_is_still_collinear(challenger, write):
    celsius = ((challenger.fahrenheit - 32) / 1.8).map(write.format).astype(float)
    result = analyze(challenger.assign(celsius=celsius), "damage ~ fahrenheit + celsius")
    assert result.findings[-1].kind == "collinear"


def test_an_ordered_category_keeps_its_order(random_table):
    frame = random_table(0)
    result = analyze(frame.assign(g=pd.Categorical(frame.g, list("rpq"), ordered=True)), "y ~ g")
    assert result.levels == {"g": ["r", "p", "q"]}
    assert list(result.coefficients.index) == ["Intercept", "g[p]", "g[q]"]


def test_the_readers_notes_are_findings(random_table):
    frame = random_table(0)
    frame.attrs["notes"] = ["A total row was dropped."]
    (finding,) = analyze(frame, "y").findings
    assert (finding.kind, finding.message) == ("reading", "A total row was dropped.")


def test_it_prints_on_a_cp1252_console(random_table):
    result = analyze(random_table(0).rename(columns={"a": "доза"}), "y")
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    with contextlib.redirect_stdout(console):
        print(result)
    assert b"chi-square(5)" in console.buffer.getvalue()
    assert "доза" in repr(result)


def test_a_later_edit_of_the_table_changes_nothing(random_table):
    frame = random_table(0)
    expected = analyze(frame.copy(), "y ~ ns(a, 3)").marginal_effects
    result = analyze(frame, "y ~ ns(a, 3)")
    frame.loc[:, "a"] = 0.0
    assert_allclose(result.marginal_effects, expected)


def test_no_group_is_read_beyond_its_own_values(random_table):
    frame = random_table(7, rows=900)
    frame["a"] = frame.a / frame.a.std() + 4 * (frame.g == "r")
    result, ranges = analyze(frame, "y ~ ns(a, 2) * g"), frame.groupby("g").a.agg(["min", "max"])
    for where, curve in result.curve("a").groupby("where"):
        assert curve.value.between(*ranges.loc[where[-1]]).all()
    compared = result.odds_ratios.query("level == 'r'")["where"].str.removeprefix("a is ")
    assert len(compared) < 3
    assert compared.astype(float).between(ranges["min"]["r"], ranges["max"]["p"]).all()
