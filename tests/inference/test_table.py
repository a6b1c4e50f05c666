"""The table and its extras against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from scipy.stats import chi2
from statsmodels.stats.outliers_influence import variance_inflation_factor

from logreg import analyze

FORMULA = "y ~ g + a + b + c"
FEATURES = ["g", "a", "b", "c"]


def glm(formula, frame):
    return smf.glm(formula, frame, family=sm.families.Binomial()).fit(tol=1e-13)


def assert_same_table(result, oracle):
    table = result.coefficients
    assert_allclose(table.estimate, np.ravel(oracle.params, "F"), rtol=1e-5, atol=1e-8)
    assert_allclose(table.std_error, np.ravel(oracle.bse, "F"), rtol=1e-5)
    assert_allclose(table.p_value, np.ravel(oracle.pvalues, "F"), rtol=1e-3)
    assert_allclose(table[["ci_low", "ci_high"]], np.exp(oracle.conf_int()), rtol=1e-4)
    assert_allclose(table.odds_ratio, np.exp(table.estimate))
    mine = result.statistics
    assert_allclose(
        [result.log_likelihood, mine.aic, mine.bic, mine.chi_square, mine.df, mine.mcfadden],
        [oracle.llf, oracle.aic, oracle.bic, oracle.llr, oracle.df_model, oracle.prsquared],
        rtol=1e-5,
    )
    assert_allclose(mine.p_value, oracle.llr_pvalue, rtol=1e-3)


@pytest.mark.parametrize(
    ("name", "target", "features", "model"),
    [
        ("spector", "GRADE", ["GPA", "TUCE", "PSI"], smf.logit),
        ("anes96", "vote", ["popul", "TVnews", "selfLR", "age", "educ", "income"], smf.logit),
        ("anes96", "PID", ["logpopul", "selfLR", "age", "educ", "income"], smf.mnlogit),
    ],
)
def test_bundled_data(name, target, features, model):
    frame = getattr(sm.datasets, name).load_pandas().data
    oracle = model(f"{target} ~ {' + '.join(features)}", frame).fit(disp=0)
    assert_same_table(analyze(frame, target, features=features, categorical=[]), oracle)


@pytest.mark.parametrize("seed", range(12))
def test_random_designs(random_table, seed):
    classes = 2 + seed % 3
    frame = random_table(seed, rows=300 * (1 + seed), classes=classes)
    oracle = (smf.logit if classes == 2 else smf.mnlogit)(FORMULA, frame).fit(disp=0)
    result = analyze(frame, "y", features=FEATURES)
    assert_same_table(result, oracle)
    assert {finding.kind for finding in result.findings} <= {"few_events"}


def test_reference_and_baseline(random_table):
    frame = random_table(0, classes=3)
    result = analyze(frame, "y", features=FEATURES, reference={"g": "r"}, baseline=2)
    moved = frame.assign(y=(frame.y + 1) % 3)
    oracle = smf.mnlogit("y ~ C(g, Treatment('r')) + a + b + c", moved).fit(disp=0)
    assert_same_table(result, oracle)
    assert (result.baseline, result.reference) == ("y = 2", {"g": "r"})
    sentence = result.terms.sentence["y = 0", "g[p]"]
    assert "“y = 0” rather than “y = 2”" in sentence and "as where it is “r”" in sentence


def test_challenger_intervals_are_those_of_r(challenger):
    for intervals, ends in {"wald": [0.641, 0.980], "profile": [0.597, 0.941]}.items():
        result = analyze(challenger, "damage", intervals=intervals)
        row = result.coefficients.loc["fahrenheit"]
        assert_allclose([row.estimate, row.ci_low, row.ci_high], [-0.2322, *ends], atol=5e-4)
        assert intervals in result.description.lower()


@pytest.mark.parametrize("seed", range(3))
def test_profile_intervals_match_refits_with_an_offset(random_table, seed):
    frame = random_table(seed, rows=50)
    full = glm(FORMULA, frame)
    X, table = full.model.exog, analyze(frame, "y", features=FEATURES, intervals="profile")
    for j, row in enumerate(table.coefficients.itertuples()):

        def excess(value, j=j):
            held = sm.GLM(frame.y, np.delete(X, j, 1), sm.families.Binomial(), value * X[:, j])
            return held.fit().deviance - full.deviance - chi2.ppf(0.95, 1)

        ends = [brentq(excess, row.estimate, row.estimate + k * row.std_error) for k in (-4, 4)]
        assert_allclose([row.estimate_low, row.estimate_high], ends, atol=1e-4 * row.std_error)


def test_r_squared_on_many_rows(random_table):
    frame = random_table(1, rows=5000)
    oracle, mine = glm(FORMULA, frame), analyze(frame, "y").statistics
    cox_snell, p = oracle.pseudo_rsquared("cs"), oracle.fittedvalues
    assert_allclose(
        [mine.deviance, mine.null_deviance, mine.cox_snell, mine.nagelkerke, mine.tjur],
        [
            oracle.deviance,
            oracle.null_deviance,
            cox_snell,
            cox_snell / (1 - np.exp(-oracle.null_deviance / 5000)),
            p.groupby(frame.y).mean().diff()[1],
        ],
        rtol=1e-6,
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_column_tests(random_table, classes):
    frame = random_table(2, classes=classes)
    full = smf.mnlogit(FORMULA, frame).fit(disp=0)
    for column, row in analyze(frame, "y").column_tests().iterrows():
        less = smf.mnlogit(f"{FORMULA} - {column}", frame).fit(disp=0)
        gap, df = 2 * (full.llf - less.llf), full.df_model - less.df_model
        assert_allclose(row, [gap, df, chi2.sf(gap, df)], rtol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_marginal_effects_match_finite_differences(random_table, classes):
    frame = random_table(3, classes=classes)
    oracle = smf.mnlogit(FORMULA, frame).fit(disp=0)
    X, estimates = oracle.model.exog, np.ravel(oracle.params, "F")

    def effects(flat):
        def mean(X):
            return oracle.model.predict(flat.reshape(6, -1, order="F"), X).mean(axis=0)

        unit, reference = np.eye(6), X * [1, 0, 0, 1, 1, 1]
        levels = [mean(reference + unit[j]) - mean(reference) for j in (1, 2)]
        slopes = [(mean(X + unit[j] / 1e3) - mean(X - unit[j] / 1e3)) * 500 for j in (3, 4, 5)]
        return np.array(levels + slopes).T[int(classes == 2) :].ravel()

    jacobian = sm.tools.numdiff.approx_fprime(estimates, effects, 1e-5, centered=True)
    errors = np.sqrt(np.diag(jacobian @ np.asarray(oracle.cov_params()) @ jacobian.T))
    mine = analyze(frame, "y", features=FEATURES).marginal_effects
    assert_allclose(mine.effect, effects(estimates), rtol=1e-4)
    assert_allclose(mine.std_error, errors, rtol=1e-3)


def test_influence(random_table):
    frame = random_table(4).set_axis(range(1000, 1400))
    oracle, mine = glm(FORMULA, frame).get_influence(), analyze(frame, "y").influence
    assert mine.cooks_distance.is_monotonic_decreasing
    assert_allclose(mine.leverage[frame.index], oracle.hat_matrix_diag, rtol=1e-4)
    assert_allclose(mine.cooks_distance[frame.index], oracle.cooks_distance[0], rtol=1e-4)


def test_multinomial_influence_foretells_a_refit(random_table):
    frame = random_table(4, classes=3)
    mine, full = analyze(frame, "y").influence, smf.mnlogit(FORMULA, frame).fit(disp=0)
    less = smf.mnlogit(FORMULA, frame.drop(mine.index[0])).fit(disp=0)
    change = np.ravel(full.params - less.params, "F")
    distance = change @ np.linalg.solve(full.cov_params(), change) / 12
    assert mine.cooks_distance.iloc[0] == pytest.approx(distance, rel=0.1)
    assert mine.leverage.sum() == pytest.approx(12)


def test_variance_inflation(random_table):
    frame = random_table(5)
    R = np.asarray(glm(FORMULA, frame).cov_params())[1:, 1:]
    mine = analyze(frame, "y").variance_inflation
    for column, own in {"g": [0, 1], "a": [2], "c": [4]}.items():
        rest = np.delete(np.delete(R, own, 0), own, 1)
        expected = np.linalg.det(R[np.ix_(own, own)]) * np.linalg.det(rest) / np.linalg.det(R)
        assert mine.vif[column] == pytest.approx(expected, rel=1e-5)
    frame = random_table(5, classes=3).drop(columns="g")
    X = sm.add_constant(frame[["a", "b", "c"]]).to_numpy()
    expected = [variance_inflation_factor(X, j) for j in (1, 2, 3)]
    assert_allclose(analyze(frame, "y").variance_inflation.vif, expected)


@pytest.mark.parametrize("factor", [1e9, 1e-9, 1e200, 1e-200])
def test_rescaling_changes_only_its_own_coefficient(random_table, factor):
    frame = random_table(6)
    before = analyze(frame, "y").coefficients[["estimate", "std_error"]]
    result = analyze(frame.assign(b=frame.b * factor), "y", features=list("abcg"), categorical=[])
    before.loc["b"] /= factor
    assert_allclose(result.coefficients[before.columns], before, rtol=1e-6)
    assert not result.findings
    sentence = result.terms.sentence["b"]
    assert "inf" not in sentence and "are 1 times" not in sentence


def test_a_cubic_in_years_keeps_its_digits():
    rng = np.random.default_rng(0)
    t = rng.integers(-15, 16, size=2000)
    y = (rng.logistic(size=2000) < t / 10 - (t / 15) ** 3).astype(int)
    centred, raw = (
        analyze(pd.DataFrame({1: x, 2: x**2, 3: x**3, "y": y}), "y") for x in (t, t + 2000.0)
    )
    assert_allclose(raw.coefficients.loc[3], centred.coefficients.loc[3], rtol=1e-5)
    assert_allclose(raw.column_tests().loc[3], centred.column_tests().loc[3], rtol=1e-5)


def test_sentences_and_summary(challenger):
    result = analyze(challenger, "damage")
    assert result.terms.sentence["fahrenheit"] == (
        "Where “fahrenheit” is 1 higher, the odds of “damage = 1” are 0.793 times as high "
        "(95% interval 0.641 to 0.980)."
    )
    for part in ("all 23 rows", "-0.2322", "AIC 24.32", "only 7 rows"):
        assert part in " ".join(str(result).split())
