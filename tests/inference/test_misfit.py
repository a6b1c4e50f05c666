"""The findings `nonlinear` and `interaction`: found when they are there, and seldom when not."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.intervals import mixed
from logreg import analyze


def suggestions(frame, **options):
    result = analyze(frame, "y ~ a + b + skewed + visits + flag + g", **options)
    found = (each for each in result.findings if each.kind in ("nonlinear", "interaction"))
    return result, {each.remedies[0].term.formula: each for each in found}


@pytest.mark.parametrize(("rows", "bias"), [(100, -0.5), (1500, -4)])
def test_false_alarms_are_under_five_in_a_hundred(rows, bias):
    rng = np.random.default_rng(0)
    assert sum(bool(suggestions(mixed(rng, rows, bias=bias))[1]) for _ in range(120)) < 6


def test_copies_of_rows_are_no_evidence():
    rng = np.random.default_rng(0)
    copied = [pd.concat([mixed(rng, 200).assign(id=range(200))] * 6) for _ in range(12)]
    assert not any(suggestions(frame, group="id")[1] for frame in copied)
    assert all(suggestions(frame, group=False)[1] for frame in copied)


@pytest.mark.parametrize("rows", [1500, 30_000])
@pytest.mark.parametrize(
    ("effect", "term"),
    [
        (lambda frame: frame.b**2 / 3 - 1, "ns(b, 4)"),
        (lambda frame: 1.5 * np.log(frame.skewed), "ns(skewed, 4)"),
        (lambda frame: 2.0 * (frame.visits == 1), "ns(visits, 4)"),
        (lambda frame: frame.a * (frame.g == "q") * -1.2, "a:C(g)"),
        (lambda frame: frame.a * frame.b / 2 - 1, "a:b"),
    ],
)
def test_the_missing_term_is_named_and_adding_it_ends_the_finding(rows, effect, term):
    result, found = suggestions(mixed(np.random.default_rng(2), rows, effect))
    assert list(found) == [term]
    mended = result.with_term(found[term].remedies[0].term)
    assert mended.log_likelihood > result.log_likelihood + 10
    assert found[term].remedies not in [each.remedies for each in mended.findings]


def test_an_interaction_without_main_effects_is_found_among_three_classes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(900, 6)), columns=list("abcdef"))
    z = np.column_stack([np.zeros((900, 2)), frame.c * frame.e])
    result = analyze(frame.assign(y=(z + rng.gumbel(size=z.shape)).argmax(axis=1)), "y")
    assert [(each.kind, each.columns) for each in result.findings] == [("interaction", ("c", "e"))]


def test_findings_are_ordered_by_harm():
    frame = mixed(np.random.default_rng(1), 1500, lambda frame: frame.b**2 / 3 - 1)
    frame.loc[:299, "a"] = np.nan
    result = analyze(frame.assign(id=range(1500), twice=frame.skewed * 2), "y")
    kinds = [each.kind for each in result.findings if each.kind != "separation"]
    assert kinds == ["nonlinear", "missing_rows", "collinear", "left_out"]


def test_an_interaction_of_columns_that_go_together_is_found():
    """Berkeley's admissions (Bickel, Hammel and O'Connell, 1975): only department A differs."""
    frame = pd.DataFrame(
        {
            "sex": ["male", "female"] * 6,
            "department": np.repeat(list("ABCDEF"), 2),
            "admitted": [512, 89, 353, 17, 120, 202, 138, 131, 53, 94, 22, 24],
            "applied": [825, 108, 560, 25, 325, 593, 417, 375, 191, 393, 373, 341],
        }
    )
    result = analyze(frame, "admitted ~ sex + department", trials="applied")
    assert result.findings[0].kind == "interaction"
