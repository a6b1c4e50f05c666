"""The settings that belong to one page, beside the shared experiment's."""

from dataclasses import dataclass

from logreg.settings.kinds import Choice, Names, setting
from logreg.ui.state import Group, kind_of

_MAIN_CONTROLS = ("learning_rate", "iterations", "lam", "solver", "l1_ratio", "threshold")
HIDEABLE = {name: kind_of(name).label for name in _MAIN_CONTROLS} | {"data": "Data and split"}


@dataclass(frozen=True)
class Sharing:
    hide: tuple[str, ...] = setting(
        (), Names("Controls to hide", "Keep a class on the controls that matter.", HIDEABLE)
    )


@dataclass(frozen=True)
class PlaygroundView:
    rows: str = setting(
        "test", Choice("Rows", "Which rows to show.", options={"test": "Test", "train": "Training"})
    )


SHARING = Group(Sharing())
PLAYGROUND = Group(PlaygroundView(), page="Playground")
