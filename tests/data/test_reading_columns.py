"""A column is judged on the weight of its own cells, and what it holds is kept."""

import csv
import io
import json
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from logreg import read_table
from logreg.data.attrs import ColumnStyle, sheet_rows, style_of
from logreg.data.reading import ReadingWarning, ReadOptions, read_bytes
from logreg.data.values import as_levels, learn_style, read_dates, read_numbers
from logreg.errors import InputError

RNG = np.random.default_rng(0)
INCOMES = RNG.integers(20_000, 150_000, 120).tolist()
PH = (RNG.integers(7200, 7600, 120) / 1000).tolist()
SMALL = RNG.integers(1, 60, 120).tolist()
NAN = np.nan


def table(separator=",", **columns):
    rows = len(next(iter(columns.values())))
    columns["y"] = [("a", "b")[row % 2] for row in range(rows)]
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue()


def read(text, **options):
    return read_bytes(text.encode(), ReadOptions.from_json(options))


def spelt(values, form, marks=".,"):
    return [format(value, form).translate(str.maketrans(".,", marks)) for value in values]


def assert_values(column, expected):
    np.testing.assert_allclose(column.to_numpy(float), np.array(expected, float), rtol=1e-12)


@pytest.mark.parametrize("place", [0, 60, 119])
@pytest.mark.parametrize(
    ("separator", "cells", "values", "slip", "read_as"),
    [
        (",", spelt(INCOMES, ","), INCOMES, "38,00", NAN),
        (",", spelt(INCOMES, ","), INCOMES, "0,125", NAN),
        (",", spelt(PH, ".3f"), PH, "7,4", 7.4),
        ("\t", spelt(PH, ".3f"), PH, "7,4", 7.4),
        ("\t", spelt(PH, ".3f"), PH, "999", 999),
        (";", spelt(PH, ".3f", ",."), PH, "7.4", 7.4),
        (",", spelt(PH, ".2f"), list(map(float, spelt(PH, ".2f"))), "7,477", 7.477),
        (",", SMALL, SMALL, "07", 7),
        (",", SMALL, SMALL, "35%", 35),
        (",", SMALL, SMALL, "6 months", NAN),
        (",", SMALL, SMALL, "12A", NAN),
        (",", [n % 2 for n in SMALL], [n % 2 for n in SMALL], "l", NAN),
        (",", [f"{n}%" for n in SMALL], np.divide(SMALL, 100), "35", 0.35),
        (",", [f"{n} kg" for n in SMALL], SMALL, "150 lb", 150 * 0.45359237),
        (",", [f"${n}" for n in SMALL], SMALL, "€5", NAN),
        (",", [f"${n}" for n in SMALL], SMALL, "$1.5k", 1500),
    ],
)
def test_one_cell_never_overrules_the_rest(separator, cells, values, slip, read_as, place):
    cells, values = list(cells), list(values)
    cells[place], values[place] = slip, read_as
    reading = read(table(separator, x=cells))
    if slip == "999":  # Beside a lone 999, the point could also set off thousands.
        assert reading.notes[0].offers == ("thousands",)
    assert_values(reading.frame["x"], values)
    assert reading.notes or slip == "07"


def test_a_slip_with_no_other_evidence_is_asked_about():
    reading = read(table(";", x=["38.00", *spelt(INCOMES, ",", ",.")]))
    (question,) = reading.notes
    assert question.asks
    assert reading.frame["x"].dtype == "str"
    answered = read_bytes(
        table(";", x=["38.00", *spelt(INCOMES, ",", ",.")]).encode(),
        reading.options.answered(question.key, "thousands"),
    )
    assert_values(answered.frame["x"], [NAN, *INCOMES])


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("lists", [["1,3", "2", "1", "2,3", "3"], ["1,2,4", "3,1", "2", "4"]])
def test_lists_in_another_column_have_no_say(separator, lists):
    ticked = (lists * 40)[:120]
    frame = read(table(separator, ph=spelt(PH, ".3f"), ticked=ticked)).frame
    assert_values(frame["ph"], PH)
    assert frame["ticked"].tolist() == ticked


