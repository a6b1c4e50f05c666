from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.proportion import proportion_confint

from logreg.analysis.evaluation import evaluate
from logreg.analysis.folds import folds
from logreg.analysis.intervals import wilson
from logreg.analysis.metrics import rates
from logreg.analysis.ranking import Ranking
from logreg.analysis.replay import Replay
from logreg.analysis.rivals import contest
from logreg.analysis.threshold import cross_validated_mistakes
from logreg.core import probabilities, scores
from logreg.data.builtin import built_in
from logreg.data.design import design_of
from logreg.data.toys import toy
from logreg.experiment import run_experiment
from logreg.settings import THRESHOLDS, Settings

EXACT = Settings(solver="exact")


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.93])
def test_binary_scores_match_scikit_learn(threshold):
    evaluation = evaluate(run_experiment(built_in("penguins"), Settings()))
    y, p = evaluation.y, evaluation.p
    called = p > threshold
    found = evaluation.scores(threshold)
    assert {name: score.value for name, score in found.items()} == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, called),
            "precision": metrics.precision_score(y, called),
            "recall": metrics.recall_score(y, called),
            "specificity": metrics.recall_score(1 - y, ~called),
            "F1": metrics.f1_score(y, called),
            "ROC AUC": metrics.roc_auc_score(y, p),
            "log loss": metrics.log_loss(y, p),
        }
    )
    assert all(score.low <= score.value + 1e-12 <= score.high + 2e-12 for score in found.values())


def test_multiclass_scores_match_scikit_learn():
    run = run_experiment(built_in("iris"), Settings(iterations=30))
    replay, p = (
        Replay.of(run, run.design.test),
        probabilities(scores(run.design.test.X, run.trace.theta)),
    )
    y, called = run.design.test.y, p.argmax(axis=1)
    assert replay.counts[-1].tolist() == metrics.confusion_matrix(y, called).tolist()
    assert replay.loss[-1] == pytest.approx(metrics.log_loss(y, p))
    expected = metrics.precision_score(y, called, average="macro", zero_division=0)
    assert rates(replay.counts)["precision"][-1] == pytest.approx(expected)
    assert evaluate(run, 2).ranking.auc.value == pytest.approx(
        metrics.roc_auc_score(y == 2, p[:, 2])
    )


@pytest.mark.parametrize("seed", range(10))
def test_rankings_with_ties(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(80) < 0.3
    score = np.round(rng.normal(size=80) + y)
    ranking = Ranking.of(score, score, y)
    assert ranking.average_precision == pytest.approx(metrics.average_precision_score(y, score))
    # DeLong's variance, from its definition over all pairs.
    wins = (np.sign(score[y, None] - score[~y]) + 1) / 2
    variance = wins.mean(1).var(ddof=1) / y.sum() + wins.mean(0).var(ddof=1) / (~y).sum()
    area = wins.mean()
    logit = np.log(area / (1 - area)) - 1.959964 * np.sqrt(variance) / (area * (1 - area))
    assert (ranking.auc.value, ranking.auc.low) == pytest.approx((area, 1 / (1 + np.exp(-logit))))


@pytest.mark.parametrize(("hits", "trials"), [(0, 9), (110, 114), (5, 5)])
def test_wilson_matches_statsmodels(hits, trials):
    expected = proportion_confint(hits, trials, method="wilson")
    assert wilson(hits, trials)[1:] == pytest.approx(expected)


def test_the_suggested_threshold_is_the_cheapest_on_the_folds():
    dataset = built_in("penguins")
    y, p = [], []
    for fold in folds(dataset, EXACT.recipe):
        model = LogisticRegression(tol=1e-10, max_iter=10_000).fit(fold.train.X, fold.train.y)
        y, p = np.r_[y, fold.test.y], np.r_[p, model.predict_proba(fold.test.X)[:, 1]]
    mistakes = cross_validated_mistakes(dataset, EXACT)
    costs = {t: 10 * ((p <= t) & (y == 1)).sum() + ((p > t) & (y == 0)).sum() for t in THRESHOLDS}
    assert costs[mistakes.cheapest(10, 1).threshold] == min(costs.values())
    f1 = {t: metrics.f1_score(y, p > t) for t in THRESHOLDS}
    assert f1[mistakes.best_f1().threshold] == max(f1.values())


def test_the_test_rows_cannot_move_the_suggestion():
    dataset = built_in("breast_cancer")
    frame = dataset.frame.copy()
    frame.iloc[design_of(dataset, EXACT.recipe).test.rows, :-1] *= -3
    before, after = (
        cross_validated_mistakes(d, EXACT) for d in (dataset, replace(dataset, frame=frame))
    )
    assert before.misses.tolist() == after.misses.tolist()
    assert before.false_alarms.tolist() == after.false_alarms.tolist()


def test_rivals_win_on_circles_only():
    assert contest(toy("circles", 150, 0.2), EXACT).better
    assert contest(toy("blobs", 150, 0.5), EXACT).better is None
