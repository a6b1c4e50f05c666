"""Which rows are data: headers of several rows, totals and quotation marks."""

from itertools import zip_longest

import numpy as np
import pytest

from logreg.data.attrs import sheet_rows
from logreg.data.reading import ReadOptions, read_bytes

RNG = np.random.default_rng(0)
AGES, DOSES = RNG.integers(20, 70, 30), RNG.integers(5, 80, 30) / 10
SITES = ["north", "south", "east"] * 10
ROWS = [f"{site},{age},{dose}" for site, age, dose in zip(SITES, AGES, DOSES, strict=True)]
HEADER = "site,age,dose"
NAMES = HEADER.split(",")


def read(*lines, **options):
    return read_bytes("\n".join(lines).encode() + b"\n", ReadOptions(**options))


IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3))


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ([HEADER, "Which site?,How old?,What dose?", IMPORT_IDS], NAMES),
        ([HEADER, HEADER, IMPORT_IDS], NAMES),
        ([HEADER, "Site,Age,Dose"], NAMES),
        ([HEADER, 'Site,"Age' + "\n\t\titem" * 300 + '",Dose'], NAMES),
        ([HEADER, "Response,Open-Ended Response,Open-Ended Response"], NAMES),
        ([HEADER, ",years,mg"], NAMES),
        (
            ["site,Rate these,", "Response,tea,milk"],
            ["site", "Rate these: tea", "Rate these: milk"],
        ),
        (["Trial", "site,Before,", ",age,dose"], ["site", "Before: age", "Before: dose"]),
        (["Place,Before,After", "site,mean,mean"], ["Place", "Before", "After"]),
        (["site,2010,2022"], ["site", "2010", "2022"]),
        (["site,2022,2010"], ["site", "2022", "2010"]),
        (["'site','age','dose, mg'"], ["site", "age", "dose, mg"]),
    ],
)
def test_headers(header, names):
    reading = read(*header, *ROWS)
    assert list(reading.frame) == names
    assert reading.frame.iloc[:, 1].tolist() == AGES.tolist()
    assert sheet_rows(reading.frame)[0] == len(header) + 1
    again = read(*header, *ROWS, skip_rows=reading.options.skip_rows, header=True)
    assert again.frame.equals(reading.frame)


@pytest.mark.parametrize(
    "first", ["west,,", "north,n.d.,lost", "west,missing,missing", "west,31,", "west,<18,>9"]
)
def test_an_odd_first_row_is_still_data(first):
    assert len(read(HEADER, first, *ROWS).frame) == 31


def test_a_year_among_years_is_no_name():
    assert len(read(*(f"{1990 + row},{site}" for row, site in enumerate(SITES))).frame) == 30


SUMS = f"{AGES.sum()},{DOSES.sum():.1f}"


@pytest.mark.parametrize(
    "footer",
    [
        [f"Total,{SUMS}"],
        [f"Итого,{SUMS}"],
        [f"合计,{SUMS}"],
        [f"Total général,{AGES.sum()},"],
        [f"Everyone,{SUMS}"],
        [f",{SUMS}"],
        [f"Gesamt,{AGES.sum()},{DOSES.mean():.2f}"],
        [f"Total,{SUMS}", f"Mittelwert,{AGES.mean():.1f},{DOSES.mean():.2f}", "", "* our books"],
        [f"Max,{AGES.max()},{DOSES.max()}", f"SD,{AGES.std(ddof=1):.2f},{DOSES.std(ddof=1):.2f}"],
    ],
)
def test_rows_that_sum_up_the_others_are_skipped(footer):
    reading = read(HEADER, *ROWS, *footer)
    assert reading.frame["age"].tolist() == AGES.tolist()
    assert any(note.loses and note.topic == "totals" for note in reading.notes)
    whole = read(HEADER, *ROWS, *footer, as_text=True, every_row=True)
    assert whole.not_data == tuple(range(30, 30 + len(footer))) == tuple(whole.frame.index[30:])


def test_subtotals_and_a_total_on_top():
    halves = [
        f"{name} total,{part.sum()}," for name, part in zip("AB", np.split(AGES, 2), strict=True)
    ]
    frame = read(HEADER, f"Total,{SUMS}", *ROWS[:15], halves[0], *ROWS[15:], halves[1]).frame
    assert frame["age"].tolist() == AGES.tolist()
    assert sheet_rows(frame)[[0, 14, 15]].tolist() == [3, 17, 19]


