"""The ways to see a column: as levels of a category, as numbers, or as dates."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.arrays import Mask
from logreg.core import Array
from logreg.data.attrs import ColumnStyle, style_of

_WHOLE_FLOAT = re.compile(r"(-?\d{1,20})\.0+")
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")
_ALLELES = re.compile(r"(([a-z])[/|]?\2 ?){1,4}")  # Aa, A/a and AaBb, in lower case.


def level_key(value: Any) -> str:
    """A key that all spellings of a value share: "Yes" and "YES ", or 2, 2.0 and "2"."""
    return _folded(level_name(value))


def level_name(value: Any) -> str:
    """The value as the name of a level, with its letter case kept."""
    name = unicodedata.normalize("NFC", " ".join(str(value).split()))
    whole = _WHOLE_FLOAT.fullmatch(name)
    return str(int(whole[1])) if whole else name


def match_levels(known: Sequence[Any], values: Iterable[Any]) -> NDArray[np.intp]:
    """Each value's place in `known`: as spelt, or else in any case if only one fits, or else -1."""
    spelt = {level_name(level): place for place, level in enumerate(known)}
    alike: dict[str, int] = {}
    for place, key in enumerate(map(level_key, known)):
        alike[key] = -1 if key in alike else place
    places = [spelt.get(level_name(value), alike.get(level_key(value), -1)) for value in values]
    return np.array(places, dtype=np.intp)


def case_matters(names: Iterable[str]) -> bool:
    """Whether levels that differ only in letter case mean different things, as AA and Aa do."""
    spellings: dict[str, set[str]] = {}
    for name in filter(None, names):
        spellings.setdefault(level_key(name), set()).add(name)
    clashes = {key: spelt for key, spelt in spellings.items() if len(spelt) > 1}
    # Merging AA and aa would leave nothing to tell rows apart.
    if len(spellings) == len(clashes) == 1 and _ALLELES.fullmatch(min(clashes)):
        return True
    return any(
        _ALLELES.fullmatch(key) and not all(name.isupper() or name.islower() for name in spelt)
        for key, spelt in clashes.items()
    )


def merged_levels(column: pd.Series) -> list[str]:
    """The spellings of the first level that `as_levels` makes of several, if there is one."""
    if not is_text(column):
        return []
    cells = column if column.dtype == "str" else column.astype("str")
    names = dict.fromkeys(level_name(cell) for cell in cells.unique() if isinstance(cell, str))
    spellings: dict[str, list[str]] = {}
    for name in names:
        spellings.setdefault(_folded(name), []).append(name)
    merged = next((spelt for spelt in spellings.values() if len(spelt) > 1), [])
    return [] if merged and case_matters(names) else merged


def as_levels(column: pd.Series, exact: bool | None = None) -> pd.Categorical:
    """The column's levels, each named by its commonest spelling: sorted, unless it has an order.

    `exact` says whether letter case tells levels apart. By default the levels themselves do.
    """
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    try:
        codes, uniques = pd.factorize(column, sort=bool(ordered))
    except TypeError:  # Lists and dicts have no hash.
        codes, uniques = pd.factorize(column.astype("str"))
    # Through numpy, a float32 keeps its short spelling.
    names = list(
        map(level_name, uniques.to_numpy() if uniques.dtype.kind == "f" else uniques.tolist())
    )
    keys = list(map(_folded, names))
    if exact is None and len(set(keys)) < len(keys):
        exact = ordered or style_of(column).exact or case_matters(names)
    keys = names if exact else keys
    counts = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    spelling: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable"):
        spelling.setdefault(keys[index], names[index])
    order = dict.fromkeys(keys) if ordered else sorted(spelling, key=_sort_key)
    position = {key: place for place, key in enumerate(filter(None, order))}
    # The last entry is where the code -1, a missing cell, lands.
    recode = np.array([position.get(key, -1) for key in keys] + [-1], dtype=np.int32)
    levels = pd.CategoricalDtype(
        pd.Index([spelling[key] for key in position], dtype="str"), ordered
    )
    return pd.Categorical.from_codes(recode[codes], dtype=levels, validate=False)


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Array  # NaN for whatever is missing, unreadable or infinite.
    converted: Mask  # From another unit, as 150 lb among kilograms.
    foreign: Mask  # In a unit that cannot be converted, and so NaN.
    bounded: Mask  # Such as >80, which is read as 80.


