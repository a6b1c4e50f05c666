import datetime
import decimal
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from logreg import read_table
from logreg.data.reading import ReadOptions, read_bytes
from logreg.data.values import as_numbers
from logreg.errors import InputError

ROWS = [["id", "dose", "age", "well"], ["007", 1.125, 30, True], ["012", 2.375, 41, False]]
TABLE = pd.DataFrame(ROWS[1:], columns=ROWS[0])


def workbook(far_cell=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    book.save(content := io.BytesIO())
    return content.getvalue()


def parquet(table):
    pq.write_table(pa.table(table), content := io.BytesIO())
    return content.getvalue()


def test_every_format_gives_the_same_table():
    for content in (workbook(data=ROWS), parquet(TABLE), TABLE.to_csv(index=False).encode()):
        pd.testing.assert_frame_equal(read_bytes(content).frame, TABLE)
        written = read_bytes(content, ReadOptions(as_text=True)).frame
        assert list(map(str, written.iloc[0, :3])) == ["007", "1.125", "30"]
    pd.testing.assert_frame_equal(read_table(Path(__file__).with_name("doses.xls")), TABLE)


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen():
    content = workbook(about=[["Trial"], ["2024"]], data=ROWS, more=[["a", "b"], [1, 2]], blank=[])
    reading = read_bytes(content)
    assert (reading.options.sheet, reading.sheets) == ("data", ("about", "data", "more", "blank"))
    for sheet in ("more", 2):
        assert list(read_table(io.BytesIO(content), sheet=sheet)) == ["a", "b"]
    for sheet in ("absent", 4, "blank"):
        with pytest.raises(InputError, match=f"sheet “{sheet}”"):
            read_table(io.BytesIO(content), sheet=sheet)


def test_a_table_placed_anywhere_on_its_sheet():
    rows = [[], ["Trial"], [], *([None, *row] for row in [*ROWS[:2], [], ROWS[0], ROWS[2]])]
    reading = read_bytes(workbook(data=rows))
    pd.testing.assert_frame_equal(reading.frame, TABLE)
    assert reading.options.skip_rows == 3


def test_numbers_typed_as_text_errors_and_dates():
    day = datetime.date(2024, 5, 1)
    rows = [["x", "y", "day"], [1.125, "#DIV/0!", day], ["2,5", 3, day], [None, "NA", day]]
    frame = read_bytes(workbook(data=rows)).frame
    assert frame.fillna(-1).to_dict("list") == {
        "x": [1.125, 2.5, -1],
        "y": [-1, 3, -1],
        "day": [pd.Timestamp(day)] * 3,
    }


SHOWN = {  # What a workbook holds, and what the same sheet shows when it is saved as CSV.
    "percent": ([0.35, 0.011, -0.05, 0.2], ["35%", "1.1%", "(5.0)%", "2E+01%"]),
    "percent, comma": ([0.35, 0.011, -0.05, 0], ["35 %", "1,1 %", "-5 %", "0"]),
    "accounting": ([1234.5, -20, 0, None], [" $1,234.50 ", " $(20.00)", " $-   ", ""]),
    "accounting, euros": ([1234.5, -20, 0, 3], [" 1.234,50 € ", "-20,00 € ", " -   € ", "3,00 €"]),
    "accounting, plain": ([1234.5, -20, 0, "-"], [" 1,234.50 ", " (20.00)", " -   ", "-"]),
    "truths": ([True, False, None, True], ["TRUE", "FALSE", "", "TRUE"]),
    "truths in German": ([True, False, False, True], ["WAHR", "FALSCH", "FALSCH", "WAHR"]),
    "durations": (
        [datetime.timedelta(minutes=minutes) for minutes in (1590, 7590, 90, 1)],
        ["26:30:00", "126:30:00", "1:30:00", "0:01:00"],
    ),
}


@pytest.mark.parametrize("kind", SHOWN)
def test_a_sheet_reads_alike_as_a_workbook_and_as_csv(kind):
    held, shown = SHOWN[kind]
    book = read_bytes(workbook(data=[["x", "y"], *([cell, "a"] for cell in held)])).frame
    text = read_bytes("".join(f"{cell};a\n" for cell in shown).join(["x;y\n", ""]).encode()).frame
    pd.testing.assert_frame_equal(text, book, check_exact=True)
    np.testing.assert_array_equal(as_numbers(pd.Series(shown)), as_numbers(book["x"]))


def with_far_number(xls):
    """The file's first fraction, moved to the last cell that the format has."""
    place = re.search(rb"\x03\x02\x0e\x00|\x7e\x02\x0a\x00", xls).end()
    return xls[:place] + b"\xff\xff\xff\x00" + xls[place + 4 :]


def with_shared_text(length, cells):
    """openpyxl would write the text out for every cell."""
    rows = "".join(
        f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, cells + 1)
    )
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * length}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with (
        zipfile.ZipFile(io.BytesIO(workbook(data=ROWS))) as plain,
        zipfile.ZipFile(content := io.BytesIO(), "w") as packed,
    ):
        for name in {*plain.namelist(), *parts}:
            packed.writestr(name, parts.get(name) or plain.read(name))
    return content.getvalue()


