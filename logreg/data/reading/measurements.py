"""Whether a column of text is numbers, and in which mark and unit, by the weight of its cells."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.arrays import Mask
from logreg.data.attrs import ColumnStyle
from logreg.data.reading.choices import ColumnChoices, ConvertedColumn
from logreg.data.reading.grid import NO_ANSWER, Cells, mask
from logreg.data.reading.number_grammar import OTHER_MARK
from logreg.data.reading.numerals import (
    Numerals,
    Parsed,
    are_lists,
    dashed_zeros,
    without_labels,
)
from logreg.data.reading.units import is_currency
from logreg.data.target import words_of
from logreg.words import counted, listed, quoted

# Among numbers these mean "no value", as SAS's "." does.
PLACEHOLDER = r"(?i)^([-–—.?_*]+|n\.?/?a\.?|nan|null|[-+]?inf(inity)?)$"
FEW = 6  # No more distinct numbers than this, beside words, are levels: 0, 1, 2 and "3+".
_MOST_LISTS = 1000
_NAMES_CODES = re.compile(r"^id\b|\b(id|code|icd)$|^(subject|patient|participant|ticket)$")


def read_measurements(
    text: pa.Array, cells: Cells, choices: ColumnChoices
) -> ConvertedColumn | None:
    """The column as numbers, or None if it is text. `text` is trimmed, with null for missing."""
    numerals = Numerals(text, cells.held)
    if not numerals.readable.any():
        return None
    labelled = _labelled(text, numerals)
    if labelled.any():
        numerals = Numerals(without_labels(text), cells.held)
    decimal, doubtful = _decimal_mark(numerals, choices)
    parsed = numerals.parse(decimal or ".", numerals.unit)
    values = parsed.values
    values[dashed_zeros(cells.values, ~numerals.readable)] = 0
    unread = np.isnan(values) & mask(text.is_valid())
    words = unread.copy()
    words[unread] = ~mask(pc.match_substring_regex(text.filter(unread), PLACEHOLDER))
    if _is_code(text, numerals, choices) or not _is_numbers(text, words, parsed, numerals, choices):
        return None
    if decimal is None:
        cell = _first(text, numerals.ambiguous)
        question = f"is {cell} a decimal or thousands? Nothing in the file says which."
        choices.note("mark", question, "decimals", "thousands", asks=True)
        return ConvertedColumn(None, doubtful=True)

    if choices.answer("words") == "zero":
        values[words if words.any() else unread] = 0
    elif unread.any():
        remark = f"{_such(text, unread, words)} could not be read as a number, and became missing."
        choices.note("words", remark, "zero", "text", loses=bool(words.any()))
    if choices.answer("bounds") == "missing":
        values[parsed.bounded] = np.nan
    elif parsed.bounded.any():
        remark = f"the bound itself stands for {_such(text, parsed.bounded)}."
        choices.note("bounds", remark, "missing", "text")
    if (negative := numerals.negative_by_custom).any():
        choices.note("unit", f"a negative number stands for {_such(text, negative)}.", "text")
    if labelled.any():
        choices.note("unit", f"the number alone stands for {_such(text, labelled)}.", "text")
    _note_units(text, parsed, numerals, choices)
    style = ColumnStyle(decimal or None, numerals.unit)
    if parsed.other_mark.any():
        remark = f"{_such(text, parsed.other_mark)} had the other decimal mark, and kept it."
        choices.note("mark", remark, "text")
    if doubtful:
        _note_mark(text, numerals, decimal, choices)
        sizes = np.abs(values[numerals.ambiguous & ~np.isnan(values)])
        if len(sizes):
            style = replace(style, assumed=(float(sizes.min()), float(sizes.max())))
    plain = decimal and not words.any() and _speaks_for_others(values, numerals, decimal, choices)
    return ConvertedColumn(values, style, proves=decimal if plain else None, doubtful=doubtful)


def _labelled(text: pa.Array, numerals: Numerals) -> Mask:
    """The cells that are a number with a label, unless the column is numbered levels."""
    labelled = ~numerals.readable
    words = text.filter(labelled)
    labelled[labelled] = mask(pc.not_equal(without_labels(words), words))
    if labelled.any():
        kinds = len(text.drop_null().unique())
        labelled &= kinds > max(FEW, 2 * len(text.filter(labelled).unique()))
    return labelled


def _decimal_mark(numerals: Numerals, choices: ColumnChoices) -> tuple[str | None, bool]:
    """The mark, and whether it is only the likelier one. It is "" if no cell needs one, and None
    if it must be asked for."""
    written, options = numerals.doubtful_mark, choices.options
    proven = numerals.proven_mark()
    answer = choices.own_answer("mark") if proven else choices.answer("mark")
    if written and answer:
        return written if answer == "decimals" else OTHER_MARK[written], False
    if (mark := proven or options.decimal) or not written:
        return mark or "", False
    return choices.others_mark or numerals.likely_mark(options.separator), True


def _is_code(text: pa.Array, numerals: Numerals, choices: ColumnChoices) -> bool:
    """Whether the cells only look like numbers: 00123, or the list 1,3."""
    if choices.answer("codes"):
        return False
    if numerals.proving(",") and choices.options.decimal != ",":
        distinct = text.drop_null().unique()
        if len(distinct) <= _MOST_LISTS and are_lists(distinct.to_pylist()):
            cell = _first(text, mask(pc.match_substring(text, ",")))
            choices.note("codes", f"lists such as {cell} are kept as text.", "numbers")
            return True
    if (code := numerals.first_code()) and 2 * numerals.readable.sum() > len(text.drop_null()):
        choices.note("codes", f"codes such as {quoted(code)} are kept as text.", "numbers")
    return code is not None


def _is_numbers(
    text: pa.Array, words: Mask, parsed: Parsed, numerals: Numerals, choices: ColumnChoices
) -> bool:
    """Whether the numbers are measurements and any `words` are slips, rather than all levels."""
    numbers = parsed.values[~np.isnan(parsed.values)]
    worded = numerals.unit not in ("", "%") and not is_currency(numerals.unit)
    if choices.own_answer("words") or not (words.any() or worded or parsed.bounded.any()):
        return True
    if _NAMES_CODES.search(words_of(choices.name)) and _has_digits(text.filter(words)):
        return False  # Subject 207a is no slip for a number.
    distinct = len(pd.unique(numbers[:100_000]))
    measured = distinct > FEW or distinct == len(numbers) > 2
    if not measured and (worded or parsed.bounded.any()):  # "36 months", or "3+".
        return False
    count, kinds = int(words.sum()), len(text.filter(words).unique())
    if not measured:  # A word that hardly recurs is a slip even among a few codes.
        return 20 * count <= len(numbers) and count <= max(kinds, len(numbers) / 200)
    silent = pc.match_substring_regex(text.filter(words), f"(?i)^({NO_ANSWER})$").true_count
    # The same few words may fill a fifth of the cells. Other units or all sorts of words, a tenth.
    allowed = len(numbers) / (4 if kinds <= FEW and 2 * parsed.foreign.sum() < count else 9)
    if 2 * kinds < distinct and count - silent <= max(1, allowed):
        return True
    if distinct > FEW and (kinds <= FEW or count < len(numbers)):
        remark = f"{_such(text, words)} are too many to be slips, so the column is kept as text."
        choices.note("words", remark, "missing", "zero")
        return choices.answer("words") is not None
    return False


def _has_digits(cells: pa.Array) -> bool:
    return bool(pc.match_substring_regex(cells, r"\d").true_count)


def _speaks_for_others(
    values: NDArray[np.float64], numerals: Numerals, decimal: str, choices: ColumnChoices
) -> bool:
    """Whether the column is so plainly numbers with this mark that other columns may follow it."""
    proofs = numerals.proving(decimal)
    if numerals.proven_mark(2) != decimal or 10 * numerals.proving(OTHER_MARK[decimal]) > proofs:
        return False
    if decimal == choices.options.separator:  # Quoted commas are as often lists.
        return 2 * proofs > len(values) and len(pd.unique(values[:100_000])) > 2 * FEW
    return proofs >= min(len(values), 2)


def _note_mark(text: pa.Array, numerals: Numerals, decimal: str, choices: ColumnChoices) -> None:
    as_decimals = decimal == numerals.doubtful_mark
    if as_decimals and decimal == "." and (choices.others_mark or choices.options.separator == ","):
        return  # Nobody expects anything else.
    cell = _first(text, numerals.ambiguous)
    remark = f"the mark in numbers such as {cell} is read as "
    remark += "a decimal mark." if as_decimals else "setting off thousands."
    choices.note("mark", remark, "thousands" if as_decimals else "decimals")


def _note_units(text: pa.Array, parsed: Parsed, numerals: Numerals, choices: ColumnChoices) -> None:
    unit, parts = numerals.unit, []
    if unit == "%":
        parts.append("percentages are read as fractions, 35% as 0.35")
    elif signs := [unit] if unit else list(filter(is_currency, numerals.units)):
        parts.append(f"the numbers are read without {listed(map(quoted, signs))}")
    elif numerals.units["%"] and not parsed.converted.any():
        parts.append("the few percentages are read as fractions, 35% as 0.35")
    if parsed.converted.any():
        value = parsed.values[parsed.converted.argmax()]
        parts.append(f"{_such(text, parsed.converted)} changed to the same scale, as {value:,.6g}")
    if parts:
        choices.note("unit", ", and ".join(parts) + ".", "text")


def _first(text: pa.Array, rows: Mask) -> str:
    return quoted(text[int(rows.argmax())].as_py(), 30)


def _such(text: pa.Array, rows: Mask, telling: Mask | None = None) -> str:
    """The rows in words, as in "3 cells such as “x”", with a `telling` row for example."""
    count = int(rows.sum())
    example = _first(text, telling if telling is not None and telling.any() else rows)
    return f"the cell {example}" if count == 1 else f"{counted(count, 'cell')} such as {example}"
