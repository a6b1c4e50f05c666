import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from logreg.analysis.folds import folds
from logreg.analysis.shapes import Losses, fit_along
from logreg.charts.shapes import fit_chart, losses_chart
from logreg.data.builtin import built_in
from logreg.data.dataset import Dataset
from logreg.data.design import design_of, specification_of, terms_setting
from logreg.errors import InputError
from logreg.export.model import model_of
from logreg.model.formula import parse_formula, write_formula
from logreg.model.specification import Specification
from logreg.settings import Settings


@pytest.fixture(scope="module")
def dataset(people):
    return Dataset("people", people, parse_formula("ill ~ . + C(ward)", people))


def test_the_loss_is_scikit_learns_on_the_same_folds(dataset):
    settings, expected = Settings(terms="ns(age, 3)", iterations=1), []
    for fold in folds(dataset, settings.recipe):
        oracle = LogisticRegression(solver="newton-cholesky", tol=1e-10)
        p = oracle.fit(fold.train.X, fold.train.y).predict_proba(fold.test.X)
        expected.append(log_loss(fold.test.y, p))
    np.testing.assert_allclose(Losses.of(dataset, settings).own, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("terms", "verdict"),
    [("ns(age, 3)", "They help"), ("ns(`body mass`, 20) * C(ward)", "They hurt")],
)
def test_the_verdict(dataset, valid_chart, terms, verdict):
    chart = losses_chart(Losses.of(dataset, Settings(terms=terms)), shaped=True)
    valid_chart(chart)
    assert chart.note.startswith(verdict)


def test_a_sampled_table_judges_both_models_on_the_same_folds(people, monkeypatch):
    monkeypatch.setattr("logreg.analysis.folds.MOST_CELLS", 1200)
    monkeypatch.setattr("logreg.analysis.folds.FEWEST_SAMPLED", 50)
    dataset = Dataset("people", people, parse_formula("ill ~ age + dose + sex", people))
    losses = Losses.of(dataset, Settings(terms="poly(age, 1) + poly(dose, 1)"))  # Still straight.
    assert "sample" in losses.remark
    np.testing.assert_allclose(losses.own, losses.straight, rtol=1e-6)


def test_with_no_other_column_the_line_is_the_models_own_curve(dataset, people):
    settings = Settings(features=("age", "sex"), terms="ns(age, 3) * sex", solver="exact")
    for group in fit_along(dataset, settings, "age", "sex").groups:
        rows = people.iloc[[0] * len(group.curve_x)].assign(age=group.curve_x, sex=group.name)
        np.testing.assert_allclose(
            group.curve, model_of(dataset, settings).predict_proba(rows)[:, 1]
        )


def test_a_straight_line_misses_the_bars_that_a_curve_passes_through(dataset):
    straight, bent = (
        fit_chart(fit_along(dataset, Settings(terms=terms), "age", None)).note
        for terms in ("", "ns(age, 3)")
    )
    assert "misses" in straight
    assert "passes through all 10" in bent


@pytest.mark.parametrize("column", ["age", "sex", "ward", "seen"])
@pytest.mark.parametrize("partner", [None, "dose", "sex", "seen"])
def test_any_pair_of_columns_can_be_drawn(dataset, valid_chart, column, partner):
    fit = fit_along(dataset, Settings(), column, partner)
    assert sum(group.cases.sum() for group in fit.groups) == 480
    valid_chart(fit_chart(fit))


@pytest.mark.parametrize(
    "terms",
    ["", "log(dose)", "ns(age, 4) * sex", "age:sex", "ward", "poly(seen, 2) + dose * C(ward)"],
)
@pytest.mark.parametrize("features", [(), ("age", "dose", "sex", "ward", "seen")])
def test_the_setting_and_the_formula_stay_in_step(dataset, terms, features):
    specification = specification_of(dataset, Settings(terms=terms, features=features).recipe)
    again = Settings(terms=terms_setting(dataset, specification), features=features)
    assert set(specification_of(dataset, again.recipe).terms) == set(specification.terms)
    formula = write_formula(specification, dataset.frame, dataset.features)
    assert set(parse_formula(formula, dataset.frame).terms) == set(specification.terms)


def test_wide_terms_on_an_own_table_must_fit_in_memory(people, monkeypatch):
    own = Dataset("own", people, parse_formula("ill ~ .", people), private=True)
    monkeypatch.setattr("logreg.memory.make_room", lambda size: size < 2**20)
    assert design_of(own, Settings(terms="log(dose)").recipe).claim.size > 0
    with pytest.raises(InputError, match="MB of memory"):
        design_of(own, Settings(terms="ns(age, 20) * ns(dose, 20)").recipe)


@pytest.mark.parametrize("terms", ["", "ns(a, 4) * b", "poly(a, 3) * k", "k * b"])
@pytest.mark.parametrize(
    "a",
    [np.ones(60), np.full(60, np.nan), np.arange(60) == 7, np.arange(60.0) ** 9, np.arange(60) % 2],
    ids=["constant", "empty", "lone", "skewed", "binary"],
)
def test_awkward_columns_still_give_a_picture_and_a_loss(valid_chart, a, terms):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": a * 1.0, "b": rng.normal(size=60), "y": rng.integers(3, size=60)})
    frame = frame.assign(k=rng.choice(["u", "v", None], 60), n=rng.integers(1, 10**6, 60))
    dataset = Dataset("t", frame, Specification.of("y", ["a", "b", "k"], ["k"], count="n"))
    settings = Settings(terms=terms)
    for column, partner in (("a", "b"), ("b", "a"), ("k", "a")):
        valid_chart(fit_chart(fit_along(dataset, settings, column, partner)))
    assert np.isfinite(Losses.of(dataset, settings).own).all()


def test_thirty_columns_make_a_short_formula():
    cancer = built_in("breast_cancer")
    bent = specification_of(cancer, Settings(terms="ns(`mean area`, 4)").recipe)
    assert (
        write_formula(bent, cancer.frame, cancer.features) == "diagnosis ~ . + ns(`mean area`, 4)"
    )


def test_terms_that_some_row_cannot_take_are_refused_whatever_the_split():
    with pytest.raises(InputError, match="“mean concavity” is 0 or less in 13 rows"):
        specification_of(built_in("breast_cancer"), Settings(terms="log(`mean concavity`)").recipe)