def test_a_small_file_that_would_fill_the_memory_is_refused_unopened(monkeypatch):
    monkeypatch.setattr("logreg.data.reading.workbook.CalamineWorkbook", None)
    old = Path(__file__).with_name("doses.xls").read_bytes()
    for content, message in (
        (workbook(far_cell="Z1000000", data=ROWS), "row 1,000,000 and column 26"),
        (with_far_number(old), "row 65,536 and column 256"),
        (with_shared_text(32_000, 5000), "repeats very long text in many cells, 153 MB"),
    ):
        with pytest.raises(InputError, match=message):
            read_bytes(content)


def test_repeated_text_is_reserved_for_every_cell():
    reserved = []
    content = with_shared_text(100, 40_000)
    frame = read_bytes(content, ReadOptions(header=False), reserved.append).frame
    assert frame.shape == (40_000, 1)
    assert max(reserved) > 5 * 100 * 40_000


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_UNPACKED_MB", "1")
    words = [[f"{row}" + "a" * 30_000] for row in range(50)]
    for content in (workbook(data=words), parquet({"word": ["a" * 30_000] * 50})):
        with pytest.raises(InputError, match="LOGREG_MAX_UNPACKED_MB"):
            read_bytes(content)


def test_parquet_types():
    table = {
        "level": pa.array(["a", None]).dictionary_encode(),
        "count": [1, None],
        "price": [decimal.Decimal("1.250"), decimal.Decimal("2.500")],
        "big": [2**62 + 1, None],
        "list": [[1], [2, 3]],
        "when": [datetime.datetime(2024, 5, 1), None],
        "nothing": [None, None],
    }
    frame = read_bytes(parquet(table)).frame
    first = ["a", 1, 1.25, str(2**62 + 1), "[1]", pd.Timestamp("2024-05-01")]
    assert frame.iloc[0, :6].tolist() == first
    assert frame.isna().sum().tolist() == [1, 1, 0, 1, 0, 1, 2]


def test_a_cell_that_makes_calamine_panic_gets_a_message():
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=[["x", "y"], [-1e20, 1]])))
    book.active["A2"].number_format = "yyyy-mm-dd"
    book.save(content := io.BytesIO())
    with pytest.raises(InputError, match="save it again or as CSV"):
        read_bytes(content.getvalue())


def test_damaged_files_get_a_message():
    old = Path(__file__).with_name("doses.xls").read_bytes()
    for content in (workbook(data=ROWS)[:-50], parquet(TABLE)[:-9], old[:600]):
        with pytest.raises(InputError, match=r"damaged|not a table"):
            read_bytes(content)


@pytest.mark.parametrize(
    ("content", "parser"),
    [
        (TABLE.to_csv().encode(), "pyarrow.csv.read_csv"),
        (parquet(TABLE), "pyarrow.parquet.ParquetFile"),
        (workbook(data=ROWS), "logreg.data.reading.workbook.CalamineWorkbook"),
    ],
    ids=["text", "parquet", "workbook"],
)
def test_refusals_come_before_parsing(content, parser, monkeypatch):
    def refuse(size):
        raise InputError(f"No room for {size} bytes.")

    monkeypatch.setattr(parser, None)
    with pytest.raises(InputError, match=r"No room for [1-9]"):
        read_bytes(content, reserve=refuse)
    monkeypatch.setenv("LOGREG_MAX_ROWS", "1")
    with pytest.raises(InputError, match="LOGREG_MAX_ROWS"):
        read_bytes(content)


def test_a_large_table_of_mostly_blank_cells_is_no_stray_cell():
    ticks = [{1: row, 2 + row % 299: 1} for row in range(3000)]
    frame = read_table(io.BytesIO(workbook(Baskets=[[f"item {n}" for n in range(300)], *ticks])))
    assert frame.shape == (3000, 300)
    assert frame.iloc[:, 1:].sum().sum() == 3000


def test_a_cell_merged_down_is_the_value_of_each_row():
    table = pd.DataFrame({"arm": list("AAABBB"), "animal": range(6), "dose": np.arange(6) / 2})
    table.set_index(["arm", "animal"]).to_excel(content := io.BytesIO())
    reading = read_bytes(content.getvalue())
    pd.testing.assert_frame_equal(reading.frame, table)
    (note,) = reading.notes
    kept = read_bytes(content.getvalue(), ReadOptions().answered(note.key, "keep"))
    assert kept.frame["arm"].isna().sum() == 4
