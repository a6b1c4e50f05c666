"""Each column's type: numbers, true and false, dates or text."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.data.attrs import PLAIN, ColumnStyle
from logreg.data.meanings import are_answers, usual_answers
from logreg.data.reading.choices import ColumnChoices, ConvertedColumn
from logreg.data.reading.dates import DATE_TYPE, LAST_SHORT_YEAR, Dates, iso_dates, look_like_dates
from logreg.data.reading.grid import (
    MISSING,
    SPREADSHEET_ERROR,
    Cells,
    Grid,
    is_text,
    mask,
    trimmed,
    truths,
)
from logreg.data.reading.measurements import PLACEHOLDER, read_measurements
from logreg.data.reading.number_grammar import shape_of
from logreg.data.reading.numerals import EXACT_DIGITS
from logreg.data.reading.options import ReadOptions
from logreg.data.values import case_matters, level_key, level_name, without_declared
from logreg.data.weighted import take
from logreg.threads import map_columns
from logreg.words import counted, listed, quoted

_SAMPLE_CELLS = 300
_MOST_LEVELS = 5000  # With more, the cells are names or sentences, whose spellings stay.


def convert_all(grid: Grid, names: list[str]) -> tuple[list[ConvertedColumn], str]:
    """The converted columns, and the decimal mark of the file. The grid gives up its cells."""
    cells: list[Any] = grid.columns

    def converted(place: int) -> ConvertedColumn:
        column = convert(cells[place], ColumnChoices(names[place], grid.options))
        if not column.doubtful:
            cells[place] = None  # Its memory serves the next column.
        return column

    columns = map_columns(converted, range(len(names)), grid.height)
    votes = Counter(column.proves for column in columns if column.proves)
    for place, column in enumerate(columns):
        if column.doubtful and len(votes) == 1:
            columns[place] = convert(
                cells[place], ColumnChoices(names[place], grid.options, min(votes))
            )
    cells.clear()
    decimal = _file_mark(grid.options, votes)
    for column in columns:  # Whole numbers show no mark, but new rows may have 1.500 for one.
        if decimal == "," and column.values.dtype.kind in "if" and not column.style.decimal:
            column.style = replace(column.style, decimal=decimal)
    return columns, decimal


def written_mark(grid: Grid, names: list[str]) -> str:
    """The decimal mark of the file, judged on its first rows and leaving the grid as it is."""
    some = slice(_SAMPLE_CELLS)
    heads = [Cells(cells.values[some], take(cells.held, some)) for cells in grid.columns[some]]
    return convert_all(replace(grid, columns=heads), names[some])[1]


def _file_mark(options: ReadOptions, votes: Counter[str]) -> str:
    """The decimal mark of most columns, or else the one that goes with the separator."""
    if options.decimal or votes:
        return options.decimal or votes.most_common(1)[0][0]
    return "," if options.separator == ";" else "."


def convert(cells: Cells, choices: ColumnChoices) -> ConvertedColumn:
    values, missing = cells.values, choices.options.missing
    if not is_text(values):
        column = _typed(cells, missing)
    elif (whole := _plain_whole_numbers(values)) is not None:
        column = ConvertedColumn(whole)
    else:
        column = _from_text(cells, choices)
    if is_text(values) and choices.keeps_text():
        text = _without_missing(trimmed(values).combine_chunks(), missing)
        return ConvertedColumn(as_strings(text), ColumnStyle(exact=True))
    if isinstance(column.values, np.ndarray) and column.values.dtype.kind in "if":
        column.values = _finished(column.values, choices)
    if declared := (*cells.missing, *(each for each in missing or () if each not in MISSING)):
        column.style = replace(column.style, missing=declared)
    column.notes = choices.notes
    return column


def as_written(cells: Cells) -> Any:
    """The cells as their file holds them: text as spelt, and typed cells typed."""
    if not is_text(cells.values):
        return convert(cells, ColumnChoices("", ReadOptions())).values
    text = as_strings(cells.values.fill_null(""))
    if cells.held is None:
        return text
    numbers = [int(n) if n.is_integer() else n for n in cells.held.tolist()]
    return np.where(np.isnan(cells.held), text.to_numpy(object), np.array(numbers, object))


def as_strings(cells: pa.Array | pa.ChunkedArray) -> Any:
    return pd.array(cells.cast(pa.large_string()), dtype="str")


def _typed(cells: Cells, missing: tuple[str, ...] | None) -> ConvertedColumn:
    values = cells.values
    if pa.types.is_dictionary(values.type):
        levels = values.to_pandas().array
        levels = levels.remove_categories(levels.categories.intersection(missing or []))
        return ConvertedColumn(levels, ColumnStyle(codes=cells.codes))
    if pa.types.is_temporal(values.type):
        zoned = getattr(values.type, "tz", None)
        return ConvertedColumn(
            (values if zoned else values.cast(DATE_TYPE, safe=False)).to_pandas().array
        )
    style = ColumnStyle(cells.decimal) if cells.decimal else PLAIN
    return ConvertedColumn(_writable(values.cast(pa.float64())), style, proves=cells.decimal)


def _from_text(cells: Cells, choices: ColumnChoices) -> ConvertedColumn:
    written = trimmed(cells.values).cast(pa.large_string()).combine_chunks()
    text = _without_missing(written, choices.options.missing)
    if choices.options.missing is None and not choices.answer("missing"):
        text = _without_errors(text, choices)
    filled = text.drop_null() if text.null_count else text
    if not len(filled):
        return ConvertedColumn(np.full(len(text), np.nan))
    if not any(truths(part).null_count for part in (filled[:1], filled)):
        return ConvertedColumn(
            pd.array(truths(text).to_pandas(), "boolean" if text.null_count else bool)
        )
    # Not evenly spaced, which could keep step with a pattern in the rows.
    places = np.random.default_rng(0).integers(len(filled), size=_SAMPLE_CELLS)
    sample = (filled.take(places) if len(filled) > _SAMPLE_CELLS else filled).to_pylist()
    column = None
    if look_like_dates(sample):
        column = _dates(text, choices)
    has_numbers = any(shape_of(cell).marks for cell in set(sample))
    if not column and has_numbers and not _are_worded_answers(filled, sample):
        column = read_measurements(text, cells, choices)
    if column and column.values is not None:
        return column
    if column:  # It waits for an answer.
        return replace(column, values=as_strings(text), style=ColumnStyle(exact=True))
    return _levels(text, written, choices)


def _are_worded_answers(filled: pa.Array, sample: list[str]) -> bool:
    """Whether 0 and 1 stand beside words such as Yes, which are then no slips among numbers."""
    levels = filled.unique()[:50].to_pylist() if are_answers(sample) else []
    return are_answers(levels) and not all(map(str.isdigit, usual_answers(Counter(levels))))


def _without_missing(text: pa.Array, spellings: tuple[str, ...] | None) -> pa.Array:
    absent = MISSING if spellings is None else {"", *map(str.strip, spellings)}
    missing = pc.is_in(text, pa.array(absent, text.type))
    return pc.if_else(missing, None, text) if missing.true_count else text


def _without_errors(text: pa.Array, choices: ColumnChoices) -> pa.Array:
    suspect = mask(pc.or_(pc.starts_with(text, "#"), pc.match_substring(text, "r:")))
    if not suspect.any():
        return text
    errors = suspect.copy()
    errors[suspect] = mask(pc.match_substring_regex(text.filter(suspect), SPREADSHEET_ERROR))
    if errors.any():
        example = quoted(text[int(errors.argmax())].as_py())
        remark = f"{counted(int(errors.sum()), 'spreadsheet error')}, such as {example}, became"
        choices.note("missing", f"{remark} missing.", "keep")
    return pc.if_else(errors, None, text)


def _dates(text: pa.Array, choices: ColumnChoices) -> ConvertedColumn | None:
    """The column as dates, or None if it is not that."""
    if (plain := iso_dates(text)) is not None:
        return ConvertedColumn(plain.to_pandas().array)
    dates = Dates(text)
    day_first = dates.proven_order()
    if answer := choices.answer("dates") if day_first is None else choices.own_answer("dates"):
        day_first = answer == "day first"
    elif day_first is None:
        day_first = choices.options.day_first
    values = dates.parse(day_first)
    doubts = dates.ambiguous & (day_first is None)
    unread = np.isnat(values) & mask(text.is_valid()) & ~doubts
    words = int((~mask(pc.match_substring_regex(text.filter(unread), PLACEHOLDER))).sum())
    read = len(text) - text.null_count - int(unread.sum())
    if not read or words > max(read / 9, read >= 5):
        return None

    def example(rows: NDArray[np.bool_]) -> str:
        return quoted(text[int(rows.argmax())].as_py())

    if doubts.any():
        question = f"does {example(doubts)} give the day or the month first? No cell says which."
        choices.note("dates", question, "day first", "month first", asks=True)
        return ConvertedColumn(None)
    if unread.any():
        remark = f"{counted(int(unread.sum()), 'cell')} with no date, such as {example(unread)},"
        choices.note("words", f"{remark} became missing.", "text", loses=words > 0)
    if dates.short_years.any():
        years = f"{1901 + LAST_SHORT_YEAR} to {2000 + LAST_SHORT_YEAR}"
        remark = f"years of two digits, as in {example(dates.short_years)}, are read as {years}."
        choices.note("dates", remark, "text")
    if dates.zoned.any():
        choices.note("dates", f"times such as {example(dates.zoned)} are moved to UTC.", "text")
    return ConvertedColumn(pd.array(values), ColumnStyle(day_first=day_first))


def _levels(text: pa.Array, written: pa.Array, choices: ColumnChoices) -> ConvertedColumn:
    """The column as text, with one spelling for each level."""
    if choices.answer("missing"):
        text = _without_missing(written, ())
    if any(len(part.unique()) > _MOST_LEVELS for part in (text[: 2 * _MOST_LEVELS], text)):
        return ConvertedColumn(as_strings(text))
    names, sizes = pc.value_counts(text.drop_null()).flatten()
    counts: Counter[str] = Counter(dict(zip(names.to_pylist(), sizes.to_pylist(), strict=True)))
    if choices.options.missing is None:
        _note_missing(written.filter(text.is_null()), counts, choices)

    answers = usual_answers(counts)
    groups: dict[str, list[str]] = {level_key(usual): [usual] for usual in answers.values()}
    for spelling, _ in counts.most_common():
        if (usual := answers.get(spelling)) != spelling:
            groups.setdefault(level_key(usual or spelling), []).append(spelling)
    clashes = [spellings for spellings in groups.values() if len(spellings) > 1]
    if not clashes:
        return ConvertedColumn(as_strings(text))
    answer = choices.answer("case")
    example = listed(map(quoted, clashes[0]), 4)
    if answer == "apart" or (not answer and case_matters(map(level_name, counts))):
        choices.note("case", f"{example} are different levels.", "merge")
        return ConvertedColumn(as_strings(text), ColumnStyle(exact=True))
    more = f", as are the spellings of {len(clashes) - 1:,} more" if len(clashes) > 1 else ""
    choices.note("case", f"{example} are merged into one level{more}.", "apart")
    meant = [groups[level_key(answers.get(spelling, spelling))][0] for spelling in counts]
    merged = pa.array(meant, text.type).take(pc.index_in(text, pa.array(counts, text.type)))
    if answers:  # What is left may be plain 0 and 1, or true and false.
        return _from_text(Cells(pa.chunked_array([merged])), choices)
    return ConvertedColumn(as_strings(merged))


def _note_missing(absent: pa.Array, levels: Counter[str], choices: ColumnChoices) -> None:
    """Note the spellings taken for missing, since NA may be North America or Namibia."""
    spelt = absent.filter(pc.is_in(absent, pa.array(MISSING - {""}, absent.type)))
    if len(spelt):
        spellings = spelt.unique().to_pylist()
        like_a_level = "NA" in spellings and all(len(n) <= 5 and n.isupper() for n in levels)
        remark = f"{listed(map(quoted, spellings))} is read as missing, in "
        remark += f"{counted(len(spelt), 'cell')}."
        choices.note("missing", remark, "keep", loses=like_a_level and max(map(len, levels)) > 1)


def _writable(cells: pa.ChunkedArray) -> NDArray:
    """The cells as an array that may be edited, without a copy where possible.

    Arrow lends one chunk read-only, but nothing else uses it and a DataFrame may be edited.
    """
    values = cells.to_numpy()
    if not values.flags.writeable and cells.num_chunks == 1:
        chunk = cells.chunk(0)
        values = np.frombuffer(chunk.buffers()[1], values.dtype, len(chunk), 8 * chunk.offset)
    return np.require(values, requirements="W")


def _plain_whole_numbers(cells: pa.ChunkedArray) -> NDArray[np.int64] | None:
    """The commonest kind of column, by the shortest way."""
    if cells.null_count or not len(cells):
        return None
    try:
        cells[:20].cast(pa.int64())  # A cast goes on past its first failure, and failing is slow.
        values = cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return None
    lengths = pc.binary_length(cells)
    padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, 1))
    if pc.any(padded).as_py() or pc.max(lengths).as_py() > EXACT_DIGITS:
        return None
    return _writable(values)


def _finished(values: NDArray, choices: ColumnChoices) -> NDArray:
    """The values with NaN for infinities and declared gaps, and as integers if all are whole."""
    values = without_declared(values, choices.options.missing or ())
    if values.dtype.kind == "i":
        return values
    if (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        remark = f"{counted(int(infinite.sum()), 'infinite value')} became missing."
        choices.note("", remark, loses=True)
    whole = all(_are_whole(part) for part in (values[:100], values))
    return values.astype(np.int64) if whole else values


def _are_whole(values: NDArray[np.float64]) -> bool:
    return bool(np.all(values == np.rint(values)) and np.abs(values).max() < 10**EXACT_DIGITS)
