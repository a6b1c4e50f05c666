import io

import psutil
import pytest

from logreg import limits, read_table
from logreg.errors import InputError


@pytest.mark.parametrize(
    ("check", "at_limit", "over"),
    [
        (limits.check_file, [200 * 2**20], [200 * 2**20 + 1]),
        (limits.check_matrix, [2_000_000, 1], [2_000_001, 1]),
        (limits.check_matrix, [10, 2_000], [10, 2_001]),
        (limits.check_matrix, [1_000_000, 60], [1_000_001, 60]),
        (limits.check_table, [10, 20_000], [10, 20_001]),
    ],
)
def test_a_limit_is_inclusive(check, at_limit, over):
    check(*at_limit)
    with pytest.raises(InputError, match="over the limit"):
        check(*over)


def test_a_host_changes_a_limit(monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_ROWS", "3")
    assert len(read_table(io.BytesIO(b"a,b\n" + b'1,"two\nlines"\n\n' * 3))) == 3
    with pytest.raises(InputError, match="4 rows"):
        read_table(io.BytesIO(b"a,b\n" + b"1,2\n" * 4))
    monkeypatch.setenv("LOGREG_MAX_FILE_MB", "1")
    with pytest.raises(InputError, match="1 MB"):
        read_table(io.BytesIO(b"1,2\n" * 2**19))
    monkeypatch.setenv("LOGREG_MAX_ROWS", "many")
    with pytest.raises(InputError, match="whole number"):
        limits.check_matrix(1, 1)


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("0::/", "memory.max"),
        ("0::/system.slice/logreg.service", "system.slice/logreg.service/memory.max"),
        ("0::/system.slice/logreg.service", "system.slice/memory.max"),
        ("4:memory:/jobs/7", "memory/jobs/7/memory.limit_in_bytes"),
        ("4:cpu,memory:/docker/abc", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_memory_allowance_follows_the_own_cgroup(monkeypatch, tmp_path, line, place):
    monkeypatch.setattr(limits, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "CGROUP_MOUNT", tmp_path)
    assert limits.memory_allowance() == psutil.virtual_memory().total
    (tmp_path / "own").write_text(f"8:pids:/\n{line}\n")
    stated = tmp_path / place
    stated.parent.mkdir(parents=True, exist_ok=True)
    stated.write_text("max\n")
    assert limits.memory_allowance() == psutil.virtual_memory().total
    stated.write_text("123456789\n")
    assert limits.memory_allowance() == 123456789
    monkeypatch.setenv("LOGREG_MEMORY_MB", "690")
    assert limits.memory_allowance() == 690 * 2**20
