"""The cells of any DataFrame, read under a style: that of a model's training rows, or their own."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logreg.data.attrs import PLAIN, ColumnStyle, style_of
from logreg.data.reading.choices import ColumnChoices, ConvertedColumn
from logreg.data.reading.columns import convert
from logreg.data.reading.dates import Dates, iso_dates, look_like_dates, with_first_days
from logreg.data.reading.grid import Cells, trimmed, truths
from logreg.data.reading.numerals import Numerals, dashed_zeros, without_labels
from logreg.data.reading.options import ReadOptions
from logreg.data.reading.units import factor, is_currency, named_unit
from logreg.data.values import Numbers, as_numbers


def convert_alone(column: pd.Series) -> ConvertedColumn:
    """A column of text as the reader would take it, were it alone in a comma-separated file."""
    return convert(_cells(column), ColumnChoices(str(column.name), ReadOptions(separator=",")))


def own_style(column: pd.Series) -> ColumnStyle:
    """The style of text, should it be used as numbers or as dates."""
    cells = _cells(column)
    text = trimmed(cells.values).combine_chunks()
    sample = text.drop_null()[:300].to_pylist()
    if look_like_dates(sample):
        return ColumnStyle(day_first=Dates(text).proven_order())
    numerals = Numerals(text, cells.held)
    if not numerals.readable.any():
        return PLAIN
    decimal = numerals.proven_mark() or numerals.likely_mark(",")
    return ColumnStyle(decimal, numerals.unit)


def numbers_in_text(column: pd.Series, style: ColumnStyle | None) -> Numbers:
    """Every cell that is a number at all. With no style, the cells' own mark and unit serve."""
    cells = _cells(column)
    text = trimmed(cells.values).combine_chunks()
    numerals = Numerals(without_labels(text), cells.held)
    # Against the training rows' mark, one cell is no proof.
    decimal = numerals.proven_mark(2 if style and style.decimal else 1) or (style and style.decimal)
    decimal = decimal or numerals.likely_mark(",")
    if style:
        unit = style.unit or _unit_in_name(column, numerals.units)
    else:
        unit = "" if is_currency(numerals.unit) else numerals.unit
    parsed = numerals.parse(decimal or ".", unit)
    values, unread = parsed.values, ~numerals.readable
    values[unread] = truths(text.filter(unread)).cast(pa.float64()).to_numpy(zero_copy_only=False)
    values[dashed_zeros(cells.values, unread)] = 0
    if codes := dict((style or style_of(column)).codes):
        places = pc.index_in(text, pa.array(codes, text.type)).fill_null(-1).to_numpy()
        values = np.where(places < 0, values, np.array(list(codes.values()))[places])
    return Numbers(values, parsed.converted, parsed.foreign, parsed.bounded)


def restyled(column: pd.Series, style: ColumnStyle) -> Numbers:
    """Numbers that the reader took in their own style, as they would be under another."""
    values, own = as_numbers(column), style_of(column)
    scale = factor(own.unit, style.unit or _unit_in_name(column, [own.unit]))
    scales = np.full(len(values), np.nan if scale is None else scale)
    if own.assumed and style.decimal not in (None, own.decimal):
        (low, high), sizes = own.assumed, np.abs(values)
        other = values / 1000 if low >= 1000 else np.round(values * 1000)
        values = np.where((sizes >= low) & (sizes <= high), other, values)
    filled = ~np.isnan(values)
    converted, foreign = filled & (scale not in (None, 1)), filled & (scale is None)
    return Numbers(values * scales, converted, foreign, np.zeros(len(values), bool))


def dates_in_text(column: pd.Series, style: ColumnStyle) -> pd.Series:
    text = trimmed(_cells(column).values).combine_chunks()
    if (plain := iso_dates(text)) is not None:
        return pd.Series(plain.to_pandas().array, column.index, name=column.name)
    dates = Dates(with_first_days(text))
    day_first = dates.proven_order()
    values = dates.parse(style.day_first if day_first is None else day_first)
    if style.day_first is not None and day_first not in (None, style.day_first):
        # One slip, such as 13/01 among month-first dates, must not turn the others round.
        against = np.isnat(dates.parse(style.day_first)) & ~np.isnat(values)
        values = dates.parse(style.day_first) if against.sum() == 1 < len(text) else values
    return pd.Series(values, column.index, name=column.name)


def _unit_in_name(column: pd.Series, units: Iterable[str]) -> str:
    """The unit of bare training numbers, if the name gives one that suits some of these cells."""
    named = named_unit(column.name)
    return named if any(unit and factor(unit, named) for unit in units) else ""


def _cells(column: pd.Series) -> Cells:
    cells = Cells(pa.chunked_array(column.astype("str"), pa.large_string()))
    if column.dtype != object:
        return cells
    held = np.array([cell if isinstance(cell, Real) else np.nan for cell in column], dtype=float)
    return cells if np.isnan(held).all() else replace(cells, held=held)
