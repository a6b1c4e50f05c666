"""The model as JSON. docs/model-file.md is the specification; version 1 must open for ever."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np

from logreg.data.encoding import CategoryColumn, Column, Encoder, NumberColumn
from logreg.data.target import MAX_CLASSES
from logreg.data.values import level_key
from logreg.errors import InputError
from logreg.export.model import LARGEST, Label, Model
from logreg.limits import COLUMNS, MB, MODEL_MB, TABLE_COLUMNS

FORMAT = "logreg-model"
VERSION = 1

_HALF = re.compile(r"[\ud800-\udfff]")  # Of a surrogate pair: JSON can spell it, UTF-8 cannot.


def model_json(model: Model) -> bytes:
    encoder, theta = model.encoder, model.theta.reshape(len(model.theta), -1).tolist()
    terms = zip(encoder.terms, encoder.centre, encoder.scale, theta[:-1], strict=True)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "classes": [
            {"value": value, "name": name}
            for value, name in zip(model.classes, model.class_names, strict=True)
        ],
        "threshold": model.threshold,
        "converged": model.converged,
        "columns": [_describe(column) for column in encoder.columns],
        "terms": [
            {"name": name, "centre": centre, "scale": scale, "weights": weights}
            for name, centre, scale, weights in terms
        ],
        "bias": theta[-1],
    }
    return (json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def _describe(column: Column) -> dict[str, Any]:
    # Spelt out, so that renaming an attribute cannot change the format.
    if isinstance(column, CategoryColumn):
        levels = {"levels": column.levels, "pooled": column.pooled}
        return {"name": column.name, "kind": "category", **levels}
    numbers = {"fill": column.fill, "low": column.low, "high": column.high}
    binary = {"binary": True} if column.binary else {}
    return {"name": column.name, "kind": "number", **numbers, "flagged": column.flagged, **binary}


def load_model(path_or_file: str | os.PathLike[str] | IO) -> Model:
    """Open a model saved on the Predict page, to `predict` and `predict_proba` on raw columns.

    Raises InputError, a ValueError, for a file that is damaged, too new or no model at all.
    """
    if isinstance(path_or_file, str | os.PathLike):
        try:
            with Path(path_or_file).expanduser().open("rb") as file:
                return load_model(file)
        except OSError as error:
            raise InputError(f"Cannot open {path_or_file}: {error.strerror}.") from error
    try:
        content = path_or_file.read(MODEL_MB.value * MB + 1)
        MODEL_MB.check(len(content) / MB, "The model file is")
        document = json.loads(content)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            "This is not a logreg model file, or it is damaged or cut short: it cannot be read as "
            "JSON. Download the model again from the Predict page."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This JSON file is not a logreg model. The Predict page saves those.")
    root = _Field(document, "")
    if (version := root["version"].number(1, 1e6)) > VERSION:
        raise InputError(
            f"This model file is version {version:g}, newer than the version {VERSION} that "
            "this logreg reads. Upgrade logreg to open it."
        )
    return _model(root)


class _Field:
    """A value in the file, and its path for the message if it is not what the format says."""

    def __init__(self, value: Any, path: str) -> None:
        self.value, self.path = value, path

    def refuse(self, expected: str) -> NoReturn:
        raise InputError(
            f"The model file is damaged: {self.path} must be {expected}. Download the model again."
        )

    def __getitem__(self, key: str) -> "_Field":
        if not isinstance(self.value, dict):
            self.refuse("an object")
        field = _Field(self.value.get(key), f"{self.path}.{key}".removeprefix("."))
        return field if key in self.value else field.refuse("present")

    def items(self, least: int = 0, most: int | None = None) -> Iterable["_Field"]:
        size = len(self.value) if isinstance(self.value, list) else -1
        if size < least or size > (size if most is None else most):
            span = f"{least} or more" if most is None else f"{least} to {most}"
            self.refuse(f"a list of length {least if least == most else span}")
        return (_Field(item, f"{self.path}[{place}]") for place, item in enumerate(self.value))

    def number(self, low: float = -LARGEST, high: float = LARGEST) -> float:
        if type(self.value) not in (int, float) or not low <= self.value <= high:
            self.refuse(f"a number from {low:g} to {high:g}")
        return float(self.value)

    def numbers(self, size: int) -> list[float]:
        return [item.number() for item in self.items(size, size)]

    def truth(self) -> bool:
        return self.value if isinstance(self.value, bool) else self.refuse("true or false")

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip() or _HALF.search(self.value):
            self.refuse("text")
        return self.value

    def label(self) -> Label:
        if isinstance(self.value, str):
            return self.text()
        if not isinstance(self.value, bool):
            self.number()
        return self.value

    def distinct(self, keys: list[Any]) -> None:
        if len(set(keys)) < len(keys):
            self.refuse("free of repeats")


def _model(root: _Field) -> Model:
    classes = list(root["classes"].items(2, MAX_CLASSES))
    labels = [each["value"].label() for each in classes]
    names = [each["name"].text() for each in classes]
    for keys in (labels, [level_key(label) for label in labels], names):
        root["classes"].distinct(keys)
    binary = len(classes) == 2
    if not binary and root["threshold"].value is not None:
        root["threshold"].refuse("null for three or more classes")

    columns = tuple(_column(each) for each in root["columns"].items(1, TABLE_COLUMNS.value))
    root["columns"].distinct([column.name for column in columns])
    width = sum(len(column.terms) for column in columns)
    COLUMNS.check(width, f"The model has {width:,} columns,")
    if not width:
        root["columns"].refuse("columns that make at least one term")
    terms = list(root["terms"].items(width, width))
    centre = np.array([term["centre"].number() for term in terms])
    scale = np.array([term["scale"].number(1e-300) for term in terms])
    rows = [*(term["weights"] for term in terms), root["bias"]]
    theta = np.array([row.numbers(1 if binary else len(classes)) for row in rows])
    return Model(
        target=root["target"].text(),
        classes=tuple(labels),
        class_names=tuple(names),
        threshold=root["threshold"].number(0, 1) if binary else None,
        converged=root["converged"].truth(),
        encoder=Encoder(columns, centre, scale),
        theta=theta.ravel() if binary else theta,
    )


def _column(field: _Field) -> Column:
    name, kind = field["name"].text(), field["kind"]
    if kind.value == "number":
        low = field["low"].number()
        high = field["high"].number(low)
        fill = field["fill"].number(low, high)
        binary = "binary" in field.value and field["binary"].truth()
        return NumberColumn(name, fill, field["flagged"].truth(), low, high, binary)
    if kind.value != "category":
        kind.refuse('"number" or "category"')
    levels = tuple(
        None if each.value is None else each.text()
        for each in field["levels"].items(1, COLUMNS.value + 1)
    )
    pooled = tuple(each.text() for each in field["pooled"].items())
    field["levels"].distinct([level and level_key(level) for level in (*levels, *pooled)])
    return CategoryColumn(name, levels, pooled)
