"""Reading lesson files. Nothing in one is ever executed."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from logreg.data.design import design_of
from logreg.errors import InputError
from logreg.lessons.knobs import CONTROLS, KINDS
from logreg.lessons.lesson import COMPARISONS, Goal, Lesson, failing_solutions
from logreg.lessons.trial import MEASURES, WORDED_MEASURES
from logreg.lessons.views import CHARTS
from logreg.settings import UPLOAD
from logreg.settings.kinds import Names
from logreg.words import quoted

FORMAT = 1
LARGEST_FILE = 100_000
BUILT_IN = Path(__file__).parent / "builtin"
FOLDER_VARIABLE = "LOGREG_LESSONS"
_NOUNS = {str: "text", int: "a whole number", list: "a list", dict: "a table"}


@dataclass(frozen=True)
class _Table:
    """A TOML table that knows its place in the file, so that every fault can name its field."""

    entries: Mapping[str, Any]
    place: str = ""

    def fault(self, key: str, problem: str) -> InputError:
        return InputError(f"“{self.place}{key}” {problem}.")

    def allow(self, keys: Collection[str]) -> None:
        for key in self.entries:
            if key not in keys:
                raise self.fault(key, f"is not one of {', '.join(keys)}")

    def get(self, key: str, kind: type) -> Any:
        if key not in self.entries:
            raise self.fault(key, "is missing")
        value: Any = self.entries[key]
        if type(value) is not kind:
            raise self.fault(key, f"must be {_NOUNS[kind]}")
        if value in ([], {}) or not str(value).strip():
            raise self.fault(key, "is empty")
        return value

    def table(self, key: str) -> "_Table":
        return _Table(self.get(key, dict), f"{self.place}{key}.")

    def texts(self, key: str, among: Collection[str] | None = None) -> tuple[str, ...]:
        items = self.get(key, list)
        for item in items:
            if not isinstance(item, str) or (among is not None and item not in among):
                raise self.fault(key, f"may hold only {', '.join(among or ['text'])}")
        if len(set(items)) < len(items):
            raise self.fault(key, "repeats an entry")
        return tuple(items)

    def settings(self, key: str, among: Collection[str]) -> dict[str, Any]:
        table = self.table(key)
        table.allow(among)
        values = {}
        for name, value in table.entries.items():
            kind = KINDS[name]
            if isinstance(kind, Names):
                value = kind.to_text(tuple(value) if isinstance(value, list) else (value,))
            try:
                values[name] = kind.parse(str(value))
            except ValueError as error:
                raise table.fault(name, f"must be {error}") from None
        return values


def _goal(table: _Table, controls: tuple[str, ...]) -> Goal:
    table.allow(("text", "when", "solution"))
    when, conditions = table.table("when"), []
    when.allow(MEASURES)
    for measure in when.entries:
        limits, worded = when.table(measure), measure in WORDED_MEASURES
        limits.allow(["is"] if worded else COMPARISONS)
        for comparison, value in limits.entries.items():
            if type(value) not in ((str,) if worded else (int, float)):
                raise limits.fault(comparison, "must be text" if worded else "must be a number")
            conditions.append((measure, comparison, value))
    return Goal(table.get("text", str), tuple(conditions), table.settings("solution", controls))


def _lesson(path: Path, file: _Table) -> Lesson:
    if (version := file.get("format", int)) != FORMAT:
        raise file.fault("format", f"is {version}, and this logreg reads format {FORMAT}")
    texts = ("title", "intro", "explanation")
    file.allow(("format", *texts, "controls", "charts", "start", "prediction", "goals"))
    charts = file.texts("charts", CHARTS)
    prediction, controls = file.table("prediction"), file.texts("controls", CONTROLS)
    prediction.allow(("question", "options", "answer", "hides"))
    options, answer = prediction.texts("options"), prediction.get("answer", int)
    if not 1 <= answer <= len(options):
        raise prediction.fault("answer", f"must be from 1 to {len(options)}")
    start = file.settings("start", KINDS) if file.entries.get("start") else {}
    if start.get("data") == UPLOAD:
        raise file.fault("start.data", "must be a built-in data set")
    if {"weight", "bias"} & set(controls):
        start.setdefault("weight", 0.0)
    goals = _Table({str(i): goal for i, goal in enumerate(file.get("goals", list), 1)}, "goals.")
    return Lesson(
        re.sub(r"\W+", "-", path.stem),
        file=path,
        **{key: file.get(key, str) for key in texts},
        question=prediction.get("question", str),
        options=options,
        answer=answer,
        start=start,
        controls=controls,
        charts=charts,
        spoilers=prediction.texts("hides", charts) if "hides" in prediction.entries else (),
        goals=tuple(_goal(goals.table(number), controls) for number in goals.entries),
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
    """Unless it is trusted, its start is also checked against its data, which takes a moment."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"The file is over {LARGEST_FILE // 1000} kB.")
        entries = tomllib.loads(path.read_text("utf-8-sig"))
        lesson = _lesson(path, _Table(entries))
        if not trusted:
            _check_start(lesson)
    except UnicodeDecodeError:
        raise InputError(f"{path.name}: Save the file as UTF-8.") from None
    except (ValueError, OSError, RecursionError) as error:
        raise InputError(f"{path.name}: {getattr(error, 'strerror', None) or error}") from None
    return lesson


@lru_cache(maxsize=256)
def _read_version(path: Path, _modified: int) -> Lesson | str:
    try:
        return read_lesson(path, trusted=path.parent == BUILT_IN)
    except InputError as error:
        return str(error)


def author_warnings(lesson: Lesson) -> list[str]:
    """What is wrong with a lesson that still opens. The built-in ones have tests instead."""
    if lesson.file.parent == BUILT_IN:
        return []
    return [f"{lesson.file.name}: {message}" for message in failing_solutions(lesson)]


def all_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, and a message for each faulty file. An edited file is read afresh."""
    extra = os.environ.get(FOLDER_VARIABLE)
    paths = [
        path
        for folder in (BUILT_IN, *([Path(extra)] if extra else []))
        for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
        if path.is_file()
    ]
    read = [_read_version(path, path.stat().st_mtime_ns) for path in paths]
    lessons = {each.name: each for each in read if isinstance(each, Lesson)}
    return lessons, [each for each in read if isinstance(each, str)]
