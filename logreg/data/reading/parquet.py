"""Parquet files, whose columns are already named and typed."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from logreg.data.reading.grid import Cells, Grid
from logreg.data.reading.numerals import EXACT_DIGITS
from logreg.data.reading.options import ReadOptions, Reserve
from logreg.errors import InputError
from logreg.limits import check_table, check_unpacked


def read_parquet(content: bytes, options: ReadOptions, reserve: Reserve) -> Grid:
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        check_table(metadata.num_rows, metadata.num_columns)
        groups = [metadata.row_group(place) for place in range(metadata.num_row_groups)]
        parts = [group.column(place) for group in groups for place in range(group.num_columns)]
        text = [part for part in parts if part.physical_type == "BYTE_ARRAY"]
        check_unpacked(sum(part.total_uncompressed_size for part in text))
        cell_bytes = 16 * sum(part.num_values for part in parts)
        reserve(cell_bytes + sum(part.total_uncompressed_size for part in text))
        # Repeated text is stored once, so its full size shows only after it is read that way.
        coded = [part.path_in_schema for part in text]
        schema = metadata.schema.to_arrow_schema()
        table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=coded).read()
        text_bytes = sum(_text_bytes(chunk) for column in table.columns for chunk in column.chunks)
        check_unpacked(text_bytes)
        reserve(cell_bytes + 3 * text_bytes)
        columns = [
            Cells(_column(column, ordered=getattr(field.type, "ordered", False)))
            for column, field in zip(table.columns, schema, strict=True)
        ]
    except (pa.ArrowException, OSError, UnicodeError):
        raise InputError("The Parquet file is damaged, or has a column that is not text.") from None
    # pandas stores an unnamed index under such a name.
    header = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    return Grid(header, columns, replace(options.without_layout(), encoding=None))


def _text_bytes(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0


def _column(column: pa.ChunkedArray, *, ordered: bool) -> pa.ChunkedArray:
    kind = column.type
    if ordered and pa.types.is_dictionary(kind):
        return column.cast(pa.dictionary(kind.index_type, pa.large_string(), ordered=True))
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.large_string())
    if pa.types.is_integer(kind):
        largest = pc.max(pc.abs(column.cast(pa.float64(), safe=False))).as_py() or 0
        typed = largest < 10**EXACT_DIGITS
    else:
        typed = pa.types.is_floating(kind) or pa.types.is_timestamp(kind) or pa.types.is_date(kind)
    text = column if typed else column.cast(pa.large_string())
    # Through text, a decimal gets the nearest float. One with no fraction may be a long ID.
    return text.cast(pa.float64()) if pa.types.is_decimal(kind) and kind.scale > 0 else text
