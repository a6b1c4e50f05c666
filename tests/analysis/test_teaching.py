"""What the Boundary, Optimizers and Regularization pages, and the live maths, claim."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.folds import folds
from logreg.analysis.maths import formulas
from logreg.analysis.optimizers import Entry, Problem, course_of, race, sweep
from logreg.analysis.paths import LAMS, path_of
from logreg.analysis.replay import Replay
from logreg.data.builtin import built_in
from logreg.experiment import run_experiment
from logreg.settings import Settings
from logreg.ui.options import BoundaryView
from logreg.ui.scenes.boundary import PRESETS, boundary_scene

RECIPE = Settings().recipe


def preset(label):
    view = dict(PRESETS[label])
    settings = Settings(solver="exact", lam=view.pop("toy_lam"))
    run = boundary_scene(None, settings, BoundaryView(**view)).result
    assert run.trace.status == "converged"
    test = Replay.of(run, run.design.test)
    accuracy = (test.predicted[-1] == test.part.y).mean()
    return accuracy, test.loss[-1], diagnose(run, test).verdict


def test_xor_fails_then_succeeds():
    assert preset("XOR fails")[0] < 0.65
    assert preset("XOR succeeds")[0] > 0.95


def test_lambda_rescues_an_overfit():
    overfit, rescued = preset("Overfit"), preset("Rescue it")
    assert (overfit[2], rescued[2]) == ("overfitting", "converged")
    assert rescued[0] > overfit[0]
    assert rescued[1] < overfit[1] / 3


def test_the_path_and_its_validation_match_scikit_learn():
    dataset, at = built_in("breast_cancer"), LAMS.tolist().index(1)
    assert path_of(dataset, RECIPE, 1.0).nonzero[[0, at]].tolist() == [0, 15]
    expected = [
        log_loss(fold.test.y, model.predict_proba(fold.test.X))
        for fold in folds(dataset, RECIPE)
        for model in [LogisticRegression(solver="newton-cholesky", tol=1e-10)]
        if model.fit(fold.train.X, fold.train.y)
    ]
    assert path_of(dataset, RECIPE, 0.0).losses[:, at] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("data", ["breast_cancer", "challenger", "iris"])
@pytest.mark.parametrize("l1_ratio", [0.0, 0.5])
def test_the_landscape_holds_true_costs_and_the_optimum(data, l1_ratio):
    course = course_of(built_in(data), Problem(RECIPE, 2.0, l1_ratio))
    xs, ys = course.axes
    theta = course.theta_at(np.array([xs[7], ys[30]]))
    assert course.landscape[30, 7] == pytest.approx(course.objective.cost(theta))
    best = course.optimum.theta
    np.testing.assert_allclose(course.theta_at(course.project(best[None])[0]), best, atol=1e-9)


def test_a_race_starts_where_it_is_told():
    dataset, problem = built_in("wine"), Problem(RECIPE, 1.0, 0.0)
    trace, course = (
        race(dataset, problem, Entry("adam", 0.1, 20, 32, (0.5, -1))),
        course_of(dataset, problem),
    )
    assert course.project(trace.thetas)[0] / course.size == pytest.approx([0.5, -1])


@pytest.mark.parametrize("data", ["breast_cancer", "penguins", "wine"])
def test_the_sweep_shows_every_outcome_and_the_safe_rate_is_safe(data):
    result = sweep(built_in(data), Problem(RECIPE, 1.0, 0.0), 60)
    assert {"too slow", "right", "diverged"} <= set(result.outcomes)
    safe = np.array(result.outcomes)[result.rates < result.safe_rate]
    assert set(safe) <= {"too slow", "right"}


@pytest.mark.parametrize("data", ["breast_cancer", "wine"])
@pytest.mark.parametrize("l1_ratio", [0.0, 0.5, 1.0])
def test_the_written_update_is_the_step_that_training_took(data, l1_ratio):
    run = run_experiment(built_in(data), Settings(l1_ratio=l1_ratio, lam=5, learning_rate=0.1))
    assert run.trace.steps[4] + 1 == run.trace.steps[5]
    _, cost, _, _, update = formulas(run, frame=4, row=9, term=2)
    after = run.trace.thetas[5][2]
    assert cost.value == pytest.approx(run.trace.costs[run.trace.steps[4]])
    assert update.value == pytest.approx(
        after if run.design.binary else after[run.design.train.y[9]]
    )
