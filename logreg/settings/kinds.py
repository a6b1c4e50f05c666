"""The kinds of setting. One declaration gives a setting's widget, validation and URL text."""

import csv
import io
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from logreg.words import plain_number

LONGEST_TEXT = 4000
MOST_POINTS = 100
_POINT = r"(-?[0-3](?:\.[0-9]+)?)_(-?[0-3](?:\.[0-9]+)?)_([01])"


@dataclass(frozen=True)
class Kind:
    """A kind of setting, itself free text. `parse` raises ValueError with what it accepts."""

    label: str
    help: str = ""
    resets: tuple[str, ...] = ()  # Settings that lose their meaning when this one changes.

    def parse(self, text: str) -> Any:
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"at most {LONGEST_TEXT:,} characters")
        return text

    def to_text(self, value: Any) -> str:
        return str(value)

    def outdated(self, before: Any, after: Any) -> tuple[str, ...]:
        """The settings that this change returns to their defaults."""
        return self.resets if before != after else ()


@dataclass(frozen=True, kw_only=True)
class Numeric(Kind):
    """Any number between the first and last of `stops`, which are where its slider rests."""

    stops: tuple[float, ...]
    whole: bool = False
    describe: Callable[[Any], str] = plain_number

    def parse(self, text: str) -> float:
        low, high = self.stops[0], self.stops[-1]
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high or (self.whole and not value.is_integer()):
            noun = "a whole number" if self.whole else "a number"
            raise ValueError(f"{noun} from {low:,.10g} to {high:,.10g}")
        return int(value) if self.whole else value + 0.0  # Adding 0.0 turns -0.0 into 0.0.

    def to_text(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, kw_only=True)
class Choice(Kind):
    options: Mapping[str, str]  # Value to label.

    def parse(self, text: str) -> str:
        if text.lower() not in self.options:
            raise ValueError("one of " + ", ".join(self.options))
        return text.lower()


@dataclass(frozen=True)
class Toggle(Kind):
    def parse(self, text: str) -> bool:
        if text.lower() not in ("true", "false", "1", "0"):
            raise ValueError("true or false")
        return text.lower() in ("true", "1")

    def to_text(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True)
class Names(Kind):
    """Names separated by commas. With `options`, only those are allowed."""

    options: Mapping[str, str] | None = field(default=None, kw_only=True)

    def parse(self, text: str) -> tuple[str, ...]:
        line = " ".join(super().parse(text).splitlines())
        names = tuple(dict.fromkeys(filter(None, next(csv.reader([line])))))
        if self.options and not set(names) <= set(self.options):
            raise ValueError("a list of " + ", ".join(self.options))
        return names

    def to_text(self, value: tuple[str, ...]) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        return line.getvalue()


@dataclass(frozen=True)
class NamedValues(Names):
    """name=value, separated by commas."""

    def parse(self, text: str) -> tuple[Any, ...]:
        return tuple(pair.partition("=")[::2] for pair in super().parse(text))

    def to_text(self, value: tuple[Any, ...]) -> str:
        return super().to_text(tuple(map("=".join, value)))


@dataclass(frozen=True)
class Points(Kind):
    """Drawn points, as "x_y_class" separated by commas."""

    def parse(self, text: str) -> tuple[tuple[float, float, int], ...]:
        found = [re.fullmatch(_POINT, each) for each in text.split(",") if each]
        if len(found) > MOST_POINTS or not all(found):
            raise ValueError(f"at most {MOST_POINTS} points, each written like 1.5_-0.25_0")
        return tuple((float(each[1]), float(each[2]), int(each[3])) for each in found if each)

    def to_text(self, value: tuple[tuple[float, float, int], ...]) -> str:
        return ",".join(f"{x:.2f}_{y:.2f}_{code}" for x, y, code in value)


@dataclass(frozen=True)
class RowNumbers(Kind):
    def parse(self, text: str) -> tuple[int, ...]:
        if not re.fullmatch(r"([0-9]{1,4}(,[0-9]{1,4})*)?", super().parse(text)):
            raise ValueError("row numbers separated by commas")
        return tuple(int(each) for each in text.split(",") if each)

    def to_text(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value))


def setting(default: Any, kind: Kind) -> Any:
    """Declare a field of a frozen dataclass as a setting."""
    return field(default=default, metadata={"kind": kind})


@cache
def kinds_of(declared: type) -> dict[str, Kind]:
    return {each.name: each.metadata["kind"] for each in fields(declared)}


def log_stops(first_power: int, last_power: int) -> tuple[float, ...]:
    """Ten round numbers a decade, so that a log slider lands exactly on 0.01, 1 and 1000."""
    mantissas = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "8")
    powers = range(first_power, last_power)
    return (*(float(f"{m}e{power}") for power in powers for m in mantissas), 10.0**last_power)


def even_stops(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + i * step, 10) for i in range(round((high - low) / step) + 1))
