import io
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from logreg import load_model, read_table
from logreg.data.attrs import PLAIN, ColumnStyle, sheet_rows
from logreg.data.reading import ReadOptions, read_bytes
from logreg.errors import InputError
from logreg.export.case import typical_row
from logreg.export.model import model_of
from logreg.export.scoring import NOT_DATA, new_row_options, score
from logreg.export.spreadsheet import to_csv, to_xlsx
from logreg.model.cells import Flag, find_columns
from logreg.model.columns import CategoryColumn, DateColumn, NumberColumn
from logreg.model.file import model_json
from logreg.settings import Settings

SMALL = load_model(Path(__file__).parent / "fixtures/model_v1.json")


def scored(model, content, **options):
    content = content.encode() if isinstance(content, str) else content
    given = new_row_options(ReadOptions(**options))
    return score(model, replace(read_bytes(content, given), options=given))


def downloaded(result, ranked_for=None):
    return pd.read_csv(io.BytesIO(to_csv(result.table(ranked_for))), dtype=str, na_filter=False)


def flags_of(result):
    return [(column, flag, rows.tolist()) for column, flag, rows in result.flagged]


@pytest.fixture
def trained(dataset_of):
    """The model of one column, whose cells are given for its "no" rows and its "yes" rows."""

    def train(noes, yeses, separator=";", **details):
        rows = [f"{cell}{separator}no" for cell in noes] + [f"{c}{separator}yes" for c in yeses]
        content = "\n".join([f"x{separator}y", *rows * 10]).encode()
        model = model_of(dataset_of(content, **details), Settings(solver="exact"))
        return load_model(io.BytesIO(model_json(model)))

    return train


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
    np.testing.assert_allclose(result.p, expected, rtol=1e-12)


def test_a_chosen_decimal_mark_overrules_the_models(trained):
    model = trained(["1.5", "2.25"], ["3.75", "1400.5"])
    assert scored(model, "x;id\n1.200;a\n").values["x"].tolist() == [1.2]
    assert scored(model, "x;id\n1.200;a\n", decimal=",").values["x"].tolist() == [1200]


@pytest.mark.parametrize("unused", ["a;b", "1,5;2,25", "1.5;2.25", "1,3;2,4,5"])
@pytest.mark.parametrize("knows_mark", [True, False])
def test_an_unused_column_cannot_change_a_score(trained, unused, knows_mark):
    model = trained(["7.1", "7.25", "7.301"], ["7.4", "7.52", "7.3"])
    model = model if knows_mark else replace(model, styles={})
    first, second = unused.split(";")
    text = f"x;note\n7.477;{first}\n7.112;{second}\n"
    expected = model.predict_proba(pd.DataFrame({"x": [7.477, 7.112]}))
    np.testing.assert_array_equal(scored(model, text).p, expected)
    # With a semicolon and no numbers to go by, `read_table` would ask for the mark.
    text = text if first in ("1,5", "1.5") else text.replace(";", "\t")
    np.testing.assert_array_equal(model.predict_proba(read_table(io.StringIO(text))), expected)


@pytest.mark.parametrize(
    ("cell", "low", "high", "value", "flags"),
    [
        ("7,477", 7, 8, 7.477, []),
        ("7.477", 900, 9000, 7477, []),
        ("7,477", 0, 9000, 7477, [("x", Flag.AMBIGUOUS, [0])]),
    ],
)
def test_with_no_mark_to_remember_the_training_range_decides(cell, low, high, value, flags):
    column = NumberColumn("x", (low + high) / 2, False, low, high)
    values, found = column.read_new(pd.Series([cell]), PLAIN)
    assert values.tolist() == [value]
    assert [("x", flag, [0]) for flag, mask in found.items() if mask[0]] == flags


