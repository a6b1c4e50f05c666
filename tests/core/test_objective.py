import inspect
import sys

import numpy as np
import pytest
from scipy.special import expit, log_expit, log_softmax
from sklearn.metrics import log_loss

from logreg.core import (
    SOURCES,
    Objective,
    binary_losses,
    probabilities,
    row_losses,
    scores,
    sigmoid,
    train,
)
from logreg.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

EXTREMES = np.array([-1e300, -800, -705, -40, -1e-9, 0, 3, 40, 705, 800, 1e300])


def test_sigmoid_and_losses_are_exact_at_the_extremes():
    np.testing.assert_allclose(sigmoid(EXTREMES), expit(EXTREMES), rtol=1e-14)
    both_classes = binary_losses(EXTREMES, np.array([[0], [1]]))
    np.testing.assert_allclose(both_classes, -log_expit([-EXTREMES, EXTREMES]), rtol=1e-14)


def test_softmax_is_exact_at_the_extremes():
    z = np.column_stack([EXTREMES, np.zeros(11), np.ones(11)])
    np.testing.assert_allclose(probabilities(z), np.exp(log_softmax(z, axis=1)), rtol=1e-12)
    losses = row_losses(z, np.zeros(11, int))
    np.testing.assert_allclose(losses, -log_softmax(z, axis=1)[:, 0], atol=1e-15)
    assert losses[7] == pytest.approx(np.exp(-40) + np.exp(-39), rel=1e-12, abs=0)


@pytest.fixture(params=[(2, 60, "C"), (2, 20_000, "F"), (3, 60, "F"), (4, 20_000, "C")], ids=str)
def weighted(request, simulate):
    classes, m, order = request.param
    X, y = simulate(m, 4, classes)
    rng = np.random.default_rng(1)
    objective = Objective(np.asarray(X + 1, order=order), y, classes, 7.0, 0.0, rng.random(m))
    return objective, rng.normal(size=objective.zeros().shape)


def differences(function, theta):
    nudges = 1e-5 * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.array([np.ravel(function(theta + h) - function(theta - h)) / 2e-5 for h in nudges])


def test_cost_is_the_weighted_log_loss_plus_the_penalty(weighted):
    ridge, theta = weighted
    X, y, weight, w = ridge.X, ridge.y, ridge.sample_weight, theta[:-1]
    loss = log_loss(y, probabilities(scores(X, theta)), sample_weight=weight)
    penalty = 7 / weight.sum() * (0.35 * np.sum(w**2) + 0.3 * np.sum(abs(w)))
    elastic = Objective(X, y, ridge.n_classes, 7.0, 0.3, weight)
    assert elastic.cost(theta) == pytest.approx(loss + penalty, rel=1e-12)


def test_derivatives_match_finite_differences(weighted):
    objective, theta = weighted
    slopes = differences(objective.cost, theta).reshape(theta.shape)
    np.testing.assert_allclose(objective.gradient(theta), slopes, atol=1e-8)
    bends = differences(objective.gradient, theta)
    np.testing.assert_allclose(objective.hessian(theta), bends, atol=1e-8)


def test_gradient_descent_follows_the_same_gradient(weighted):
    objective, theta = weighted
    moved = train(objective, "gd", learning_rate=1, iterations=1, start=theta).theta
    np.testing.assert_allclose(theta - moved, objective.gradient(theta), atol=1e-13)


@pytest.mark.parametrize("shape", [(200, 5, 2), (200, 5, 3), (600, 400, 2), (30, 400, 2)])
@pytest.mark.parametrize("correlation", [0, 0.8])
def test_safe_learning_rate_is_two_over_the_curvature_bound(simulate, shape, correlation):
    (m, _, classes), (X, y) = shape, simulate(*shape, correlation=correlation)
    objective = Objective(X, y, classes, lam=3.0)
    spread = np.linalg.norm(np.column_stack([X, np.ones(m)]), 2) ** 2 / m
    limit = 2 / (spread / (4 if classes == 2 else 2) + 3 / m)
    rate = objective.safe_learning_rate()
    assert 0.99 * limit <= rate <= limit * (1 + 1e-12)
    costs = train(objective, "gd", learning_rate=0.999 * rate, iterations=50).costs
    assert np.diff(costs).max() < 1e-15


@pytest.mark.parametrize("copies", [1, 20])
def test_the_sources_on_show_are_short_and_really_run(cancer, copies):
    objective = Objective(*(np.concatenate([part] * copies) for part in cancer))
    called = set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        train(objective, "gd", iterations=3)
    finally:
        sys.setprofile(None)
    assert list(SOURCES) == ["sigmoid", "cost", "penalty", "gradient", "update"]
    for function in SOURCES.values():
        assert function.__code__ in called
        assert len(inspect.getsourcelines(function)[0]) <= 8


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("X", np.zeros(3)),
        ("y", np.array([0, 1])),
        ("y", np.array([0, 1, 2])),
        ("y", np.array([0, 0.5, 1])),
        ("lam", -1),
        ("lam", np.nan),
        ("l1_ratio", 1.5),
        ("sample_weight", np.array([1, -1, 1])),
        ("sample_weight", np.zeros(3)),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} "):
        Objective(**{"X": np.eye(3), "y": np.array([0, 1, 1]), name: value})
