"""A table of counts gives what its expanded table gives."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from logreg import analyze

FORMULA = "y ~ ns(a, 3) + b * g + c"


def both(frame, formula, **options):
    expanded = frame.loc[frame.index.repeat(frame.n)]
    options = {"group": False} | options
    return analyze(frame, formula, count="n", **options), analyze(expanded, formula, **options)


def with_counts(frame, most=6):
    return frame.assign(n=np.random.default_rng(0).integers(most, size=len(frame)))


def assert_same_numbers(ours, theirs):
    assert ours.index.equals(theirs.index)
    assert_allclose(ours.select_dtypes("number"), theirs.select_dtypes("number"), 2e-4, 1e-7)


@pytest.mark.parametrize(
    ("classes", "options"),
    [(2, {}), (3, {}), (2, {"intervals": "profile"}), (2, {"firth": True}), (2, {"group": "id"})],
)
def test_every_figure_equals_the_expanded_tables(random_table, classes, options):
    frame = with_counts(random_table(1, 150, classes)).assign(id=np.arange(150) // 3)
    frame.loc[:20, "c"] = np.nan
    counted, expanded = both(frame, FORMULA, **options)
    for name in ("coefficients", "marginal_effects", "variance_inflation", "rows_lost"):
        assert_same_numbers(getattr(counted, name), getattr(expanded, name))
    for name in ("column_tests", "term_tests", "crude_and_adjusted"):
        assert_same_numbers(getattr(counted, name)(), getattr(expanded, name)())
    assert_same_numbers(counted.curve("a"), expanded.curve("a"))
    assert_allclose(astuple(counted.statistics), astuple(expanded.statistics), rtol=1e-5)
    assert counted.odds_ratios.sentence.equals(expanded.odds_ratios.sentence)
    each = [
        r.influence.drop(columns="sheet_row").groupby(level=0).mean() for r in (counted, expanded)
    ]
    assert_same_numbers(*each)
    assert counted.cases_used == expanded.rows_used


def test_findings_count_cases(random_table):
    frame = with_counts(random_table(0, 60), most=4)
    frame.loc[frame.index[frame.y == 1][:5], "g"] = "z"
    frame["total"] = frame.a + frame.b
    counted, expanded = both(frame, "y ~ a + b + total + g")
    messages = [each.message.replace(" cases", " rows") for each in counted.findings]
    assert counted.findings[0].kind == "separation"
    assert [text for text in messages if "“n”" not in text] == [
        each.message for each in expanded.findings
    ]
    assert_same_numbers(counted.coefficients, expanded.coefficients)


def test_a_bend_is_found_among_counts_as_among_rows():
    dose = np.arange(-6, 7)
    died = np.round(60 / (1 + np.exp(1 - dose**2 / 12))).astype(int)
    result = analyze(
        pd.DataFrame({"dose": dose, "died": died, "of": 60}), "died ~ dose", trials="of"
    )
    assert result.findings[0].kind == "nonlinear"
    assert (result.rows_used, result.cases_used, result.trials) == (13, 780, "of")


@pytest.mark.parametrize("options", [{}, {"intervals": "profile"}, {"firth": True}])
@pytest.mark.parametrize("factor", [10**7, 10**12])
def test_a_vast_count_is_never_expanded(options, factor):
    cells = {"y": [1, 0, 1, 0], "treated": ["yes", "yes", "no", "no"]}
    counts = np.array([40, 10, 20, 30]) * factor
    result = analyze(pd.DataFrame(cells).assign(n=counts), "y ~ treated", count="n", **options)
    row, error = result.coefficients.loc["treated[yes]"], np.sqrt((1 / counts).sum())
    assert_allclose([row.odds_ratio, row.std_error], [6, error], rtol=1e-6)
    assert row.estimate_high - row.estimate == pytest.approx(1.96 * error, rel=0.01)
    assert result.validation().corrected["auc"] == pytest.approx(17 / 24, abs=1e-3)
    assert result.crude_and_adjusted().events.tolist() == [40 * factor]
