import numpy as np
import pandas as pd
import pytest

from logreg.data.identifiers import identifier_reason

RNG = np.random.default_rng(0)
CLASSES = RNG.integers(2, size=200)
COUNT = np.arange(1, 201)


def reason(values, name="列", first=True, classes=CLASSES):
    return identifier_reason(pd.Series(values, name=name), classes, first=first)


@pytest.mark.parametrize(
    "values",
    [
        COUNT,
        COUNT + 5000,
        np.delete(np.arange(220), RNG.choice(220, 20, replace=False)),
        RNG.permutation(COUNT),
        RNG.integers(1_000_000, 1_400_000, 200),
        RNG.integers(10**8, 10**9, 200),
    ],
)
def test_a_first_column_is_known_by_its_values(values):
    assert reason(values)


def test_row_numbers_stay_so_in_a_table_sorted_by_class():
    assert reason(COUNT, classes=np.sort(CLASSES))
    assert reason(COUNT, first=False, classes=np.sort(CLASSES))


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (RNG.integers(18, 90, 200), "列"),
        (RNG.lognormal(10.5, 0.6, 200).astype(int), "Gehalt"),
        (np.sort(RNG.lognormal(10.5, 0.6, 200).astype(int)), "Gehalt"),
        (RNG.integers(100, 999, 200) * 1000, "Preis"),
        (RNG.integers(100_000, 500_000, 200) + 300_000 * CLASSES, "Umsatz"),
        (COUNT + 1820, "Jahr"),
        (COUNT, "dose (mg)"),
    ],
)
def test_amounts_are_kept(values, name):
    assert reason(values, name) is None
