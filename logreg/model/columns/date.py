"""A column of dates."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from logreg.core import Array
from logreg.data.attrs import ColumnStyle
from logreg.data.values import (
    as_numbers,
    learn_style,
    read_dates,
)
from logreg.model.cells import Flag, Flags
from logreg.model.columns.number import NumberColumn
from logreg.words import MISSING_CELL

EPOCH, FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(1000, 1, 1), date(9999, 12, 31)
SHEET_DAYS_TO_1970, TEN_YEARS = 25_569, 3652


def days_of(day: date) -> float:
    return float((day - EPOCH).days)


@dataclass(frozen=True)
class DateColumn(NumberColumn):
    """Dates, held as days since 1970."""

    kind: ClassVar[str] = "date"
    dated: ClassVar[bool] = True
    rise_word: ClassVar[str] = "later"

    @staticmethod
    def read(cells: pd.Series) -> Array:
        return as_numbers(read_dates(cells, learn_style(cells)))

    @property
    def typical(self) -> float:
        return max(self.low, float(np.floor(self.fill)))

    @staticmethod
    def text(cell: Any) -> str:
        return MISSING_CELL if cell is None else str(np.datetime64(int(np.floor(cell)), "D"))

    def _parse(self, cells: pd.Series, style: ColumnStyle) -> tuple[Array, Flags]:
        days = as_numbers(read_dates(cells, style))
        unread = np.isnan(days)
        if not unread.any():
            return days, {}
        either = read_dates(cells, replace(style, day_first=True)).notna().to_numpy()
        undecided = unread & either & (style.day_first is None)
        # A sheet that has lost a date's format shows its count of days.
        counted_days = as_numbers(cells) - SHEET_DAYS_TO_1970
        serial = unread & (np.abs(counted_days - self.fill) < self.high - self.low + TEN_YEARS)
        flags = {Flag.DAY_OR_MONTH: undecided, Flag.CONVERTED: serial}
        return np.where(serial, counted_days, days), flags

    def entry(self, value: Any) -> date | None:
        if value is None:
            return None
        return EPOCH + timedelta(min(max(math.floor(value), days_of(FIRST_DAY)), days_of(LAST_DAY)))

    def step_text(self, step: float) -> str:
        return f"{super().step_text(step)} {'day' if step == 1 else 'days'}"

    @classmethod
    def extent(cls, values: Array) -> str:
        return f"{cls.text(values.min())} to {cls.text(values.max())}"

    @staticmethod
    def _moments_text(values: Array, counts: Array) -> str:
        return ""
