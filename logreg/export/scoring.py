"""A table of new rows, handed back with each row's class, probabilities and flags."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.analysis.gains import Gains
from logreg.arrays import Rows
from logreg.core import Array
from logreg.data.attrs import PLAIN
from logreg.data.reading import Reading, ReadOptions
from logreg.data.values import as_numbers, holds_numbers, learn_style, level_key, read_dates
from logreg.export.outcomes import Outcomes, outcomes_of, sizes_of
from logreg.limits import CELLS
from logreg.model.cells import find_columns
from logreg.model.fitted import Flagged, Model

FLAGS_A_ROW = 3
DIGITS = 6
NOT_DATA = "Not scored: it is empty, or a total, a header or a note."
BARE_NUMBER = r"\s*[-+]?(0|[1-9][\d.,]{0,16})([.,]\d+)?([eE][-+]?\d+)?\s*"
BARE_DATE = r"\d{1,4}[-./]\d\d?[-./]\d{4}|\d{4}-\d\d-\d\d"


def new_row_options(options: ReadOptions) -> ReadOptions:
    """The options for new rows: the model reads their cells, and every row is handed back."""
    return replace(options, as_text=True, every_row=True)


@dataclass(frozen=True, eq=False)
class Scored:
    """Each array, and each position in `flagged`, is of the rows that were scored."""

    model: Model
    cells: pd.DataFrame  # Every row, as it came.
    rows: Rows  # The places in `cells` of those that were scored.
    values: dict[str, Any]  # Of the columns read so far, the model's first. None is for text.
    p: Array
    flagged: list[Flagged]
    sizes: Array
    outcomes: Outcomes | None

    @cached_property
    def predicted(self) -> Rows:
        return self.model.decide(self.p)

    @cached_property
    def flags(self) -> pd.Categorical:
        return _notes(self.flagged, len(self.rows))

    @cached_property
    def known_cases(self) -> Array | None:
        """Each row's cases of each class, if the outcome of any row is known."""
        return self.outcomes.cases if self.outcomes and self.outcomes.cases.any() else None

    def log_odds(self, code: int) -> Array:
        """What rows are ranked by. Unlike probabilities, far-out ones do not round to a tie."""
        others = np.delete(self.p, code, axis=1).sum(axis=1)
        return np.log(self.p[:, code].clip(1e-300)) - np.log(others.clip(1e-300))

    def gains(self, code: int) -> tuple[Gains | None, Gains | None]:
        """The expected and the actual gains, on the rows of known outcome if there are any."""
        score, cases = self.log_odds(code), self.known_cases
        if cases is None:
            return Gains.of(score, self.sizes * self.p[:, code], self.sizes), None
        sizes = cases.sum(axis=1)
        expected = Gains.of(score, sizes * self.p[:, code], sizes)
        return expected, Gains.of(score, cases[:, code], sizes)

    def table(self, ranked_for: int | None = None, *, typed: bool = False) -> pd.DataFrame:
        """The rows with the added columns: in their own order, or likeliest first for a class.

        `typed` turns text that is a bare number or date into one, as a workbook should hold it.
        """
        cells = self.cells
        if typed:
            columns = {name: self._typed(name) for name in cells.columns}
            cells = pd.DataFrame(columns, copy=False)
        added = self.added(ranked_for)
        return pd.concat([cells.iloc[added.index].set_axis(added.index), added], axis=1)

    def added(self, ranked_for: int | None = None) -> pd.DataFrame:
        """The class, each class's probability, the flags and any rank, by place in `cells`."""
        classes = [str(label) for label in self.model.classes]
        names = [f"predicted {self.model.target}", *(f"probability of {c}" for c in classes)]
        names = _unused([*names, "flags", "rank"], self.cells.columns)
        predicted = pd.Index(self.model.classes)[self.predicted]
        p = _rounded(self.p, self.model.threshold)
        columns = [pd.Categorical(predicted), *p.T, self.flags.add_categories(NOT_DATA)]
        if ranked_for is not None:
            ranks = pd.Series(self.log_odds(ranked_for)).rank(method="min", ascending=False)
            columns.append(ranks.astype("Int64").array)
        added = pd.DataFrame(dict(zip(names, columns, strict=False)), self.rows)
        if len(self.rows) < len(self.cells):
            added = added.reindex(range(len(self.cells))).fillna({names[-2]: NOT_DATA})
        return added if ranked_for is None else added.sort_values(names[-1], kind="stable")

    def values_in(self, name: str) -> NDArray | None:
        """The numbers or dates that a text column spells, for every row, if it spells any."""
        if self.cells[name].dtype.kind != "O":
            return None
        if name not in self.values:
            self.values[name] = _spelt_values(self.cells[name].iloc[self.rows])
        if (values := self.values[name]) is None or len(values) == len(self.cells):
            return values
        return pd.Series(values, self.rows).reindex(range(len(self.cells))).to_numpy()

    def _typed(self, name: str) -> pd.Series:
        cells = self.cells[name]
        if cells.dtype != "str" or (values := self.values_in(name)) is None:
            return cells
        plain = values.dtype.kind == "M" or cells.str.fullmatch(BARE_NUMBER).to_numpy(bool)
        typed = pd.Series(values, cells.index).astype(object)
        return typed.where(plain & pd.notna(values), cells.astype(object))


