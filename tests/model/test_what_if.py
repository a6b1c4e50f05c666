import itertools

import numpy as np
import pytest

from logreg.analysis.explanation import Explanation, case_of, effect_of
from logreg.charts.explanation import effect_chart, final_weights_chart
from logreg.core import probabilities, scores
from logreg.data.builtin import built_in
from logreg.data.dataset import Dataset
from logreg.experiment import run_experiment
from logreg.export.case import probabilities_if
from logreg.export.model import model_of
from logreg.model.encoder import read_values
from logreg.model.formula import parse_formula
from logreg.settings import Settings

EXACT = Settings(solver="exact")


@pytest.fixture(scope="module")
def run(people):
    specification = parse_formula("ill ~ ns(age, 3) * sex * log(dose) + C(ward)", people)
    return run_experiment(Dataset("people", people, specification), EXACT)


def mean_score(run, changes):
    """By brute force: the training rows, with some columns overwritten."""
    rows, encoder = run.dataset.frame.iloc[run.design.train.rows], run.design.encoder
    values = read_values(rows.assign(**changes), encoder.terms)
    return scores(encoder.encode(values), run.trace.theta).mean()


def test_the_pushes_are_the_raw_columns_shapley_values(run):
    case = case_of(run, 7)
    expected, orders = dict.fromkeys(case, 0.0), list(itertools.permutations(case))
    worth = {
        frozenset(names): mean_score(run, {name: case[name] for name in names})
        for size in range(5)
        for names in itertools.combinations(case, size)
    }
    for order, place in itertools.product(orders, range(4)):
        gain = worth[frozenset(order[: place + 1])] - worth[frozenset(order[:place])]
        expected[order[place]] += gain / len(orders)
    why = Explanation.of(run, case)
    assert dict(zip(why.case, why.contributions[:, 1], strict=True)) == pytest.approx(expected)
    np.testing.assert_allclose(why.start + why.contributions.sum(axis=0), why.end, atol=1e-10)


@pytest.mark.parametrize("name", ["age", "sex", "ward"])
def test_an_effect_sets_the_raw_column_in_every_training_row(run, name):
    effect = effect_of(run, name)
    places = [0, len(effect.values) // 2, -1]
    expected = [mean_score(run, {name: effect.values[place]}) for place in places]
    np.testing.assert_allclose(effect.probabilities[places, 1], probabilities(np.array(expected)))
    assert not effect.collinear


def test_the_weights_of_a_long_product_keep_their_labels_apart():
    settings = Settings(data="penguins", terms="ns(`body mass (g)`, 4) * species")
    chart = final_weights_chart(run_experiment(built_in("penguins"), settings), standardized=True)
    labels = chart.figure["data"][-1]["text"]
    assert len(set(labels)) == len(labels) == 19


def test_a_date_is_shown_as_a_date(people):
    run = run_experiment(Dataset("t", people, parse_formula("ill ~ ns(seen, 2)", people)), EXACT)
    why = Explanation.of(run, case_of(run, 0))
    assert why.texts == (f"{people.seen[0]:%Y-%m-%d}",)
    assert "at 202" in effect_chart(effect_of(run, "seen"), run.design.classes).note


def test_a_cases_curve_is_the_prediction_for_the_edited_rows(run):
    model, ages = model_of(run.dataset, EXACT), [10.0, 33.3, 95.0]
    rows = run.dataset.frame.iloc[[7] * 3].assign(age=ages)
    found = probabilities_if(model, case_of(run, 7), "age", ages)
    with pytest.warns(UserWarning, match="outside"):
        np.testing.assert_allclose(found, model.predict_proba(rows))
