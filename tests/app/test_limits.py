import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from logreg.data.builtin import built_in
from logreg.errors import InputError
from logreg.experiment import run_experiment
from logreg.limits import MB
from logreg.memory import SERVER_NEEDS, Claim, free_bytes
from logreg.progress import report_progress
from logreg.settings import Settings
from logreg.ui.jobs import Job
from logreg.workspace.tables import File, Table


def table(seed, rows=60, columns=3):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(2)).add_prefix("x")
    return frame.assign(y=rng.integers(0, 2, rows)).to_csv(index=False).encode()


@pytest.fixture
def small_host(monkeypatch):
    gc.collect()
    monkeypatch.setenv("LOGREG_MEMORY_MB", str(SERVER_NEEDS // MB + 25))


def test_visitors_share_one_budget_and_return_it(small_host):
    first = Claim()
    first.resize(free_bytes() - MB)
    big = table(0, 20_000, 10)
    with pytest.raises(InputError, match="MB to spare"):
        Table.open(File("big.csv", big))
    del first
    assert len(Table.open(File("big.csv", big)).dataset.frame) == 20_000


def test_a_role_that_would_outgrow_the_budget_is_refused(small_host):
    upload = Table.open(File("big.csv", table(0, 20_000, 10)))
    with pytest.raises(InputError, match="MB to spare"):
        upload.with_kinds({"x0": "category"})


def test_a_table_and_its_results_go_when_the_visitor_does():
    upload = Table.open(File("a.csv", table(1)))
    design = weakref.ref(run_experiment(upload.dataset, Settings()).design)
    del upload
    assert design() is None


def test_two_files_of_one_name_and_shape_get_their_own_results():
    one, other = (Table.open(File("a.csv", table(seed))).dataset for seed in (1, 2))
    costs = [run_experiment(dataset, Settings()).trace.costs[-1] for dataset in (one, other)]
    assert costs[0] != costs[1]


def test_caches_are_bounded():
    dataset = replace(built_in("challenger"))  # With caches of its own.
    for iterations in range(1, 100):
        run_experiment(dataset, Settings(iterations=iterations, seed=iterations))
    assert max(len(cache) for cache in dataset.caches.values()) == 64


def test_a_job_reports_its_progress_and_can_be_cancelled():
    reported, stopped = threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                report_progress("Training", 0.25)
                reported.set()
        finally:
            stopped.set()

    job = Job(endless, ())
    assert not job.wait(0)
    assert reported.wait(30)
    assert job.progress.fraction == 0.25
    job.cancel()
    assert stopped.wait(30)
