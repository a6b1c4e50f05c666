"""Each limit at its real default, under hard caps on memory and time."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("Only Linux enforces the cap on memory.", allow_module_level=True)

from benchmarks.limits import CAP_MB, EDGES, MB, capped, refusal


@pytest.mark.parametrize("name", EDGES)
def test_input_just_past_a_limit_is_refused_by_that_limit(name):
    assert f" {EDGES[name].limit:,}" in refusal(name)[0]


def test_the_cap_bites():
    with pytest.raises(MemoryError):
        capped(bytearray, (CAP_MB + 1) * MB)
