"""The settings of a model of two features."""

from dataclasses import dataclass

from logreg.data.toys import SHAPES
from logreg.settings.kinds import Choice, Numeric, even_stops, setting

CURRENT = "current"  # In place of a toy shape: the experiment's own data.


class ShapeChoice(Choice):
    def outdated(self, before: str, after: str) -> tuple[str, ...]:
        """The settings to reset. What suits toy points says nothing of real data."""
        crosses = (before == CURRENT) != (after == CURRENT)
        tuned = ("degree", "toy_lam", "toy_threshold") if crosses else ()
        return (*super().outdated(before, after), *tuned)


@dataclass(frozen=True)
class PlaneSettings:
    shape: str = setting(
        "moons",
        ShapeChoice(
            "Points",
            resets=("drawn", "erased"),
            options={name: shape[0] for name, shape in SHAPES.items()} | {CURRENT: "Current data"},
        ),
    )
    size: int = setting(
        200,
        Numeric(
            "Size",
            resets=("erased",),
            stops=(20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 500),
            whole=True,
        ),
    )
    noise: float = setting(0.3, Numeric("Noise", stops=even_stops(0, 1, 0.05)))
    degree: int = setting(
        3,
        Numeric(
            "Degree",
            "Adds every product of the features up to this power, so the boundary can bend.",
            stops=tuple(range(1, 9)),
            whole=True,
        ),
    )
