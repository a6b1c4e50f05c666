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


def test_the_memory_allowance_follows_the_host(monkeypatch, tmp_path):
    stated = tmp_path / "memory.max"
    monkeypatch.setattr(limits, "CGROUP_LIMITS", [stated])
    assert limits.memory_allowance() == psutil.virtual_memory().total
    stated.write_text("max\n")
    assert limits.memory_allowance() == psutil.virtual_memory().total
    stated.write_text("123456789\n")
    assert limits.memory_allowance() == 123456789
    monkeypatch.setenv("LOGREG_MEMORY_MB", "690")
    assert limits.memory_allowance() == 690 * 2**20
