import numpy as np
import pandas as pd
import pytest

from logreg.data.attrs import ColumnStyle
from logreg.data.values import as_levels, as_numbers, level_key, read_numbers


def test_spellings_of_a_level_merge_under_the_commonest():
    levels = as_levels(pd.Series(["YES ", "no", "Yes", None, "Yes", " ", "yes"]))
    assert list(levels.categories) == ["no", "Yes"]
    assert list(levels.codes) == [1, 0, 1, -1, 1, -1, 1]


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (pd.Series([10.0, 2.0, np.nan, -1.5]), ["-1.5", "2", "10"]),
        (pd.Series([0.1, 2], dtype="float32"), ["0.1", "2"]),
        (pd.Series([10, None, 2], dtype="int64[pyarrow]"), ["2", "10"]),
        (pd.Series([True, None, False], dtype="boolean"), ["False", "True"]),
        (pd.Series(["10", "3+", 2, "2.0"]), ["2", "10", "3+"]),
        (pd.Series(pd.Categorical(["b", "a"], categories=["c", "b", "a"])), ["a", "b"]),
        (pd.Series(pd.to_datetime(["2024-05-01"])), ["2024-05-01 00:00:00"]),
        (pd.Series([[1], [1], [2]]), ["[1]", "[2]"]),
        (pd.Series([None, None]), []),
    ],
)
def test_level_names_are_sorted_and_match_their_values(column, names):
    levels = as_levels(column)
    assert list(levels.categories) == names
    assert list(levels.isna()) == list(column.isna())
    assert list(map(level_key, levels.dropna())) == list(map(level_key, column.dropna().array))


def test_keys():
    assert level_key("Cafe\u0301  noir ") == level_key("CAFÉ NOIR")
    assert level_key("007") != level_key(7)


def test_floats_are_not_copied_or_changed():
    column = pd.Series([1.0, np.nan])
    assert np.shares_memory(as_numbers(column), column.to_numpy())
    column = pd.Series([1.0, -np.inf])
    np.testing.assert_array_equal(as_numbers(column), [1, np.nan])
    assert column[1] == -np.inf


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.Series([" $1,200.50", "(3)", "007", "-.5e1"]), [1200.5, -3, 7, -5]),
        (pd.Series(["5 %", "0.2", "12%"]), [0.05, 0.2, 0.12]),
        (pd.Series(["1,5", "1.200"]), [1.5, 1200]),
        (pd.Series(["x", "inf", "1e999", "1.2.3", "3-5", "", None]), [np.nan] * 7),
        (pd.Series([1, "2", None]), [1, 2, np.nan]),
        (pd.Series([1, None], dtype="Int64"), [1, np.nan]),
        (pd.Series([True, False]), [1, 0]),
        (pd.Series([True, False, None]), [1, 0, np.nan]),
        (pd.Series([3, 4], dtype="category"), [3, 4]),
        (pd.Series(pd.to_timedelta(["1min", None])), [60, np.nan]),
        (pd.Series([], dtype="str"), []),
    ],
)
def test_as_numbers(column, expected):
    np.testing.assert_array_equal(as_numbers(column), np.array(expected, float), strict=True)


def test_a_given_decimal_mark_settles_what_the_cells_do_not():
    assert list(as_numbers(pd.Series(["1.200"]))) == [1.2]
    assert list(read_numbers(pd.Series(["1.200"]), ColumnStyle(",")).values) == [1200]
