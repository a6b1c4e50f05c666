"""Raw columns as a model knows them. Each kind learns, reads, checks and words its own values."""

from typing import TypeAlias

import pandas as pd

from logreg.core import Array
from logreg.model.columns.category import MOST_LEVELS, CategoryColumn
from logreg.model.columns.date import DateColumn
from logreg.model.columns.number import NumberColumn
from logreg.model.columns.policy import (
    INFERENCE,
    LARGEST_VALUE,
    PREDICTION,
    Policy,
    gaps_are_common,
)

__all__ = [
    "INFERENCE",
    "LARGEST_VALUE",
    "MOST_LEVELS",
    "PREDICTION",
    "CategoryColumn",
    "Column",
    "DateColumn",
    "NumberColumn",
    "Policy",
    "Values",
    "gaps_are_common",
]

Column = NumberColumn | CategoryColumn
Values: TypeAlias = Array | pd.Categorical
