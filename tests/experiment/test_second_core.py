"""Short runs in the worker process."""

import os
import signal
import time

import numpy as np
import psutil
import pytest

from logreg import experiment
from logreg.data.builtin import built_in
from logreg.data.design import design_of
from logreg.second_core import portable, using_worker
from logreg.settings import Settings
from logreg.ui.jobs import Job, _turns


@pytest.mark.parametrize("solver", ["gd", "sgd", "adam"])
def test_the_worker_gives_the_same_run(solver, monkeypatch):
    settings = Settings(solver=solver, iterations=50, learning_rate=0.3)
    design = design_of(built_in("wine"), settings.recipe)
    here = experiment.fit(design, settings)
    monkeypatch.setattr("logreg.core.training.descend", None)  # So it cannot run in this process.
    with using_worker(lambda: True):
        there = experiment.fit(design, settings)
    assert there.status == here.status
    np.testing.assert_allclose(there.costs, here.costs, rtol=1e-12)
    np.testing.assert_allclose(there.thetas, here.thetas, atol=1e-12)


def test_a_killed_worker_costs_no_result_and_is_replaced():
    with using_worker(lambda: True):
        first = portable(os.getpid)
        assert first != os.getpid()
        psutil.Process(first).send_signal(signal.SIGTERM)
        later = [portable(os.getpid) for _ in range(3)]
    assert later[-1] not in (first, os.getpid())


def test_only_a_queue_of_visitors_starts_the_worker(monkeypatch):
    def process(_):
        time.sleep(0.02)
        return portable(os.getpid)

    def processes(*visitors):
        jobs = [Job.shared(process, visitor) for visitor in visitors]
        with _turns.changed:  # They all arrive before the first starts.
            for each in jobs:
                each._waited_for_until[None] = time.monotonic() + 60
                _turns.add(each)
        assert all(each.wait(60) for each in jobs)
        return {each.result() for each in jobs}

    monkeypatch.setattr(_turns, "contested_until", 0.0)
    assert processes("alone") == {os.getpid()}
    (worker,) = processes(*range(6))
    assert worker != os.getpid()
