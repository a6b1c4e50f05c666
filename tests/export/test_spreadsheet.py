import csv
import io

import numpy as np
import pandas as pd
import pytest

from logreg.export.spreadsheet import to_csv


def cells(frame):
    data = to_csv(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("kind", ["str", "category", object])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t=A1", "-E1", "＝1"])
def test_formulas_become_text_in_cells_and_headers(text, kind):
    assert cells(pd.DataFrame({text: pd.Series([text], dtype=kind)})) == [[f"'{text}"]] * 2


@pytest.mark.parametrize("text", ["-5", "-1.5e-3", "-1.234,5", "-$5", "+3%", "-", "007", 'é,"\n'])
def test_values_are_left_alone(text):
    assert cells(pd.DataFrame({"a": [text]})) == [["a"], [text]]


def test_every_kind_of_column_is_written_and_missing_cells_are_empty():
    frame = pd.DataFrame(
        {
            "number": [-0.1, np.nan],
            "whole": pd.array([-5, None], dtype="Int64"),
            "flag": [True, None],
            "day": pd.to_datetime(["2024-01-31", None]),
            "level": pd.Categorical(["a", None]),
            0: [1, "x"],
        }
    )
    assert cells(frame)[1:] == [["-0.1", "-5", "True", "2024-01-31", "a", "1"], [*[""] * 5, "x"]]
