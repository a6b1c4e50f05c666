import numpy as np
import pandas as pd
import pytest

from logreg.data.roles import roles_by_values, with_last_resort, with_leaks
from logreg.data.target import encode_target

ROWS = 300
RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=ROWS)
DAYS = pd.date_range("2020-01-01", periods=40)[RNG.integers(40, size=ROWS)]


def roles(columns, y=Y):
    frame = pd.DataFrame({**columns, "y": y})
    target = encode_target(frame["y"])
    return with_last_resort(with_leaks(frame, target, roles_by_values(frame, target)))


def role(values, name="x", y=Y):
    return roles({name: values, "noise": np.random.default_rng(1).random(len(y))}, y)[name]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("x", np.arange(ROWS), "row number"),
        ("x", RNG.permutation(2 * ROWS)[:ROWS] + 5000, "ID"),
        ("customerID", RNG.integers(10**8, size=ROWS), "ID"),
        ("patient_id", np.arange(ROWS) // 3, "ID"),
        ("Unnamed: 0", RNG.integers(10**8, size=ROWS), "ID"),
        ("x", [f"K-{row}" for row in range(ROWS)], "ID"),
        ("x", [f"{row:05}" for row in range(ROWS)], "ID"),
        ("x", [f"it was fine on visit {row % 90}" for row in range(ROWS)], "free text"),
        ("x", [7] * ROWS, "constant"),
        ("x", ["a", "A "] * (ROWS // 2), "constant"),
        ("x", [np.nan] * ROWS, "empty"),
        ("x", [None] * ROWS, "empty"),
        ("x", DAYS, "dates"),
        ("x", DAYS.date, "dates"),
        ("x", DAYS.strftime("%d.%m.%Y %H:%M"), "dates"),
        ("x", DAYS.strftime("%B %d, %Y"), "dates"),
        ("x", DAYS.strftime("%d-%b-%y"), "dates"),
        ("x", DAYS.strftime("%d-%b"), "dates"),
        ("x", [f"{100 + row % 40}:30:00" for row in range(ROWS)], "dates"),
        ("start date", DAYS.strftime("%Y%m%d").astype(int), "dates"),
    ],
)
def test_left_out(name, values, reason):
    result = role(values, name)
    assert not result.used
    assert reason in result.reason


@pytest.mark.parametrize(
    ("name", "values", "kind", "guess"),
    [
        ("x", RNG.random(ROWS), "number", False),
        ("income", np.sort(RNG.choice(10**6, ROWS, replace=False)), "number", False),
        ("dose", np.arange(ROWS) + 1, "number", False),
        ("Exposure (mg)", np.arange(ROWS)[::-1], "number", False),
        ("paid", RNG.choice(10**6, ROWS, replace=False), "number", False),
        (3, RNG.integers(2, size=ROWS), "number", False),
        ("x", RNG.integers(3, size=ROWS), "category", True),
        ("x", pd.array([*RNG.integers(6, size=ROWS - 1), None], "Int64"), "category", True),
        ("x", RNG.integers(7, size=ROWS), "number", False),
        ("x", RNG.integers(3, size=ROWS) / 2, "number", False),
        ("store_id", RNG.integers(12, size=ROWS), "category", True),
        ("x", [" ", *map(str, RNG.random(ROWS - 1))], "number", False),
        ("x", pd.array(RNG.random(ROWS), "double[pyarrow]"), "number", False),
        ("x", pd.to_timedelta(RNG.random(ROWS), "s"), "number", False),
        ("x", RNG.random(ROWS) < 0.5, "category", False),
        ("x", pd.Categorical(RNG.integers(9, size=ROWS)), "category", False),
        ("month", RNG.choice(["may", "oct"], ROWS), "category", False),
        ("age", RNG.choice(["15-24", "25-34"], ROWS), "category", False),
        ("ticked", RNG.choice(["x", None], ROWS), "category", False),
    ],
)
def test_used(name, values, kind, guess):
    result = role(values, name)
    assert (result.used, result.kind, result.guess) == (True, kind, guess)


@pytest.mark.parametrize(
    "values",
    [
        np.where(Y, "gone", "here"),
        Y,
        RNG.random(ROWS) - 2 * Y,
        np.where(np.arange(ROWS) % 10, RNG.random(ROWS) + Y, np.nan),
        np.where(Y, RNG.random(ROWS), np.nan),
        np.where(Y, RNG.choice(["price", "moved"], ROWS), None),
        2 * RNG.integers(5, size=ROWS) + Y,
    ],
)
def test_a_leak_is_left_out_unless_nothing_else_is_usable(values):
    assert (role(values).leak, role(values).used) == (True, False)
    alone = roles({"x": values, "row": np.arange(ROWS)})
    assert (alone["x"].leak, alone["x"].used, alone["row"].used) == (True, True, False)


def test_no_leak_by_luck():
    assert not role([1.5, 2.5, 3.5, 7.5, 8.5, 9.5], y=[0, 0, 0, 1, 1, 1]).leak
    pairs = np.arange(40) // 2
    assert not role([f"pair {pair}" for pair in pairs], y=pairs % 2).leak
    wide = roles(dict(enumerate(np.random.default_rng(2).random((500, 12)))), y=[0, 1] * 6)
    assert all(found.used for found in wide.values())


def test_a_count_from_one_is_used_if_it_is_the_only_column():
    assert roles({"hours": np.arange(1, 21)}, y=[0, 0, 1, 0] * 2 + [1, 1, 0] * 4)["hours"].used


def test_a_count_is_judged_by_its_name_and_then_by_the_target():
    count = np.arange(ROWS) + 1
    rising = (count / 50 - 3 + np.random.default_rng(3).logistic(size=ROWS) > 0) * 1
    shuffled = np.random.default_rng(4).permutation(ROWS)
    assert role(count[shuffled], "floor", rising[shuffled]).used
    assert (role(count, "floor").used, role(count, "floor").counter) == (False, True)
    assert not role(count, "floor", np.sort(Y)).used
    for name in ("id", "Row", "Unnamed 1", "Sr. No"):
        assert not role(count, name, rising).used


def test_one_row_outside_the_sample_counts():
    rows = 200_000
    y = np.arange(rows) % 2
    last = np.arange(rows) == rows - 1
    found = roles(
        {
            "near": y - last + 5,
            "leak": y,
            "rare": last * 1.5,
            "seven": np.where(last, 9, np.arange(rows) // 2 % 6),
        },
        y,
    )
    assert {name: (r.used, r.kind) for name, r in found.items()} == {
        "near": (True, "number"),
        "leak": (False, "number"),
        "rare": (True, "number"),
        "seven": (True, "number"),
    }


@pytest.mark.parametrize(
    ("rows", "kind"),
    [([220, 60, 18, 2], "number"), ([150, 90, 60], "category"), ([60, 220, 18, 2], "category")],
)
def test_a_count_with_a_thin_tail_is_a_number(rows, kind):
    found = role(np.random.default_rng(2).permutation(np.repeat(range(len(rows)), rows)))
    assert (found.kind, found.used, found.guess) == (kind, True, True)
