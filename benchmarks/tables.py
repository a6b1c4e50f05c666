"""Seeded tables for the benchmarks, as the CSV files that a person would upload."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv


def _six_digits(values: np.ndarray) -> np.ndarray:
    scale = 10.0 ** (5 - np.floor(np.log10(np.abs(values))))
    return np.round(values * scale) / scale


def table_csv(rows: int, *, mixed: bool) -> bytes:
    """20 features and a target. Mixed swaps six for categories, and blanks some cells."""
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, 20)) + 0.5 * rng.normal(size=(rows, 1))
    frame = pd.DataFrame(_six_digits(X)).add_prefix("x")
    if mixed:
        for place, levels in enumerate((2, 3, 4, 6, 9, 15), 14):
            names = np.array([f"kind {n}" for n in range(levels)])
            frame[f"x{place}"] = names[
                np.digitize(X[:, place], np.linspace(-2, 2, levels + 1)[1:-1])
            ]
        for name in ("x3", "x4", "x16"):
            frame.loc[rng.random(rows) < 0.03, name] = None
    frame["outcome"] = (X @ rng.normal(0, 0.4, 20) + rng.logistic(size=rows) > 1).astype(int)
    file = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame), file)
    return file.getvalue().to_pybytes()


# Each size's name, and its rows and mix. None is the built-in breast cancer data.
SIZES = {
    "built-in": None,
    "10,000 mixed": (10_000, True),
    "100,000 mixed": (100_000, True),
    "1,000,000 x 20": (1_000_000, False),
}
