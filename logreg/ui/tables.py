"""Tables on a page, and as downloads in the form that the visitor's own file had."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from logreg.export.spreadsheet import SHEET_COLUMNS, SHEET_ROWS, OutputDialect, to_csv, to_xlsx
from logreg.memory import Claim, available_bytes
from logreg.ui.state import current_table
from logreg.ui.widgets import download
from logreg.words import PASTED

XLSX_CELL_BYTES = 300  # While a workbook is written.
MOST_XLSX_CELLS = 3_000_000  # About half a minute's writing.
MOST_SHOWN_COLUMNS = 60


def current_dialect() -> OutputDialect:
    """That of the visitor's own table, while it is the one in use."""
    if not (table := current_table()):
        return OutputDialect()
    dialect = OutputDialect.of(table.reading)
    # Pasted cells were a spreadsheet's, though they arrive as text.
    return replace(dialect, workbook=True) if table.name == PASTED else dialect


def table_download(
    label: str,
    stem: str,
    build: Callable[[], pd.DataFrame],
    *,
    dialect: OutputDialect | None = None,
    typed: Callable[[], pd.DataFrame] | None = None,
    shape: tuple[int, int] = (0, 0),
    **style: Any,
) -> None:
    """A button for the kind of file that came in, and a lesser one for the other kind.

    `typed` builds the workbook's table, if that differs. Give the `shape` if it may be large.
    """
    dialect, (rows, columns) = dialect or current_dialect(), shape
    memory = rows * columns * XLSX_CELL_BYTES

    def workbook() -> bytes:
        claim = Claim()
        claim.resize(memory)
        return to_xlsx((typed or build)())

    files = [(dialect.text_suffix, lambda: to_csv(build(), dialect))]
    fits = rows <= SHEET_ROWS and columns <= SHEET_COLUMNS and rows * columns <= MOST_XLSX_CELLS
    if fits and memory <= max(available_bytes(), 0):
        files.insert(0 if dialect.workbook else 1, (".xlsx", workbook))
    (suffix, write), *others = files
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        download(f"{label} ({suffix})", stem + suffix, write, **style)
        for suffix, write in others:
            download(suffix, stem + suffix, write, type="tertiary", key=f"{label}{suffix}")
        if dialect.workbook and not others:
            st.caption("Too large for a workbook here.", width="content")


def sortable(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame's first columns, in types that `rows_table` can send and sort."""
    shown = frame.iloc[:, :MOST_SHOWN_COLUMNS]
    # Arrow sorts no dictionary, and holds no column of mixed types.
    return shown.astype({name: "str" for name, kind in shown.dtypes.items() if kind.kind == "O"})


def rows_table(frame: pd.DataFrame, about: str, **style: Any) -> None:
    """Every row of a `sortable` frame. A click on a column's name sorts them all, on the server."""
    height = min(320, 38 + 35 * len(frame))
    st.dataframe(frame, height=height, lazy=True, placeholder="", alt=about, **style)
