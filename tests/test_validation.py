from dataclasses import dataclass
from typing import Annotated, Literal

import pytest
from pydantic import Field, field_validator

from logreg.errors import InputError
from logreg.validation import FieldError, Schema, validated, versioned_json


@dataclass(frozen=True)
class Size:
    rows: int


class Number(Schema):
    kind: Literal["number"]
    scale: Annotated[float, Field(gt=0)]


class Category(Schema):
    kind: Literal["category"]
    levels: tuple[str, ...]

    @field_validator("levels")
    @classmethod
    def _distinct(cls, levels):
        if len(set(levels)) < len(levels):
            raise ValueError("must be free of repeats")
        return levels


class File(Schema):
    columns: tuple[Annotated[Number | Category, Field(discriminator="kind")], ...] = ()
    size: Size = Size(0)


def test_lists_become_tuples_and_objects_dataclasses():
    file = validated(File, {"columns": [{"kind": "number", "scale": 2}], "size": {"rows": 3}})
    assert (file.columns, file.size) == ((Number(kind="number", scale=2.0),), Size(3))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ({"kind": "number"}, "“columns[0].scale” is missing."),
        ({"kind": "number", "scale": "1"}, "“columns[0].scale” must be a number."),
        ({"kind": "number", "scale": True}, "“columns[0].scale” must be a number."),
        ({"kind": "number", "scale": 0}, "“columns[0].scale” must be above 0."),
        ({"kind": "number", "scale": 1e999}, "“columns[0].scale” must be a finite number."),
        ({"kind": "number", "scale": 1, "x": 1}, "“columns[0].x” is not a known field."),
        ({"kind": "category", "levels": ["a", 1]}, "“columns[0].levels[1]” must be text."),
        ({"kind": "category", "levels": ["a"] * 2}, "“columns[0].levels” must be free of repeats."),
        ({"kind": "x"}, "“columns[0]” must have a 'kind' of 'number', 'category'."),
    ],
)
def test_a_fault_names_its_field(column, message):
    with pytest.raises(FieldError) as caught:
        validated(File, {"columns": [column]})
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": "f", "vers', "damaged or cut short"),
        (b"[" * 100_000, "damaged or cut short"),
        (b'{"format": "f", "version": 1, "a": "\\ud800"}', "damaged or cut short"),
        (b"\xff\x00\xfe", "damaged or cut short"),
        (b"[]", "not a logreg work file"),
        (b'{"format": "f", "version": "1"}', "“version” must be a number"),
        (b'{"format": "f", "version": 3}', "version 3, newer than the version 2"),
    ],
    ids=range(7),
)
def test_a_file_of_another_format_or_version_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        versioned_json(content, "work", "f", 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(encoding):
    content = '{"format": "f", "version": 1, "a": "é"}'.encode(encoding)
    assert versioned_json(content, "work", "f", 2)["a"] == "é"
