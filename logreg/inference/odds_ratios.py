"""Odds ratios between values of a raw column, which is how curves and interactions can be read.

A comparison is two made-up rows that differ in one column. Its log odds ratio is the difference of
their scores, whatever terms the column enters.
"""

import itertools
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.weighted import quantile, take
from logreg.inference.design import ScaledDesign, centre_and_scale
from logreg.inference.fit import Fit
from logreg.inference.sample import Sample
from logreg.inference.table import estimates, term_index

CURVE_SHARES = (0.5, 0.025, 0.25, 0.75, 0.975)  # A curve is read against the first of these.
GROUP_SHARES = (0.1, 0.5, 0.9)  # Those that stand for groups of a measurement.
MOST_GROUPS = 24
GRID_POINTS = 61

Where = tuple[tuple[Hashable, Any], ...]  # Values of the columns that an effect depends on.


@dataclass(frozen=True)
class Comparison:
    name: Hashable
    column: Hashable
    value: Any
    reference: Any
    where: Where = ()
    per_unit: bool = False  # Whether the two values only give a straight line's slope.


def level_names(design: ScaledDesign, column: Hashable) -> dict[Any, Hashable]:
    """The name of each level's effect, or under None a measurement's. Dropped levels have none."""
    own = [design.predictors[j] for j in design.columns[column]]
    named = {each.level: each.name for each in own if each.term.plain}
    if not (levels := design.levels(column)):
        return {None: named.get(None, column)}
    raw = design.encoder.column(column)
    texts = {level: raw.text(level) for level in levels[1:]}
    if named and column not in design.partners:
        return {level: named[text] for level, text in texts.items() if text in named}
    return {level: named.get(text, raw.effect_name(text)) for level, text in texts.items()}


def comparisons(sample: Sample, design: ScaledDesign) -> list[Comparison]:
    """Those that tell the whole model: each column's, in each group that it interacts with."""
    found = []
    for column in design.columns:
        groups = groups_of(sample, design, column)
        own = [each for where in groups for each in _comparisons_at(sample, design, column, where)]
        found += [each for each in own if _is_within_data(sample, design, each)] or own
    return found


def _comparisons_at(
    sample: Sample, design: ScaledDesign, column: Hashable, where: Where
) -> list[Comparison]:
    """Each level against the first, points on a curve against its median, or a line's slope."""

    def compare(name: Hashable, value: Any, reference: Any, per_unit: bool = False) -> Comparison:
        name = f"{name} where {where_text(design, where)}" if where else name
        return Comparison(name, column, value, reference, where, per_unit)

    raw, names = design.encoder.column(column), level_names(design, column)
    if levels := design.levels(column):
        return [compare(name, level, levels[0]) for level, name in names.items()]
    if column in design.nonlinear:
        middle, *others = round_quantiles(*_values_in(sample, design, column, where), CURVE_SHARES)
        others = others or [max(raw.grid(), key=lambda end: abs(end - middle))]
        return [compare(f"{column}[{raw.text(value)}]", value, middle) for value in others]
    centre, scale = centre_and_scale(np.asarray(sample.columns[column]), sample)
    return [compare(names[None], centre + scale, centre, per_unit=True)]


def _is_within_data(sample: Sample, design: ScaledDesign, each: Comparison) -> bool:
    """Whether both levels have rows on each side of the measurements that it is made at."""
    measured = [(name, value) for name, value in each.where if not design.levels(name)]
    levels = (each.value, each.reference) if design.levels(each.column) else ()
    for (name, value), level in itertools.product(measured, levels):
        seen, _ = _values_in(sample, design, name, ((each.column, level),))
        if not seen.min() <= value <= seen.max():
            return False
    return True


def rows_with(sample: Sample, design: ScaledDesign, where: Where) -> np.ndarray:
    """A mask of the rows that have these levels. Measurements do not narrow them."""
    rows = np.ones(len(sample.y), dtype=bool)
    for column, value in where:
        if design.levels(column):
            rows &= sample.columns[column] == value
    return rows


def _values_in(
    sample: Sample, design: ScaledDesign, column: Hashable, where: Where
) -> tuple[np.ndarray, np.ndarray | None]:
    """A measurement's values and their counts in a group, beyond which a curve means nothing."""
    values = np.asarray(sample.columns[column])
    if where and (rows := rows_with(sample, design, where)).any():
        return values[rows], take(sample.weights, rows)
    return values, sample.weights