@pytest.mark.parametrize(
    "cells", [["1,5", "2", "2,5", "1", "3"], ["1,3", "1,7", "2", "2,3", "3,3"]]
)
def test_half_points_and_grades_are_no_lists(cells):
    assert_values(read(table(";", x=cells)).frame["x"], [c.replace(",", ".") for c in cells])


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        ("\t", ["3.447", "983", "1.352", "519"], [3447, 983, 1352, 519]),
        ("\t", ["3,447", "983", "1,352", "519"], [3447, 983, 1352, 519]),
        ("\t", ["29.699", "22", "38", "29.699"], [29.699, 22, 38, 29.699]),
        (";", ["7,477", "7,312", "7,400"], [7.477, 7.312, 7.4]),
        ("\t", ["$3.459", "$3.299"], [3.459, 3.299]),
        ("\t", ["1,459 €", "1,399 €"], [1.459, 1.399]),
        (",", ["0.125", "1.250"], [0.125, 1.25]),
        ("\t", ["1.234.567", *["37.258"] * 30], [1234567, *[37258] * 30]),
        (";", spelt(PH, "g"), PH),
    ],
)
def test_the_only_plausible_reading(separator, cells, expected):
    assert_values(read(table(separator, x=cells)).frame["x"], expected)


@pytest.mark.parametrize("cells", [["3.447", "983"], ["1,500", "2,250"]])
def test_what_stays_ambiguous_is_a_question(cells):
    assert read(table("\t", x=cells)).notes[0].asks
    with pytest.raises(InputError, match="decimal mark"):
        read_table(io.StringIO(table("\t", x=cells)))


def test_other_columns_count_only_if_they_agree():
    columns = {"x": ["1.500", "2.250", "3.125"], "comma": ["0,5", "1,25", "2,75"]}
    assert_values(read(table(";", **columns)).frame["x"], [1500, 2250, 3125])
    assert read(table(";", **columns, point=["0.5", "1.25", "2.75"])).notes[0].asks


def test_bounds_are_kept_and_can_be_given_up():
    text = table(x=[">80", "< 0.5", "≥90", "100+", *SMALL])
    reading = read(text)
    assert_values(reading.frame["x"], [80, 0.5, 90, 100, *SMALL])
    assert "4 cells such as “>80”" in reading.notes[0].text
    assert read(text, answers={"bounds:x": "missing"}).frame["x"].isna().sum() == 4


@pytest.mark.parametrize(
    "levels",
    [
        ["0", "1", "2", "3+"],
        ["<=50K", ">50K"],
        ["<18", "18-25", "26-65", ">65"],
        ["36 months", "60 months"],
        ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 13))],
        [f"{row}{seat}" for row in range(1, 30) for seat in "AB"],
        ["1.2.3", "1.2.10", "2.1.11"],
    ],
)
def test_levels_that_hold_digits_stay_levels(levels):
    assert read(table(x=levels * 5)).frame["x"].tolist() == levels * 5


def test_a_word_for_no_answer_is_missing_however_common():
    assert_values(read(table(x=["unknown"] * 200 + SMALL)).frame["x"], [NAN] * 200 + SMALL)


def test_a_word_in_most_cells_is_no_slip():
    text = table(x=["None"] * 200 + SMALL)
    reading = read(text)
    assert (reading.frame["x"] == "None").sum() == 200
    assert list(reading.notes[0].choices) == ["missing", "zero"]
    assert_values(read(text, answers={"words:x": "zero"}).frame["x"], [0] * 200 + SMALL)


@pytest.mark.parametrize(
    "error",
    ["#NV", "#WERT!", "#¡DIV/0!", "#¿NOMBRE?", "#Н/Д", "#ЗНАЧ!", "#N/D", "Err:502", "#####"],
)
def test_spreadsheet_errors_are_missing(error):
    reading = read(table(x=[1, 2, error, 1], word=["u", error, "#1", "#FF0000"]))
    assert_values(reading.frame["x"], [1, 2, NAN, 1])
    assert reading.frame["word"].isna().tolist() == [False, True, False, False]
    assert error in reading.notes[0].text


