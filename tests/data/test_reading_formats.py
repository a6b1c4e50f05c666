"""Formats beside CSV, Excel and Parquet, and the encodings of text."""

import bz2
import gzip
import io
import lzma
import pickle
import subprocess
import sys
import tarfile
import zipfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from logreg.data.reading import ReadOptions, read_bytes
from logreg.data.target import encode_target
from logreg.data.values import as_levels, as_numbers
from logreg.errors import InputError

TABLE = pd.DataFrame(
    {
        "age": [31, 45, 27, 52],
        "dose": [1.125, np.nan, 3.375, 4.5],
        "site": ["north", "south", None, "north"],
        "day": pd.to_datetime(["2024-05-01", "2024-05-02", None, "2024-06-30"]).as_unit("us"),
    }
)
CSV = TABLE.to_csv(index=False).encode()


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def written(write, frame, folder, **options):
    write(frame, str(folder / "table"), **options)
    return (folder / "table").read_bytes()


def ods(rows):
    sheet = f'<table:table table:name="Data">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


def ods_row(*values, repeated=1):
    def cell(value):
        if pd.isna(value):
            return "<table:table-cell/>"
        if isinstance(value, pd.Timestamp):
            return f'<table:table-cell office:value-type="date" office:date-value="{value:%F}"/>'
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    cells = "".join(map(cell, values)) + '<table:table-cell table:number-columns-repeated="999"/>'
    return f'<table:table-row table:number-rows-repeated="{repeated}">{cells}</table:table-row>'