def _spelt_values(cells: pd.Series) -> NDArray | None:
    if holds_numbers(cells):
        return as_numbers(cells)
    filled = (cells.notna() & (cells != "")).to_numpy(bool)
    if cells.dtype != "str" or not cells[filled][:20].str.fullmatch(BARE_DATE).all():
        return None
    dates = read_dates(cells, learn_style(cells))
    return dates.to_numpy() if filled.any() and dates[filled].notna().all() else None


def score(model: Model, reading: Reading) -> Scored:
    """The rows of a reading, which for a file is one made with `new_row_options`."""
    cells = reading.frame
    CELLS.check(len(cells) * len(model.classes), f"The probabilities of {len(cells):,} rows are")
    rows = np.delete(np.arange(len(cells)), np.array(reading.not_data, np.intp))
    frame = cells.iloc[rows] if reading.not_data else cells
    values, flagged = _with_options(model, reading.options).read(frame)
    places = find_columns(model.features, cells.columns)
    numbers = {
        cells.columns[place]: values[column.name]
        for column, place in zip(model.encoder.columns, places, strict=True)
        if column.kind == "number"
    }
    p, outcomes = model.probabilities(values), outcomes_of(model, frame)
    return Scored(model, cells, rows, numbers, p, flagged, sizes_of(model, frame), outcomes)


def _with_options(model: Model, options: ReadOptions) -> Model:
    """The model, with any reading options that were chosen in place of its own styles."""
    chosen = {name: getattr(options, name) for name in ("decimal", "day_first", "missing")}
    told = {name: value for name, value in chosen.items() if value is not None}
    styles = {name: replace(model.styles.get(name, PLAIN), **told) for name in model.features}
    return replace(model, styles=styles)


def _rounded(p: Array, threshold: float | None) -> Array:
    """The probabilities rounded, but in full where that would hide which class is predicted."""
    short = np.column_stack([_significant(column) for column in p.T])
    if threshold is None:
        blurred = (short == short.max(axis=1, keepdims=True)).sum(axis=1) > 1
    else:
        blurred = np.sign(short[:, 1] - threshold) != np.sign(p[:, 1] - threshold)
    short[blurred] = p[blurred]
    return short


def _significant(p: Array) -> Array:
    """The probabilities to DIGITS significant digits.

    Through text, as dividing by a large power of ten would bring the digits back.
    """
    power = np.floor(np.log10(p.clip(1e-300))).astype(int) - (DIGITS - 1)
    digits = np.rint(p / 10.0**power).astype(int)
    parts = (pa.array(part).cast(pa.string()) for part in (digits, power))
    short = pc.binary_join_element_wise(*parts, "e").cast(pa.float64()).to_numpy()
    return np.where(digits, short, p)


def _notes(flagged: Iterable[Flagged], height: int) -> pd.Categorical:
    """Each row's flags in words. Rows with the same flags share one text."""
    texts = [""]
    codes, counts = np.zeros(height, np.intp), np.zeros(height, np.intp)

    def append(rows: np.ndarray, words: str) -> None:
        before, places = np.unique(codes[rows], return_inverse=True)
        codes[rows] = len(texts) + places
        texts.extend(f"{texts[code]} {words}".lstrip() for code in before)

    for name, flag, rows in flagged:
        counts[rows] += 1
        append(rows[counts[rows] <= FLAGS_A_ROW], flag.about(name))
    append(np.flatnonzero(counts > FLAGS_A_ROW), "More cells are flagged.")
    return pd.Categorical(texts)[codes]


def _unused(names: list[str], own: Iterable[str]) -> list[str]:
    """The names, numbered if need be, so that none is also that of one of the table's columns."""
    taken = set(map(level_key, own))
    numbered = ([f"{name} ({n})" if n > 1 else name for name in names] for n in count(1))
    return next(names for names in numbered if taken.isdisjoint(map(level_key, names)))