def test_letter_case():
    text = table(gene=["AA", "Aa", "aa", "AA"], paid=["Yes", "yes", "Yes", "no"])
    frame = read(text).frame
    assert list(as_levels(frame["gene"]).categories) == ["aa", "Aa", "AA"]
    assert frame["paid"].tolist() == ["Yes", "Yes", "Yes", "no"]
    frame = read(text, answers={"case:gene": "merge", "case:paid": "apart"}).frame
    assert list(as_levels(frame["gene"]).categories) == ["AA"]
    assert list(as_levels(frame["paid"].iloc[:3]).categories) == ["yes", "Yes"]


def test_ways_to_say_yes_and_no_are_two_levels():
    paid, wind = ["Yes", "Y", "no", "N", "Yes", "no"], ["N", "S", "E", "NE", "N", "S"]
    text = table(paid=paid, wind=wind, base=["Yes", "Y", "no", "N", "Maybe", "no"])
    reading = read(text)
    assert reading.frame["paid"].tolist() == ["Yes", "Yes", "no", "no", "Yes", "no"]
    assert reading.frame["wind"].tolist() == wind
    assert reading.frame["base"].nunique() == 5
    assert "“Yes” and “Y” are merged" in reading.notes[0].text
    assert read(text, answers={"case:paid": "apart"}).frame["paid"].tolist() == paid


def test_missing_lists_what_counts():
    text = table(region=["NA", "EU", "", "x"], x=["1.5", "-99.0", "NA", "2.5"], n=[1, -99, 3, 4])
    with pytest.warns(ReadingWarning, match="“NA” is read as missing"):
        read_table(io.StringIO(table(region=["NA", "EU", "AS"])))
    frame = read_table(io.StringIO(text), missing=["x", -99])
    assert frame["region"].fillna("gap").tolist() == ["NA", "EU", "gap", "gap"]
    assert_values(frame["x"], [1.5, NAN, NAN, 2.5])
    assert_values(frame["n"], [1, NAN, 3, 4])
    np.testing.assert_array_equal(
        read_numbers(pd.Series([-99, 5]), style_of(frame["n"])).values, [NAN, 5]
    )


DAYS = pd.Series(pd.date_range("2023-12-20", periods=40, freq="5D", unit="us"))


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%b-%y"),
        *("%B %d, %Y", "%a, %d %b %Y", "%d%b%Y", "%Y年%m月%d日", "%Y. %m. %d."),
        *("%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f"),
    ],
)
def test_dates(form):
    days = DAYS + pd.to_timedelta(np.arange(40) * 37 * ("%M" in form), "min")
    cells = [day.strftime(form) for day in days]
    column = read(table(x=[*cells, ""])).frame["x"]
    pd.testing.assert_series_equal(column[:-1], days.astype("M8[us]"), check_names=False)
    assert pd.isna(column.iloc[-1])


def test_dates_in_other_words_and_zones():
    cells = ["1. März 2024", "1 de marzo de 2024", "1er mars 2024", "2024-03-01T02:00+02:00"]
    assert set(read(table(x=cells)).frame["x"]) == {pd.Timestamp("2024-03-01")}


def test_the_order_of_day_and_month_is_asked_for():
    text = table(x=["01/02/2024", "03/04/2024"])
    with pytest.warns(ReadingWarning, match="day_first="):
        assert read_table(io.StringIO(text))["x"].dtype == "str"
    column = read_table(io.StringIO(text), day_first=True)["x"]
    assert column.dt.month.tolist() == [2, 4]
    assert read(text, answers={"dates:x": "month first"}).frame["x"].dt.month.tolist() == [1, 3]
    assert read_dates(pd.Series(["05/06/2024"]), learn_style(column))[0].month == 6
    assert read_dates(pd.Series(["05/06/2024"]), ColumnStyle()).isna().all()


