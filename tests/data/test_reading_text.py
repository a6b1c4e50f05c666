import csv
import io

import numpy as np
import pandas as pd
import pytest

from logreg import read_table
from logreg.data.reading import ReadOptions, read_bytes
from logreg.errors import InputError

CLEAN = pd.DataFrame(
    {
        "âge": [31, 45, 27, 52, 38, 60, 44, 29],
        "income": [1200.5, 34000.25, -560.75, 78000.0, 910.1, 1234567.5, 45.0, 3000.99],
        "town": ["São Paulo", "Köln", "None", "Köln", "unknown", "São Paulo", "None", "Köln"],
        "paid": ["yes", "no", "no", "yes", "no", "no", "yes", "no"],
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = TEXT.splitlines()


def reading(text, **options):
    return read_bytes(text.encode(), ReadOptions(**options))


def frame(text, **options):
    return reading(text, **options).frame


def joined(*lines):
    return "\n".join(lines) + "\n"


def with_income(spell, separator=";"):
    return CLEAN.assign(income=CLEAN["income"].map(spell)).to_csv(index=False, sep=separator)


def swap_marks(text):
    return text.translate(str.maketrans(".,", ",."))


SAME_TABLE = {
    "semicolons": TEXT.replace(",", ";"),
    "pasted cells": TEXT.replace(",", "\t").replace("\n", "\r\n").rstrip(),
    "bars": TEXT.replace(",", "|"),
    "spaces": CLEAN.to_csv(index=False, sep=" ", quoting=csv.QUOTE_NONNUMERIC).replace(
        '" ', '"   '
    ),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "doubled line ends": TEXT.replace("\n", "\r\r\n"),
    "all quoted": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "space before quotes": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "stray spaces": TEXT.replace(",", " ,\u00a0"),
    "separator hint": "sep=;\n" + TEXT.replace(",", ";"),
    "title": "Customers, 2024\n\n" + TEXT,
    "padded title": "Customers,,,\n,,,\nExported,2024-05-01,,\n" + TEXT,
    "title with commas over semicolons": "One, two, three\n" + TEXT.replace(",", ";"),
    "comments": "# one, two, three\n# four\n" + TEXT + "# end\n",
    "group names": "Person,Money,Other,\n" + TEXT,
    "units": joined(HEADER, "years,EUR,,", *LINES),
    "empty rows": joined(HEADER, "", *LINES[:3], ",,,", "  ", *LINES[3:], ",,,"),
    "empty columns": joined(*(f",{line},," for line in [HEADER, *LINES])),
    "trailing separators on rows": joined(HEADER, *(f"{line}," for line in LINES)),
    "trailing separator on one row": joined(HEADER, *LINES[:-1], LINES[-1] + ","),
    "trailing separator on the header": joined(HEADER + ",", *LINES),
    "repeated header": joined(HEADER, *LINES[:4], "\ufeff" + HEADER, *LINES[4:]),
    "totals and a footnote": TEXT + "Total,1352163.59,,\n\nSource: our own books\n",
    "decimal commas": with_income(lambda x: swap_marks(str(x))),
    "quoted decimal commas": with_income(lambda x: swap_marks(str(x)), ","),
    "thousands commas": with_income("{:,}".format, ","),
    "thousands points": with_income(lambda x: swap_marks(f"{x:,}")),
    "thousands spaces": with_income(lambda x: swap_marks(f"{x:,}").replace(".", "\u202f")),
    "apostrophes": with_income(lambda x: f"CHF {x:,}".replace(",", "'")),
    "dollars": with_income(lambda x: f"${x:,.2f}" if x > 0 else f"(${-x:,.2f})", ","),
    "euros": with_income(lambda x: swap_marks(f"{x:,.2f} €")),
    "percent": with_income("{:.2%}".format),
    "a unit": with_income("{} kg".format),
    "minus sign": with_income(lambda x: str(x).replace("-", "−")),
    "minus last": with_income(lambda x: str(x) if x > 0 else f"{-x}-"),
    "exponents": with_income("{:.10E}".format),
    "full-width digits": TEXT.replace("910", "９１０"),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_quirk_gives_the_clean_table(name):
    pd.testing.assert_frame_equal(frame(SAME_TABLE[name]), CLEAN)


@pytest.mark.parametrize("name", SAME_TABLE)
def test_resolved_options_and_as_text_give_the_same_rows_and_columns(name):
    first = reading(SAME_TABLE[name])
    again = read_bytes(SAME_TABLE[name].encode(), first.options)
    pd.testing.assert_frame_equal(again.frame, first.frame)
    assert again.options == first.options
    written = frame(SAME_TABLE[name], as_text=True)
    assert list(written) == list(CLEAN)
    assert list(written["paid"].str.strip()) == list(CLEAN["paid"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    pd.testing.assert_frame_equal(read_bytes(TEXT.encode(encoding)).frame, CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    content = ("x,word\n" + "1.5,tea\n" * 30_000 + "2.5,thé\n").encode(encoding)
    assert read_bytes(content).frame["word"].iloc[-1] == "thé"


def test_a_lone_symbol_is_read_as_utf8():
    assert list(frame("x\ty\n−4.5\ta\n2.25\tb\n")["x"]) == [-4.5, 2.25]


def test_a_chosen_encoding_is_obeyed():
    content = "город,y\nМосква,1\n".encode("cp1251")
    assert read_table(io.BytesIO(content), encoding="cp1251").iloc[0, 0] == "Москва"
    for encoding in ("utf-8", "no such thing"):
        with pytest.raises(InputError, match="Choose another encoding"):
            read_table(io.BytesIO(content), encoding=encoding)


def test_paths_and_files(tmp_path):
    path = tmp_path / "named.xlsx"  # The content decides, not the name.
    path.write_bytes(TEXT.encode())
    for source in (path, str(path), io.BytesIO(TEXT.encode()), io.StringIO(TEXT)):
        pd.testing.assert_frame_equal(read_table(source), CLEAN)
    with pytest.raises(InputError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")


def test_the_reading_says_what_was_done():
    result = reading("Report\n\n" + SAME_TABLE["euros"] + ";;;\n")
    assert result.options == ReadOptions(None, ";", None, "utf-8", True, 2)
    assert (result.format, result.decimal) == ("text", ",")
    assert tuple(map(str, result.notes)) == (
        "Skipped 1 row above the table, from “Report”. With empty ones, that is 2.",
        "Skipped 1 empty row, at row 12.",
        "In “income”, the numbers are read without “€”.",
    )
    assert reading(TEXT).notes == ()


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (joined(*LINES), ["Column 1", "Column 2", "Column 3", "Column 4"], 8),
        ("1,5;2,5\n3,5;4,25\n", ["Column 1", "Column 2"], 2),
        ("oops,7.5,0\n1.5,2.5,1\n3.5,1.5,0\n2.5,1.5,0\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("a,x\nb,y\na,y\nb,x\n", ["Column 1", "Column 2"], 4),
        ("size,colour\nbig,red\nsmall,red\nbig,blue\n", ["size", "colour"], 3),
        ("0,1,2\n0.5,1.5,1\n2.5,0.5,0\n", ["0", "1", "2"], 2),
        ("2019,2020,2021,y\n5,3,8,0\n1,9,2,1\n", ["2019", "2020", "2021", "y"], 2),
        (",y\n1,a\n2,b\n", ["Unnamed 1", "y"], 2),
        ("#,x,y\n1,2,a\n2,5,b\n", ["#", "x", "y"], 2),
        ('"x" "y"\n"1" 2.5 0\n"2" 3.5 1\n', ["Unnamed 1", "x", "y"], 2),
        ("x,x,x (2)\n1,2,3\n", ["x", "x (3)", "x (2)"], 1),
        ('"two\nlines",y\n1,"a\nb"\n', ["two lines", "y"], 1),
        ("x,empty,y\n1,,2\n", ["x", "empty", "y"], 1),
        ("body mass\n1,5\n2,25\n", ["body mass"], 2),
        ("x,y\n1.5,a\nNA,NA\n?,\n2.5,b\n", ["x", "y"], 4),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", ["x", "y", "z"], 3),
        ("name,x,y\nAnn Lee,1,a\nCy Doe,,\n", ["name", "x", "y"], 2),
        ("x,y\nunknown,lost\n1,2\n3,4\n5,6\n", ["x", "y"], 4),
        ("kind,x\nTotal,1\nPartial,2\nTotal,3\n", ["kind", "x"], 3),
    ],
)
def test_names_and_rows(text, names, rows):
    result = frame(text)
    assert (list(result), len(result)) == (names, rows)


def test_choices_override_detection():
    assert frame(TEXT, header=False).shape == (9, 4)
    assert list(frame(joined(*LINES), header=True)) == LINES[0].split(",")
    assert list(frame("a,b\n1,2\nc,d\n3,4\n", skip_rows=2)) == ["c", "d"]
    assert list(frame("a:b\n1:2\n", separator=":")) == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n1.500,a\n2.250,b\n", [1.5, 2.25]),
        ('x,y\n"1,500",a\n"2,250",b\n', [1500, 2250]),
        ("x;y\n1.500;0,5\n2.250;1,5\n", [1500, 2250]),
        ("x;y\n1,500;0,5\n2,250;1,5\n", [1.5, 2.25]),
        ("x;y\n1,500;a\n0,250;b\n", [1.5, 0.25]),
        ("x\ty\n$1,500\ta\n$20\tb\n", [1500, 20]),
        ("x;y\n1.500 €;a\n20 €;b\n", [1500, 20]),
        ("x;y\n1.5;a\n2,5;b\n", [1.5, 2.5]),
        ("x;y\n12,34,567;a\n1,500;b\n", [1234567, 1500]),
    ],
)
def test_the_decimal_mark_comes_from_evidence(text, expected):
    assert list(frame(text)["x"]) == expected


def test_an_ambiguous_number_names_the_option_that_settles_it():
    text = "x;y\n1.500;a\n2.250;b\n"
    with pytest.raises(InputError, match=r"“x”, is “1\.500”.*Choose the decimal mark"):
        read_table(io.StringIO(text))
    assert list(frame(text, decimal=",")["x"]) == [1500, 2250]
    assert list(frame(text, decimal=".")["x"]) == [1.5, 2.25]


def test_missing_cells_and_ordinary_levels():
    result = frame("x,word,few\n1.5,None,1\n?,NA,2\nNA,unknown,None\n ,?,1\n-, ,2\ninf,a,1\n")
    assert result["x"].isna().tolist() == [False] + [True] * 5
    assert result["word"].dropna().tolist() == ["None", "unknown", "a"]
    assert result["few"].tolist() == ["1", "2", "None", "1", "2", "1"]


def test_true_and_false():
    result = frame("a,b\nTRUE,true\nFalse,\n")
    assert result["a"].dtype == bool
    assert result["a"].tolist() == [True, False]
    assert result["b"].tolist() == [True, pd.NA]


def test_as_text_keeps_cells_as_written():
    result = frame('id,x,word\n00123,"$1,200",NA\n00124,1.50, b\n', as_text=True)
    assert result.to_numpy().tolist() == [["00123", "$1,200", "NA"], ["00124", "1.50", " b"]]


LONG = "id,x,y\n" + "".join(f"{row + 1},{row / 8 + 0.01},a\n" for row in range(3000))


@pytest.mark.parametrize("code", ["00123", "12345678901234567890", "9007199254740993"])
def test_an_id_keeps_its_digits_however_late(code):
    assert frame(f"{LONG}{code},1.5,b\n")["id"].iloc[[0, -1]].tolist() == ["1", code]


@pytest.mark.parametrize(("cell", "value"), [('"1,200.5"', 1200.5), ("$3", 3), ("lost", np.nan)])
def test_a_late_cell_unlike_the_sample(cell, value):
    result = reading(f"{LONG}3001,{cell},b\n")
    np.testing.assert_array_equal(result.frame["x"], [*(np.arange(3000) / 8 + 0.01), value])
    assert any("“lost”" in note.text for note in result.notes) == (cell == "lost")


def test_ids_that_are_partly_numbers_stay_text():
    cells = [f"A{row}" if row % 3 == 0 else str(row) for row in range(60)]
    assert frame(joined("ticket,y", *(f"{cell},1" for cell in cells)))["ticket"].tolist() == cells


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table"),
        (b'[{"a": 1, "b": 2}]', "not a table"),
        (b"<!DOCTYPE html><p>a,b</p>", "not a table"),
        (np.random.default_rng(0).bytes(5000), "not a table"),
        (b'a,b\n1,x\n2,"y, z\n3,z\n', "line 3.*never closed"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Row 3 "),
        (f"{LONG}1,2,3,4,5\n".encode(), "Row 3,002 "),
        (b"a,b\n1,5,x\n1,2,y\n", "2 names"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_bytes(content)


@pytest.mark.parametrize(
    "option", [{"separator": "::"}, {"decimal": ";"}, {"header": 0}, {"skip_rows": -1}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option)).removesuffix("_rows")):
        ReadOptions(**option)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
def test_random_tables_come_back_exactly(separator, decimal):
    rng = np.random.default_rng(1)
    for rows in (3, 40, 60_000):
        table = pd.DataFrame(
            {
                "real": rng.normal(size=rows) * 10.0 ** rng.integers(-8, 8, rows),
                "gaps": np.where(np.arange(rows) % 3 == 1, np.nan, rng.random(rows)),
                "whole": rng.integers(-1000, 1000, rows),
                "word": rng.choice(['say "so"', "a,b;c", "two\nlines", "é"], rows),
            }
        )
        result = frame(table.to_csv(index=False, sep=separator, decimal=decimal))
        pd.testing.assert_frame_equal(result, table, check_exact=True)
        result.iloc[0, :3] = 0  # The arrays must not be Arrow's read-only ones.


def test_any_damage_gives_a_table_or_a_message():
    rng = np.random.default_rng(2)
    pieces = [*',;\t "\n\r.-$%()#e0\0', "NA", "Total", "é", "\ufeff"]
    tables = 0
    for _ in range(300):
        letters = list(TEXT[: rng.integers(len(TEXT))])
        for _ in range(rng.integers(6)):
            letters.insert(rng.integers(len(letters) + 1), pieces[rng.integers(len(pieces))])
        try:
            result = frame("".join(letters))
        except InputError:
            continue
        tables += 1
        assert result.columns.is_unique
        assert result.shape == frame("".join(letters), as_text=True).shape
    assert tables > 100


def test_a_file_of_several_pieces():
    table = pd.DataFrame({"x": np.random.default_rng(3).random(1000), "word": "w" * 200})
    header, body = table.to_csv(index=False).split("\n", 1)
    expected = pd.concat([table] * 130, ignore_index=True)
    pd.testing.assert_frame_equal(frame(f"{header}\n{body * 130}"), expected, check_exact=True)


def test_mixed_line_ends():
    assert list(frame("x,y\n1.5,a\r2.5,b\r3.5,c\r\n4.5,d\n")["x"]) == [1.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize("around", ['"{}"', "{};;", '"{}";'])
def test_a_file_that_a_spreadsheet_saved_as_one_column(around):
    table = CLEAN.assign(town=CLEAN["town"] + ", centre")
    lines = table.to_csv(index=False).splitlines()
    escaped = [line.replace('"', '""') if '"' in around else line for line in lines]
    text = "\r\n".join(map(around.format, escaped))
    read = reading(text)
    pd.testing.assert_frame_equal(read.frame, table)
    pd.testing.assert_frame_equal(read_bytes(text.encode(), read.options).frame, table)


def test_rows_that_end_in_their_own_separator_are_not_one_column():
    text = "Survey, May;;\nweight, kg;note;\n" + "71,5;a, b;\n80,5;;\n" * 10
    assert frame(text)["weight, kg"].tolist() == [71.5, 80.5] * 10