def read_numbers(cells: pd.Series, style: ColumnStyle) -> Numbers:
    """Cells as numbers, under the style's mark and in its unit. No other column has a say."""
    own = style_of(cells)
    if not _is_typed(cells):
        numbers = _styled().numbers_in_text(cells, style)
    elif own.unit or own.assumed:
        numbers = _styled().restyled(cells, style)
    else:
        numbers = Numbers(as_numbers(cells), *np.zeros((3, len(cells)), bool))
    return replace(numbers, values=without_declared(_finite(numbers.values), style.missing))


def without_declared(values: NDArray, missing: Sequence[str]) -> NDArray:
    """The values, with NaN for those that are among the spellings of "no value", such as -99."""
    codes = [float(each) for each in missing if is_numeral_level(each)]
    return np.where(np.isin(values, codes), np.nan, values) if codes else values


def read_dates(cells: pd.Series, style: ColumnStyle) -> pd.Series:
    """Cells as dates. NaT is for any that is none, or whose day and month could be swapped."""
    return cells if cells.dtype.kind == "M" else _styled().dates_in_text(cells, style)


def learn_style(column: pd.Series) -> ColumnStyle:
    """The style that the reader found, or else the one that the column's own text shows."""
    style = style_of(column)
    # Only cells with digits have a mark, a unit or an order, and most categories have none.
    if not style.decimal and is_text(column) and _has_digits(column):
        style = replace(_styled().own_style(column), exact=style.exact, missing=style.missing)
    return replace(style, assumed=None)


def holds_numbers(column: pd.Series) -> bool:
    """Whether text is numbers after all, as when pandas has read a column with one stray word."""
    if not is_text(column) or style_of(column).exact:
        return False
    return _styled().convert_alone(column).values.dtype.kind in "if"


def as_numbers(column: pd.Series) -> Array:
    """The column as floats, with NaN for whatever is missing, unreadable or infinite.

    Dates are days since 1970, and value labels are the numbers that they name.
    """
    if not _is_typed(column):
        return _finite(_styled().numbers_in_text(column, None).values)
    if column.dtype == np.float64:
        return _finite(column.to_numpy())
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu":
        return column.to_numpy().astype(np.float64)  # These have no gaps to look for.
    if column.dtype.kind == "m":
        return as_numbers(column.dt.total_seconds())
    if column.dtype.kind == "M":
        return as_numbers(column - pd.Timestamp(0, unit="s", tz=column.dt.tz)) / 86_400
    return _finite(column.to_numpy(dtype=np.float64, na_value=np.nan))


def _styled() -> ModuleType:
    """The reader's rules for text, which the built-in data sets need not wait for."""
    from logreg.data.reading import styled

    return styled


def _is_typed(column: pd.Series) -> bool:
    return column.dtype.kind in "biufmM" or pd.api.types.infer_dtype(column) == "boolean"


def is_text(column: pd.Series) -> bool:
    return column.dtype == object or isinstance(column.dtype, pd.StringDtype)


def _has_digits(column: pd.Series) -> bool:
    return any(re.search(r"\d", str(cell)) for cell in column.dropna().iloc[:1000].unique())


def _finite(values: Array) -> Array:
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def is_numeral_level(name: str) -> bool:
    return _PLAIN_NUMBER.fullmatch(name) is not None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _sort_key(key: str) -> tuple[float, str, str]:
    """Numbers by value, then words. Lower case comes first, as in R: aa, Aa, AA."""
    return (float(key) if is_numeral_level(key) else np.inf, key.casefold(), key.swapcase())
