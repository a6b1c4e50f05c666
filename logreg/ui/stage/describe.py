"""Controls and messages as one visitor sees them, in the form that the browser reads."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from logreg.settings.kinds import Choice, Names, Numeric
from logreg.ui.stage.pictures import Picture, cache_of
from logreg.ui.stage.scene import Control, Message, Plan
from logreg.ui.state import all_texts, kind_of, value_of


@cache
def _stops(name: str) -> list[tuple[str, str]]:
    kind = kind_of(name)
    assert isinstance(kind, Numeric)
    return [(kind.to_text(stop), kind.describe(stop)) for stop in kind.stops]


@lru_cache(maxsize=4096)
def _slider(name: str, value: float) -> dict[str, Any]:
    kind = kind_of(name)
    assert isinstance(kind, Numeric)
    index = min(range(len(kind.stops)), key=lambda i: abs(kind.stops[i] - value))
    return {"options": _stops(name), "index": index, "text": kind.describe(value)}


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
    if isinstance(kind, Numeric) and control.typed:
        limits = {"min": kind.stops[0], "max": kind.stops[-1], "step": 1 if kind.whole else "any"}
        return sent | {"widget": "number", "limits": limits}
    if isinstance(kind, Numeric) and not (control.menu or control.options):
        return sent | _slider(control.name, value) | {"widget": "slider"}
    if isinstance(kind, Names) and not control.options:
        boxes = [item for item in (kind.options or {}).items() if item[0] not in control.without]
        return sent | {"widget": "checks", "options": boxes}
    if control.options:
        options = control.options
    elif isinstance(kind, Numeric):
        options = {stop: kind.describe(stop) for stop in sorted({*kind.stops, value})}
    elif isinstance(kind, Choice):
        options = kind.options
    else:
        return sent | {"widget": "toggle"}
    offered = [(kind.to_text(k), label) for k, label in options.items() if k not in control.without]
    return sent | {"widget": "menu", "options": offered}


def _is_hidden(name: str, hidden: Sequence[str]) -> bool:
    """Whether the link hides this control. It never hides a lesson's, whose goals need them."""
    return name.removeprefix("toy_").removeprefix("race_").removeprefix("path_") in hidden


def _controls(controls: Sequence[Control], hidden: Sequence[str]) -> list[dict[str, Any]]:
    return [_control(control) for control in controls if not _is_hidden(control.name, hidden)]


def _message(message: Message, hidden: Sequence[str]) -> dict[str, Any]:
    actions = [
        {
            "label": action.label,
            "changes": {name: kind_of(name).to_text(v) for name, v in action.changes.items()},
        }
        for action in message.actions
        if not all(_is_hidden(name, hidden) for name in action.changes)
    ]
    return vars(message) | {"actions": actions}


def describe_view(plan: Plan, picture: Picture | None) -> dict[str, Any]:
    """The stage under the present settings. The browser files it under `data` and `settings`."""
    hidden = value_of("hide")
    return {
        "data": cache_of(plan.arguments).token,
        "settings": dict(all_texts()),
        "controls": _controls(plan.controls, hidden),
        "scene": picture and describe_scene(picture, hidden),
    }


def describe_scene(picture: Picture, hidden: Sequence[str] = ()) -> dict[str, Any]:
    scene = picture.scene
    return {
        "picture": picture.packet.name,
        "controls": {name: _controls(each, hidden) for name, each in scene.chart_controls.items()},
        "messages": [_message(message, hidden) for message in scene.messages],
    }
