"""Reading lesson files. Nothing in one is ever executed."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from logreg.data.dataset import Dataset
from logreg.data.design import design_of
from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.lessons.controls import CONTROLS, SETTING_KINDS
from logreg.lessons.lesson import COMPARISONS, Goal, Lesson, failing_solutions
from logreg.lessons.trial import MEASURES, WORDED_MEASURES
from logreg.lessons.views import CHARTS
from logreg.limits import check_file
from logreg.settings import UPLOAD
from logreg.settings.kinds import Names
from logreg.validation import FieldError, Schema, Text, validated
from logreg.words import listed, quoted
from logreg.workspace.tables import File, Table
from logreg.workspace.value import Roles

FORMAT = 1
LARGEST_FILE = 100_000
BUILT_IN_FOLDER = Path(__file__).parent / "builtin"
FOLDER_VARIABLE = "LOGREG_LESSONS"


def _distinct(items: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(items)) < len(items):
        raise ValueError("repeats an entry")
    return items


_Texts = Annotated[tuple[str, ...], Field(min_length=1), AfterValidator(_distinct)]
_Table = Annotated[dict[str, Any], Field(min_length=1)]


class _Prediction(Schema):
    question: Text
    options: _Texts
    answer: int
    hides: _Texts = ()


class _Goal(Schema):
    text: Text
    when: Annotated[dict[str, _Table], Field(min_length=1)]
    solution: _Table


class _TableFile(Schema):
    file: Text
    target: Text


class _LessonFile(Schema):
    format: int
    title: Text
    intro: Text
    explanation: Text
    controls: _Texts
    charts: _Texts
    start: dict[str, Any] = Field(default_factory=dict)
    table: _TableFile | None = None
    prediction: _Prediction
    goals: Annotated[tuple[_Goal, ...], Field(min_length=1)]


def _require_among(place: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise FieldError(place, f"may hold only {', '.join(known)}, not {quoted(name)}")


def _settings(place: str, table: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    _require_among(place, table, known)
    values = {}
    for name, value in table.items():
        kind = SETTING_KINDS[name]
        if isinstance(kind, Names):
            value = kind.to_text(tuple(value) if isinstance(value, list) else (value,))
        try:
            values[name] = kind.parse(str(value))
        except ValueError as error:
            raise FieldError(f"{place}.{name}", f"must be {error}") from None
    return values


def _goal(place: str, goal: _Goal, controls: tuple[str, ...]) -> Goal:
    _require_among(f"{place}.when", goal.when, MEASURES)
    conditions = []
    for measure, limits in goal.when.items():
        at, worded = f"{place}.when.{measure}", measure in WORDED_MEASURES
        _require_among(at, limits, ["is"] if worded else COMPARISONS)
        for comparison, value in limits.items():
            if type(value) not in ((str,) if worded else (int, float)):
                raise FieldError(
                    f"{at}.{comparison}", f"must be {'text' if worded else 'a number'}"
                )
            conditions.append((measure, comparison, value))
    solution = _settings(f"{place}.solution", goal.solution, controls)
    return Goal(goal.text, tuple(conditions), solution)


def _table(folder: Path, named: _TableFile) -> Dataset:
    path = folder / named.file
    if path.name != named.file or not path.is_file():
        raise FieldError("table.file", "must be the name of a file in the lesson's own folder")
    try:
        return _read_table(path, path.stat().st_mtime_ns, named.target).dataset
    except InputError as error:
        raise InputError(f"“table” cannot be used. {error}") from None


@lru_cache(maxsize=8)  # Lessons on one table share it.
def _read_table(path: Path, _modified: int, target: str) -> Table:
    """The table as the Data page would take it, with this target."""
    check_file(path.stat().st_size)
    file = File(path.name, path.read_bytes())
    cells = file.read(ReadOptions())
    if target not in (columns := cells.reading.frame.columns):
        raise InputError(f"It has no column {quoted(target)}, only {listed(map(quoted, columns))}.")
    return Table.open(file, roles=Roles(target))


def _lesson(path: Path, document: Mapping[str, Any]) -> Lesson:
    # First, since another format may have other fields.
    if type(version := document.get("format")) is int and version != FORMAT:
        raise FieldError("format", f"is {version}, and this logreg reads format {FORMAT}")
    file = validated(_LessonFile, document, first=1)
    asked = file.prediction
    _require_among("charts", file.charts, CHARTS)
    _require_among("controls", file.controls, CONTROLS)
    _require_among("prediction.hides", asked.hides, file.charts)
    if not 1 <= asked.answer <= len(asked.options):
        raise FieldError("prediction.answer", f"must be from 1 to {len(asked.options)}")
    start = _settings("start", file.start, SETTING_KINDS)
    if start.get("data") == UPLOAD:
        raise FieldError("start.data", "must be a built-in data set. Name your own under “table”")
    if file.table and start.keys() & {"data", "shape"}:
        raise FieldError("table", "takes the place of “start.data” and “start.shape”")
    if {"weight", "bias"} & set(file.controls):
        start.setdefault("weight", 0.0)
    return Lesson(
        name=re.sub(r"\W+", "-", path.stem),
        title=file.title,
        intro=file.intro,
        question=asked.question,
        options=asked.options,
        answer=asked.answer,
        explanation=file.explanation,
        start=start,
        controls=file.controls,
        charts=file.charts,
        spoilers=asked.hides,
        goals=tuple(
            _goal(f"goals[{number}]", goal, file.controls)
            for number, goal in enumerate(file.goals, 1)
        ),
        file=path,
        table=_table(path.parent, file.table) if file.table else None,
    )


def _check_start(lesson: Lesson) -> None:
    trial = lesson.trial({})
    try:
        if unknown := set(trial.settings.features) - set(trial.dataset.features):
            raise InputError(f"This data has no feature {quoted(min(unknown))}.")
        design_of(trial.dataset, trial.settings.recipe)
    except InputError as error:
        raise InputError(f"“start” cannot be run. {error}") from None


def read_lesson(path: Path, *, trusted: bool = False) -> Lesson:
    """The file's lesson. Unless it is trusted, its start is checked against its data too."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"The file is over {LARGEST_FILE // 1000} kB.")
        entries = tomllib.loads(path.read_text("utf-8-sig"))
        lesson = _lesson(path, entries)
        if not trusted:
            _check_start(lesson)
    except UnicodeDecodeError:
        raise InputError(f"{path.name}: Save the file as UTF-8.") from None
    except (ValueError, OSError, RecursionError) as error:
        raise InputError(f"{path.name}: {getattr(error, 'strerror', None) or error}") from None
    return lesson