def test_every_format_gives_the_same_table(tmp_path):
    rows = [TABLE.columns, *TABLE.itertuples(index=False)]
    TABLE.to_excel(workbook := io.BytesIO(), index=False)
    files = [
        ("text", gzip.compress(CSV)),
        ("text", bz2.compress(CSV)),
        ("text", lzma.compress(CSV)),
        ("text", zipped({"d/table.csv": CSV, "d/README.txt": "Hi", "__MACOSX/d/._table.csv": "x"})),
        ("xlsx", zipped({"table.xlsx": workbook.getvalue()})),
        ("parquet", TABLE.to_parquet()),
        ("ods", ods("".join(ods_row(*row) for row in rows) + ods_row(repeated=1_000_000))),
        ("spss", written(pyreadstat.write_sav, TABLE, tmp_path)),
        ("spss", written(pyreadstat.write_sav, TABLE, tmp_path, compress=True)),
        ("spss", written(pyreadstat.write_por, TABLE, tmp_path)),
        ("stata", written(pyreadstat.write_dta, TABLE, tmp_path)),
        ("stata", written(pd.DataFrame.to_stata, TABLE, tmp_path, write_index=False)),
        ("sas", written(pyreadstat.write_xport, TABLE, tmp_path)),
    ]
    for kind, content in files:
        reading = read_bytes(content)
        assert reading.format == kind
        pd.testing.assert_frame_equal(reading.frame.rename(columns=str.lower), TABLE, obj=kind)
        with pytest.raises(InputError, match="damaged"):
            read_bytes(content[: min(len(content) // 2, 600)])


def test_value_labels_and_declared_missing_values(tmp_path):
    frame = pd.DataFrame(
        {"pain": [3, 1, 2, 9, 1], "age": [30, 999, 41, 52, 63], "birth": [1, 1, 0, 1, 1]}
    ).assign(scale=[1, 2, 3, 4, 5])
    labels = {
        "pain": {1: "none", 2: "mild", 3: "bad", 9: "refused"},
        "birth": {0: "term", 1: "early"},
        "scale": {1: "never", 5: "always"},
    }
    gaps = {"pain": [9], "age": [{"lo": 900, "hi": 999}]}
    content = written(
        pyreadstat.write_sav, frame, tmp_path, variable_value_labels=labels, missing_ranges=gaps
    )
    read = read_bytes(content).frame
    assert list(as_levels(read["pain"]).categories) == ["none", "mild", "bad"]
    np.testing.assert_array_equal(as_numbers(read["pain"]), [3, 1, 2, np.nan, 1])
    np.testing.assert_array_equal(read["age"], [30, np.nan, 41, 52, 63])
    assert read["scale"].tolist() == [1, 2, 3, 4, 5]
    assert encode_target(read["birth"]).positive == "early"  # Coded 1, though it is the commoner.
    assert any("“refused”" in note for note in read.attrs["notes"])
    answers = (("labels", "codes"), ("missing", "keep"))
    pd.testing.assert_frame_equal(read_bytes(content, ReadOptions(answers=answers)).frame, frame)


def test_an_ordered_category_keeps_its_order(tmp_path):
    order = ["low", "medium", "high"]
    frame = pd.DataFrame({"x": pd.Categorical(["high", "low", "medium"], order, ordered=True)})
    stata = written(pd.DataFrame.to_stata, frame, tmp_path, write_index=False)
    for content in (frame.to_parquet(), stata):
        column = read_bytes(content).frame["x"]
        assert column.tolist() == ["high", "low", "medium"]
        assert list(as_levels(column).categories) == order


ARFF = """% A comment, with commas
@RELATION 'my table'
@attribute 'body mass' REAL
@attribute region\t{ NA, 'north, far', "it's" }
@attribute class{0,1} % the outcome
@DATA
"""


@pytest.mark.parametrize(
    "rows",
    [
        "1.250,'north, far',1\n% between\n0, NA, 0\n\n?,'it\\'s',1 % after\n",
        "{0 1.250, 1 'north, far', 2 1}\n{}\n{0 ?,1 \"it's\",2 1}\n",
    ],
)
def test_arff(rows):
    frame = read_bytes((ARFF + rows).encode()).frame
    assert list(frame) == ["body mass", "region", "class"]
    np.testing.assert_array_equal(frame["body mass"], [1.25, 0, np.nan])
    assert frame["region"].tolist() == ["north, far", "NA", "it's"]
    assert frame["class"].tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("encoding", "names", "levels"),
    [
        ("cp1251", "возраст;город", ["Москва", "Новосибирск"]),
        ("gbk", "年龄;是否患病", ["是", "否"]),
        ("cp950", "年齡;地區", ["臺北市", "高雄市"]),
        ("cp932", "年齢;結果①", ["はい", "いいえ"]),
        ("cp949", "나이;결과", ["예", "아니오"]),
        ("cp1250", "wiek;płeć", ["mężczyzna", "kobieta"]),
        ("cp1252", "dose (µg);price (£)", ["don’t know", "18–25 °C"]),
        ("gbk", "编号;是否患病", ["男", "女"]),
        ("cp1252", "età;esito", ["sì", "no"]),
        ("cp1252", "Größe;Ort", ["Köln", "München"]),
    ],
)
def test_an_encoding_is_found_and_shown(encoding, names, levels):
    text = names + "".join(f"\n{20 + row};{levels[row % 2]}" for row in range(20))
    reading = read_bytes(text.encode(encoding))
    assert list(reading.frame) == names.split(";")
    assert reading.frame.iloc[:2, 1].tolist() == levels
    assert [note.topic for note in reading.notes] == ["encoding"]


def tarred():
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("table.csv"))
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (zipped({"word/document.xml": ""}), "Word document"),
        (zipped({"mimetype": "opendocument.text", "content.xml": ""}), "OpenDocument text"),
        (zipped({"train.csv": CSV, "test.csv": CSV}), "several files: “train.csv” and “test.csv”"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "R data file"),
        (tarred(), "tar archive"),
        (pickle.dumps(TABLE), "pickle"),
        (b"SQLite format 3\0", "SQLite"),
        (b"ARROW1\0\0", "Feather"),
        (b"\x89PNG\r\n", "image"),
        (b'{"a": 1}\n{"a": 2}\n', "JSON"),
        ("<html><table>".encode("utf-16"), "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_format_is_named(content, name):
    with pytest.raises(InputError, match=name):
        read_bytes(content)


def test_archives_are_held_to_the_unpacked_limit(monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_UNPACKED_MB", "1")
    large = b"x,y\n" + b"1,2\n" * 300_000
    for content in (gzip.compress(large), zipped({"table.csv": large})):
        with pytest.raises(InputError, match="LOGREG_MAX_UNPACKED_MB"):
            read_bytes(content)


def test_a_stray_cell_far_down_an_opendocument_sheet():
    rows = ods_row("x", "y") + ods_row(repeated=1_000_000) + ods_row(1, 2)
    with pytest.raises(InputError, match="row 1,000,002 and column 2"):
        read_bytes(ods(rows))


def test_a_format_loads_only_its_own_library():
    script = (
        "import io, sys, logreg; logreg.read_table(io.StringIO('x,y\\n1,2'));"
        "print({'pyreadstat', 'python_calamine', 'xlrd', 'chardetng_py'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_sas_catalog_labels_the_columns_that_have_its_formats(tmp_path, monkeypatch):
    frame = pd.DataFrame({"SEX": [1.0, 2, 1], "AGE": [1.0, 2, 1]})
    table = written(pyreadstat.write_xport, frame, tmp_path, variable_format={"SEX": "SEXF"})

    def read_catalog(file):  # Only SAS itself can write one.
        assert file.read() == b"catalog"
        return None, SimpleNamespace(value_labels={"SEXF": {1.0: "male", 2.0: "female"}})

    monkeypatch.setattr(pyreadstat, "read_sas7bcat", read_catalog)
    read = read_bytes(zipped({"t.xpt": table, "formats.sas7bcat": b"catalog"})).frame
    assert read.to_dict("list") == {"SEX": ["male", "female", "male"], "AGE": [1, 2, 1]}


def test_a_cell_merged_down_in_ods_is_the_value_of_each_row():
    def merged(arm):
        spanned = '<table:table-cell table:number-rows-spanned="3" '
        below = ods_row(None, 2).replace("table:table-cell/", "table:covered-table-cell/", 1)
        return ods_row(arm, 1).replace("<table:table-cell ", spanned, 1) + below * 2

    content = ods(ods_row(repeated=2) + ods_row("arm", "dose") + merged("A") + merged("B"))
    assert read_bytes(content).frame["arm"].tolist() == list("AAABBB")
    kept = read_bytes(content, ReadOptions().answered("merged cells", "keep"))
    assert kept.frame["arm"].isna().sum() == 4
