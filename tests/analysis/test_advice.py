"""Following the advice improves what it complains of."""

import random
from dataclasses import replace
from functools import partial

import pytest

from logreg.analysis import advice as advising
from logreg.analysis.advice import advise
from logreg.analysis.diagnosis import diagnose
from logreg.analysis.replay import Replay
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.plane import plane_of
from logreg.data.toys import AXES, toy
from logreg.experiment import run_experiment, run_on_plane
from logreg.settings import RATES, Settings

CANCER = partial(run_experiment, built_in("breast_cancer"))


def advised(train, settings):
    run = train(settings)
    verdict = diagnose(run, Replay.of_test(run)).verdict
    return verdict, advise(verdict, settings, train)


def excess(run):
    return run.trace.costs[-1] - run.optimum.costs[-1]


def check(train, settings):
    verdict, advice = advised(train, settings)
    if advice is None:
        assert verdict in ("converged", "overfitting")
        return
    before, after = train(settings), train(replace(settings, **advice.changes))
    if verdict == "no optimum":
        assert after.optimum.status == "converged"
        return
    assert after.trace.status not in ("oscillating", "diverged"), (settings, advice)
    if verdict == "overfitting":
        assert Replay.of_test(after).loss[-1] < Replay.of_test(before).loss[-1]
    elif verdict == "still descending":
        assert excess(after) < excess(before), (settings, advice)


@pytest.mark.parametrize("trial_seconds", [advising.TRIAL_SECONDS, 0])
@pytest.mark.parametrize("solver", ["gd", "sgd", "momentum", "adam", "exact"])
@pytest.mark.parametrize("data", [*BUILT_IN, "moons"])
def test_following_the_advice_helps(data, solver, trial_seconds, monkeypatch):
    """With no time for trials, a table is treated as a huge one is."""
    monkeypatch.setattr(advising, "TRIAL_SECONDS", trial_seconds)
    rng = random.Random(data + solver)
    if data == "moons":
        train = partial(run_on_plane, plane_of(toy(data, 60, 0.7), Settings().recipe, AXES, 6))
    else:
        train = partial(run_experiment, built_in(data))
    for rate in RATES[rng.randrange(6) :: 6]:
        settings = Settings(
            solver=solver,
            learning_rate=rate,
            iterations=rng.choice([1, 10, 30, 100]),
            lam=rng.choice([0, 0.001, 1, 1, 1, 1000]),
            l1_ratio=rng.choice([0, 0, 1]) if solver in ("gd", "exact") else 0,
            standardize=data == "moons" or rng.random() < 0.8,
        )
        check(train, settings)


@pytest.mark.parametrize(
    ("settings", "label"),
    [
        (Settings(), "Raise the rate"),
        (Settings(solver="sgd"), "Raise the rate"),
        (Settings(solver="adam", learning_rate=10, iterations=100), "Lower the rate"),
        (Settings(learning_rate=10, iterations=10), "Lower the rate"),
        (Settings(learning_rate=100, lam=10), "Lower the rate"),
        (Settings(standardize=False), "Standardize"),
        (Settings(solver="exact", lam=0.01), "Raise lambda"),
    ],
)
def test_the_advice_treats_the_cause(settings, label):
    assert advised(CANCER, settings)[1].label.startswith(label)
    check(CANCER, settings)


def test_the_reference_run_is_advised_without_a_second_run():
    asked = set()
    advised(lambda settings: asked.add(settings) or CANCER(settings), Settings())
    assert asked == {Settings()}
