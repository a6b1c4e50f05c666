import csv
import io
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from logreg.data.reading import read_bytes
from logreg.export.spreadsheet import OutputDialect, to_csv, to_xlsx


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


@pytest.mark.parametrize(
    ("content", "first_row"),
    [
        (b"a,b\n1.5,x\n2.5,y\n", "0.25,1.5,1.5,v1.5"),
        (b"a;b\n1,5;x\n2,5;y\n", "0,25;1,5;1,5;v1.5"),
        (b"a;b\n1.5;x\n2.5;y\n", "0.25;1.5;1.5;v1.5"),
        (b"a\tb\n1,5\tx\n2,5\ty\n", "0,25\t1,5\t1,5\tv1.5"),
        (b"a|b\n1.5|x\n2.5|y\n", "0.25|1.5|1.5|v1.5"),
    ],
)
def test_a_csv_follows_the_uploads_separator_and_decimal_mark(content, first_row):
    frame = pd.DataFrame(
        {"p": 0.25, "mixed": [1.5, "x"], "level": pd.Categorical([1.5, 2.5]), "text": "v1.5"}
    )
    written = to_csv(frame, OutputDialect.of(read_bytes(content))).decode()
    assert written.splitlines()[1].replace('"', "") == first_row


def test_a_workbook_keeps_each_cells_type_and_holds_no_formula():
    texts = ["=1+1", "007", "<r>&</r>", "https://example.org", "{=A1}"]
    row = [-0.1, 5, True, datetime(2024, 1, 31), datetime(2024, 1, 31, 8, 30), *texts, None]
    unholdable = {np.inf: "inf", 2**60: str(2**60), date(1850, 1, 2): "1850-01-02"}
    frame = pd.DataFrame([[*row, *unholdable]], index=[7]).rename(columns={0: "=A2"})
    header, written = openpyxl.load_workbook(io.BytesIO(to_xlsx(frame))).active.iter_rows()
    assert [cell.value for cell in written] == [*row, *unholdable.values()]
    assert header[0].value == "=A2"
    assert "f" not in {cell.data_type for cell in (*header, *written)}
