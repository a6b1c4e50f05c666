"""What the Boundary, Optimizers and Regularization pages, and the live maths, claim."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from logreg.analysis.diagnosis import diagnose
from logreg.analysis.folds import folds
from logreg.analysis.maths import formulas
from logreg.analysis.optimizers import (
    RaceProblem,
    Racer,
    course_of,
    course_showing,
    leaders,
    race,
    sweep,
)
from logreg.analysis.paths import LAMS, path_of
from logreg.analysis.replay import Replay
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.data.plane import plane_of
from logreg.data.toys import AXES
from logreg.experiment import run_experiment
from logreg.model.specification import Specification
from logreg.settings import Settings
from logreg.ui.options import RACE_SETTINGS, BoundaryView, RaceView
from logreg.ui.scenes.boundary import boundary_run, boundary_scene
from logreg.ui.scenes.optimizers import race_scene
from logreg.ui.sections.toy_points import PRESETS

RECIPE = Settings().recipe


def preset(label, **changes):
    view = PRESETS[label] | changes
    settings = Settings(solver="exact", lam=view.pop("toy_lam"))
    scene = boundary_scene(None, settings, BoundaryView(**view), AXES)
    _, run = boundary_run(None, settings, BoundaryView(**view), AXES)
    assert run.trace.status == "converged"
    test = Replay.of(run, run.design.test)
    accuracy = (test.predicted[-1] == test.part.y).mean()
    return accuracy, test.loss[-1], diagnose(run, test).verdict, scene.messages[0]


def test_xor_fails_then_succeeds():
    assert preset("XOR fails")[0] < 0.65
    assert "opposite corners" in preset("XOR fails")[3].text
    assert preset("XOR fails", **preset("XOR fails")[3].actions[0].changes)[0] > 0.95
    assert preset("XOR succeeds")[0] > 0.95


def test_the_notices_button_rescues_an_overfit():
    overfit = preset("Overfit")
    rescued = preset("Overfit", **overfit[3].actions[0].changes)
    assert (overfit[2], rescued[2]) == ("overfitting", "converged")
    assert rescued[0] > overfit[0]
    assert rescued[1] < overfit[1] / 3


@pytest.mark.parametrize(
    ("axes", "degree", "terms"),
    [
        (("age", "dose (mg)"), 1, ["age", "dose (mg)"]),
        (("age", "dose (mg)"), 2, ["age", "dose", "age²", "age·dose", "dose²"]),
        (("a", "a²"), 2, ["a", "(a²)", "a²", "a·(a²)", "(a²)²"]),
        (("a (m)", "a (s)"), 2, ["a (m)", "a (s)", "a (m)²", "a (m)·a (s)", "a (s)²"]),
    ],
)
def test_polynomial_terms_go_by_their_columns_names(axes, degree, terms):
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 2)), columns=axes)
    dataset = Dataset("t", frame.assign(y=["no", "yes"] * 10), Specification.of("y", axes))
    plane = plane_of(dataset, RECIPE, axes, degree)
    assert [term.name for term in plane.expanded.specification.terms] == terms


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
    course = course_of(built_in(data), RaceProblem(RECIPE, 2.0, l1_ratio))
    xs, ys = course.axes
    theta = course.theta_at(np.array([xs[7], ys[30]]))
    assert course.landscape[30, 7] == pytest.approx(course.objective.cost(theta))
    best = course.optimum.theta
    np.testing.assert_allclose(course.theta_at(course.project(best[None])[0]), best, atol=1e-9)


def test_a_race_starts_where_it_is_told():
    dataset, problem = built_in("wine"), RaceProblem(RECIPE, 1.0, 0.0)
    trace, course = (
        race(dataset, problem, Racer("adam", 0.1, 20, 32, (0.5, -1))),
        course_of(dataset, problem),
    )
    assert course.project(trace.thetas)[0] / course.size == pytest.approx([0.5, -1])


@pytest.mark.parametrize("data", ["breast_cancer", "challenger"])
def test_every_start_lies_in_the_picture(data):
    for start in itertools.product((-2, -0.65, -0.3, 0, 0.8, 1.8, 2), repeat=2):
        course = course_showing(built_in(data), RaceProblem(RECIPE, 1.0, 0.0), start)
        place = course.size * np.array(start)
        assert ((course.axes[:, 0] < place) & (place < course.axes[:, -1])).all()


@pytest.mark.parametrize("data", BUILT_IN)
def test_the_race_offers_only_a_rate_that_its_chart_calls_right(data):
    dataset, view = built_in(data), RaceView(racers=("gd",))
    rates = sweep(dataset, RaceProblem(RECIPE, 1.0, 0.0), view.passes)
    called = dict(zip(rates.rates.tolist(), rates.outcomes, strict=True))
    offered = {
        rate: action.changes["race_learning_rate"]
        for rate in (0.2, 1, 5, 30, 100)
        for action in race_scene(dataset, Settings(learning_rate=rate), view).messages[0].actions
    }
    assert 100 in offered
    assert all(lower < rate and called[lower] == "right" for rate, lower in offered.items())


@pytest.mark.parametrize("data", BUILT_IN)
def test_the_opening_race_goes_far_and_stays_in_view(data):
    dataset, problem = built_in(data), RaceProblem(RECIPE, 1.0, 0.0)
    course = course_of(dataset, problem)
    for solver in ("gd", "sgd", "momentum", "adam", "newton"):
        entry = Racer(solver, RACE_SETTINGS.defaults.learning_rate, 60, 32, (0, 0))
        trace = race(dataset, problem, entry)
        assert course.shows(trace)
        assert np.linalg.norm(course.project(trace.thetas)[-1]) > course.size / 3


def test_the_race_has_ties_and_stops_newton_with_the_rest():
    dataset, problem = built_in("challenger"), RaceProblem(RECIPE, 1.0, 0.0)
    course = course_of(dataset, problem)

    def traces(passes, *solvers):
        return {s: race(dataset, problem, Racer(s, 1.0, passes, 32, (0, 0))) for s in solvers}

    assert leaders(course, traces(60, "gd", "sgd")) == ["gd", "sgd"]  # 23 rows are one batch.
    assert leaders(course, traces(60, "gd", "newton")) == ["newton"]
    assert course.finish(traces(60, "newton")["newton"]) == 2
    assert course.finish(traces(1, "newton")["newton"]) is None


@pytest.mark.parametrize("data", ["breast_cancer", "penguins", "wine", "challenger"])
def test_the_sweep_shows_every_outcome_and_the_safe_rate_is_safe(data):
    result = sweep(built_in(data), RaceProblem(RECIPE, 1.0, 0.0), 60)
    assert {"too slow", "right", "diverged"} <= set(result.outcomes)
    safe = np.array(result.outcomes)[result.rates < result.safe_rate]
    assert set(safe) <= {"too slow", "right"}
    limit = course_of(built_in(data), RaceProblem(RECIPE, 1.0, 0.0)).objective.safe_learning_rate()
    assert 0.9 * limit < result.safe_rate <= limit


@pytest.mark.parametrize("data", ["breast_cancer", "wine"])
@pytest.mark.parametrize("l1_ratio", [0.0, 0.5, 1.0])
def test_the_written_update_is_the_step_that_training_took(data, l1_ratio):
    run = run_experiment(built_in(data), Settings(l1_ratio=l1_ratio, lam=5, learning_rate=0.1))
    assert run.trace.steps[4] + 1 == run.trace.steps[5]
    _, cost, _, _, update = formulas(run, frame=4, row=9, term=2)
    after = run.trace.thetas[5][2]
    assert cost.lines[-1].result == pytest.approx(run.trace.costs[run.trace.steps[4]])
    assert update.lines[-1].result == pytest.approx(
        after if run.design.binary else after[run.design.train.y[9]]
    )
