"""New rows as a model sees them: its columns found by name, and their cells read and checked."""

from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from logreg.data.reading.columns import shared_unit
from logreg.data.reading.grid import MISSING
from logreg.data.values import as_levels, as_numbers, level_key
from logreg.errors import InputError
from logreg.model.columns import CategoryColumn, Column, NumberColumn, Values
from logreg.words import counted, listed, quoted

MOST_NAMED = 12


class Flag(Enum):
    """Why a cell deserves a second look. Each value follows the column's name."""

    UNREADABLE = "is unreadable, so counts as missing"
    UNSEEN = "is an unseen level, so counts as the commonest"
    UNSEEN_AS_RARE = "is an unseen level, so counts as a rare one"
    MISSING = "is missing, so a typical value stands in"
    OUTSIDE = "is outside the training range"

    def about(self, column: str) -> str:
        return f"{quoted(column)} {self.value}."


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


def read_cells(column: Column, cells: pd.Series, written: pd.Series | None, decimal: str) -> Values:
    """`written` is the same cells as their file spells them, if they come from one."""
    if column.kind == "date":
        return column.read(cells)
    if isinstance(column, NumberColumn):
        return as_numbers(_without_unit(cells) if cells.dtype == "str" else cells, decimal)
    if written is not None and cells.dtype != "str":
        # A few rows may pass for numbers, as 1.50 does, where the training rows were text.
        spelt = as_levels(written)
        known = (column.positions(spelt) >= 0) & ~spelt.isna()
        cells = written.where(known, cells.astype("str"))
    levels = as_levels(cells)
    blanks = levels.categories[levels.categories.isin(MISSING)]
    unknown = blanks[column.positions(pd.Categorical(blanks)) < 0]
    levels = levels.remove_categories(unknown) if len(unknown) else levels
    return _matched_by_value(column, levels, decimal)


def _matched_by_value(column: CategoryColumn, cells: pd.Categorical, decimal: str) -> Values:
    """A sheet's 5% is "5%" in a CSV file and 0.05 in a workbook, and either may be the level."""
    names = cells.categories.to_series()
    unseen = column.positions(pd.Categorical(names)) < 0
    if not unseen.any():
        return cells
    known = pd.Series([*filter(None, column.levels), *column.pooled], dtype="str")
    by_value = known.set_axis(as_numbers(known))
    by_value = by_value[by_value.index.notna() & ~by_value.index.duplicated(keep=False)]
    twins = by_value.reindex(as_numbers(names, decimal)).set_axis(names.index)
    return pd.Categorical(names.mask(unseen & twins.notna(), twins)).take(
        cells.codes, allow_fill=True
    )


def _without_unit(cells: pd.Series) -> pd.Series:
    """The reader took "70 kg" for a number in training, but in a few rows takes it for a level."""
    filled = cells.dropna()
    return cells.str.removesuffix(shared_unit(pa.array(filled), few=0)) if len(filled) else cells


def flag_cells(column: Column, values: Any, written: pd.Series) -> Iterator[tuple[Flag, NDArray]]:
    """Each flag, with a mask of the rows that earn it."""
    missing = pd.isna(values)
    if missing.any():
        text = written[missing].astype("str").str.strip()
        unreadable = missing.copy()
        unreadable[missing] = ~(text.isna() | text.isin(MISSING))
        yield Flag.UNREADABLE, unreadable
        if not column.knows_gaps:
            yield Flag.MISSING, missing & ~unreadable
    if isinstance(column, CategoryColumn):
        flag = Flag.UNSEEN_AS_RARE if column.pools_unseen else Flag.UNSEEN
        yield flag, (column.positions(values) < 0) & ~missing
    else:
        yield Flag.OUTSIDE, np.logical_or(values < column.low, values > column.high)
