"""How large a table or a room may be. A host changes each limit with the variable named here."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from logreg.errors import InputError

MB = 2**20  # The megabyte of Streamlit's upload limit.

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_MOUNT = Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    advice: str

    @property
    def value(self) -> int:
        return _from_environment(self.variable) or self.default

    def check(self, amount: float, subject: str) -> None:
        if amount > self.value:
            raise InputError(
                f"{subject} over the limit of {self.value:,} {self.unit}. {self.advice} "
                f"Whoever runs the app can raise the limit with {self.variable}."
            )


FILE_MB = Limit("LOGREG_MAX_FILE_MB", 200, "MB", "Save fewer rows or columns.")
UNPACKED_MB = Limit("LOGREG_MAX_UNPACKED_MB", 400, "MB", "Save only the table, as CSV.")
MODEL_MB = Limit("LOGREG_MAX_MODEL_MB", 16, "MB", "Check that it is a saved model.")
ROWS = Limit("LOGREG_MAX_ROWS", 2_000_000, "rows", "Use a sample of the rows.")
TABLE_COLUMNS = Limit("LOGREG_MAX_TABLE_COLUMNS", 20_000, "columns", "Save fewer columns.")
COLUMNS = Limit("LOGREG_MAX_MODEL_COLUMNS", 2_000, "columns", "Leave some columns out.")
CELLS = Limit("LOGREG_MAX_CELLS", 60_000_000, "cells", "Use fewer rows or columns.")
OPEN_ROOMS = Limit("LOGREG_MAX_ROOMS", 50, "rooms", "Try again later.")
LEARNERS = Limit("LOGREG_MAX_LEARNERS", 200, "learners", "Tell your teacher.")
SUBMISSIONS = Limit("LOGREG_MAX_SUBMISSIONS", 20, "submissions", "Your best so far still counts.")


def check_file(size: int) -> None:
    FILE_MB.check(size / MB, "The file is")


def check_unpacked(size: int) -> None:
    UNPACKED_MB.check(size / MB, f"Unpacked, the file takes {math.ceil(size / MB):,} MB,")


def check_table(rows: int, columns: int) -> None:
    ROWS.check(rows, f"The table has {rows:,} rows,")
    TABLE_COLUMNS.check(columns, f"The table has {columns:,} columns,")
    CELLS.check(rows * columns, f"{rows:,} rows of {columns:,} columns are")


def check_matrix(rows: int, columns: int) -> None:
    """Refuse a design matrix that is too large. A category takes one column a level."""
    COLUMNS.check(columns, f"The model would have {columns:,} columns,")
    check_table(rows, columns)


def memory_allowance() -> int:
    """The bytes this process may use: its cgroups' lowest limit, or else the machine's."""
    if megabytes := _from_environment("LOGREG_MEMORY_MB"):
        return megabytes * MB
    stated = [path.read_text().strip() for path in _cgroup_limits() if os.access(path, os.R_OK)]
    return min([psutil.virtual_memory().total, *(int(text) for text in stated if text != "max")])


def _cgroup_limits() -> Iterator[Path]:
    """Where the memory limits of this process's cgroup and of those above it would be stated."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else ():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        # Up to the mount itself, which is where a container may see its own group.
        for folder in (group, *group.parents):
            if not controllers:  # Version 2
                yield CGROUP_MOUNT / folder / "memory.max"
            elif "memory" in controllers.split(","):
                yield CGROUP_MOUNT / "memory" / folder / "memory.limit_in_bytes"


def _from_environment(variable: str) -> int | None:
    text = os.environ.get(variable, "").strip()
    if text and not (text.isdecimal() and int(text) > 0):
        raise InputError(f"{variable} must be a whole number above zero, not {text!r}.")
    return int(text) if text else None