def test_another_unit_is_converted_or_else_counts_as_missing(trained):
    kilos = [f"{weight} kg" for weight in range(50, 100, 5)]
    model = trained(kilos[:6], kilos[4:])
    result = scored(model, "x,id\n150 lb,a\n70 kg,b\n70,c\n70 cm,d\n>80,e\n")
    np.testing.assert_allclose(result.values["x"], [68.0388555, 70, 70, np.nan, 80])
    assert flags_of(result) == [
        ("x", Flag.FOREIGN, [3]),
        ("x", Flag.CONVERTED, [0]),
        ("x", Flag.BOUNDED, [4]),
    ]
    pounds = "x,id\n" + "".join(f"{weight} lb,a\n" for weight in range(150, 190, 5))
    with pytest.warns(UserWarning, match="is converted"):
        np.testing.assert_allclose(
            model.predict_proba(read_table(io.StringIO(pounds)))[0], result.p[0]
        )


def test_empty_rows_and_totals_come_back_in_place_and_unscored():
    text = "id,age,plan\na,30,basic\n,,\nb,70,basic\nc,50,Plus\nTotal,150,\n"
    result = scored(SMALL, text)
    table = downloaded(result)
    assert table["id"].tolist() == ["a", "", "b", "c", "Total"]
    assert table["predicted left"].tolist() == ["0", "", "1", "0", ""]
    assert (table["flags"] == NOT_DATA).tolist() == [False, True, False, False, True]
    assert downloaded(result, 1)["id"].tolist() == ["b", "a", "c", "", "Total"]


def test_ranking_covers_every_row_and_outlasts_rounding():
    ages = np.random.default_rng(0).permutation(3000)
    result = scored(SMALL, "age,plan\n" + "".join(f"{age},basic\n" for age in [*ages, 2998]))
    table = downloaded(result, 1)
    assert table["age"][:4].tolist() == ["2999", "2998", "2998", "2997"]
    assert table["rank"][:4].tolist() == ["1", "2", "2", "4"]
    assert downloaded(result, 0)["age"][0] == "0"


def test_a_workbook_gets_numbers_and_dates_typed_and_codes_as_text():
    text = "id;age;plan;fee;day\n007;60,5;Plus;1.200,5;31.01.2024\n008;n/a;basic;12;\n"
    table = scored(SMALL, text + "009;>80;basic;3;01.02.2024\n").table(typed=True)
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(table))).active
    assert [row[:6] for row in list(sheet.values)[1:]] == [
        ("007", 60.5, "Plus", 1200.5, datetime(2024, 1, 31), 0),
        ("008", "n/a", "basic", 12, None, 1),
        ("009", ">80", "basic", 3, datetime(2024, 2, 1), 1),
    ]


def test_a_workbook_comes_back_with_its_own_cells_and_row_numbers():
    book = openpyxl.Workbook()
    rows = [("007", 60.5, "Plus", datetime(2024, 1, 31)), (8, "unknown", "basic", None)]
    for row in (["New rows"], [], ["id", "age", "plan", "day"], *rows):
        book.active.append(row)
    book.save(file := io.BytesIO())
    result = scored(SMALL, file.getvalue())
    assert sheet_rows(result.cells).tolist() == [4, 5]
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(result.table(typed=True)))).active
    assert [row[:4] for row in list(sheet.values)[1:]] == rows


def test_what_training_took_for_missing_is_missing_in_new_rows():
    style = ColumnStyle(missing=("-99", "unknown"))
    cells = pd.Series(["-99", "unknown", "4"])
    for column in (NumberColumn("x", 4, True, 0, 9), CategoryColumn("x", ("4", None))):
        values, flags = column.read_new(cells, style)
        assert pd.isna(values).tolist() == [True, True, False]
        assert not any(mask.any() for mask in flags.values())


def test_missing_codes_are_blank_in_new_rows_too(model):
    coded = replace(model.specification, missing_codes=(("spend", (-999.0,)), ("tier", (9.0,))))
    result = scored(
        replace(model, specification=coded), "age,spend,plan,tier\n40,-999,basic,9\n40,,basic,\n"
    )
    assert result.p[0, 1] == result.p[1, 1]
    assert result.flags[0] == result.flags[1]


def test_dates_are_read_in_the_training_rows_order_or_else_flagged():
    column = DateColumn("day", 19_800, False, 19_700, 19_900)
    cells = pd.Series(["01/02/2024", "03/02/2024"])
    assert column.read_new(cells, ColumnStyle(day_first=True))[0].tolist() == [19_754, 19_756]
    values, flags = column.read_new(cells, PLAIN)
    assert np.isnan(values).all()
    assert [flag for flag, mask in flags.items() if mask.any()] == [Flag.DAY_OR_MONTH]
    serials = column.read_new(pd.Series(["45323", "12"]), PLAIN)[0]  # A sheet's 2024-02-01.
    np.testing.assert_array_equal(serials, [19_754, np.nan])


