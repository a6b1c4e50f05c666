"""Rows that sum up other rows. A label only makes a row suspect: its numbers must bear that out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.arrays import Mask, Rows
from logreg.core import Array
from logreg.data.reading.grid import PADDING, Cells, cell_text, is_text, mask, trimmed
from logreg.data.reading.number_grammar import mostly_numerals
from logreg.data.reading.numerals import Numerals

_SUM = (
    "(sub-?|sous-)?totals?|sum|summe|zwischensumme|(ins)?gesamt(summe|ergebnis)?|ergebnis|totale"
    "|(eind)?totaal|totaux|somme|somma|soma|suma|summa|totalt|i alt|razem|ogółem|celkem|spolu"
    "|összesen|toplam|yhteensä|jumlah|ukupno|итого|итог|всего|разом|σύνολο|المجموع|tổng"
    "|[合总總小][计計]|합계|총계|รวม"
)
_OTHER_STATISTIC = (
    "average|avg|mean|median|min(imum)?|max(imum)?|count|sd|std( ?dev)?|stdev|standard deviation"
    "|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|średnia|průměr|ortalama|среднее"
    "|平均值?|평균"
)
_SUM_LABEL = rf"(?i)^(.{{1,40}} )?({_SUM})([ :(].{{0,30}}|：)?$"
_LABEL = rf"{_SUM_LABEL}|^({_OTHER_STATISTIC})[.:：]?$"
_STATISTICS: tuple[Callable[..., Any], ...] = (
    *(np.mean, np.median, np.min, np.max, len),
    *(np.std, lambda values: np.std(values, ddof=1)),
)
_LABEL_COLUMNS, _JUDGED_COLUMNS, _END_ROWS, _MOST_LABELLED = 3, 30, 200, 2000


@dataclass(frozen=True)
class TotalRow:
    row: int
    label: str
    is_total: bool


def find_totals(columns: list[Cells], rows: Rows) -> list[TotalRow]:
    """The totals among these rows, and a last row that is only labelled as one."""
    if len(rows) < 3 or len(columns) < 2:
        return []
    columns = columns[:_JUDGED_COLUMNS]
    labels = dict(_labelled(columns, rows))
    if not labels:
        return _unlabelled_total(columns, rows)
    numbers = [values for cells in columns if (values := _numbers(cells, rows)) is not None]
    places = np.array(sorted(labels))
    others = np.ones(len(rows), bool)
    others[places] = False
    bounds = [-1, *places.tolist(), len(rows)]
    everything = [_Summed(values[others]) for values in numbers]
    alike: dict[str, list[TotalRow]] = {}
    for before, place, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
        column, label = labels[place]
        own = [values[place] for values in numbers]
        groups = [slice(before + 1, place), slice(place + 1, after)]
        if place == len(rows) - 1:
            groups.append(slice(0, place))
        sums = [everything, *([_Summed(values[group]) for values in numbers] for group in groups)]
        if re.match(_SUM_LABEL, label):
            is_total = any(_are_sums(own, summed, labelled=True) for summed in sums)
        else:
            is_total = place > np.flatnonzero(others).max(initial=0) and _are_statistics(
                own, [values[others] for values in numbers]
            )
        # Where a number belongs, the label is no level.
        is_total |= _is_numeric(columns[column], rows[others]) and not others[place:].any()
        alike.setdefault(label, []).append(TotalRow(int(rows[place]), label, bool(is_total)))
    found = []
    for suspects in alike.values():
        # A level that recurs will add up now and then by chance.
        if 5 * sum(each.is_total for each in suspects) >= 4 * len(suspects):
            found += [TotalRow(each.row, each.label, True) for each in suspects]
        elif len(suspects) == 1 and suspects[0].row == rows[-1]:
            found += suspects
    return sorted(found, key=lambda each: each.row)


class _Summed:
    def __init__(self, values: Array) -> None:
        terms = values[np.abs(values) > 0]
        self.total, self.terms = float(terms.sum()), len(terms)
        self.largest = float(np.abs(terms).max(initial=0))
        # Each term may have been rounded for show.
        self.slack = _rounding(terms) * np.sqrt(self.terms) if np.any(terms % 1) else 0.0

    def is_matched_by(self, value: float) -> bool:
        return bool(abs(value - self.total) <= self.slack + 1e-9 * abs(value))

    @property
    def stands_out(self) -> bool:
        """Whether a row of data would hardly have this value by chance."""
        return self.terms > 1 and abs(self.total) > self.largest + 2 * self.slack


def _are_sums(own: list[float], summed: list[_Summed], *, labelled: bool) -> bool:
    pairs = [pair for pair in zip(own, summed, strict=True) if not np.isnan(pair[0])]
    matched = [each for value, each in pairs if each.is_matched_by(value)]
    telling = [each for each in matched if each.stands_out]
    # Other cells of a total may be averages or ratios. But 1 + 1 is 2 too easily.
    strong = [each for each in telling if abs(each.total) > 3 * each.largest]
    most = 2 * len(matched) > len(pairs)
    if labelled:
        return bool(strong or (telling and most))
    return bool(strong and most) or len(strong) > 1


def _are_statistics(own: list[float], columns: list[Array]) -> bool:
    """Whether one statistic, such as the mean, gives every number of the row."""
    known = [values[~np.isnan(values)] for values in columns]
    pairs = [pair for pair in zip(own, known, strict=True) if not np.isnan(pair[0])]
    if not pairs or any(len(values) < 2 for _, values in pairs):
        return False
    # A small whole number, such as a class, would be near enough to many a statistic.
    slacks = [min(_rounding([value]), abs(value) / 50) for value, _ in pairs]
    return any(
        all(
            abs(value - statistic(values)) <= slack
            for (value, values), slack in zip(pairs, slacks, strict=True)
        )
        for statistic in _STATISTICS
    )


def _rounding(values: Array | list[float]) -> float:
    """Half of the last decimal place that the values show."""
    some = np.asarray(values[:100])
    places = next((n for n in range(7) if np.allclose(some, some.round(n), 0, 1e-9)), 7)
    return 0.5000001 * 10.0**-places


def _labelled(columns: list[Cells], rows: Rows) -> Iterator[tuple[int, tuple[int, str]]]:
    """The place in `rows`, the column and the label of each row with a word such as Total."""
    ends = np.union1d(rows[:_END_ROWS], rows[-_END_ROWS:])
    for column, cells in reversed(list(enumerate(columns[:_LABEL_COLUMNS]))):
        if is_text(cells.values) and _has_label(cells.values.take(ends)).any():
            places = np.flatnonzero(_has_label(cells.values)[rows])
            if len(places) <= min(_MOST_LABELLED, 0.7 * len(rows)):
                for place in places.tolist():
                    yield place, (column, cells.values[rows[place]].as_py().strip(PADDING))


def _has_label(cells: pa.ChunkedArray) -> Mask:
    return mask(pc.match_substring_regex(trimmed(cells), _LABEL))


@np.errstate(over="ignore", invalid="ignore")  # A sum that overflows equals no total.
def _unlabelled_total(columns: list[Cells], rows: Rows) -> list[TotalRow]:
    """The last row if it sums the rest, whatever it is called."""

    def stands_out(cells: Cells) -> bool:  # On a few rows, to spare most tables the sums.
        values = _numbers(cells, rows[-30:])
        return values is not None and abs(values[-1]) > 3 * np.nan_to_num(np.abs(values[:-1])).max()

    if not any(map(stands_out, columns)):
        return []
    numbers = [values for cells in columns if (values := _numbers(cells, rows)) is not None]
    own, summed = [each[-1] for each in numbers], [_Summed(each[:-1]) for each in numbers]
    if not _are_sums(own, summed, labelled=False):
        return []
    label = next(filter(None, (cell_text(cells, rows[-1]) for cells in columns)))
    return [TotalRow(int(rows[-1]), label, True)]


def _is_numeric(cells: Cells, rows: Rows) -> bool:
    return mostly_numerals([text for row in rows[-10:] if (text := cell_text(cells, row))])


def _numbers(cells: Cells, rows: Rows) -> Array | None:
    """A column's values in these rows, if it is numbers."""
    if not is_text(cells.values):
        typed = pa.types.is_floating(cells.values.type) or pa.types.is_integer(cells.values.type)
        return cells.values.take(rows).cast(pa.float64()).to_numpy() if typed else None
    if not _is_numeric(cells, rows):
        return None
    text = trimmed(cells.values.take(rows)).combine_chunks()
    numerals = Numerals(text, None if cells.held is None else cells.held[rows])
    # A sum holds under either mark, as long as every cell is read under the same.
    decimal = numerals.proven_mark() or numerals.likely_mark(",") or "."
    values = numerals.parse(decimal, numerals.unit).values
    return np.where(np.isinf(values), 0, values)
