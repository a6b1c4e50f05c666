"""The stage's work: what visitors share, what gives way, and what is sent."""

import gc
import threading
import weakref
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.answers import read_packet
from logreg.charts.chart import Chart, Frames, Slices
from logreg.data.builtin import built_in
from logreg.progress import report_progress
from logreg.ui import waiting
from logreg.ui.jobs import Job
from logreg.ui.stage import Plan, Scene
from logreg.ui.stage.assets import plotly_script
from logreg.ui.stage.pictures import kept_picture, picture_job
from logreg.ui.stage.wire import pack


class Work:
    """Runs, reporting its progress, until it is told to finish."""

    def __init__(self):
        self.calls, self.running, self.finish = 0, threading.Event(), threading.Event()

    def __call__(self, *_):
        self.calls += 1
        self.running.set()
        while not self.finish.wait(0.01):
            report_progress("Training", 0.5)
        return Scene({"only": Chart("Title", "Note", {})})


def finished(job, waiter=None):
    assert job.wait(30, waiter)
    return job.result()


def test_visitors_share_one_job_and_its_picture_even_if_one_leaves():
    work = Work()
    jobs = [picture_job(Plan([], work, {"lam": 1})) for _ in range(10)]
    for visitor, job in enumerate(jobs):
        assert not job.wait(0, visitor)
    assert work.running.wait(30)
    jobs[0].cancel(0)
    assert not jobs[1].wait(0.05, 1)
    work.finish.set()
    assert finished(jobs[1], 1) is kept_picture(Plan([], work, {"lam": 1}))
    assert work.calls == 1
    assert kept_picture(Plan([], work, {"lam": 2})) is None


def test_look_ahead_gives_way_to_work_that_someone_waits_for():
    guess, needed, later = Work(), Work(), Work()
    guessed, urgent, queued = (Job.shared(each) for each in (guess, needed, later))
    guessed.expect()
    assert guess.running.wait(30)
    urgent.wait(0)
    assert guessed.ended.wait(30)
    assert guessed.cancelled
    queued.expect()
    assert not later.running.wait(0.2)
    later.finish.set()
    needed.finish.set()
    assert finished(urgent)
    assert finished(queued)


def test_a_tables_pictures_are_its_own_and_go_with_it():
    work = Work()
    work.finish.set()
    mine, yours = (replace(built_in("iris"), private=True) for _ in range(2))
    gc.disable()  # A table must not have to wait for the collector.
    try:
        job = picture_job(Plan([], work, mine))
        assert finished(job) is kept_picture(Plan([], work, mine))
        assert kept_picture(Plan([], work, yours)) is None
        freed = threading.Event()
        weakref.finalize(mine, freed.set)
        del mine, job
        assert freed.wait(30)
    finally:
        gc.enable()


def test_a_picture_holds_the_last_frame_alone_and_each_array_once():
    rows = np.arange(12.0).reshape(4, 3)
    growing = Slices.growing(rows[-1], np.array([0, 1, 2, 3]))
    chart = {"x": Frames(rows), "y": growing, "note": Frames(list("abcd"))}
    still, whole = (read_packet(pack(chart, frames=each).content) for each in (False, True))
    assert still["x"] == still["y"] == {"$": "array", "at": 0, "shape": [3]}
    assert still["note"] == "d"
    assert (whole["x"]["shape"], whole["note"]["values"]) == ([4, 3], list("abcd"))


def test_a_page_waits_for_a_job_with_its_progress_and_leaving_cancels_it(monkeypatch):
    work, cards = Work(), []

    def show(card):
        cards.append(card)
        if 'value="0.500"' in card:
            raise KeyboardInterrupt  # As a rerun stops the script.

    def stoppable():
        try:
            work()
        finally:
            stopped.set()

    stopped = threading.Event()
    monkeypatch.setattr(waiting, "transient_html", lambda: nullcontext(show))
    with pytest.raises(KeyboardInterrupt):
        waiting.wait_for("<Reading>", stoppable)
    assert "&lt;Reading&gt;…" in cards[-1]
    assert stopped.wait(30)
    assert work.calls == 1


def test_waiting_gives_the_works_result_or_raises_its_error():
    assert waiting.wait_for("Adding", lambda: 1 + 1) == 2
    assert waiting.wait_for("Resting", lambda: None) is None
    with pytest.raises(ZeroDivisionError):
        waiting.wait_for("Dividing", lambda: 1 / 0)


def test_plotly_is_unwrapped_and_keeps_its_licences():
    script = plotly_script()
    assert "window.Plotly=(function(){" in script[:500]
    assert "Licensed under the MIT license" in script[:500]
    assert "Bundled license information" in script
