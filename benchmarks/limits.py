"""Each stated limit, just past its edge, in a process whose memory and time are capped."""

import io
import json
import multiprocessing
import resource
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa

from benchmarks.timing import print_table
from logreg import LogisticRegression, analyze, limits, load_model, read_table
from logreg.core.loss import MOST_PARAMETERS
from logreg.data.target import MAX_CLASSES
from logreg.errors import InputError
from logreg.lessons.files import LARGEST_FILE, read_lesson
from logreg.limits import MB

CAP_MB, CAP_SECONDS = 400, 60


def csv(rows: int, columns: int) -> bytes:
    header = ",".join(f"x{n}" for n in range(columns))
    return f"{header}\n".encode() + (b"1," * (columns - 1) + b"0\n") * rows


def parquet(rows: int, columns: int) -> bytes:
    return pd.DataFrame(np.zeros((rows, columns), np.int8)).add_prefix("x").to_parquet()


def parquet_of_text() -> bytes:
    cells = pd.Categorical(["x" * MB] * (limits.UNPACKED_MB.value + 1))
    return pd.DataFrame({"text": cells}).to_parquet()


def padded_workbook() -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", b" " * (limits.UNPACKED_MB.value * MB + 1))
    return file.getvalue()


def noise(rows: int, columns: int, classes: int) -> bytes:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=[f"kind {n % classes}" for n in range(rows)]).to_parquet()


def many_levels() -> bytes:
    """A narrow table whose one category makes a matrix of too many cells."""
    rows = limits.CELLS.value // 100 + 1
    return pd.DataFrame({"x": np.arange(rows) % 101, "y": np.arange(rows) % 2}).to_parquet()


def wide_model() -> bytes:
    column = {"kind": "number", "fill": 0, "low": 0, "high": 1, "flagged": False}
    model: dict = {"format": "logreg-model", "version": 1, "target": "y", "threshold": 0.5}
    classes = [{"value": n, "name": str(n)} for n in (0, 1)]
    columns = [column | {"name": f"x{n}"} for n in range(limits.COLUMNS.value + 1)]
    terms = [{"name": each["name"], "centre": 0, "scale": 1, "weights": [1]} for each in columns]
    model |= {"classes": classes, "columns": columns, "terms": terms}
    return json.dumps(model | {"converged": True, "bias": [0]}).encode()


def analyze_all(path: Path, categorical: tuple[str, ...] = ()) -> object:
    frame = read_table(path)
    return analyze(frame, "y", features=list(frame)[:-1], categorical=categorical)


def newton(path: Path) -> object:
    frame = read_table(path)
    return LogisticRegression("newton").fit(frame.drop(columns="y"), frame["y"])


@dataclass(frozen=True)
class Edge:
    limit: int
    content: Callable[[], bytes]
    use: Callable[[Path], object] = read_table


FILE, ROWS, WIDTH, CELLS, UNPACKED, TERMS, MODEL = (
    limit.value
    for limit in (
        *(limits.FILE_MB, limits.ROWS, limits.TABLE_COLUMNS, limits.CELLS),
        *(limits.UNPACKED_MB, limits.COLUMNS, limits.MODEL_MB),
    )
)
EDGES = {
    "file size": Edge(FILE, lambda: b"1" * (FILE * MB + 1)),
    "rows, CSV": Edge(ROWS, lambda: csv(ROWS + 1, 5)),
    "rows, Parquet": Edge(ROWS, lambda: parquet(ROWS + 1, 5)),
    "columns, CSV": Edge(WIDTH, lambda: csv(100, WIDTH + 1)),
    "cells, CSV": Edge(CELLS, lambda: csv(CELLS // 60 + 1, 60)),
    "cells, Parquet": Edge(CELLS, lambda: parquet(CELLS // 60 + 1, 60)),
    "unpacked workbook": Edge(UNPACKED, padded_workbook),
    "unpacked Parquet text": Edge(UNPACKED, parquet_of_text),
    "model columns": Edge(TERMS, lambda: noise(2 * TERMS, TERMS + 1, 2), analyze_all),
    "matrix cells": Edge(CELLS, many_levels, lambda path: analyze_all(path, ("x",))),
    "classes": Edge(MAX_CLASSES, lambda: noise(5000, 3, MAX_CLASSES + 1), analyze_all),
    "Hessian": Edge(MOST_PARAMETERS, lambda: noise(2000, MOST_PARAMETERS // 10, 10), newton),
    "model file size": Edge(MODEL, lambda: b" " * (MODEL * MB + 1), load_model),
    "model file columns": Edge(TERMS, wide_model, load_model),
    "lesson file size": Edge(LARGEST_FILE // 1000, lambda: b"#" * (LARGEST_FILE + 1), read_lesson),
}


def _cap_memory() -> None:
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own reserves a gigabyte, unused.
    cap = psutil.Process().memory_info().data + CAP_MB * MB
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))


def capped(function: Callable[..., tuple[str, float]], *arguments: object) -> tuple[str, float]:
    """Raises MemoryError or multiprocessing.TimeoutError at a cap. For Linux only."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["logreg.estimator", "logreg.inference"])
    with context.Pool(1, _cap_memory) as pool:
        return pool.apply_async(function, arguments).get(CAP_SECONDS)


def _attempt(name: str, path: Path) -> tuple[str, float]:
    started = time.perf_counter()
    try:
        EDGES[name].use(path)
    except InputError as error:
        return str(error), time.perf_counter() - started
    raise AssertionError(f"Not refused: {name}")


def refusal(name: str) -> tuple[str, float]:
    """The message, and the seconds until it came."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "file")
        path.write_bytes(EDGES[name].content())
        return capped(_attempt, name, path)


def main() -> None:
    outcomes = ((name, *refusal(name)) for name in EDGES)
    print_table(
        [f"just past the limit, within {CAP_MB} MB", "ms", "message"],
        ([name, f"{1000 * seconds:,.0f}", message] for name, message, seconds in outcomes),
    )


if __name__ == "__main__":
    main()
