"""What a lesson may set, and what it may hand to the learner."""

from dataclasses import dataclass
from typing import Any

from logreg.settings import Settings
from logreg.settings.kinds import Numeric, Toggle, even_stops, kinds_of, setting
from logreg.settings.plane import PlaneSettings


@dataclass(frozen=True)
class HandSettings:
    """A model of one feature, set by hand rather than trained."""

    weight: float = setting(
        0.0,
        Numeric(
            "Weight",
            "The slope of the score, per standard deviation.",
            stops=even_stops(-8, 8, 0.1),
        ),
    )
    bias: float = setting(
        0.0, Numeric("Bias", "The score of an average row.", stops=even_stops(-8, 8, 0.1))
    )


@dataclass(frozen=True)
class CopySettings:
    """The data set with every row repeated."""

    copies: int = setting(
        1,
        Numeric("Copies of each row", "1 is the table as it is.", stops=(1, 2, 3, 4), whole=True),
    )
    together: bool = setting(
        False, Toggle("Keep copies together", "A row and its copies go to one side of every split.")
    )


_TYPES: tuple[Any, ...] = Settings, PlaneSettings, HandSettings, CopySettings
GROUPS = tuple(group() for group in _TYPES)
SETTING_KINDS = {name: kind for group in _TYPES for name, kind in kinds_of(group).items()}
CONTROLS = tuple(name for name in SETTING_KINDS if name not in ("data", "features", "seed"))
