"""Tables as CSV files that a spreadsheet opens as data, never as formulas."""

import codecs
import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

FORMULA = r"^[\s\p{Z}]*[=+\-@＝＋－＠]"
# A sign followed by no name, bracket or operator can only be a value: -5, -$1,200.50, +3%, -.
SIGNED_VALUE = r"^\s*[+\-][\d.,'\s\p{Z}\p{Sc}]*(\d[eE][+\-]?\d+)?\s*%?\s*$"


def to_csv(frame: pd.DataFrame, *, separator: str = ",", decimal: str = ".") -> bytes:
    """The frame without its index. Text that would run as a formula gets a leading apostrophe."""
    names = _inert(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    table = pa.table([_cells(column, decimal) for _, column in frame.items()], names=names)
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads the file in the computer's code page.
    csv.write_csv(table, file, csv.WriteOptions(delimiter=separator))
    return file.getvalue()


def _cells(column: pd.Series, decimal: str) -> pa.Array:
    if column.dtype.kind == "f" and decimal != ".":
        return pc.replace_substring(pa.array(column).cast(pa.string()), ".", decimal)
    if column.dtype.kind in "iuf":
        return pa.array(column)
    return _inert(pa.array(column.astype("str"), pa.string()))


def _inert(texts: pa.Array) -> pa.Array:
    live = pc.match_substring_regex(texts, FORMULA)
    if not pc.any(live).as_py():
        return texts
    live = pc.and_not(live, pc.match_substring_regex(texts, SIGNED_VALUE))
    return pc.if_else(live, pc.binary_join_element_wise("'", texts, ""), texts)
