"""A trained model apart from its data: all that it takes to predict from raw columns."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.core import Array, probabilities, scores
from logreg.data.attrs import PLAIN, ColumnStyle
from logreg.data.values import learn_style
from logreg.errors import InputError
from logreg.findings import Finding
from logreg.model.cells import Flag, find_columns
from logreg.model.columns import Values
from logreg.model.encoder import Encoder
from logreg.model.specification import Specification
from logreg.progress import report_progress
from logreg.words import counted, listed, quoted

ClassValue = str | bool | int | float

LARGEST = 1e150  # Of a matrix column or a weight, so that the sum of their products is finite.
BLOCK_CELLS = 2_000_000


class Flagged(NamedTuple):
    column: str
    flag: Flag
    rows: NDArray[np.intp]  # The positions of those that earn it.


@dataclass(frozen=True, eq=False)
class Model:
    specification: Specification = field(repr=False)
    classes: tuple[ClassValue, ...]  # As the target column held them. Two are (negative, positive).
    class_names: tuple[str, ...]  # As charts show them.
    threshold: float | None  # None for three or more classes.
    converged: bool
    encoder: Encoder = field(repr=False)
    theta: Array = field(repr=False)
    # A version 1 file has none of the rest.
    styles: Mapping[str, ColumnStyle] = field(default_factory=dict, repr=False)
    class_levels: tuple[tuple[str, ...], ...] = field(default=(), repr=False)  # The target's own.
    class_shares: tuple[float, ...] = field(default=(), repr=False)  # Of the training cases.
    scores: Mapping[str, float] = field(default_factory=dict)  # On rows that their fit never saw.
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict, repr=False)  # 95%.
    split: str | None = None  # How those rows were chosen: "random", "group" or "time".
    findings: tuple[Finding, ...] = field(default=(), repr=False)

    @property
    def target(self) -> str:
        return self.specification.target

    @property
    def features(self) -> list[str]:
        return [column.name for column in self.encoder.columns]

    @property
    def formula(self) -> str:
        return self.specification.formula

    @property
    def count(self) -> str | None:
        return self.specification.count

    @property
    def trials(self) -> str | None:
        return self.specification.trials

    @property
    def group(self) -> str | None:
        return self.specification.group

    @property
    def time(self) -> str | None:
        return self.specification.time

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `load_model` and the Predict page open."""
        from logreg.model.file import model_json

        Path(path).expanduser().write_bytes(model_json(self))

    def predict(self, frame: pd.DataFrame) -> NDArray:
        """Each row's class."""
        return pd.Index(self.classes).to_numpy()[self.decide(self._checked_probabilities(frame))]

    def predict_proba(self, frame: pd.DataFrame) -> Array:
        """Each row's probability of each class, in the order of `classes`."""
        return self._checked_probabilities(frame)

    def _checked_probabilities(self, frame: pd.DataFrame) -> Array:
        if not isinstance(frame, pd.DataFrame):
            raise InputError("The rows must be a pandas DataFrame, as columns are found by name.")
        values, flagged = self.read(frame)
        for flag in Flag:
            if same := [each for each in flagged if each.flag is flag]:
                warnings.warn(_warning(same), stacklevel=3)
        return self.probabilities(values)

    def read(self, frame: pd.DataFrame) -> tuple[dict[str, Values], list[Flagged]]:
        """The model's columns of `frame`, read as the training rows were, and their flags."""
        values: dict[str, Values] = {}
        flagged, codes = [], dict(self.specification.missing_codes)
        places = find_columns(self.features, frame.columns)
        for column, place in zip(self.encoder.columns, places, strict=True):
            report_progress("Reading the columns", len(values) / len(places))
            name, cells = column.name, frame.iloc[:, place]
            style = self.styles.get(name, PLAIN)
            if not self.class_levels and column.kind == "number":
                # Version 1 kept no unit, and took whichever one the new rows share.
                style = replace(style, unit=learn_style(cells).unit)
            values[name], flags = column.read_new(cells, style, codes.get(name, ()))
            flagged += [
                Flagged(name, flag, np.flatnonzero(mask))
                for flag, mask in flags.items()
                if mask.any()
            ]
        order = list(Flag)
        return values, sorted(flagged, key=lambda each: order.index(each.flag))

    @np.errstate(over="ignore")
    def probabilities(self, values: Mapping[str, Values]) -> Array:
        height, step = len(values[self.features[0]]), 1 + BLOCK_CELLS // len(self.theta)
        result = np.empty((height, len(self.classes)))
        for start in range(0, height, step):
            report_progress("Scoring", start / height)
            rows = slice(start, start + step)
            result[rows] = class_probabilities(self.encoder.encode(values, rows), self.theta)
        return result

    def decide(self, p: Array) -> NDArray[np.intp]:
        """Each row's place in `classes`."""
        if self.threshold is None:
            return p.argmax(axis=1)
        return (p[:, 1] > self.threshold).astype(np.intp)


def _warning(same: list[Flagged]) -> str:
    """One text for all the columns that have the same flag."""
    (column, flag, rows), *others = same
    where = f"In {counted(len(rows), 'row')}, the first at position {rows[0]}"
    also = f" The same goes for cells of {listed((quoted(each.column) for each in others), 30)}."
    return f"{where}, {flag.about(column)}{also if others else ''}"


def class_probabilities(X: Array, theta: Array) -> Array:
    """One column a class, also of two. Values of X that overflowed are tamed in place."""
    z = scores(X.clip(-LARGEST, LARGEST, out=X), theta)
    if np.isnan(z).any():  # A product of an infinite value and zero.
        z = scores(np.nan_to_num(X, copy=False), theta)
    return (
        probabilities(z) if z.ndim > 1 else np.column_stack([probabilities(-z), probabilities(z)])
    )
