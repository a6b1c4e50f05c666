"""Each limit at its real default, under hard caps on memory and time."""

import subprocess
import sys

import pytest

from benchmarks.harness import ROOT

if sys.platform != "linux":
    pytest.skip("Only Linux enforces the cap on memory.", allow_module_level=True)

from benchmarks.limits import EDGES


def python(*arguments):
    # Apart, since AppTest leaves app.py as __main__, which multiprocessing's workers would run.
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_input_just_past_each_limit_is_refused_by_that_limit():
    run = python("-m", "benchmarks.limits")
    assert run.returncode == 0, run.stderr
    rows = [line.strip("| ").split(" | ") for line in run.stdout.strip().splitlines()[2:]]
    messages = {name: message for name, _, message in rows}
    for name, edge in EDGES.items():
        assert f" {edge.limit:,}" in messages[name]


def test_the_cap_bites():
    run = python("-c", "from benchmarks.limits import *; capped(bytearray, (CAP_MB + 1) * MB)")
    assert run.stderr.splitlines()[-1] == "MemoryError"
