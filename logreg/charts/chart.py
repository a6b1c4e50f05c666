"""What a chart is: a Plotly figure as a plain dict, with its words and its playback frames.

Plain dicts, because building `plotly.graph_objects` takes longer than training does. The tests
pass every chart through Plotly's own validation instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Figure = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Frames:
    """A value that changes during playback: frame i shows `values[i]`."""

    values: Sequence[Any] | NDArray


@dataclass(frozen=True, eq=False)
class Slices:
    """An array whose length changes during playback: frame i shows `values[starts[i]:stops[i]]`."""

    values: NDArray
    starts: NDArray
    stops: NDArray

    @classmethod
    def growing(cls, values: NDArray, lengths: NDArray) -> Self:
        return cls(values, np.zeros_like(lengths), lengths)

    @classmethod
    def where(cls, values: NDArray, chosen: NDArray) -> Self:
        """The chosen entries of each frame of `values`."""
        lengths = chosen.sum(axis=1)
        return cls(values[chosen], lengths.cumsum() - lengths, lengths.cumsum())


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    note: str | Frames  # What to notice, in plain text. It is also the text alternative.
    figure: Figure
    stats: dict[str, str | Frames] = field(default_factory=dict)
    least_height: int = 0  # Pixels, for a chart whose labels would collide in less.
    table: Sequence[Sequence[str]] = ()  # In place of a figure. The first row is the header.
    button: str = ""  # Its label. A press reaches the page as a click at x = the frame on show.
    ghost: Figure | None = None  # A trace that stays behind when another run takes its place.


def last_frame(value: Any) -> Any:
    """The value, or the whole figure, as it stands at the end of playback."""
    if isinstance(value, Frames):
        return value.values[-1]
    if isinstance(value, Slices):
        return value.values[value.starts[-1] : value.stops[-1]]
    if isinstance(value, dict):
        return {key: last_frame(item) for key, item in value.items()}
    if isinstance(value, list):
        return [last_frame(item) for item in value]
    return value