def round_quantiles(
    values: np.ndarray, weights: np.ndarray | None, shares: Sequence[float]
) -> list[float]:
    """The different values at these quantiles, with no more digits than tell them apart."""
    exact = quantile(values, shares, weights)
    if len(gaps := np.diff(np.unique(exact))):
        places = -math.floor(math.log10(gaps.min() / 2))
        if places > 0 and np.all(values == np.floor(values)):
            places = 0
        exact = np.clip(np.round(exact, places), values.min(), values.max())
    return list(dict.fromkeys(exact.tolist()))


def groups_of(sample: Sample, design: ScaledDesign, column: Hashable) -> list[Where]:
    """The settings of its partners in which a column's effect is given. Without any, one: ()."""
    options = {
        partner: design.levels(partner)
        or round_quantiles(*_values_in(sample, design, partner, ()), GROUP_SHARES)
        for partner in design.partners.get(column, [])
    }
    if math.prod(map(len, options.values())) <= MOST_GROUPS:
        return [
            tuple(zip(options, each, strict=True)) for each in itertools.product(*options.values())
        ]
    # Too many to cross, so each varies alone.
    usual = {
        partner: values[0 if design.levels(partner) else len(values) // 2]
        for partner, values in options.items()
    }
    varied = (usual | {partner: value} for partner, values in options.items() for value in values)
    return list(dict.fromkeys(tuple(each.items()) for each in varied))


def where_text(design: ScaledDesign, where: Where) -> str:
    return " and ".join(
        f"{column} is {design.encoder.column(column).text(value) or 'blank'}"
        for column, value in where
    )


def estimate_comparisons(
    fit: Fit, wanted: Sequence[Comparison], profile: bool = False
) -> dict[str, np.ndarray]:
    """The table's columns for these comparisons. The fit may lack the columns in their `where`."""
    design, count = fit.design, len(wanted)
    cells: dict[Hashable, list[Any]] = {
        raw.name: [raw.typical] * 2 * count for raw in design.encoder.columns
    }
    for row, each in enumerate(wanted):
        for column, value in each.where:
            if column in cells:
                cells[column][row] = cells[column][row + count] = value
        cells[each.column][row], cells[each.column][row + count] = each.value, each.reference
    encoded = design.encoder.encode_cells(cells)
    scales = np.array([each.value - each.reference if each.per_unit else 1.0 for each in wanted])
    rows = design.contrasts(encoded[:count] - encoded[count:])
    return estimates(fit, rows, scales, profile)


def odds_ratio_table(
    sample: Sample, fit: Fit, wanted: list[Comparison], coefficients: pd.DataFrame, profile: bool
) -> pd.DataFrame:
    """The comparisons' estimates. Those of a plain column are its coefficients."""
    design, n_ratios = fit.design, len(sample.classes) - 1
    places = {each.name: j for j, each in enumerate(design.predictors, 1) if each.term.plain}
    copied = np.array([-1 if each.where else places.get(each.name, -1) for each in wanted], int)
    table = coefficients.to_numpy().reshape(n_ratios, -1, coefficients.shape[1])[:, copied]
    if len(rest := np.flatnonzero(copied < 0)):
        fresh = estimate_comparisons(fit, [wanted[row] for row in rest], profile)
        table[:, rest] = np.column_stack(list(fresh.values())).reshape(n_ratios, len(rest), -1)
    index = term_index([each.name for each in wanted], sample.classes[1:])
    return pd.DataFrame(table.reshape(-1, table.shape[2]), index, coefficients.columns)


def curve_table(sample: Sample, fit: Fit, column: Hashable) -> pd.DataFrame:
    """A measurement's odds ratio against its median, over all but its outermost values."""
    design, wanted = fit.design, []
    for where in groups_of(sample, design, column):
        values, weights = _values_in(sample, design, column, where)
        middle = round_quantiles(values, weights, CURVE_SHARES)[0]
        low, high = quantile(values, (0.005, 0.995), weights)
        if low == high:
            low, high = values.min(), values.max()
        grid = np.union1d(np.linspace(low, high, GRID_POINTS), middle).tolist()
        wanted += [Comparison(where_text(design, where), column, x, middle, where) for x in grid]
    places = [
        (name, each.name, each.value, each.reference)
        for name in sample.classes[1:]
        for each in wanted
    ]
    table = pd.DataFrame(places, columns=["class", "where", "value", "reference"])
    return table.assign(**estimate_comparisons(fit, wanted)).drop(columns=["z", "p_value"])
