"""The look that all charts share. A trace with no colour takes the theme's text colour."""

import colorsys
import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg.charts.chart import Figure
from logreg.words import shortened

# Okabe and Ito's colour-blind-safe hues, at lightnesses that hold on white and on near-black.
PALETTE: tuple[str, ...] = (
    "#2b87d1",
    "#e07b00",
    "#00a078",
    "#c9609f",
    "#8f7ae0",
    "#a8920a",
    "#d1483a",
    "#3fb0c9",
)
PALETTE += ("#d633d6", "#96603a", "#7cc02c", "#6b7f99")  # Less safe, but shapes set them apart.
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "star", "cross", "triangle-down", "x")
GREY = "#8a92a3"
ACCENT = "#8067ee"
SECOND = "#00a078"
MISTAKE = "#e5484d"
# For solvers, penalties and runs. Blue and orange are left to the classes.
SERIES = (ACCENT, SECOND, PALETTE[3], PALETTE[5], GREY)

CHARACTER_WIDTH = 6  # Pixels, at the size of tick labels.


def text(value: object, length: int = 60) -> str:
    """Users' text, made safe for the HTML that Plotly allows in labels."""
    return html.escape(shortened(" ".join(str(value).split()), length), quote=False)


def _rank(classes: Sequence[str], code: int) -> int:
    """The class's place by name, so that it keeps its look when another is made positive."""
    return sorted(classes, key=str.casefold).index(classes[code])


def too_many(classes: Sequence[str]) -> bool:
    """Whether colours cannot tell the classes apart, so that a chart must name them instead."""
    return len(classes) > len(PALETTE)


def class_colour(classes: Sequence[str], code: int) -> str:
    rank = _rank(classes, code)
    if rank < len(PALETTE):
        return PALETTE[rank]
    # Steps of the golden angle never come back to a hue.
    channels = colorsys.hls_to_rgb(rank * 0.382 % 1, 0.42 + 0.09 * (rank % 3), 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def class_marker(classes: Sequence[str], code: int, **style: Any) -> Figure:
    rank = _rank(classes, code)
    symbol = SYMBOLS[(rank + rank // len(SYMBOLS)) % len(SYMBOLS)]
    return {"color": class_colour(classes, code), "symbol": symbol, "size": 8, **style}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def line(x: Any, y: Any, name: str = "", **style: Any) -> Figure:
    """A line, in the legend and on hover if it has a name."""
    named = {"name": name} if name else {"showlegend": False, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **named}


def points(x: Any, y: Any, name: str, marker: Figure, **rest: Any) -> Figure:
    named = {"name": name} if name else {"showlegend": False}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **named, **rest}


def bar_in_group(place: int, count: int, room: float, name: str, colour: str) -> Figure:
    """One of `count` bars that stand side by side in `room`, under barmode "overlay".

    Overlapping colours mix into a third, and Plotly's own grouping holds the next chart's ticks to
    this one's spacing.
    """
    width = room / count
    placing = {"width": width, "offset": width * (place - count / 2)}
    return {
        "type": "bar",
        "name": name,
        "marker": {"color": colour, "line": {"width": 0}},
    } | placing


def band(x: NDArray, low: NDArray, high: NDArray, colour: str) -> Figure:
    outline = line(np.r_[x, x[::-1]], np.r_[high, low[::-1]], width=0)
    return outline | {"fill": "toself", "fillcolor": faded(colour, 0.18)}


def axis(title: str, span: Sequence[float] | None = None, **rest: Any) -> Figure:
    ranged = {"range": [float(end) for end in span]} if span is not None else {}
    return {"title": {"text": title, "standoff": 6}, **ranged, **rest}


def log_axis(title: str, low: float, high: float) -> Figure:
    decades = math.log10(high) - math.log10(low)
    ticks = {"dtick": math.ceil(decades / 7)} if decades >= 2 else {"dtick": "D2"}
    span = [math.log10(low), math.log10(high)]
    notation = {"tickformat": ",~r"} if low > 5e-5 and high < 5e4 else {"exponentformat": "power"}
    return axis(title, span, type="log", **notation, **ticks)


def label_axis(labels: Sequence[str], **rest: Any) -> Figure:
    """One label a row, top down. Explicit ticks, because Plotly drops automatic ones."""
    places = list(range(len(labels)))
    return {
        "tickvals": places,
        "ticktext": list(labels),
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        **rest,
    }


def label_margin(labels: Sequence[str]) -> int:
    return 10 + CHARACTER_WIDTH * max(len(html.unescape(label)) for label in labels)


def figure_of(traces: list[Figure], x: Figure, y: Figure, **layout: Any) -> Figure:
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, **layout}}


def round_up(value: float) -> float:
    """The next round number."""
    if not value > 1e-300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 1.5, 2, 3, 5, 7.5, 10, 15) if step * power >= value)


def doubled_up(value: float) -> float:
    """The next power of two. An axis that ends on one seldom changes, so its chart moves fast."""
    return 2.0 ** math.ceil(math.log2(value)) if value > 1e-300 else 1.0


def template(ink: str, grid: str) -> Figure:
    """The layout defaults, for a theme's text and grid colours."""
    axes = {
        "gridcolor": grid,
        "zerolinecolor": grid,
        "linecolor": grid,
        "fixedrange": True,
        "ticks": "",
        "ticklabelstandoff": 3,
        "tickfont": {"size": 12},
        "hoverformat": ",.4~g",
        "title": {"font": {"size": 13}},
    }
    walls = {"gridcolor": grid, "showbackground": False}
    return {
        "layout": {
            "font": {"color": ink, "size": 13, "family": '"Source Sans", sans-serif'},
            "colorway": [ink],
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 52, "r": 14, "t": 24, "b": 40},
            "legend": {
                "orientation": "h",
                "x": 1,
                "xanchor": "right",
                "y": 1,
                "yanchor": "bottom",
                "font": {"size": 12},
                "itemclick": False,
                "itemdoubleclick": False,
            },
            "showlegend": True,
            "hovermode": "closest",
            "hoverlabel": {"namelength": -1, "bgcolor": "#fff", "font": {"color": "#1e2230"}},
            "xaxis": axes,
            "yaxis": axes,
            "scene": {"xaxis": walls, "yaxis": walls, "zaxis": walls},
        }
    }
