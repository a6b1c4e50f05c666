"""New rows as a model sees them: its columns found by name, and their cells read and checked."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.core import Array
from logreg.data.attrs import PLAIN, ColumnStyle, style_of
from logreg.data.values import Numbers, as_levels, as_numbers, level_key, read_dates, read_numbers
from logreg.errors import InputError
from logreg.model.columns import CategoryColumn, Column, NumberColumn, Values
from logreg.words import counted, listed, quoted

MOST_NAMED = 12
SHEET_DAYS_TO_1970, TEN_YEARS = 25_569, 3652


class Flag(Enum):
    """Why a cell deserves a second look, gravest first. Each value follows the column's name."""

    UNREADABLE = "is unreadable, so counts as missing"
    FOREIGN = "is in a unit that cannot be converted, so counts as missing"
    DAY_OR_MONTH = (
        "could have the day or the month first, so counts as missing until that is chosen"
    )
    UNSEEN = "is an unseen level, so counts as the commonest"
    UNSEEN_AS_RARE = "is an unseen level, so counts as a rare one"
    MISSING = "is missing, as it seldom or never was in training, so a typical value stands in"
    AMBIGUOUS = "could be a decimal or thousands, and is read as the one nearer the training rows"
    CONVERTED = "is converted to the unit of the training rows"
    BOUNDED = "is only a bound, and is read as that number"
    OUTSIDE = "is outside the training range"

    def about(self, column: Hashable) -> str:
        return f"{quoted(column)} {self.value}."


Flags = dict[Flag, NDArray[np.bool_]]  # For each flag, a mask of the rows that earn it.


def find_columns(wanted: Sequence[str], present: Sequence[Hashable]) -> list[int]:
    """Each wanted column's place: by its exact name, or else whatever its case and spaces."""
    names, own = [str(name) for name in present], set(wanted)
    exact: dict[str, list[int]] = {}
    alike: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        if name in own:
            exact.setdefault(name, []).append(place)
        else:
            alike.setdefault(level_key(name), []).append(place)
    found = {name: exact.get(name) or alike.pop(level_key(name), []) for name in wanted}
    if missing := [name for name, places in found.items() if not places]:
        raise InputError(
            f"The model needs {counted(len(missing), 'column')} that the table lacks: "
            f"{_listed(missing)}. The table has {_listed(names) or 'no columns'}. Add or rename "
            "columns to match."
        )
    for name, places in found.items():
        if len(places) > 1:
            raise InputError(
                f"{len(places)} columns could be the model's {quoted(name)}: "
                f"{_listed([names[place] for place in places])}. Rename all but one."
            )
    return [places[0] for places in found.values()]


def _listed(names: Sequence[str]) -> str:
    return listed(map(quoted, names), MOST_NAMED)


def read_cells(
    column: Column, cells: pd.Series, style: ColumnStyle, codes: Sequence[float] = ()
) -> tuple[Values, Flags]:
    """The cells as training read that column, in its `style` and without its missing `codes`."""
    if isinstance(column, CategoryColumn):
        levels = read_levels(column, cells, style, codes)
        return levels, value_flags(column, levels)
    read = _days if column.kind == "date" else _measurements
    values, flags = read(column, cells, style)
    unread = np.isnan(values)
    if unread.any():
        unread[unread] = ~is_blank(cells[unread], style)
    explained = flags.get(Flag.FOREIGN, flags.get(Flag.DAY_OR_MONTH, np.False_))
    flags[Flag.UNREADABLE] = unread & ~explained
    if codes:
        values = np.where(np.isin(values, codes), np.nan, values)
    flags |= value_flags(column, values)
    flags[Flag.MISSING] &= ~unread
    return values, flags


def value_flags(column: Column, values: Any) -> Flags:
    """The flags of values that have been read, or typed in."""
    missing = pd.isna(values)
    flags = {Flag.MISSING: missing & (not column.knows_gaps)}
    if isinstance(column, CategoryColumn):
        unseen = Flag.UNSEEN_AS_RARE if column.pools_unseen else Flag.UNSEEN
        return flags | {unseen: (column.positions(values) < 0) & ~missing}
    return flags | {Flag.OUTSIDE: (values < column.low) | (values > column.high)}


def is_blank(cells: pd.Series, style: ColumnStyle) -> NDArray[np.bool_]:
    """Which cells are empty, or spell a gap as the training rows did."""
    from logreg.data.reading import MISSING  # Here, so that a frame of numbers needs no reader.

    text = cells.astype("str").str.strip()
    return (text.isna() | text.isin([*MISSING, *style.missing])).to_numpy()


