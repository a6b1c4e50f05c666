"""How the statistical tables write their numbers and their rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd

from logreg.inference import Analysis

MOST_REFIT_WORK = 2e9  # Rows times coefficients cubed: a few seconds.


def refits_are_quick(analysis: Analysis) -> bool:
    """Whether a refit for each column is little enough to do unasked."""
    return analysis.rows_used * len(analysis.coefficients) ** 3 <= MOST_REFIT_WORK


def p_text(value: float) -> str:
    return "<0.001" if value < 0.001 else ">0.999" if value > 0.999 else fixed(value, 3)


def fixed(value: float, places: int = 2) -> str:
    return f"{value:z,.{places}f}" if math.isfinite(value) else "–"


def span(low: float, high: float, write: Callable[[float], str]) -> str:
    return "–" if math.isnan(low) else f"{write(low)} to {write(high)}"


def term_rows(
    frame: pd.DataFrame, cells: Callable[[Any], Sequence[str]], heading: str
) -> Iterator[Sequence[str] | str]:
    """A row a term, under a heading for each class if there are several."""
    several = frame.index.nlevels > 1
    for name, part in frame.groupby(level=0, sort=False) if several else [("", frame)]:
        if several:
            yield f"“{name}” {heading}"
        for term, row in zip(part.index.get_level_values(-1), part.itertuples(), strict=True):
            yield [term, *cells(row)]
