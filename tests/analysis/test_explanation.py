import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.outliers_influence import variance_inflation_factor

from logreg.analysis.explanation import (
    Explanation,
    case_of,
    effect_of,
    original_theta,
    standardized_theta,
    strongest_columns,
)
from logreg.charts.explanation import effect_chart, final_weights_chart, waterfall_chart
from logreg.core import probabilities, scores
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.experiment import run_experiment
from logreg.model.specification import Specification
from logreg.settings import Settings


def solved(dataset, **settings):
    return run_experiment(dataset, Settings(solver="exact", **settings))


@pytest.fixture(scope="module")
def messy():
    rng = np.random.default_rng(0)
    dose = rng.normal(50, 10, 400)
    ward = rng.choice(["a", "b", "c", None], 400)
    ward[:3] = ["x", "y", "z"]
    ill = rng.logistic(size=400) < (dose - 50) / 10 + (ward == "b")
    dose[::9] = np.nan
    frame = pd.DataFrame({"dose": dose, "ward": ward, "site": "same", "ill": ill})
    features = ("dose", "ward", "site")
    return Dataset("messy", frame, Specification.of("ill", features, features[1:]))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("name", ["penguins", "iris", "messy"])
def test_the_pushes_add_up_to_scikit_learns_prediction(name, standardize, messy):
    run = solved(messy if name == "messy" else built_in(name), standardize=standardize)
    train, test = run.design.train, run.design.test
    oracle = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(train.X, train.y)
    average = oracle.predict_proba(train.X.mean(axis=0)[None])[0]
    for row, expected in zip(test.rows, oracle.predict_proba(test.X), strict=True):
        why = Explanation.of(run, case_of(run, row))
        np.testing.assert_allclose(why.start + why.contributions.sum(axis=0), why.end, atol=1e-10)
        np.testing.assert_allclose(why.probabilities, [average, expected], atol=1e-4)


def test_the_waterfall_ends_at_the_rows_log_odds_when_columns_are_pooled():
    run = solved(built_in("breast_cancer"))
    why = Explanation.of(run, case_of(run, run.design.test.rows[3]))
    _, down, up, ends = waterfall_chart(why, *why.class_and_rival()).figure["data"]
    assert len(down["x"] + up["x"]) == 13
    assert ends["x"][0] + sum(down["x"] + up["x"]) == pytest.approx(ends["x"][1])
    assert ends["x"][1] == pytest.approx(
        logit(probabilities(scores(run.design.test.X, run.trace.theta))[3])
    )


@pytest.mark.parametrize("code", [None, 0, 1, 2])
def test_with_three_classes_the_printed_ends_follow_from_the_bars(code):
    run = solved(built_in("wine"))
    for row in (0, 83, 150):
        why = Explanation.of(run, case_of(run, row))
        _, down, up, ends = waterfall_chart(why, *why.class_and_rival(code)).figure["data"]
        levels = ends["x"][0] + np.array([0, sum(down["x"] + up["x"])])
        printed = [float(re.search(r"[\d.]+(?=%)", label)[0]) for label in ends["text"]]
        assert printed == pytest.approx(100 * expit(levels), abs=0.1)


def test_original_weights_and_the_effect_curve_are_the_published_challenger_fit():
    run = solved(built_in("challenger"), lam=0)
    np.testing.assert_allclose(original_theta(run), [-0.2322, 15.043], rtol=1e-3)
    effect = effect_of(run, "temperature (°F)")
    assert (effect.values[0], effect.values[-1]) == (53, 81)
    expected = 15.0429 - 0.232163 * np.array(effect.values)
    np.testing.assert_allclose(logit(effect.probabilities[:, 1]), expected, atol=1e-3)


def test_unpenalized_weights_do_not_depend_on_standardizing():
    scaled, raw = (solved(built_in("penguins"), lam=0, standardize=on) for on in (True, False))
    np.testing.assert_allclose(standardized_theta(raw), scaled.trace.theta, atol=1e-3)
    np.testing.assert_allclose(original_theta(scaled), raw.trace.theta, rtol=1e-3)


@pytest.mark.parametrize("name", [*BUILT_IN, "messy"])
def test_every_chart_is_valid(name, messy, valid_chart):
    run = solved(messy if name == "messy" else built_in(name))
    why = Explanation.of(run, case_of(run, 0))
    valid_chart(waterfall_chart(why, *why.class_and_rival()))
    valid_chart(final_weights_chart(run, standardized=False))
    for column in strongest_columns(run)[:6]:
        valid_chart(effect_chart(effect_of(run, column), run.design.classes))


def test_an_effect_is_entangled_where_statsmodels_finds_an_inflation_over_100():
    run = run_experiment(built_in("breast_cancer"), Settings())
    X = np.column_stack([run.design.train.X, np.ones(455)])
    inflated = [variance_inflation_factor(X, place) > 100 for place in range(30)]
    assert 0 < sum(inflated) < 30
    effects = [effect_of(run, name) for name in run.dataset.features]
    assert [effect.collinear for effect in effects] == inflated
    assert ["mislead" in effect_chart(e, run.design.classes).note for e in effects] == inflated
