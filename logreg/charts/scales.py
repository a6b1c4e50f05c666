"""How a column's values are placed along an axis."""

from typing import NamedTuple

from logreg.model.columns import Column


class AxisScale(NamedTuple):
    type: str  # Plotly's name for it.
    factor: int  # From the model's values to Plotly's.
    hover: str  # The template of an x value.


def scale_of(column: Column) -> AxisScale:
    if column.dated:  # The model counts days, and Plotly milliseconds.
        return AxisScale("date", 86_400_000, "%{x|%Y-%m-%d}")
    return AxisScale("linear", 1, "%{x:.4~g}")
