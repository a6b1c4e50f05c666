"""New rows that hold the outcome: their scores, gains and costs."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from logreg import load_model
from logreg.analysis.gains import Costs, Gains, mistakes
from logreg.charts.gains import gains_chart
from logreg.data.dataset import Dataset
from logreg.data.reading import Reading, ReadOptions
from logreg.export.check import check_of
from logreg.export.model import scored_model
from logreg.export.scoring import score
from logreg.model.file import model_json
from logreg.model.specification import Specification
from logreg.settings import Settings

EXACT = Settings("upload", solver="exact")


def buyers(seed, rows=600, slope=1.5, shift=-1.0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows).round(1)
    bought = slope * x + shift + rng.logistic(size=rows) > 0
    return pd.DataFrame({"x": x, "bought": np.where(bought, "yes", "no")})


def reopened(frame, refit=False, **roles):
    dataset = Dataset("t", frame, Specification.of("bought", ("x",), **roles), private=True)
    return load_model(io.BytesIO(model_json(scored_model(dataset, EXACT, refit=refit))))


def scored(model, frame):
    return score(model, Reading(frame, ReadOptions()))


def scores_of(model, frame):
    return {name: each.now for name, each in check_of(scored(model, frame)).comparisons.items()}


@pytest.fixture(scope="module")
def model():
    return reopened(buyers(0))


def test_a_reopened_models_scores_are_scikit_learns_beside_the_expected(model):
    new = buyers(1)
    new.loc[:4, "bought"] = [None, "", "maybe", "YES", "No "]
    result = scored(model, new.rename(columns={"bought": "Bought"}))
    y, p = (new["bought"].str.lower() == "yes")[3:], result.p[3:, 1]
    comparisons = check_of(result).comparisons
    assert {name: each.now[0] for name, each in comparisons.items()} == pytest.approx(
        {
            "auc": metrics.roc_auc_score(y, p),
            "log_loss": metrics.log_loss(y, p),
            "brier": metrics.brier_score_loss(y, p),
            "accuracy": metrics.accuracy_score(y, p > 0.5),
        }
    )
    expected, low, high = comparisons["auc"].expected
    assert low < expected == model.scores["auc"] < high
    assert result.outcomes.strange.tolist() == ["maybe"]


def test_rows_without_outcomes_are_not_checked(model):
    assert check_of(scored(model, buyers(1)[["x"]])) is None
    assert scored(model, buyers(1).assign(bought=None)).outcomes is None


def test_a_model_that_still_holds_is_seldom_doubted():
    doubts = [
        check_of(scored(reopened(buyers(seed)), buyers(100 + seed, rows))).verdict()[0]
        for seed in range(20)
        for rows in (150, 5000)
    ]
    assert np.mean(doubts) <= 0.1


def test_a_weaker_effect_and_a_changed_rate_are_each_named(model):
    amiss, words = check_of(scored(model, buyers(1, slope=0.3))).verdict()
    assert amiss and "clearly worse than expected: its ROC AUC" in words
    new = buyers(1, shift=0)
    amiss, words = check_of(scored(model, new)).verdict()
    assert amiss and f"but there are {(new['bought'] == 'yes').sum()}." in words
    assert "too few" in check_of(scored(model, buyers(1, 20))).verdict()[1]


def test_counts_and_trials_are_checked_as_their_expanded_tables():
    def counted(frame):
        return frame.value_counts().reset_index(name="n")

    def tried(frame):
        events = (frame["bought"] == "yes").groupby(frame["x"])
        return events.agg(bought="sum", n="size").reset_index()

    for fold, roles in ((counted, {"count": "n"}), (tried, {"trials": "n"})):
        model, new = reopened(fold(buyers(0)), **roles), buyers(1)
        plain = replace(model, specification=Specification.of("bought", ("x",)))
        expanded = new.assign(bought=(new["bought"] == "yes") * 1) if fold is tried else new
        ours, theirs = scores_of(model, fold(new)), scores_of(plain, expanded)
        np.testing.assert_allclose(list(ours.values()), list(theirs.values()))
        top = [
            scored(*each).gains(1)[1].at(0.1) for each in ((model, fold(new)), (plain, expanded))
        ]
        assert top[0] == pytest.approx(top[1])


def test_repeats_of_a_person_do_not_narrow_the_intervals():
    def repeated(seed):
        return buyers(seed, 200).reset_index(names="person").loc[np.arange(200).repeat(4)]

    model, new = reopened(repeated(0).reset_index(drop=True), group="person"), repeated(1)
    for name, ends in scores_of(model, new.drop_duplicates().drop(columns="person")).items():
        np.testing.assert_allclose(scores_of(model, new)[name], ends, atol=0.01)


def test_pooled_and_many_classes_are_recognized():
    def three(seed):
        frame = buyers(seed)
        return frame.assign(bought=frame["bought"].mask(frame.index % 4 == 0, "later"))

    new, pooled = three(1), reopened(three(0), positive=("yes",))
    assert scored(pooled, new).known_cases[:, 1].tolist() == (new["bought"] == "yes").tolist()
    assert scored(pooled, new).known_cases.sum() == len(new)
    many = reopened(three(0))
    expected = metrics.roc_auc_score(new["bought"], scored(many, new).p, multi_class="ovr")
    assert scores_of(many, new)["auc"][0] == pytest.approx(expected)


def test_a_version_1_model_is_checked_with_nothing_to_expect():
    model = load_model(Path(__file__).parent / "fixtures/model_v1.json")
    new = pd.DataFrame({"age": range(20, 80), "plan": "basic", "left": [0] * 30 + [1] * 30})
    assert (
        "The ROC AUC is 1.00. The model has no score" in check_of(scored(model, new)).verdict()[1]
    )


def test_a_refit_learns_from_every_row_and_keeps_the_held_out_scores(model):
    frame = buyers(0)
    refitted = reopened(frame, refit=True)
    assert refitted.scores == model.scores
    # With an unpenalized bias, the probabilities add up to the events of the rows learned from.
    events = (frame["bought"] == "yes").sum()
    assert scored(refitted, frame).p[:, 1].sum() == pytest.approx(events)
    assert scored(model, frame).p[:, 1].sum() != pytest.approx(events)


def test_gains_are_those_of_the_sorted_rows_and_ties_earn_nothing(valid_chart):
    rng = np.random.default_rng(0)
    p, ones = rng.uniform(size=1000) ** 3, np.ones(1000)
    hits = (rng.uniform(size=1000) < p) * 1.0
    actual, top = Gains.of(p, hits, ones), hits[np.argsort(-p)][:100].sum() / hits.sum()
    chart = gains_chart(["no", "<yes>"], 1, Gains.of(p, p, ones), actual)
    assert chart.note.startswith(f"The top tenth holds {top:.0%} of the {hits.sum():.0f} cases")
    valid_chart(chart)
    assert Gains.of(ones, np.sort(hits), ones).at(0.1) == pytest.approx(0.1)
    assert Gains.of(p, 0 * hits, ones) is None


def test_the_total_cost_weighs_each_kind_of_mistake():
    called, hits = np.array([True, True, False, False]), np.array([1.0, 0, 3, 0])
    assert Costs(100, 7).total(*mistakes(called, hits, np.array([1.0, 2, 4, 1]))) == 314
    assert Costs(9, 1).break_even == 0.1
