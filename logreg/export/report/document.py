"""The report's frame: one HTML file that carries its styles, its charts and plotly.js."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from logreg.charts.chart import Chart, last_frame
from logreg.charts.style import template
from logreg.export.report.markup import TABLE_STYLE, tag

STYLES = (Path(__file__).with_name("report.css"), TABLE_STYLE)
LEAST_HEIGHT = 270
DRAW = """
for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(place.dataset.figure);
  // Plotly would pick black or white by the cell's colour, as if that were opaque.
  for (const trace of data) if (trace.texttemplate) trace.textfont.color = "black";
  Plotly.newPlot(place, data, { ...layout, template }, { displayModeBar: false });
}
"""


def _drawn(chart: Chart) -> str:
    figure, note = last_frame(chart.figure), last_frame(chart.note)
    height = max(chart.least_height + 20, LEAST_HEIGHT)
    return (
        f"<figure><figcaption>{tag('b', chart.title)} {escape(note)}</figcaption>"
        f'<div role="img" aria-label="{escape(note)}" style="height: {height}px" '
        f'data-figure="{escape(to_json_plotly(figure))}"></div></figure>'
    )


def figures(*charts: Chart) -> str:
    """The charts as HTML, two to a line."""
    return f'<div class="figures">{"".join(map(_drawn, charts))}</div>'


def document(title: str, parts: Iterable[str]) -> str:
    look = template("#1e2230", "rgba(110,120,140,0.18)")
    look["layout"]["font"]["family"] = "Arial, sans-serif"
    for name in ("xaxis", "yaxis"):  # The reader's font may be wider than the app's.
        look["layout"][name] = look["layout"][name] | {"automargin": True}
    styles = "".join(style.read_text(encoding="utf-8") for style in STYLES)
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', title)}<style>{styles}</style></head>"
        f"<body>{tag('h1', title)}{''.join(parts)}<script>{get_plotlyjs()}</script>"
        f"<script>const template = {to_json_plotly(look)};{DRAW}</script></body></html>"
    )
