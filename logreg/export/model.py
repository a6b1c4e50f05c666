"""A trained model apart from its data: all that it takes to predict from raw columns."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.analysis.diagnosis import converged
from logreg.analysis.metrics import Codes, decide
from logreg.core import Array, probabilities, scores
from logreg.data.dataset import Dataset, remembered
from logreg.data.design import target_of
from logreg.data.encoding import Encoder, Values
from logreg.data.values import level_key
from logreg.errors import InputError
from logreg.experiment import run_experiment
from logreg.export.cells import Flag, find_columns, flag_cells, read_cells
from logreg.progress import report
from logreg.settings import Settings
from logreg.words import counted

Label = str | bool | int | float
Flagged = tuple[str, Flag, NDArray[np.intp]]  # A column's name, a flag, and the rows that earn it.

LARGEST = 1e150  # Of a term or a weight, so that the sum of their products is finite.
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Model:
    target: str
    classes: tuple[Label, ...]  # As the target column held them. Two are (negative, positive).
    class_names: tuple[str, ...]  # As charts show them.
    threshold: float | None  # None for three or more classes.
    converged: bool
    encoder: Encoder = field(repr=False)
    theta: Array = field(repr=False)

    @property
    def features(self) -> list[str]:
        return [column.name for column in self.encoder.columns]

    def predict(self, frame: pd.DataFrame) -> NDArray:
        """Each row's class."""
        return pd.Index(self.classes).to_numpy()[self.decide(self._checked_probabilities(frame))]

    def predict_proba(self, frame: pd.DataFrame) -> Array:
        """Each row's probability of each class, in the order of `classes`."""
        return self._checked_probabilities(frame)

    def _checked_probabilities(self, frame: pd.DataFrame) -> Array:
        if not isinstance(frame, pd.DataFrame):
            raise InputError("The rows must be a pandas DataFrame, as columns are found by name.")
        values = self.read(frame)
        for name, flag, rows in self.flags(values, frame):
            if flag in (Flag.UNREADABLE, Flag.UNSEEN):
                where = f"In {counted(len(rows), 'row')}, the first at position {rows[0]}"
                warnings.warn(f"{where}, {flag.about(name)}", stacklevel=3)
        return self.probabilities(values)

    def read(
        self, frame: pd.DataFrame, written: pd.DataFrame | None = None, decimal: str = "."
    ) -> dict[str, Values]:
        """The model's columns of `frame`. `written` is the same table as its file spells it."""
        values: dict[str, Values] = {}
        places = find_columns(self.features, frame.columns)
        for column, place in zip(self.encoder.columns, places, strict=True):
            report("Reading the columns", len(values) / len(places))
            spelt = None if written is None else written.iloc[:, place]
            values[column.name] = read_cells(column, frame.iloc[:, place], spelt, decimal)
        return values

    def flags(self, values: Mapping[str, Values], written: pd.DataFrame) -> Iterator[Flagged]:
        places = find_columns(self.features, written.columns)
        for column, place in zip(self.encoder.columns, places, strict=True):
            for flag, mask in flag_cells(column, values[column.name], written.iloc[:, place]):
                if mask.any():
                    yield column.name, flag, np.flatnonzero(mask)

    @np.errstate(over="ignore")
    def probabilities(self, values: Mapping[str, Values]) -> Array:
        height, step = len(values[self.features[0]]), 1 + BLOCK_CELLS // len(self.theta)
        result = np.empty((height, len(self.classes)))
        for start in range(0, height, step):
            report("Scoring", start / height)
            rows = slice(start, start + step)
            X = self.encoder.encode(values, rows)
            z = scores(X.clip(-LARGEST, LARGEST, out=X), self.theta)
            if z.ndim == 1:
                result[rows, 0], result[rows, 1] = probabilities(-z), probabilities(z)
            else:
                result[rows] = probabilities(z)
        return result

    def decide(self, p: Array) -> Codes:
        if self.threshold is None:
            return decide(p, 0, binary=False)
        return decide(p[:, 1], self.threshold, binary=True)


@remembered(16, if_large=2)
def model_of(dataset: Dataset, settings: Settings) -> Model:
    run = run_experiment(dataset, settings)
    return Model(
        target=dataset.target,
        classes=_labels(dataset, settings.positive),
        class_names=run.design.classes,
        threshold=settings.threshold if run.design.binary else None,
        converged=converged(run),
        encoder=run.design.encoder,
        theta=run.trace.theta,
    )


@remembered(8, if_large=1)
def _labels(dataset: Dataset, positive: tuple[str, ...]) -> tuple[Label, ...]:
    """Each class's commonest value, or its name if it pools several classes."""
    target, column = target_of(dataset, positive), dataset.frame[dataset.target]
    labels = []
    for code, name in enumerate(target.classes):
        counts = column[target.codes == code].value_counts()
        held = counts.index[counts > 0].tolist()
        pooled = name.removeprefix(f"{dataset.target} = ")
        labels.append(_label(held[0]) if len(set(map(level_key, held))) == 1 else pooled)
    return tuple(labels)


def _label(value: Any) -> Label:
    if isinstance(value, float) and value.is_integer():  # One blank makes floats of 0 and 1.
        return int(value)
    return value if isinstance(value, Label) else str(value)