def test_new_cells_are_read_in_the_training_style():
    style = learn_style(read(table(x=[f"{n} kg" for n in SMALL])).frame["x"])
    numbers = read_numbers(pd.Series(["70", "150 lb", "5 cm", ">90 kg", 1.125]), style)
    np.testing.assert_allclose(numbers.values, [70, 68.0388555, NAN, 90, 1.125])
    flags = numbers.converted, numbers.foreign, numbers.bounded
    assert [np.flatnonzero(each).tolist() for each in flags] == [[1], [2], [3]]
    pounds = read(table(x=[f"{n} lb" for n in SMALL])).frame["x"]
    np.testing.assert_allclose(read_numbers(pounds, style).values, np.multiply(SMALL, 0.45359237))
    for name, expected in (("weight (kg)", 68.0388555), ("weight", NAN)):
        numbers = read_numbers(pd.Series(["150 lb"], name=name), ColumnStyle())
        np.testing.assert_allclose(numbers.values, [expected])


def test_a_mark_that_another_column_decided_gives_way_to_the_training_style():
    new = read(table(";", x=["7.477", "7.000"], other=["0,5", "1,25"])).frame["x"]
    assert_values(new, [7477, 7000])
    np.testing.assert_allclose(read_numbers(new, ColumnStyle(".")).values, [7.477, 7])


def test_notes_travel_with_the_frame_and_losses_warn(tmp_path):
    text = "Title\n\n" + table(x=[*SMALL, "lost"], price=[f"${n}" for n in [*SMALL, 1]])
    with pytest.warns(ReadingWarning, match="“lost”.*answers={'words:x': 'text'}") as caught:
        frame = read_table(io.StringIO(text))
    assert len(caught) == 1
    assert len(frame.attrs["notes"]) == 3
    frame.to_parquet(tmp_path / "table.parquet")
    for copy in (pd.read_parquet(tmp_path / "table.parquet"), frame[frame["x"] > 5].copy()):
        assert copy.attrs == frame.attrs == json.loads(json.dumps(frame.attrs))
        assert style_of(copy["price"]).unit == "$"
    assert b"logreg" not in pickle.dumps(frame)
    assert sheet_rows(frame.iloc[[0, 5]]).tolist() == [4, 9]
    with warnings.catch_warnings(action="error"):
        assert read_table(io.StringIO(text), answers={"words:x": "text"})["x"].iloc[-1] == "lost"


def test_many_columns_share_a_sentence():
    reading = read(table(**{f"x{n}": ["$1", "$2"] for n in range(30)}))
    assert len(reading.notes) == 30
    assert len(reading.frame.attrs["notes"]) == 3
    assert reading.frame.attrs["notes"][-1].endswith("“x7” and 22 more.")


def test_one_answer_serves_many_columns_but_overrules_no_proof():
    columns = {f"x{n}": ["1.500", "2.250", "3.125"] for n in range(5)}
    text = table(";", **columns, point=["1.125", "0.5", "2.25"], comma=["1,5", "0,5", "2,25"])
    (question,) = read(text).notes
    frame = read(text, answers={question.key: "thousands"}).frame
    assert frame.iloc[0, :7].tolist() == [1500] * 5 + [1.125, 1.5]


def test_an_answer_for_all_touches_only_the_columns_with_that_note():
    text = table(
        x=["None"] * 120 + SMALL, z=["lost", *SMALL, *SMALL[1:]], n=SMALL * 2, w=["1", "b"] * 120
    )
    for answer, kinds in (("text", "OOiO"), ("missing", "ffiO")):
        frame = read(text, answers={"words": answer}).frame
        assert "".join(dtype.kind for dtype in frame.dtypes[:4]) == kinds


def test_every_offer_changes_the_table_and_can_be_taken_back():
    rows = table(
        words=["lost", *SMALL],
        bounds=[">80", *SMALL],
        unit=[f"{n} kg" for n in [1, *SMALL]],
        mark=spelt([1000, *INCOMES], ","),
        codes=[f"{n:05}" for n in [1, *SMALL]],
        case=["YES", *["yes", "no"] * 60],
        missing=["NA", *["EU"] * 120],
        dates=["13/02/24"] * 121,
    ).splitlines()
    labels = ",".join(f"What of {n}?" for n in range(9))
    lines = [rows[0], labels, *rows[1:9], "", rows[0], *rows[9:], "Source: our books"]
    content = "\n".join(lines).encode()
    first = read_bytes(content)
    assert len({note.topic for note in first.notes if note.offers}) == 12
    for note in first.notes:
        for answer in note.offers:
            options = ReadOptions().answered(note.key, answer)
            assert ReadOptions.from_json(json.loads(json.dumps(options.to_json()))) == options
            other = read_bytes(content, options)
            assert not other.frame.equals(first.frame), (note, answer)
            assert [each.chosen for each in other.notes if each.key == note.key] == [answer]
            assert options.answered(note.key, None) == ReadOptions()