def _days(column: NumberColumn, cells: pd.Series, style: ColumnStyle) -> tuple[Array, Flags]:
    days = as_numbers(read_dates(cells, style))
    unread = np.isnan(days)
    if not unread.any():
        return days, {}
    either = read_dates(cells, replace(style, day_first=True)).notna().to_numpy()
    # A sheet that has lost a date's format shows its count of days.
    counted_days = as_numbers(cells) - SHEET_DAYS_TO_1970
    serial = unread & (np.abs(counted_days - column.fill) < column.high - column.low + TEN_YEARS)
    flags = {Flag.DAY_OR_MONTH: unread & either & (style.day_first is None), Flag.CONVERTED: serial}
    return np.where(serial, counted_days, days), flags


def _measurements(
    column: NumberColumn, cells: pd.Series, style: ColumnStyle
) -> tuple[Array, Flags]:
    numbers, ambiguous = _numbers(column, cells, style)
    return numbers.values, {
        Flag.FOREIGN: numbers.foreign,
        Flag.AMBIGUOUS: ambiguous,
        Flag.CONVERTED: numbers.converted,
        Flag.BOUNDED: numbers.bounded,
    }


def _numbers(
    column: NumberColumn, cells: pd.Series, style: ColumnStyle
) -> tuple[Numbers, NDArray[np.bool_]]:
    """The numbers, and those of them that could well have been a thousand times more or less."""
    if style.decimal or not (cells.dtype.kind == "O" or style_of(cells).assumed):
        return read_numbers(cells, style), np.zeros(len(cells), bool)
    # The training rows showed no mark, as a workbook's do not, so their size settles 1.500.
    readings = [read_numbers(cells, replace(style, decimal=mark)) for mark in ".,"]
    differ = np.abs(readings[0].values - readings[1].values) > 0
    usual = abs(column.fill) or (column.high - column.low) / 10 or 1

    def distance(numbers: Numbers) -> tuple[float, float]:
        values = numbers.values[differ]
        outside = value_flags(column, values)[Flag.OUTSIDE].sum()
        return outside, np.abs(np.log(np.abs(values) / usual)).sum()

    nearer, other = sorted(readings, key=distance)
    return nearer, differ & ~value_flags(column, other.values)[Flag.OUTSIDE]


def read_levels(
    column: CategoryColumn, cells: pd.Series, style: ColumnStyle, codes: Sequence[float] = ()
) -> pd.Categorical:
    """The cells as levels, with the column's own name for each that is another spelling of one."""
    levels = as_levels(cells, exact=True)
    names = pd.Series(levels.categories, dtype="str")
    strange = column.positions(pd.Categorical(names)) < 0
    if not strange.any():
        return levels
    known = pd.Series(list(filter(None, column.choices)), dtype="str")
    new = names[strange]
    numbers = _exact_numbers(new, style)
    # A sheet's 5% is 0.05 in a workbook, and a label of an SPSS file is its code in a CSV file.
    labelled = dict(style.codes)
    meanings = known.map(labelled) if labelled else _exact_numbers(known, PLAIN)
    twins = _twins(known, np.asarray(meanings, float), numbers)
    if known.str.match(r"\d{4}-\d\d-\d\d").all():
        days = (as_numbers(read_dates(each, style)) for each in (known, new))
        twins = _twins(known, *days)
    gaps = is_blank(new, style) | np.isin(numbers, codes)
    names[strange] = new.mask(pd.notna(twins), twins).mask(gaps)
    return pd.Categorical(names).take(levels.codes, allow_fill=True)


def _exact_numbers(names: pd.Series, style: ColumnStyle) -> Array:
    """The number that each name is, or NaN: neither >80 nor "80 days" is the level 80."""
    numbers = read_numbers(names, style)
    worded = names.str.contains(r"\d\s*[^\W\deE]").to_numpy() & (not style.unit)
    return np.where(numbers.bounded | worded, np.nan, numbers.values)


def _twins(known: pd.Series, meanings: Array, sought: Array) -> NDArray:
    """For each value sought, the one known level that means it, or else NaN."""
    by_value = known.set_axis(meanings)
    by_value = by_value[by_value.index.notna() & ~by_value.index.duplicated(keep=False)]
    return by_value.reindex(sought).to_numpy()