@pytest.mark.parametrize(
    ("levels", "style", "cells", "places"),
    [
        (("AA", "Aa", "aa"), PLAIN, ["aa", "Aa", "aA"], [2, 1, -1]),
        (("36 months", "80"), PLAIN, ["36 weeks", ">80", "80.0"], [-1, -1, 1]),
        (("1.5", "2"), ColumnStyle(","), ["1,5", "2,0"], [0, 1]),
        (("True", "False"), PLAIN, ["FALSCH", "1"], [1, 0]),
        (("low", "high"), ColumnStyle(codes=(("low", 1), ("high", 5))), ["5", "low"], [1, 0]),
        (("2024-01-31 00:00:00", "2024-02-29 00:00:00"), PLAIN, ["29.02.2024"], [1]),
    ],
)
def test_a_level_is_found_under_another_spelling_but_never_another_meaning(
    levels, style, cells, places
):
    column = CategoryColumn("x", levels)
    assert column.positions(column.read_new(pd.Series(cells), style)[0]).tolist() == places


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
    flags = result.flags.tolist()
    assert flags[0] == ""
    assert flags[1].startswith("“age” is unreadable")
    assert flags[2].startswith("“plan” is an unseen level")
    assert flags[3] == "“age” is outside the training range."
    assert flags[4].startswith("“age” is missing") and flags[4].count("“") == 1
    assert flags[5].count("“") == 3 and flags[5].endswith("More cells are flagged.")
    p = result.p[:, 1]
    assert p[1] != p[0] and p[5] == 1


def test_levels_that_look_like_numbers_keep_their_spelling(dataset_of):
    rows = "1.50,yes\n1.5,no\nnone,no\n" * 10
    model = model_of(dataset_of(f"grade,y\n{rows}".encode()), Settings(solver="exact"))
    result = scored(model, "grade,id\n1.50,1\n1.5,2\n")
    assert result.added()["predicted y"].tolist() == ["yes", "no"]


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
    np.testing.assert_array_equal(result.p, expected)
    assert not len(result.flagged)


def test_a_level_written_as_a_percentage_matches_its_fraction(dataset_of):
    rows = "5%,yes\n10%,no\nnone,no\n" * 10
    model = model_of(dataset_of(f"off,y\n{rows}".encode()), Settings(solver="exact"))
    result = scored(model, "off,id\n0.05,1\n0.1,2\n,3\n0.2,4\n")
    assert result.added()["predicted y"].tolist()[:2] == ["yes", "no"]
    assert flags_of(result) == [("off", Flag.UNSEEN, [3]), ("off", Flag.MISSING, [2])]


def test_a_version_1_model_takes_the_new_rows_own_unit():
    result = scored(SMALL, "age,plan\n60 years,Plus\n,basic\n")
    assert result.p[:, 1].round(4).tolist() == [0.1824, 0.3775]
    assert not len(result.flagged)


def test_scoring_a_scored_file_overwrites_nothing():
    once = to_csv(scored(SMALL, "age,plan\n60,Plus\n").table())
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


def test_the_library_warns_of_all_that_the_page_flags(model):
    text = "age,spend,plan,tier\nforty,500,basic,1\n140,9e9,mega,1\n,500,basic,1\n"
    with pytest.warns(UserWarning) as caught:
        model.predict(pd.read_csv(io.StringIO(text)))
    flagged = scored(model, text).flagged
    assert len(flagged) == 5
    for column, flag, _ in flagged:
        assert any(flag.value in str(w.message) and column in str(w.message) for w in caught)


def test_no_rows_give_no_predictions():
    assert SMALL.predict(pd.DataFrame({"age": [], "plan": []})).shape == (0,)


def test_the_template_scores_with_no_flags(model):
    result = scored(model, to_csv(typical_row(model)))
    assert list(result.cells) == model.features
    assert result.flags.tolist() == [""]
