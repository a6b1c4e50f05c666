"""What a page asks the stage to show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from logreg.charts.chart import Chart


@dataclass(frozen=True)
class Control:
    """A setting on the stage. Its kind decides the widget; `menu` lists a number's stops."""

    name: str
    disabled: bool = False
    menu: bool = False
    without: Sequence[Any] = ()  # Options that make no sense with the other settings.
    options: Mapping[Any, str] | None = None  # Options that depend on the data.
    value: Any = None  # For a setting that is read against other defaults than its own.
    typed: bool = False  # A box for any number, in place of a slider.


@dataclass(frozen=True)
class Action:
    """A button that changes settings."""

    label: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Message:
    tone: Literal["good", "info", "warn", "bad"]
    title: str
    text: str
    actions: Sequence[Action] = ()


@dataclass(frozen=True, eq=False)
class Scene:
    charts: Mapping[str, Chart]
    grid: Sequence[str] = ()  # Rows of chart names, as in CSS grid areas. By default, one row.
    columns: str = ""  # CSS track sizes. By default, equal.
    messages: Sequence[Message] = ()
    frames: Sequence[str] = ()  # A label for each playback frame.
    run: str = ""  # Names what the frames show: playback keeps its place while this is the same.
    chart_controls: Mapping[str, Sequence[Control]] = field(default_factory=dict)
    clickable: Sequence[str] = ()
    result: Any = None  # For the page; never sent. It is kept with the charts, so keep it small.


class Plan:
    """The controls for the present settings, and the call that builds their scene.

    `build` runs in another thread, and its scene is shared by all who plan the same call. So it
    must depend on its arguments alone, and a data set must be the first of them.
    """

    def __init__(
        self, controls: Sequence[Control], build: Callable[..., Scene], *arguments: Any
    ) -> None:
        self.controls, self.build, self.arguments = controls, build, arguments
