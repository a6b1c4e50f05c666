"""A table of new rows, handed back with each row's class, probabilities and flags."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logreg.core import Array
from logreg.data.reading import Reading, ReadOptions
from logreg.data.values import level_key
from logreg.export.case import typical_case
from logreg.export.spreadsheet import Dialect, to_csv
from logreg.limits import CELLS
from logreg.model.cells import Flag
from logreg.model.fitted import Flagged, Model

FLAGS_A_ROW = 3
DIGITS = 6


@dataclass(frozen=True, eq=False)
class NewRows:
    reading: Reading
    written: pd.DataFrame | None = None  # The same rows and columns, as their file spells them.

    @classmethod
    def read(cls, read: Callable[[ReadOptions], Reading], options: ReadOptions) -> Self:
        """Twice: as training read its numbers, and as text, to hand every cell back unchanged."""
        return cls(read(options), read(replace(options, as_text=True)).frame)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        return cls(Reading(frame, ReadOptions(), (), ()))

    @property
    def cells(self) -> pd.DataFrame:
        return self.reading.frame if self.written is None else self.written


@dataclass(frozen=True, eq=False)
class Scored:
    model: Model
    rows: NewRows
    added: pd.DataFrame  # The class, each class's probability, and the flags.
    flagged: np.ndarray  # The positions of the rows with a flag.
    tally: dict[tuple[str, Flag], int]  # How many rows have each flag in each column.

    def csv(self) -> bytes:
        """In the file's own style, which is the one its owner's spreadsheet opens."""
        options = self.rows.reading.options
        decimal = options.decimal or "."
        semicolons = options.separator == ";" or (decimal == "," and options.separator != ",")
        added = self.added.copy(deep=False)
        added.iloc[:, 1:-1] = _rounded(added.iloc[:, 1:-1].to_numpy(), self.model.threshold)
        table = pd.concat([self.rows.cells, added], axis=1)
        return to_csv(table, Dialect(";" if semicolons else ",", decimal))


def score(model: Model, rows: NewRows) -> Scored:
    frame, classes = rows.reading.frame, [str(label) for label in model.classes]
    CELLS.check(len(frame) * len(classes), f"The probabilities of {len(frame):,} rows are")
    values = model.read(frame, rows.written, rows.reading.options.decimal or ".")
    p = model.probabilities(values)
    notes, tally = _notes(model.flags(values, rows.cells), len(frame))
    names = [f"predicted {model.target}", *(f"probability of {c}" for c in classes), "flags"]
    columns = [pd.Categorical.from_codes(model.decide(p), classes), *p.T, notes]
    added = pd.DataFrame(dict(zip(_unused(names, frame.columns), columns, strict=True)))
    return Scored(model, rows, added.set_axis(frame.index), np.flatnonzero(notes != ""), tally)


def _rounded(p: Array, threshold: float | None) -> Array:
    """To significant digits, but in full where that would hide which class is predicted."""
    short = np.column_stack([_significant(column) for column in p.T])
    if threshold is None:
        blurred = (short == short.max(axis=1, keepdims=True)).sum(axis=1) > 1
    else:
        blurred = np.sign(short[:, 1] - threshold) != np.sign(p[:, 1] - threshold)
    short[blurred] = p[blurred]
    return short


def _significant(p: Array) -> Array:
    """Through text, as dividing by a large power of ten would bring the digits back."""
    power = np.floor(np.log10(p.clip(1e-300))).astype(int) - (DIGITS - 1)
    digits = np.rint(p / 10.0**power).astype(int)
    parts = (pa.array(part).cast(pa.string()) for part in (digits, power))
    short = pc.binary_join_element_wise(*parts, "e").cast(pa.float64()).to_numpy()
    return np.where(digits, short, p)


def _notes(
    flags: Iterable[Flagged], height: int
) -> tuple[pd.Categorical, dict[tuple[str, Flag], int]]:
    """Each row's flags in words. Rows with the same flags share one text."""
    texts, tally = [""], {}
    codes, counts = np.zeros(height, np.intp), np.zeros(height, np.intp)

    def append(rows: np.ndarray, words: str) -> None:
        before, places = np.unique(codes[rows], return_inverse=True)
        codes[rows] = len(texts) + places
        texts.extend(f"{texts[code]} {words}".lstrip() for code in before)

    for name, flag, rows in flags:
        tally[name, flag] = len(rows)
        counts[rows] += 1
        append(rows[counts[rows] <= FLAGS_A_ROW], flag.about(name))
    append(np.flatnonzero(counts > FLAGS_A_ROW), "More cells are flagged.")
    return pd.Categorical(texts)[codes], tally


def _unused(names: list[str], own: Iterable[str]) -> list[str]:
    """The names, numbered if need be, so that none is also that of one of the table's columns."""
    taken = set(map(level_key, own))
    numbered = ([f"{name} ({n})" if n > 1 else name for name in names] for n in count(1))
    return next(names for names in numbered if taken.isdisjoint(map(level_key, names)))


def template(model: Model) -> bytes:
    """The columns that the model needs, over one typical row."""
    return to_csv(pd.DataFrame([typical_case(model)]))
