"""What a lesson may set, and what it may hand to the learner."""

from dataclasses import dataclass

from logreg.settings import Settings
from logreg.settings.kinds import Number, even_stops, kinds_of, setting
from logreg.settings.plane import PlaneSettings


@dataclass(frozen=True)
class HandSettings:
    """A model of one feature, set by hand rather than trained."""

    weight: float = setting(
        0.0,
        Number(
            "Weight",
            "The slope of the score, per standard deviation.",
            stops=even_stops(-8, 8, 0.1),
        ),
    )
    bias: float = setting(
        0.0, Number("Bias", "The score of an average row.", stops=even_stops(-8, 8, 0.1))
    )


KINDS = kinds_of(Settings) | kinds_of(PlaneSettings) | kinds_of(HandSettings)
CONTROLS = tuple(name for name in KINDS if name not in ("data", "features", "seed"))
