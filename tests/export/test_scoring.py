import io
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from logreg import load_model
from logreg.data.reading import ReadOptions, read_bytes
from logreg.errors import InputError
from logreg.export.model import model_of
from logreg.export.scoring import NewRows, score, template
from logreg.model.cells import find_columns
from logreg.settings import Settings

SMALL = load_model(Path(__file__).parent / "fixtures/model_v1.json")


def scored(model, text, **options):
    return score(model, NewRows.read(partial(read_bytes, text.encode()), ReadOptions(**options)))


def downloaded(result, sep=","):
    return pd.read_csv(io.BytesIO(result.csv()), sep=sep, dtype=str, keep_default_na=False)


def test_rows_come_back_in_order_with_their_cells_intact():
    text = 'id,PLAN , Age,note\n00123,Plus,60.0,=1+1\n00007,NA,40,"a, b"\n'
    table = downloaded(scored(SMALL, text))
    assert table.iloc[:, :5].to_numpy().tolist() == [
        ["00123", "Plus", "60.0", "'=1+1", "0"],
        ["00007", "NA", "40", "a, b", "1"],
    ]
    assert table["probability of 1"].astype(float).round(4).tolist() == [0.1824, 0.5622]
    assert table["flags"].tolist() == ["", ""]


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_a_file_scores_as_its_frame_does(model, customers, style, monkeypatch):
    expected = model.predict_proba(customers)
    monkeypatch.setattr("logreg.model.fitted.BLOCK_CELLS", 500)
    result = scored(model, customers[customers.columns[::-1]].to_csv(index=False, **style))
    np.testing.assert_allclose(result.added.iloc[:, 1:3], expected, rtol=1e-12)


def test_the_files_decimal_mark_is_read_and_written():
    text = "age;plan\n1.200;basic\n"
    with pytest.raises(InputError, match="decimal mark"):
        scored(SMALL, text)
    table = downloaded(scored(SMALL, text, decimal=","), ";")
    assert table.loc[0, "age"] == "1.200"
    assert table.loc[0, "probability of 0"].startswith("1,06")  # exp(-57.5) is 1.067e-25.


def test_probabilities_are_short_unless_that_would_hide_the_class():
    text = "age,plan\n60,Plus\n1200,basic\n50.0000001,basic\n49.9999999,basic\n"
    table = downloaded(scored(replace(SMALL, threshold=0.5), text))
    assert table.loc[0, "probability of 1"] == "0.182426"  # 1 / (1 + exp(1.5))
    assert table.loc[1, "probability of 0"] == f"{np.exp(-57.5):.6g}"
    above = table["probability of 1"].astype(float) - 0.5
    assert np.sign(above).tolist() == [-1, 1, 1, -1]
    assert table["predicted left"].tolist() == ["0", "1", "1", "0"]


def test_each_row_is_flagged_for_its_own_cells(model):
    rows = ["40,500,basic,1", "forty,500,basic,1", "40,500,mega,1", "140,500,gold,1", ",?,None,NA"]
    result = scored(model, "\n".join(["age,spend,plan,tier", *rows, "1e308,x,y,9"]))
    flags = result.added["flags"].tolist()
    assert flags[0] == ""
    assert flags[1].startswith("“age” is unreadable")
    assert flags[2].startswith("“plan” is an unseen level")
    assert flags[3] == "“age” is outside the training range."
    assert flags[4].startswith("“age” is missing") and flags[4].count("“") == 1
    assert flags[5].count("“") == 3 and flags[5].endswith("More cells are flagged.")
    assert result.flagged.tolist() == [1, 2, 3, 4, 5]
    p = result.added["probability of Yes"]
    assert p[1] != p[0] and p[5] == 1


def test_levels_that_look_like_numbers_keep_their_spelling(dataset_of):
    rows = "1.50,yes\n1.5,no\nnone,no\n" * 10
    model = model_of(dataset_of(f"grade,y\n{rows}".encode()), Settings(solver="exact"))
    result = scored(model, "grade,id\n1.50,1\n1.5,2\n")
    assert result.added["predicted y"].tolist() == ["yes", "no"]


@pytest.mark.parametrize("categorical", [(), ("rate",)])
@pytest.mark.parametrize("spell", ["{:.1%}".format, str])
def test_a_percentage_scores_alike_however_it_is_written(dataset_of, categorical, spell):
    rows = f"{spell(0.011)},no\n{spell(0.35)},yes\n" * 10
    model = model_of(dataset_of(f"rate,y\n{rows}".encode(), categorical), Settings(solver="exact"))
    expected = model.predict_proba(pd.DataFrame({"rate": [0.011, 0.35]}))
    assert expected[0, 1] < 0.5 < expected[1, 1]
    raw = pd.DataFrame({"rate": ["1.1%", "35%"]})
    np.testing.assert_array_equal(model.predict_proba(raw), expected)
    result = scored(model, "rate,id\n1.1%,1\n35%,2\n")
    np.testing.assert_array_equal(result.added.iloc[:, 1:3], expected)
    assert not len(result.flagged)


def test_a_level_written_as_a_percentage_matches_its_fraction(dataset_of):
    rows = "5%,yes\n10%,no\nnone,no\n" * 10
    model = model_of(dataset_of(f"off,y\n{rows}".encode()), Settings(solver="exact"))
    result = scored(model, "off,id\n0.05,1\n0.1,2\n,3\n0.2,4\n")
    assert result.added["predicted y"].tolist()[:2] == ["yes", "no"]
    assert result.flagged.tolist() == [2, 3]


def test_a_unit_is_read_however_few_the_rows():
    result = scored(SMALL, "age,plan\n60 years,Plus\n,basic\n")
    assert result.added["probability of 1"].round(4).tolist() == [0.1824, 0.3775]
    assert not len(result.flagged)


def test_scoring_a_scored_file_overwrites_nothing():
    once = scored(SMALL, "age,plan\n60,Plus\n").csv().decode()
    names = list(downloaded(scored(SMALL, once)))
    assert names[2:6] == ["predicted left", "probability of 0", "probability of 1", "flags"]
    assert names[6:] == [f"{name} (2)" for name in names[2:6]]


def test_columns_match_loosely_only_where_that_is_unambiguous():
    assert find_columns(["a", "A", "b c"], [0, "A", " B  c", "a"]) == [3, 1, 2]
    with pytest.raises(InputError, match=r"lacks: .A.\."):
        find_columns(["a", "A"], ["a"])
    with pytest.raises(InputError, match="2 columns could be"):
        find_columns(["age"], ["Age", "AGE"])
    with pytest.raises(InputError, match=r"1 column that the table lacks: .plan."):
        SMALL.predict(pd.DataFrame({"age": [1]}))


def test_the_library_warns_of_cells_that_it_cannot_use():
    with pytest.warns(UserWarning, match="position 1, .plan. is an unseen level"):
        p = SMALL.predict_proba(pd.DataFrame({"age": 40, "plan": ["basic", "mega", "?", None]}))
    assert p[0, 1] == p[1, 1] != p[2, 1] == p[3, 1]


def test_no_rows_give_no_predictions():
    assert SMALL.predict(pd.DataFrame({"age": [], "plan": []})).shape == (0,)


def test_the_template_scores_with_no_flags(model):
    result = scored(model, template(model).decode())
    assert list(result.rows.cells) == model.features
    assert result.added["flags"].tolist() == [""]