@pytest.mark.parametrize("last", ["Total,55,3.1", "Average,44,1.5", "Sum,30,", "west,900,80"])
def test_a_label_alone_makes_no_total(last):
    assert len(read(HEADER, *ROWS, last).frame) == 31


def test_a_level_that_recurs_is_data_even_where_it_adds_up():
    rows = [
        "Partial,20,1",
        "Partial,30,1",
        "Total,50,2",
        "Total,41,1",
        "Partial,33,2",
        "Total,60,1",
    ]
    assert len(read(HEADER, *rows).frame) == 6


@pytest.mark.parametrize(
    "cells",
    [
        {2: '"Great', 25: '"Never again'},
        {2: '"Great', 25: 'screen of 12"'},
        {0: '"Great'},
        {29: '"Great'},
        {3: '"', 4: '"'},
        {2: '"one', 9: '"two', 20: '"three'},
        {2: '5" nail', 25: '6" nail'},
    ],
)
def test_stray_quotation_marks_swallow_no_rows(cells):
    words = [cells.get(row, "fine") for row in range(30)]
    frame = read("age,word,dose", *map("{},{},{}".format, AGES, words, DOSES)).frame
    assert frame["word"].tolist() == words
    assert frame["dose"].tolist() == DOSES.tolist()


@pytest.mark.parametrize("cell", ["one, two\nthree, four", "a\n1,2,3\n\nb", 'say ""so""\n\tand go'])
def test_a_quoted_cell_may_span_lines(cell):
    frame = read(HEADER, *ROWS[:9], f'"{cell}",40,1.5', *ROWS[9:]).frame
    assert (len(frame), frame["site"][9]) == (31, cell.replace('""', '"'))
    assert sheet_rows(frame)[-1] == 32


def test_apostrophes_are_no_quotation_marks():
    words = ["'s-Hertogenbosch", "O'Brien", "the '90s", "'quoted'", *["plain"] * 26]
    assert read("word,age", *map("{},{}".format, words, AGES)).frame["word"].tolist() == words


def test_an_embedding_in_a_cell():
    embedding = "[" + ",".join(["0.0123456"] * 30_000) + "]"
    frame = read("x,vector,y", *(f'{row},"{embedding}",a' for row in range(3))).frame
    assert frame["vector"].tolist() == [embedding] * 3


def test_row_numbers_count_empty_lines():
    for end in ("", "\r"):
        frame = read(*(line + end for line in ["", HEADER, *ROWS[:9], "", "", *ROWS[9:]])).frame
        assert sheet_rows(frame)[[0, 8, 9]].tolist() == [3, 11, 14]


@pytest.mark.parametrize("word", ["O'Brien", "Lee, Ann"])
def test_single_quoted_cells(word):
    frame = read("'age','name'", *(f"'{age}','{word}'" for age in AGES)).frame
    assert frame.to_dict("list") == {"age": AGES.tolist(), "name": [word] * 30}


@pytest.mark.parametrize(("names", "scale"), [("id,2020", 0.1), ("id,2018,2019,2021", 50)])
def test_years_over_numbers_of_any_size(names, scale):
    rows = [f"s{row}" + f",{age * scale}" * names.count(",") for row, age in enumerate(AGES)]
    assert list(read(names, *rows).frame) == names.split(",")


OTHERS = [
    ["ward,beds,staff", "A,10,3", "B,20,4"],
    ["Table 2", "", "ward,beds", *(f"W{n},{n}" for n in range(60))],
    ["Table 2", "ward,beds", *(f"W{n},{n}" for n in range(60))],
    ["Variable,Description", "age,In years", "dose,In grams"],
    [",no,yes", "north,7,3", "south,4,6"],
    ["ward,2022,2023", "A,10,3", "B,20,4"],
    ["ward,beds,staff,floor", "A,10,3,1", "B,20,4,2"],
    ["site,dose,age", "north,1.5,30", "south,2.5,40"],
]


@pytest.mark.parametrize("gap", [[""], []])
@pytest.mark.parametrize("other", OTHERS)
def test_a_second_table_is_skipped(other, gap):
    reading = read(HEADER, *ROWS, *gap, *other)
    assert reading.frame.equals(read(HEADER, *ROWS).frame)
    (note,) = (note for note in reading.notes if note.topic == "second table")
    assert note.loses and f"from row {32 + len(gap)}" in note.text
    kept = read(HEADER, *ROWS, *gap, *other, answers=((note.key, "keep"),))
    assert len(kept.frame) == len(ROWS) + len(list(filter(None, other)))


