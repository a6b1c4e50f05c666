"""ARFF, the format of Weka and OpenML: declared columns over comma-separated or sparse rows."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from logreg.data.reading.delimited import encoding_notes, read_cells
from logreg.data.reading.dialect import Dialect
from logreg.data.reading.grid import Cells, Grid, is_text, trimmed
from logreg.data.reading.number_grammar import is_numeral
from logreg.data.reading.options import ReadOptions, Reserve
from logreg.data.reading.text import to_utf8
from logreg.errors import InputError
from logreg.limits import check_table

_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"^\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{[^@]*\}}|\S+)", re.I | re.M)
_VALUE = re.compile(rf"{_QUOTED}|[^,\s][^,\n]*")
_SPARSE_CELL = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]*)")
_DATA = re.compile(rb"^[ \t]*@data\b.*\n?", re.I | re.M)
# A quoted value, to be quoted as in a CSV file, or a comment, to be dropped.
_NOT_CSV = re.compile(rf"(?<![^\s,])(?:{_QUOTED})|(?<![^\s])%.*")


def read_arff(content: bytes, options: ReadOptions, reserve: Reserve) -> Grid:
    content, encoding = to_utf8(content, options.encoding, reserve)
    reserve(6 * len(content))
    data = _DATA.search(content := content.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    attributes = (
        _ATTRIBUTE.findall(content[: data.start()].decode(errors="replace")) if data else []
    )
    if not data or not attributes or any(kind.lower() == "relational" for _, kind in attributes):
        raise InputError(
            "The ARFF file is not one table: it needs plain attributes, and then @data."
        )
    names = [_unquoted(name) for name, _ in attributes]
    levels = [_levels(kind) for _, kind in attributes]
    lines = (line.strip() for line in content[data.end() :].decode(errors="replace").split("\n"))
    rows = [line for line in lines if line and not line.startswith("%")]
    check_table(len(rows), len(names))
    if rows and rows[0].startswith("{"):
        reserve(30 * len(rows) * len(names))
        zeros = [_as_csv(each[0]) if each else "0" for each in levels]
        body = "\n".join(_dense(row, zeros) for row in rows)
    else:
        body = _NOT_CSV.sub(_in_csv, "\n".join(rows))
    separator = "," if len(names) == 1 or "," in body[:10_000] else " "
    # Numbers have points there, and only a question mark is missing.
    plain = replace(options, header=False, skip_rows=0, decimal=".")
    columns = read_cells(body.encode(), Dialect(separator), plain, reserve).columns if rows else []
    if rows and len(columns) < len(names):
        raise InputError(
            f"The ARFF file declares {len(names)} attributes, but its rows are shorter."
        )
    resolved = replace(options.without_layout(), encoding=encoding, decimal=options.decimal or ".")
    columns = list(map(_nominal, columns, levels))
    return Grid(names, columns, resolved, encoding_notes(content, encoding))


def _levels(kind: str) -> list[str]:
    values = (
        _VALUE.findall(kind[1:].partition("}\n")[0].removesuffix("}")) if kind[0] == "{" else []
    )
    return list(dict.fromkeys(_unquoted(value.strip()).strip() for value in values))


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[:1] in "'\"" else value


def _as_csv(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'


def _in_csv(match: re.Match[str]) -> str:
    return "" if match[0].startswith("%") else _as_csv(_unquoted(match[0]))


def _dense(row: str, zeros: list[str]) -> str:
    """A sparse row, which lists only the cells that are not 0 or their column's first level."""
    cells = zeros.copy()
    for place, value in _SPARSE_CELL.findall(row):
        if len(place) > 9 or int(place) >= len(cells):
            raise InputError(f"The ARFF file declares {len(cells)} attributes, but a row has more.")
        cells[int(place)] = _as_csv(_unquoted(value.strip()))
    return ",".join(cells)


def _nominal(cells: Cells, levels: list[str]) -> Cells:
    """The cells as their declared levels, in order. None of those is missing, not even NA."""
    if not is_text(cells.values) or all(map(is_numeral, levels)):
        return cells
    text, declared = trimmed(cells.values).combine_chunks(), pa.array(levels)
    places = pc.index_in(text, declared.cast(text.type))
    if places.null_count > pc.equal(text, "?").true_count or "?" in levels:
        return cells
    return Cells(pa.chunked_array([pa.DictionaryArray.from_arrays(places, declared, ordered=True)]))
