"""How the model, lesson and work files are checked: by pydantic, with messages for people."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json, to_json

from logreg.errors import InputError
from logreg.words import shortened

T = TypeVar("T")

# What is wrong, for each of pydantic's error types that a file can cause. Braces are its context.
_PROBLEMS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "unexpected_keyword_argument": "is not a known field",
    "string_type": "must be text",
    "string_too_short": "is empty",
    "string_too_long": "must have at most {max_length} characters",
    "bool_type": "must be true or false",
    "int_type": "must be a whole number",
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "none_required": "must be null",
    "greater_than": "must be above {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than": "must be below {lt:g}",
    "less_than_equal": "must be at most {le:g}",
    "too_short": "must have {min_length} or more entries",
    "too_long": "must have at most {max_length} entries",
    "literal_error": "must be {expected}",
    "union_tag_invalid": "must have a {discriminator} of {expected_tags}",
    "union_tag_not_found": "must have a {discriminator}",
    "value_error": "{error}",
    **dict.fromkeys(("list_type", "tuple_type", "set_type", "frozen_set_type"), "must be a list"),
    **dict.fromkeys(("dict_type", "model_type", "dataclass_type"), "must hold named fields"),
}


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


Text = Annotated[str, AfterValidator(_not_blank)]


class Schema(BaseModel):
    """A part of a file. Nothing is coerced, so "1" is no number, and NaN is refused.

    A validator raises ValueError with the rest of a sentence that starts with the field's name,
    such as "must be free of repeats".
    """

    model_config = ConfigDict(
        strict=True, frozen=True, allow_inf_nan=False, extra="forbid", defer_build=True
    )


class FieldError(InputError):
    """A field that is not as the format says. The message is one sentence that names it."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{f'“{path}”' if path else 'It'} {problem}.")


def validated(schema: type[T], document: Any, *, first: int = 0) -> T:
    """A parsed JSON or TOML document as a Schema or dataclass, or else a FieldError.

    In its message, the entries of a list are counted from `first`.
    """
    try:
        # Strict mode takes a list as a tuple, and an object as a dataclass, only from JSON.
        return TypeAdapter(schema).validate_json(to_json(document), strict=True)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        raise FieldError(_path(fault, document, first), _problem(fault)) from None


def versioned_json(content: bytes | str, noun: str, format: str, newest: int) -> dict[str, Any]:
    """The JSON object of a file whose "format" is `format` and whose "version" can be read.

    `noun`, such as "model", names the file in the InputError that any other content gets.
    """
    try:
        text = (
            content if isinstance(content, str) else content.decode(json.detect_encoding(content))
        )
        # Unlike the json module, this refuses deep nesting and halves of surrogate pairs.
        document = from_json(text.encode())
    except ValueError:
        raise InputError(
            f"This is not a logreg {noun} file, or it is damaged or cut short: it cannot be read "
            "as JSON."
        ) from None
    if not isinstance(document, dict) or document.get("format") != format:
        raise InputError(f"This JSON file is not a logreg {noun} file.")
    version = document.get("version")
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise InputError(f"The {noun} file is damaged: “version” must be a number from 1.")
    if version > newest:
        raise InputError(
            f"This {noun} file is version {shortened(str(version), 12)}, newer than the version "
            f"{newest} that this logreg reads. Upgrade logreg to open it."
        )
    return document


def _path(fault: ErrorDetails, document: Any, first: int) -> str:
    """The place in the document, without the names that pydantic adds for a union's members."""
    path, steps = "", fault["loc"]
    for place, step in enumerate(steps, 1):
        if isinstance(step, int) and isinstance(document, list) and step < len(document):
            path, document = f"{path}[{step + first}]", document[step]
        elif isinstance(document, Mapping) and step in document:
            path, document = f"{path}.{shortened(str(step), 40)}", document[step]
        elif fault["type"] == "missing" and place == len(steps):
            path += f"[{step + first}]" if isinstance(step, int) else f".{step}"
    return path.removeprefix(".")


def _problem(fault: ErrorDetails) -> str:
    if wording := _PROBLEMS.get(fault["type"]):
        return wording.format(**fault.get("ctx", {})).removesuffix(".")
    return f"is not valid ({fault['msg']})"