@pytest.mark.parametrize("saved", [{"answers": {"words": "?"}}, {"answers": 3}, {"x": 1}, []])
def test_bad_saved_options(saved):
    with pytest.raises(InputError):
        ReadOptions.from_json(saved)


def test_a_dash_for_no_cents_is_no_minus_sign():
    cells = ["12,-", "15,50", "9,– €", "1.200,--", "-7,-", "8,25-", "3,50"]
    prices = read(table(";", price=cells)).frame["price"]
    assert prices.tolist() == [12, 15.5, 9, 1200, -7, -8.25, 3.5]


@pytest.mark.parametrize("form", ["{} ({})", "{} - {}", "{} = {}", "{}: {}", "{}*"])
def test_the_labelled_ends_of_a_scale_are_kept(form):
    cells = [form.format(0, "not at all"), *range(1, 10), form.format(10, "very likely")]
    reading = read(table(score=cells * 3))
    assert reading.frame["score"].tolist() == list(range(11)) * 3
    assert "the number alone stands for 6 cells" in reading.frame.attrs["notes"][0]
    assert read_numbers(pd.Series(cells[-1:]), ColumnStyle()).values.tolist() == [10]


def test_a_few_numbered_levels_stay_levels():
    cells = ["1 - poor", "2", "3", "4", "5 - good"] * 4
    assert read(table(health=cells)).frame["health"].tolist() == cells
    jobs = [*(f"{code} = job {letter * 2}" for code, letter in enumerate("abcdefgh")), "9"] * 4
    assert read(table(job=jobs)).frame["job"].tolist() == jobs


def test_a_unit_in_brackets_is_no_label():
    assert np.isnan(read(table(weight=["154 (lb)", *SMALL])).frame["weight"][0])


def test_an_accountants_minus_is_said():
    (note,) = read(table(x=["(1)", "2-", "-3", "4"])).notes
    assert "a negative number stands for 2 cells" in note.text


def test_ids_with_a_letter_are_not_lost():
    cells = [*map(str, range(100, 140)), "207a", "207b"] * 2
    frame = read(table(subject=cells, weight=cells)).frame
    assert frame["subject"].tolist() == cells
    assert frame["weight"].isna().sum() == 4


@pytest.mark.parametrize(
    ("cell", "hour"),
    [
        ("2024/01/05 3:04:05 PM GMT+1", 14),
        ("2024/01/05 3:04:05 PM EST", 15),
        ("Fri Jan 05 2024 15:04:05 GMT+0530 (India Standard Time)", 9),
    ],
)
def test_times_as_online_forms_write_them(cell, hour):
    when = read(table(when=[cell] * 4)).frame["when"][0]
    assert (when.date().isoformat(), when.hour) == ("2024-01-05", hour)


@pytest.mark.parametrize("form", ["%b %Y", "%B %Y", "%Y-%m", "%m/%Y"])
def test_a_month_is_text_and_as_a_date_its_first_day(form):
    months = pd.date_range("1925-01-01", periods=30, freq="MS")
    column = read(table(month=months.strftime(form))).frame["month"]
    assert column.tolist() == months.strftime(form).tolist()
    assert read_dates(column, learn_style(column)).tolist() == months.tolist()


def test_yes_and_y_are_one_level_beside_non_answers():
    frame = read(table(paid=["Yes", "Yes", "Y", "No", "No", "n", "Unknown", "Refused"])).frame
    assert frame["paid"].tolist() == ["Yes"] * 3 + ["No"] * 3 + ["Unknown", "Refused"]
