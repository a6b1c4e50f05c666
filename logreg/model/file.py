"""The model as JSON. docs/model-file.md is the specification; version 1 must open for ever."""

import json
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Annotated, Any, Literal

import numpy as np
from pydantic import ConfigDict, Field

from logreg.data.attrs import PLAIN, ColumnStyle
from logreg.data.target import MAX_CLASSES
from logreg.data.values import level_name
from logreg.errors import InputError
from logreg.findings import Finding
from logreg.limits import COLUMNS, MB, MODEL_MB
from logreg.model.columns import CategoryColumn, Column, DateColumn, NumberColumn
from logreg.model.encoder import Encoder
from logreg.model.fitted import LARGEST, Model
from logreg.model.specification import ROLES, Specification, plain_term
from logreg.model.terms import TERM_KINDS, Missing, Product, Term
from logreg.validation import FieldError, Schema, Text, validated, versioned_json

FORMAT = "logreg-model"
VERSION = 2


def model_json(model: Model) -> bytes:
    encoder, theta = model.encoder, model.theta.reshape(len(model.theta), -1).tolist()
    rows = zip(encoder.names, encoder.centre, encoder.scale, theta[:-1], strict=True)
    classes: list[dict[str, Any]] = [
        {"value": value, "name": name}
        for value, name in zip(model.classes, model.class_names, strict=True)
    ]
    for each, levels, share in zip(classes, model.class_levels, model.class_shares, strict=False):
        each.update(levels=levels, share=share)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "formula": model.formula,
        "classes": classes,
        "threshold": model.threshold,
        "converged": model.converged,
        "columns": [
            _described(each, model.styles.get(each.name, PLAIN)) for each in encoder.columns
        ],
        "terms": [term.to_json() for term in encoder.terms],
        "coefficients": [
            {"name": name, "centre": centre, "scale": scale, "weights": weights}
            for name, centre, scale, weights in rows
        ],
        "bias": theta[-1],
        "missing_codes": dict(model.specification.missing_codes),
        **{role: getattr(model.specification, role) for role in ROLES},
        "non_events": model.specification.non_events,
        "split": model.split,
        "scores": {name: score for name, score in model.scores.items() if math.isfinite(score)},
        "intervals": {n: ends for n, ends in model.intervals.items() if np.isfinite(ends).all()},
        "findings": [{"kind": each.kind, "message": each.message} for each in model.findings],
    }
    return (json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()


def _described(column: Column, style: ColumnStyle) -> dict[str, Any]:
    styled = {} if style == PLAIN else {"style": style.to_json()}
    return {"name": column.name, "kind": column.kind, **vars(column), **styled}


def load_model(path_or_file: str | os.PathLike[str] | IO) -> Model:
    """Open a saved model, to `predict` and `predict_proba` on raw columns.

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
    except UnicodeError:
        content = b""
    MODEL_MB.check(len(content) / MB, "The model file is")
    document = versioned_json(content, "model", FORMAT, VERSION)
    try:
        return validated(_Version1 if document["version"] < 2 else _Version2, document).model()
    except FieldError as error:
        raise InputError(f"The model file is damaged: {error} Download it again.") from None


def _distinct(path: str, keys: list[Any]) -> None:
    if len(set(keys)) < len(keys):
        raise FieldError(path, "must be free of repeats")


def _sized(path: str, entries: list[Any], size: int) -> list[Any]:
    if len(entries) != size:
        raise FieldError(path, f"must be a list of length {size}")
    return entries


Real = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Share = Annotated[float, Field(ge=0, le=1)]


class _OpenSchema(Schema):
    model_config = ConfigDict(extra="ignore")


class _Class(_OpenSchema):
    value: Text | bool | Annotated[int, Field(gt=-(2**1000), lt=2**1000)] | Real
    name: Text
    levels: tuple[Text, ...] = ()
    share: Share | None = None


class _Numbers(_OpenSchema):
    name: Text
    kind: Literal["number", "date"]
    fill: Real
    flagged: bool
    low: Real
    high: Real
    binary: bool = False
    style: ColumnStyle = PLAIN

    def column(self, path: str) -> Column:
        if not self.low <= self.fill <= self.high:
            raise FieldError(f"{path}.fill", "must be from low to high")
        kind = DateColumn if self.kind == "date" else NumberColumn
        return kind(self.name, self.fill, self.flagged, self.low, self.high, self.binary)


class _Levels(_OpenSchema):
    name: Text
    kind: Literal["category"]
    levels: tuple[Text | None, ...] = Field(min_length=1)
    pooled: tuple[Text, ...]
    pools_unseen: bool = False
    style: ColumnStyle = PLAIN

    def column(self, path: str) -> Column:
        levels = (*self.levels, *self.pooled)
        _distinct(f"{path}.levels", [level and level_name(level) for level in levels])
        return CategoryColumn(
            self.name, self.levels, self.pooled, self.pools_unseen and bool(self.pooled)
        )


class _Coefficient(_OpenSchema):
    centre: Real
    scale: float = Field(ge=1e-300, le=LARGEST)
    weights: list[Real]


class _Finding(_OpenSchema):
    kind: Any
    message: str


class _Version2(_OpenSchema):
    target: Text
    classes: list[_Class] = Field(min_length=2, max_length=MAX_CLASSES)
    threshold: Share | None
    converged: bool
    columns: list[Annotated[_Numbers | _Levels, Field(discriminator="kind")]] = Field(min_length=1)
    terms: list[dict[str, Any]]
    coefficients: list[_Coefficient]
    bias: list[Real]
    missing_codes: dict[str, tuple[Real, ...]] = Field(default_factory=dict)
    count: Text | None = None
    trials: Text | None = None
    non_events: bool = False
    group: Text | None = None
    group_within: Text | None = None
    time: Text | None = None
    split: Literal["random", "group", "time"] | None = None
    scores: dict[str, Real] = Field(default_factory=dict)
    intervals: dict[str, tuple[Real, Real]] = Field(default_factory=dict)
    findings: list[_Finding] = Field(default_factory=list)

    def model(self) -> Model:
        values, names = zip(*((each.value, each.name) for each in self.classes), strict=True)
        for keys in (values, map(level_name, values), names):
            _distinct("classes", list(keys))
        binary = len(values) == 2
        if binary == (self.threshold is None):
            raise FieldError("threshold", "must be a number for two classes, and null for more")
        encoder, path = self.encoder(), self.path_of("coefficients")
        size = 1 if binary else len(values)
        rows = [
            _sized(f"{path}[{place}].weights", each.weights, size)
            for place, each in enumerate(self.coefficients)
        ]
        theta = np.array([*rows, _sized("bias", self.bias, size)])
        described = all(each.levels and each.share is not None for each in self.classes)
        return Model(
            Specification(
                self.target,
                tuple(term for term in encoder.terms if term.kind != Missing.kind),
                missing_codes=tuple(self.missing_codes.items()),
                non_events=self.non_events,
                **{role: getattr(self, role) for role in ROLES},
            ),
            classes=values,
            class_names=names,
            threshold=self.threshold,
            converged=self.converged,
            encoder=encoder,
            theta=theta.ravel() if binary else theta,
            styles={each.name: each.style for each in self.columns},
            class_levels=tuple(each.levels for each in self.classes if described),
            class_shares=tuple(each.share or 0.0 for each in self.classes if described),
            scores=self.scores,
            intervals=self.intervals,
            split=self.split,
            findings=tuple(Finding(each.kind, each.message) for each in self.findings),
        )

    def path_of(self, name: str) -> str:
        return type(self).model_fields[name].alias or name

    def encoder(self) -> Encoder:
        _distinct("columns", [each.name for each in self.columns])
        columns = {e.name: e.column(f"columns[{place}]") for place, e in enumerate(self.columns)}
        terms = tuple(self.learned_terms(columns))
        width = sum(term.width for term in terms)
        COLUMNS.check(width, "The model is")
        if not width or columns.keys() - {name for term in terms for name in term.columns}:
            raise FieldError("columns", "must each be in a term, and make at least one coefficient")
        _sized(self.path_of("coefficients"), self.coefficients, width)
        centre, scale = np.array([(each.centre, each.scale) for each in self.coefficients]).T
        return Encoder(tuple(columns.values()), terms, centre, scale)

    def learned_terms(self, columns: dict[str, Column]) -> Iterator[Term]:
        for place, saved in enumerate(self.terms):
            path, parts = f"terms[{place}]", saved.get("parts")
            if saved.get("kind") != Product.kind:
                yield _factor(path, saved, columns)
            elif isinstance(parts, list) and 2 <= len(parts) <= Product.most_parts:
                yield Product(
                    tuple(_factor(f"{path}.parts[{k}]", e, columns) for k, e in enumerate(parts))
                )
            else:
                raise FieldError(f"{path}.parts", f"must list 2 to {Product.most_parts} terms")


class _Version1(_Version2):
    """The first format, in which each column made its own terms and "terms" held coefficients."""

    coefficients: list[_Coefficient] = Field(alias="terms")

    def learned_terms(self, columns: dict[str, Column]) -> Iterator[Term]:
        for name, column in columns.items():
            yield plain_term(name, column.kind).attached(columns)
            if column.flagged:
                yield Missing(name).attached(columns)


def _factor(path: str, saved: Any, columns: dict[str, Column]) -> Term:
    kinds = [kind for kind in TERM_KINDS if kind != Product.kind]
    if not isinstance(saved, dict) or saved.get("kind") not in kinds:
        raise FieldError(f"{path}.kind", f"must be one of {', '.join(kinds)}")
    if not isinstance(name := saved.get("column"), str) or name not in columns:
        raise FieldError(f"{path}.column", "must be one of the columns")
    try:
        term = validated(TERM_KINDS[saved["kind"]], saved)
    except FieldError as error:
        raise FieldError(path, f"is no {saved['kind']} term. {str(error)[:-1]}") from None
    if term.reads[name] is not type(columns[name]):
        raise FieldError(f"{path}.column", f"must be a {term.reads[name].kind} column")
    if not (term := term.attached(columns)).suits_column:
        raise FieldError(f"{path}.column", f"must be one whose whole range has a {term.kind}")
    return term
