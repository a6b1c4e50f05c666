"""New rows: finding a model's columns among theirs, and the flags that their cells can earn."""

from collections.abc import Hashable, Sequence
from enum import Enum

import pandas as pd

from logreg.arrays import Mask
from logreg.data.attrs import ColumnStyle
from logreg.data.values import level_key
from logreg.errors import InputError
from logreg.words import counted, listed, quoted

MOST_NAMED = 12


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


Flags = dict[Flag, Mask]  # For each flag, a mask of the rows that earn it.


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


def is_blank(cells: pd.Series, style: ColumnStyle) -> Mask:
    """Which cells are empty, or spell a gap as the training rows did."""
    from logreg.data.reading import MISSING  # Here, so that a frame of numbers needs no reader.

    text = cells.astype("str").str.strip()
    return (text.isna() | text.isin([*MISSING, *style.missing])).to_numpy()
