"""A workspace as JSON. docs/work-file.md is the specification; version 1 must open for ever."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.model.specification import Specification
from logreg.settings import UPLOAD, Settings
from logreg.settings.kinds import kinds_of
from logreg.validation import FieldError, Schema, validated
from logreg.workspace.groups import as_texts
from logreg.workspace.pins import MOST_PINS
from logreg.workspace.value import FileId, NewRows, Pin, Roles, Source, Workspace

VERSION = 1

_Codes = dict[str, tuple[float, ...]]


class _File(Schema):
    name: Annotated[str, Field(min_length=1, max_length=1000)]
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class _Chosen(Schema):
    target: str
    positive: tuple[str, ...] = ()
    columns: dict[str, Literal["number", "category", "date"] | None] = Field(default_factory=dict)
    count: str | Literal[False] | None = None
    trials: str | Literal[False] | None = None
    group: str | Literal[False] | None = None
    time: str | bool | None = None
    missing_codes: _Codes = Field(default_factory=dict)


class _Specification(Schema):
    formula: str
    positive: tuple[str, ...] = ()
    count: str | None = None
    trials: str | None = None
    non_events: bool = False
    group: str | None = None
    group_within: str | None = None
    time: str | None = None
    copies: tuple[str, ...] = ()
    row_order: bool = False
    missing_codes: _Codes = Field(default_factory=dict)


class _Table(Schema):
    file: _File
    rows: Annotated[int, Field(ge=1)]
    columns: tuple[str, ...]
    read_options: dict[str, Any]
    read_as: dict[str, Any]
    chosen: _Chosen
    specification: _Specification


class _Pin(Schema):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    settings: dict[str, str]
    table: _Table | None
    specification: _Specification
    described: dict[str, str]
    scores: dict[str, str | float | None]
    steps: Annotated[tuple[Annotated[int, Field(ge=0, le=10**9)], ...], Field(min_length=1)]
    costs: Annotated[tuple[Annotated[float, Field(ge=0)], ...], Field(max_length=100_000)]


class _NewRows(Schema):
    file: _File | None
    read_options: dict[str, Any]


class _Work(Schema):
    settings: dict[str, str]
    table: _Table | None = None
    set_aside: dict[str, str] = Field(default_factory=dict)
    model: _File | None = None
    new_rows: _NewRows | None = None
    pins: Annotated[tuple[_Pin, ...], Field(max_length=MOST_PINS)] = ()


def to_document(workspace: Workspace) -> dict[str, Any]:
    # Spelt out, so that renaming an attribute cannot change the format.
    return {
        "settings": dict(workspace.texts),
        "table": _table_json(workspace.source),
        "set_aside": dict(workspace.set_aside),
        "model": workspace.model and _file_json(workspace.model),
        "new_rows": _new_rows_json(workspace.new_rows),
        "pins": [
            {
                "name": pin.name,
                "settings": as_texts(vars(pin.settings)),
                "table": _table_json(pin.source),
                "specification": pin.specification.to_json(),
                "described": dict(pin.described),
                "scores": dict(pin.scores),
                "steps": list(pin.steps),
                "costs": list(pin.costs),
            }
            for pin in workspace.pins
        ],
    }


def _file_json(file: FileId) -> dict[str, str]:
    return {"name": file.name, "sha256": file.digest}


def _new_rows_json(rows: NewRows | None) -> dict[str, Any] | None:
    if rows is None:
        return None
    return {"file": rows.file and _file_json(rows.file), "read_options": rows.options.to_json()}


def _table_json(source: Source | None) -> dict[str, Any] | None:
    if source is None:
        return None
    roles = source.roles
    return {
        "file": _file_json(source.file),
        "rows": source.rows,
        "columns": list(source.columns),
        "read_options": source.options.to_json(),
        "read_as": source.layout.to_json(),
        "chosen": {
            "target": roles.target,
            "positive": list(roles.positive),
            "columns": dict(roles.columns),
            "count": roles.count,
            "trials": roles.trials,
            "group": roles.group,
            "time": roles.time,
            "missing_codes": {name: list(codes) for name, codes in roles.missing_codes},
        },
        "specification": source.specification.to_json(),
    }


def from_document(document: Any) -> Workspace:
    """The workspace, or a FieldError. Its settings are still to be `checked` against the data."""
    work = validated(_Work, document)
    return Workspace(
        work.settings,
        _source(work.table, "table") if work.table else None,
        work.set_aside,
        _file(work.model) if work.model else None,
        tuple(_pin(pin, f"pins[{place}]") for place, pin in enumerate(work.pins)),
        _new_rows(work.new_rows) if work.new_rows else None,
    )


def _file(file: _File) -> FileId:
    return FileId(file.name, file.sha256)


def _new_rows(rows: _NewRows) -> NewRows:
    options = _options(rows.read_options, "new_rows.read_options")
    return NewRows(_file(rows.file) if rows.file else None, options)


def _specification(saved: _Specification, path: str) -> Specification:
    try:
        return Specification.from_json(dict(saved))
    except InputError as error:
        raise FieldError(f"{path}.specification", f"is not valid. {error}".rstrip(".")) from None


def _options(saved: dict[str, Any], path: str) -> ReadOptions:
    try:
        return replace(ReadOptions.from_json(saved), as_text=False, every_row=False)
    except InputError as error:
        raise FieldError(path, f"is not valid. {error}".rstrip(".")) from None


def _source(table: _Table, path: str) -> Source:
    chosen, specification = table.chosen, _specification(table.specification, path)
    roles = Roles(
        **chosen.model_dump(exclude={"columns", "missing_codes"}),
        columns=tuple(chosen.columns.items()),
        missing_codes=tuple(chosen.missing_codes.items()),
    )
    parts = ("target", "count", "trials", "group", "group_within", "time")
    named = [getattr(each, part, None) for each in (roles, specification) for part in parts]
    named += [*specification.features, *specification.copies, *chosen.columns]
    named += [*chosen.missing_codes, *table.specification.missing_codes]
    if not {name for name in named if isinstance(name, str)} <= set(table.columns):
        raise FieldError(f"{path}.columns", "must hold every column that has a role")
    if roles.target != specification.target:
        raise FieldError(f"{path}.chosen.target", "must be the formula's target")
    return Source(
        _file(table.file),
        _options(table.read_options, f"{path}.read_options"),
        _options(table.read_as, f"{path}.read_as"),
        roles,
        specification,
        table.rows,
        table.columns,
    )


def _pin(pin: _Pin, path: str) -> Pin:
    if len(pin.steps) != len(pin.costs):
        raise FieldError(f"{path}.costs", "must have an entry for each step")
    kinds, values = kinds_of(Settings), {}
    for name in pin.settings.keys() & kinds.keys():
        try:
            values[name] = kinds[name].parse(pin.settings[name])
        except ValueError as error:
            raise FieldError(f"{path}.settings.{name}", f"must be {error}") from None
    if (values.get("data") == UPLOAD) != bool(pin.table):
        raise FieldError(f"{path}.table", "must be given for an uploaded table, and only then")
    return Pin(
        pin.name,
        Settings(**values),
        _source(pin.table, f"{path}.table") if pin.table else None,
        _specification(pin.specification, path),
        pin.described,
        pin.scores,
        pin.steps,
        pin.costs,
    )
