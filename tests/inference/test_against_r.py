"""Against the figures that R's glm, sandwich and rms gave, from r_figures.R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from logreg import analyze

R = json.loads(Path(__file__).with_name("r_figures.json").read_text())
PLAIN = "vote ~ selfLR + age + C(school)"
CURVED = "vote ~ ns(age, 4) + selfLR * C(school)"


@pytest.fixture
def voters():
    frame = sm.datasets.anes96.load_pandas().data
    school = pd.cut(frame.educ, [0, 3, 5, 7], labels=False) + 1
    return frame.assign(school=school, place=frame.popul, n=1 + frame.TVnews)


def assert_same(result, expected):
    for name in ("estimate", "std_error"):
        assert_allclose(result.coefficients[name], expected[name], rtol=1e-5, atol=1e-7)


def test_splines_polynomials_logs_and_interactions(voters):
    result = analyze(voters, "vote ~ ns(age, 4) + poly(income, 2) + log(n) + selfLR * C(school)")
    assert_same(result, R["shaped"])
    whole = result.column_tests().loc[["age", "selfLR", "school"]]
    assert_allclose(whole.chi_square, R["whole_columns"], rtol=1e-6)
    assert whole.df.tolist() == [4, 3, 4]
    departures = result.term_tests().loc[["ns(age, 4)", "selfLR:school"]]
    assert_allclose(departures.chi_square, R["departures"], rtol=1e-6)
    assert departures.df.tolist() == [3, 2]


def test_counts_are_glms_weights(voters):
    result = analyze(voters, PLAIN, count="n", intervals="profile")
    assert_same(result, R["counted"])
    assert result.statistics.deviance == pytest.approx(R["counted"]["deviance"])
    ends = result.coefficients[["estimate_low", "estimate_high"]]
    assert_allclose(ends, R["counted_profile"], atol=2e-5)


def test_groups_give_the_errors_of_sandwich_and_the_tests_of_rms(voters):
    assert_same(analyze(voters, PLAIN, group="place"), R["grouped"])
    result = analyze(voters, CURVED, group="place")
    whole, departures = result.column_tests().chi_square, result.term_tests().chi_square
    found = [whole["age"], whole["selfLR"], departures["ns(age, 4)"], result.statistics.chi_square]
    assert_allclose(found, R["robust_tests"], rtol=1e-5)


def test_odds_ratios_along_a_curve_and_in_a_group_are_the_contrasts_of_rms(voters):
    table = analyze(voters, CURVED).odds_ratios[["reference", "estimate", "std_error"]]
    reference, *aged = table.loc["age[58]"]
    assert reference == "44"
    assert_allclose(aged, R["age_58_against_44"], rtol=1e-5)
    slope = table.loc["selfLR where school is 3"].iloc[1:].astype(float)
    assert_allclose(slope, R["slope_in_school_3"], rtol=1e-5)


def test_optimism_is_that_of_rms(voters):
    table = analyze(voters[:120], "vote ~ selfLR + age + income + TVnews + C(school)").validation()
    assert_allclose(table.apparent, R["apparent"], rtol=1e-5)
    # Three standard errors of a mean of 200 resamples.
    assert (np.abs(table.corrected - R["corrected"]) < [0.008, 0.005, 0.05]).all()