def test_a_wider_table_straight_below_a_long_one():
    first = [f"{line},," for line in (HEADER, *ROWS * 400)]
    frame = read(*first, "ward,beds,staff,floor,open", "A,10,3,1,yes", "B,20,4,2,no").frame
    assert frame.equals(read(HEADER, *ROWS * 400).frame)


def test_a_table_that_gives_way_to_a_longer_and_wider_one_is_a_loss():
    reading = read(HEADER, *ROWS, "ward,beds,staff,floor", *(f"W{n},{n},3,1" for n in range(60)))
    assert [(note.topic, note.loses) for note in reading.notes] == [("skip_rows", True)]


def test_a_table_of_words_straight_below_another():
    first = [f"{site},{'yes' if age > 40 else 'no'}" for site, age in zip(SITES, AGES, strict=True)]
    frame = read("site,ill", *first, "Column,What it means", "site,The clinic", "ill,Fever").frame
    assert frame["site"].tolist() == SITES


def test_a_row_of_words_among_like_rows_is_kept_and_named():
    lines = [HEADER, *ROWS, "place,years,grams", *ROWS]
    reading = read(*lines)
    (note,) = (note for note in reading.notes if note.topic == "second table")
    assert (len(reading.frame), note.loses) == (61, True) and "Row 32" in note.text
    assert read(*lines, answers=((note.key, "drop"),)).frame.equals(read(HEADER, *ROWS).frame)


def test_the_header_again_in_capitals_is_a_repeat():
    assert read(HEADER, *ROWS, HEADER.upper(), *ROWS).frame.equals(read(HEADER, *ROWS * 2).frame)


def side_by_side(left, right):
    blanks = ["," * max(line.count(",") for line in lines) for lines in (left, right)]
    pairs = zip_longest(left, right, fillvalue="")
    return [f"{ours or blanks[0]},,{theirs or blanks[1]}" for ours, theirs in pairs]


WARDS = ["ward,beds", *(f"W{n},{n}" for n in range(60))]


@pytest.mark.parametrize(
    "other",
    [
        WARDS[:4],
        WARDS[:21],
        WARDS,
        ["", *WARDS[:4]],
        ["", "", "", "Wards,", *WARDS[:9]],
        ["", "", "Ask Ann about these", "before Friday"],
        [HEADER, *ROWS[::-1]],
    ],
)
def test_a_table_beside_the_first_is_skipped(other):
    lines = side_by_side([HEADER, *ROWS], other)
    reading = read(*lines)
    assert reading.frame.equals(read(HEADER, *ROWS).frame)
    (note,) = (note for note in reading.notes if note.topic == "side table")
    assert note.loses and "column 5" in note.text
    kept = read(*lines, answers=((note.key, "keep"),)).frame
    assert kept.shape[1] == 4 + other[-1].count(",")


def test_a_key_to_the_left_or_higher_up_is_not_the_table():
    clean = read(HEADER, *ROWS).frame
    assert read(*side_by_side(WARDS[:4], [HEADER, *ROWS])).frame.equals(clean)
    assert read(*side_by_side(["", "", HEADER, *ROWS], WARDS[:6])).frame.equals(clean)


@pytest.mark.parametrize(
    "other",
    [
        WARDS[:31],
        ["ticked", *["x"] * 9],
        ["remark,by", *("late,Ann" if row % 7 == 3 else "" for row in range(30))],
    ],
)
def test_columns_beyond_a_spacer_are_kept(other):
    lines = side_by_side([HEADER, *ROWS], other)
    assert list(read(*lines).frame) == [*NAMES, *other[0].split(",")]
    assert list(read(*lines, answers=(("side table", "drop"),)).frame) == NAMES


@pytest.mark.parametrize(
    "between",
    [[], ["west,31,2.5"], ["north,unknown,pending"], ["Batch 2,late"], ["Site B", HEADER]],
)
def test_a_table_goes_on_after_a_gap(between):
    frame = read(HEADER, *ROWS, "", *between, *ROWS).frame
    assert frame["dose"].tolist()[-30:] == DOSES.tolist() and len(frame) >= 60


def test_one_odd_word_after_a_gap_is_no_header():
    scores = [f"p{n},{3 * n}" for n in range(12)]
    assert len(read("name,score", *scores, "", "q,absent", "r,4", "s,5").frame) == 15
