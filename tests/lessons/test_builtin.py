"""Play every lesson, and check each figure and claim in its words."""

import numpy as np
import pytest

from logreg.core import probabilities, scores
from logreg.lessons.controls import SETTING_KINDS
from logreg.lessons.files import all_lessons
from logreg.lessons.lesson import standing
from logreg.lessons.sweep import LAMS, losses_by_lambda
from logreg.lessons.trial import MEASURES
from logreg.lessons.views import CHARTS
from logreg.settings.kinds import Numeric, log_stops

LESSONS, FAULTS = all_lessons()


def trial(number, **changes):
    return list(LESSONS.values())[number - 1].trial(changes)


def measure(number, name, **changes):
    return MEASURES[name][1](trial(number, **changes))


def test_every_file_loads():
    files = list(next(iter(LESSONS.values())).file.parent.glob("*.toml"))
    assert (len(LESSONS), FAULTS) == (len(files), [])


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_each_goal_is_unmet_until_its_solution(lesson, valid_chart):
    before = lesson.trial({})
    for goal in lesson.goals:
        assert not goal.met(lesson.trial({}))
        assert not goal.met(before)
        before = lesson.trial(goal.solution)
        assert goal.met(before), standing([goal], before)
        for name in lesson.charts:
            valid_chart(CHARTS[name](before))
        for name, value in goal.solution.items():
            assert (
                not isinstance(SETTING_KINDS[name], Numeric) or value in SETTING_KINDS[name].stops
            )


def test_probability():
    launches = trial(1).run.design.train.y
    assert (len(launches), launches.sum()) == (23, 7)
    assert trial(1).trained.optimum.theta[0] < -1
    assert len(trial(1).trained.trace.costs) == 1 + 15


def test_log_loss():
    sure, modest = trial(2), trial(2, weight=-2, bias=-1.5)
    assert np.trace(sure.train.counts[-1]) == 20
    assert (sure.train.predicted == modest.train.predicted).all()
    assert modest.train.loss[-1] < sure.train.loss[-1]
    losses = sure.train.row_losses[-1]
    assert sure.plane.places[losses.argmax(), 0] == pytest.approx(75)
    assert sure.train.part.y[losses.argmax()] == 1
    assert losses.max() > losses.sum() / 3
    assert (-np.log([0.5, 0.01, 0.0001])) == pytest.approx([0.69, 4.6, 9.2], abs=0.02)


def test_learning_rate():
    assert measure(3, "verdict") == "still descending"
    assert measure(3, "cost") > 5 * trial(3).run.optimum.costs[-1]


def test_scaling():
    frame = trial(4).dataset.frame
    assert frame.filter(like="area").max().max() > 2000
    assert frame.filter(like="smoothness").max().max() < 0.25
    for rate in log_stops(-4, 2)[::10]:
        assert measure(4, "verdict", learning_rate=rate) == "oscillating"


def test_the_lowest_rate_still_bounces_at_the_end():
    costs = trial(4, learning_rate=0.0001).run.trace.costs
    assert (np.diff(costs[-40:]) > 0.01).sum() > 5


def test_overfitting():
    assert trial(5).run.design.train.X.shape == (48, 44)
    assert measure(5, "verdict") == "overfitting"
    assert measure(5, "train_accuracy") > 0.95
    train, test = (
        [measure(5, name, lam=lam) for lam in (0.001, 5, 1000)]
        for name in ("train_loss", "test_loss")
    )
    assert train == sorted(train)
    timid = trial(5, lam=1000).run
    assert np.abs(probabilities(scores(timid.design.train.X, timid.trace.theta)) - 0.5).max() < 0.15
    assert test[1] < min(test[0] / 3, test[2])


def test_the_lambda_chart_passes_through_the_learners_own_runs():
    losses = losses_by_lambda(trial(5).run)
    for lam in (0.001, 5, 1000):
        drawn = [curve[list(LAMS).index(lam)] for curve in losses.values()]
        own = [measure(5, name, lam=lam) for name in ("train_loss", "test_loss")]
        assert drawn == pytest.approx(own, rel=2e-3)


def test_l1_against_l2():
    assert measure(6, "nonzero_weights", l1_ratio=1) == 15
    sparse = trial(6, l1_ratio=1).run
    weights = dict(zip(sparse.design.encoder.names, sparse.trace.theta, strict=False))
    sizes = [
        w for term, w in weights.items() if term.split()[-1] in ("radius", "perimeter", "area")
    ]
    assert 0 < np.count_nonzero(sizes) < len(sizes)


def test_xor():
    for lam in (0, 0.01, 1, 100):
        assert measure(7, "test_accuracy", lam=lam) < 0.65
    run = trial(7, degree=2).run
    sizes = dict(zip(run.design.encoder.names, run.trace.theta, strict=False))
    assert set(sizes) == {"x", "y", "x²", "x·y", "y²"}
    assert sizes.pop("x·y") > 5 * np.abs(list(sizes.values())).max()


def test_threshold():
    assert trial(8).scored.counts[-1].tolist() == [[44, 3], [1, 66]]
    assert round(measure(8, "recall"), 3) == 0.985
    assert measure(8, "false_negatives", threshold=0.88) > 1
    assert round(trial(8).scored.part.y.mean(), 2) == 0.59


def test_separation():
    assert measure(9, "train_accuracy") == 1
    assert measure(9, "verdict") == "no optimum"
    sizes = [measure(9, "weight_size", iterations=n) for n in (100, 1000, 10_000)]
    assert np.diff(sizes).min() > 1
    assert trial(9, lam=0.001).run.optimum.status == "converged"


def test_when_to_use_it():
    logistic, *rivals = trial(10).contest.auc.mean(axis=1)
    assert min(rivals) > logistic + 0.3
    curved, *unchanged = trial(10, degree=2).contest.auc.mean(axis=1)
    assert unchanged == rivals
    assert curved > max(rivals) - 0.01


def test_copies():
    honest, copied, together = (
        trial(12, **changes).contest
        for changes in ({}, {"copies": 4}, {"copies": 4, "together": True})
    )
    assert (len(trial(12).dataset.frame), len(trial(12).run.trace.theta)) == (569, 4)
    assert (honest.better, copied.better, together.better) == (None, honest.models[2], None)
    gains = copied.auc.mean(axis=1) - honest.auc.mean(axis=1)
    assert abs(gains[0]) < 0.02
    assert gains[2] > 0.15
