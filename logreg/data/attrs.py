"""What a frame carries in `attrs` about the file that it was read from."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.errors import InputError


@dataclass(frozen=True)
class ColumnStyle:
    """How a column's cells were written, so that new cells can be read alike."""

    decimal: str | None = None  # The mark under which 1.500 or 1,500 is read.
    unit: str = ""  # Such as kg, $ or %.
    day_first: bool | None = None  # Whether 01/02/2024 is in February.
    exact: bool = False  # Whether its cells are text to the letter, so that case matters.
    codes: tuple[tuple[str, float], ...] = ()  # Each value label, with the number that it names.
    missing: tuple[str, ...] = ()  # What the person or the file declared to mean "no value".
    # Where the mark was only the likelier one, the least and greatest size that depend on it.
    assumed: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError("must have a point or a comma for its decimal mark")

    def to_json(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        saved = {name: value for name, value in vars(self).items() if value != getattr(PLAIN, name)}
        return json.loads(json.dumps(saved))

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        return cls(**{name: _tuples(value) for name, value in saved.items()})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


PLAIN = ColumnStyle()


class _Uncopied(dict):
    """A dict that is its own deep copy.

    pandas copies `attrs` deeply for each column taken, which is quadratic on a wide table.
    """

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type, tuple[dict]]:
        return dict, (dict(self),)  # So that a pickled frame opens without logreg.


def attach(
    frame: pd.DataFrame,
    notes: Iterable[str],
    styles: Mapping[str, ColumnStyle],
    rows: NDArray[np.intp],
) -> None:
    """Store the notes, the columns' styles and each row's number in its sheet, all as JSON."""
    starts = np.flatnonzero(np.diff(rows, prepend=-1) != 1)
    frame.attrs["notes"] = list(notes)
    frame.attrs["source"] = _Uncopied(
        styles={name: style.to_json() for name, style in styles.items() if style != PLAIN},
        # Where each unbroken run of rows starts, in the frame and in the sheet.
        runs=[starts.tolist(), rows[starts].tolist()],
    )


def notes_of(frame: pd.DataFrame) -> list[str]:
    """What the reader changed, merged or dropped, a sentence each."""
    notes = frame.attrs.get("notes", [])
    return list(map(str, notes)) if isinstance(notes, list | tuple) else []


def was_read(frame: pd.DataFrame) -> bool:
    """Whether the frame came from the reader."""
    return bool(_source(frame))


def style_of(column: pd.Series) -> ColumnStyle:
    """The style that the reader found. It is plain for a column that came from elsewhere."""
    saved = _source(column).get("styles", {}).get(column.name)
    return ColumnStyle.from_json(saved) if saved else PLAIN


def sheet_rows(frame: pd.DataFrame | pd.Series) -> NDArray[np.intp]:
    """Each row's number as its spreadsheet shows it, or else its position from 1."""
    starts, numbers = _source(frame).get("runs", ([], []))
    if not starts or frame.index.dtype.kind != "i" or frame.index.name is not None:
        return np.arange(1, len(frame) + 1)
    labels = frame.index.to_numpy()
    return labels + np.subtract(numbers, starts)[np.searchsorted(starts, labels, "right") - 1]


def _source(data: pd.DataFrame | pd.Series) -> Mapping[str, Any]:
    source = data.attrs.get("source")
    return source if isinstance(source, dict) else {}
