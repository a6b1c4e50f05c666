"""Findings other than separation, and odd input."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from logreg import analyze
from logreg.errors import InputError
from logreg.inference import Remedy


def only(result, kind):
    (found,) = (finding for finding in result.findings if finding.kind == kind)
    return found


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_collinear_and_constant_columns_are_dropped(challenger, dtype):
    celsius = ((challenger.fahrenheit - 32) * 5 / 9).astype(dtype)
    frame = challenger.assign(same=[0.1 + 0.2] * 11 + [0.3] * 12, celsius=celsius)
    result = analyze(frame, "damage", features=["same", "fahrenheit", "celsius"])
    assert_allclose(result.coefficients.estimate, [15.0429, -0.232163], rtol=1e-5)
    assert only(result, "collinear").columns == ("fahrenheit", "celsius")
    assert only(result, "constant").columns == ("same",)


def test_rounded_celsius_is_named_with_its_partner(challenger):
    frame = challenger.assign(celsius=((challenger.fahrenheit - 32) * 5 / 9).round(1))
    result = analyze(frame, "damage")
    assert result.coefficients.estimate["fahrenheit"] == pytest.approx(-5.63, abs=0.005)
    assert only(result, "nearly_collinear").columns == ("fahrenheit", "celsius")
    assert only(result, "nearly_collinear").remedies[0] == Remedy("drop_column", "celsius")


def test_sums_and_repeated_categories_name_their_sources(random_table):
    frame = random_table(0)
    result = analyze(frame.assign(total=frame.a + frame.c, again=frame.g + "!"), "y")
    assert [each.columns for each in result.findings] == [("a", "c", "total"), ("g", "again")]
    assert_allclose(result.coefficients, analyze(frame, "y").coefficients, rtol=1e-5)


def test_a_rare_reference_level_is_not_collinearity(random_table):
    frame = random_table(0, rows=5000)
    frame.loc[:9, ["g", "y"]] = [["a", 0], ["a", 1]] * 5
    assert not analyze(frame, "y").findings


def test_a_code_shared_by_two_columns_does_not_merge_them(random_table):
    frame = random_table(0)
    frame.loc[0, ["a", "b"]] = 999_999_999
    result = analyze(frame, "y")
    assert result.coefficients.estimate[["a", "b"]].notna().all()


def test_few_events(challenger):
    assert only(analyze(challenger, "damage"), "few_events").remedies == (Remedy("use_firth"),)
    assert not analyze(pd.concat([challenger] * 2), "damage").findings


@pytest.mark.parametrize("typo", [700, 999_999, 1e12])
def test_an_extreme_value_that_dominates(challenger, typo):
    challenger.loc[4, "fahrenheit"] = typo
    found = only(analyze(challenger, "damage"), "extreme_values")
    assert (found.columns, found.rows) == (("fahrenheit",), (4,))


@pytest.mark.parametrize("seed", range(10))
def test_a_long_tail_that_follows_the_model_is_left_in_peace(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(size=2000)
    assert not analyze(pd.DataFrame({"x": x, "y": rng.logistic(size=2000) < x / 3}), "y").findings


def test_rows_lost_are_counted_by_column(random_table):
    frame = random_table(0).astype({"y": float})
    frame.loc[:99, "a"], frame.loc[95:104, "b"], frame.loc[398:, "y"] = np.nan, np.inf, np.nan
    result = analyze(frame, "y")
    assert (result.rows_total, result.rows_without_target, result.rows_used) == (400, 2, 293)
    assert result.rows_lost.to_numpy().tolist() == [[100, 95], [10, 5]]
    assert only(result, "missing_rows").remedies == (Remedy("drop_column", "a"),)
    assert_allclose(result.coefficients, analyze(frame[105:398], "y").coefficients)


@pytest.mark.parametrize(
    ("gaps", "left_out", "rows_used"),
    [
        ({"a": range(200)}, (), 200),
        ({"a": range(201)}, ("a",), 400),
        ({"a": range(320), "b": range(300, 380)}, ("a",), 320),
        ({"a": range(150), "b": range(150, 290)}, ("a",), 260),
        ({"a": range(250), "g": range(100, 400)}, ("g", "a"), 400),
        (dict.fromkeys("abcg", range(300)), (), 100),
    ],
)
def test_the_default_columns_describe_half_of_the_rows(random_table, gaps, left_out, rows_used):
    frame = random_table(0)
    for name, rows in gaps.items():
        frame.loc[rows, name] = None
    result = analyze(frame, "y")
    assert result.features == [name for name in "abcg" if name not in left_out]
    assert result.rows_used == rows_used
    assert result.findings[0].kind == ("too_many_gaps" if left_out else "missing_rows")
    if left_out:
        assert result.findings[0].columns == left_out
        left = len(frame.dropna())
        assert (f"only {left} rows" if left else "no row at all") in result.findings[0].message


def test_given_columns_are_obeyed_and_their_cost_comes_before_separation(random_table):
    frame = random_table(0)
    frame.loc[12:, "a"] = np.nan
    frame.loc[:11, "b"] = frame.y
    result = analyze(frame, "y", features=["a", "b"])
    assert result.rows_used == 12
    assert [finding.kind for finding in result.findings[:2]] == ["missing_rows", "separation"]


def test_small_gaps_that_add_up_are_reported(random_table):
    frame = random_table(0)
    frame.loc[:29, "a"] = frame.loc[30:49, "b"] = frame.loc[50:69, "c"] = np.nan
    assert "360 rows instead of 330" in only(analyze(frame, "y"), "missing_rows").message


@pytest.mark.parametrize("low", [0, 1])
def test_a_binary_column_is_fitted_as_a_number_and_worded_as_two_levels(random_table, low):
    frame = random_table(0).assign(b=lambda frame: low + (frame.b > frame.b.median()))
    result = analyze(frame, "y", features=["a", "b"])
    oracle = smf.logit("y ~ a + b", frame).fit(disp=0)
    assert_allclose(result.coefficients.estimate, oracle.params, rtol=1e-6)
    assert result.terms.sentence["b"].startswith(f"Where “b” is “{low + 1}” and")
    assert f"as where it is “{low}”" in result.terms.sentence["b"]
    change = oracle.predict(frame.assign(b=low + 1)) - oracle.predict(frame.assign(b=low))
    assert result.marginal_effects.effect["b"] == pytest.approx(change.mean())


def test_a_refusal_says_that_classes_multiply_the_terms(random_table, monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_MODEL_COLUMNS", "12")
    with pytest.raises(InputError, match=r"3 classes .* 5 terms. That makes 15, .*positive class"):
        analyze(random_table(0, classes=4), "y")


def test_levels_and_classes_lost_with_their_rows(random_table):
    frame = random_table(0, classes=3)
    frame = frame.assign(a=frame.a.where((frame.g == "q") & (frame.y > 0)))
    result = analyze(frame, "y", features=list("abcg"))
    assert only(result, "constant").columns == ("g",)
    assert result.classes == ["y = 1", "y = 2"]
    assert "“y = 0”" in only(result, "missing_rows").message


def test_columns_left_out_by_default_are_reported(random_table):
    frame = random_table(0)
    result = analyze(frame.assign(id=range(400), echo=frame.y.map({0: "no", 1: "yes"})), "y")
    assert result.features == ["a", "b", "c", "g"]
    assert only(result, "leak").remedies == (Remedy("add_column", "echo"),)
    assert only(result, "left_out").columns == ("id",)


def test_a_tick_box_keeps_its_blank_rows(random_table):
    frame = random_table(0)
    result = analyze(frame.assign(g=frame.g.where(frame.g == "q")), "y")
    expected = analyze(frame.assign(g=frame.g == "q"), "y")
    assert_allclose(result.coefficients, expected.coefficients)


def test_a_true_or_false_target_models_true(challenger):
    result = analyze(challenger.assign(damage=challenger.damage == 0), "damage")
    assert result.positive is True
    assert result.coefficients.estimate["fahrenheit"] == pytest.approx(0.232163, rel=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_odd_column_names(random_table, classes):
    frame = random_table(0, classes=classes)
    result = analyze(frame.set_axis(["Intercept", ("x", 1), "0[q]", 0, 1], axis=1), 1)
    assert_allclose(result.coefficients, analyze(frame, "y").coefficients)
    assert result.coefficients.index.is_unique
    assert list(result.column_tests().index) == ["Intercept", ("x", 1), "0[q]", 0]
    assert "Intercept (column)" in str(result)


@pytest.mark.parametrize("firth", [False, True])
def test_no_features_gives_the_overall_odds(challenger, firth):
    result = analyze(challenger, "damage", features=[], firth=firth)
    odds = 7.5 / 16.5 if firth else 7 / 16
    assert result.coefficients.odds_ratio.tolist() == pytest.approx([odds])
    assert result.marginal_effects.empty and result.variance_inflation.empty
    assert result.column_tests().empty
    assert result.influence.leverage.sum() == pytest.approx(1)
    assert result.statistics.df == 0


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, {"features": ["a", "nope"]}, "no column “nope”"),
        (None, {"categorical": ["nope"]}, "no column “nope”"),
        (None, {"features": ["y"]}, "is the target"),
        (None, {"reference": {"a": 1}}, "not a category"),
        (None, {"reference": {"g": "z"}}, "levels are “p”, “q” and “r”"),
        (None, {"baseline": 7}, "the class “7”"),
        (None, {"baseline": 0, "positive": 1}, "three or more"),
        (None, {"firth": True}, "for two classes"),
        (None, {"intervals": "exact"}, "'wald' or 'profile'"),
        (None, {"categorical": ["a"]}, "“a” alone has 400 levels"),
        (lambda frame: frame.drop(columns="y"), {}, "no column “y”"),
        (lambda frame: frame.to_numpy(), {}, "DataFrame"),
        (lambda frame: frame[:0], {}, "empty"),
        (lambda frame: frame.rename(columns={"b": "a"}), {}, "Several columns"),
        (lambda frame: frame.assign(a=np.nan), {"features": ["a"]}, "No row is complete"),
        (lambda frame: frame.assign(a=frame.a[frame.y == 1]), {"features": "a"}, "one class"),
    ],
)
def test_bad_input_gets_a_plain_message(random_table, change, options, message):
    frame = random_table(0, classes=3)
    with pytest.raises(InputError, match=message):
        analyze(change(frame) if change else frame, "y", **options)


def test_python_objects_are_read_for_what_they_are(random_table):
    frame = random_table(0).assign(b=lambda frame: frame.b > frame.b.median())
    boxed = frame.astype(object)
    boxed.loc[0, ["a", "b"]] = None
    result = analyze(boxed, "y", features=["a", "b"], categorical=[])
    expected = analyze(frame[1:], "y", features=["a", "b"], categorical=[])
    assert_allclose(result.coefficients, expected.coefficients)


def test_measurements_that_pandas_read_as_text_are_numbers_by_default(random_table):
    frame = random_table(0)
    spelt = frame.assign(a=[" ", *frame.a[1:].astype(str)])
    result, expected = analyze(spelt, "y"), analyze(frame[1:], "y")
    assert result.categorical == expected.categorical
    assert_allclose(result.coefficients, expected.coefficients)