@lru_cache(maxsize=256)
def _read_version(path: Path, _modified: object) -> Lesson | str:
    try:
        return read_lesson(path, trusted=path.parent == BUILT_IN_FOLDER)
    except InputError as error:
        return str(error)


def is_built_in(lesson: Lesson) -> bool:
    return lesson.file.parent == BUILT_IN_FOLDER


def author_warnings(lesson: Lesson) -> list[str]:
    """What is wrong with a lesson that still opens. The built-in ones have tests instead."""
    if is_built_in(lesson):
        return []
    return [f"{lesson.file.name}: {message}" for message in failing_solutions(lesson)]


def all_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, and a message for each faulty file. An edited file is read afresh."""
    extra = os.environ.get(FOLDER_VARIABLE)
    paths = [
        path
        for folder in (BUILT_IN_FOLDER, *([Path(extra)] if extra else []))
        for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
        if path.is_file()
    ]
    # A lesson's table is among the other files of its folder.
    tables = [path for path in Path(extra).glob("*") if path not in paths] if extra else []
    changed = max((path.stat().st_mtime_ns for path in tables if path.is_file()), default=0)
    read = [
        _read_version(
            path, 0 if path.parent == BUILT_IN_FOLDER else (path.stat().st_mtime_ns, changed)
        )
        for path in paths
    ]
    lessons = {each.name: each for each in read if isinstance(each, Lesson)}
    return lessons, [each for each in read if isinstance(each, str)]
