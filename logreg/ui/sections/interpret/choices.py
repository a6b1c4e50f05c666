"""The person's choices on this page."""

from typing import Any

from logreg.settings.kinds import Choice
from logreg.ui.options import INTERPRET, InterpretView
from logreg.ui.state import change
from logreg.ui.widgets import showing


def choices() -> InterpretView:
    return INTERPRET.read()


def choose(**values: Any) -> None:
    change(**{INTERPRET.prefix + name: value for name, value in values.items()})


def choose_pair(name: str, column: str, value: str) -> None:
    choose(**{name: tuple((dict(getattr(choices(), name)) | {column: value}).items())})


def bound(name: str, shown: Any, store: Any = None) -> dict[str, Any]:
    """The arguments of a widget whose value is, unless `store` takes it, the choice `name`."""
    return showing(f"interpret_{name}", shown, store or (lambda value: choose(**{name: value})))


def offered(name: str, shown: str) -> dict[str, Any]:
    """The arguments of a widget for a declared choice."""
    kind = INTERPRET.kinds[INTERPRET.prefix + name]
    assert isinstance(kind, Choice)
    words = {"label": kind.label, "help": kind.help or None, "format_func": kind.options.get}
    return {"options": list(kind.options), **words, **bound(name, shown)}
