"""Scenes and controls as the bytes that the browser reads.

A message is a little-endian uint32 length, that many bytes of JSON, then float32 arrays. In the
JSON, {"$": "array" | "rows" | "slices" | "frames", ...} stands for an array or a changing value.
"""

import json
import struct
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg.charts.chart import Frames, Slices
from logreg.settings.kinds import Choice, Names, Number
from logreg.ui.stage.scene import Control, Message, Scene
from logreg.ui.state import kind_of, value_of

FLOAT32_MAX = 3e38


def pack(message: Mapping[str, Any]) -> bytes:
    arrays: list[NDArray] = []
    places: dict[int, int] = {}  # By identity, so that an array that traces share is sent once.
    size = 0

    def store(values: NDArray) -> dict[str, Any]:
        nonlocal size
        if id(values) not in places:
            places[id(values)] = size
            arrays.append(values.ravel())
            size += values.size
        return {"at": places[id(values)], "shape": values.shape}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"$": "array", **store(value)}
        if isinstance(value, Slices):
            ends = {"starts": value.starts.tolist(), "stops": value.stops.tolist()}
            return {"$": "slices", **store(value.values), **ends}
        if isinstance(value, Frames) and isinstance(value.values, np.ndarray):
            return {"$": "rows", **store(value.values)}
        if isinstance(value, Frames):
            return {"$": "frames", "values": value.values}
        return value.item() if isinstance(value, np.generic) else vars(value)

    header = json.dumps(message, default=encode, separators=(",", ":"), allow_nan=False).encode()
    numbers = np.concatenate([np.empty(0), *arrays]).clip(-FLOAT32_MAX, FLOAT32_MAX)
    return struct.pack("<I", len(header)) + header + numbers.astype("<f4").tobytes()


@cache
def _stops(name: str) -> list[tuple[str, str]]:
    kind = kind_of(name)
    assert isinstance(kind, Number)
    return [(kind.to_text(stop), kind.describe(stop)) for stop in kind.stops]


def _control(control: Control) -> dict[str, Any]:
    kind = kind_of(control.name)
    value = value_of(control.name) if control.value is None else control.value
    sent = {
        "name": control.name,
        "label": kind.label,
        "help": kind.help,
        "disabled": control.disabled,
        "value": kind.to_text(value),
    }
    if isinstance(kind, Number) and control.typed:
        limits = {"min": kind.stops[0], "max": kind.stops[-1], "step": 1 if kind.whole else "any"}
        return sent | {"widget": "number", "limits": limits}
    if isinstance(kind, Number) and not (control.menu or control.options):
        nearest = min(range(len(kind.stops)), key=lambda i: abs(kind.stops[i] - value))
        slider = {"options": _stops(control.name), "index": nearest, "text": kind.describe(value)}
        return sent | slider | {"widget": "slider"}
    if isinstance(kind, Names) and not control.options:
        boxes = [item for item in (kind.options or {}).items() if item[0] not in control.without]
        return sent | {"widget": "checks", "options": boxes}
    if control.options:
        options = control.options
    elif isinstance(kind, Number):
        options = {stop: kind.describe(stop) for stop in sorted({*kind.stops, value})}
    elif isinstance(kind, Choice):
        options = kind.options
    else:
        return sent | {"widget": "toggle"}
    offered = [(kind.to_text(k), label) for k, label in options.items() if k not in control.without]
    return sent | {"widget": "menu", "options": offered}


def _is_hidden(name: str) -> bool:
    """A lesson's controls never are, since its goals need them."""
    return name.removeprefix("toy_").removeprefix("race_").removeprefix("path_") in value_of("hide")


def describe_controls(controls: Sequence[Control]) -> list[dict[str, Any]]:
    return [_control(control) for control in controls if not _is_hidden(control.name)]


def _message(message: Message) -> dict[str, Any]:
    actions = [
        {
            "label": action.label,
            "changes": {name: kind_of(name).to_text(v) for name, v in action.changes.items()},
        }
        for action in message.actions
        if not all(map(_is_hidden, action.changes))
    ]
    return vars(message) | {"actions": actions}


def describe_scene(scene: Scene) -> dict[str, Any]:
    charts = [
        vars(chart)
        | {
            "name": name,
            "controls": describe_controls(scene.chart_controls.get(name, ())),
            "clickable": name in scene.clickable,
        }
        for name, chart in scene.charts.items()
    ]
    return {
        "charts": charts,
        "grid": scene.grid or [" ".join(scene.charts)],
        "columns": scene.columns,
        "frames": scene.frames,
        "run": scene.run,
        "messages": [_message(message) for message in scene.messages],
    }
