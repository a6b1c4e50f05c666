"""The two ways to see a column: as levels of a category, or as numbers."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

_WHOLE_FLOAT = re.compile(r"(-?\d{1,20})\.0+")
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


def level_key(value: Any) -> str:
    """Equal for values that are one level: "Yes" and "YES ", or 2, 2.0 and "2"."""
    return _key_of_name(_level_name(value))


def as_levels(column: pd.Series) -> pd.Categorical:
    """The column's levels in sorted order, each named by its commonest spelling."""
    try:
        codes, uniques = pd.factorize(column)
    except TypeError:  # Lists and dicts have no hash.
        codes, uniques = pd.factorize(column.astype("str"))
    # Through numpy, a float32 keeps its short spelling.
    names = list(
        map(_level_name, uniques.to_numpy() if uniques.dtype.kind == "f" else uniques.tolist())
    )
    keys = [_key_of_name(name) for name in names]
    counts = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    spelling: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable"):
        spelling.setdefault(keys[index], names[index])
    spelling.pop("", None)
    position = {key: place for place, key in enumerate(sorted(spelling, key=_sort_key))}
    # The last entry is where the code -1, a missing cell, lands.
    recode = np.array([position.get(key, -1) for key in keys] + [-1], dtype=np.int32)
    levels = pd.Index([spelling[key] for key in position], dtype="str")
    return pd.Categorical.from_codes(recode[codes], levels, validate=False)


def as_numbers(column: pd.Series, decimal: str = ".") -> NDArray[np.float64]:
    """The column as floats, with NaN for whatever is missing, unreadable or infinite.

    `decimal` is the mark assumed for text, such as 1,500, that does not prove its own.
    """
    if column.dtype == np.float64:
        values = column.to_numpy()
    elif column.dtype.kind in "biuf" or pd.api.types.infer_dtype(column) == "boolean":
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    elif column.dtype.kind == "m":
        values = as_numbers(column.dt.total_seconds())
    else:
        # Imported here, so that the built-in data sets do not wait for the reader.
        from logreg.data.reading.columns import numbers_in

        values = numbers_in(pa.chunked_array(column.astype("str"), pa.large_string()), decimal)
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def is_numeral_level(name: str) -> bool:
    return _PLAIN_NUMBER.fullmatch(name) is not None


def _level_name(value: Any) -> str:
    name = " ".join(str(value).split())
    whole = _WHOLE_FLOAT.fullmatch(name)
    return str(int(whole[1])) if whole else name


def _key_of_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _sort_key(key: str) -> tuple[float, str]:
    return (float(key) if is_numeral_level(key) else np.inf, key)
