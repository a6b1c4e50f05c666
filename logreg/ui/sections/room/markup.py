"""Small pieces of HTML for a screen that changes every second, where widgets would be slow."""

from collections.abc import Iterable, Sequence
from html import escape


def chips(names: Iterable[str], style: str = "") -> str:
    return "".join(f'<li class="{style}">{escape(name)}</li>' for name in names)


def bar(label: str, figure: str, total: int, **parts: int) -> str:
    """A labelled bar, with a stretch for each part. The parts' names are their styles."""
    stretches = "".join(
        f'<i class="{style}" style="width:{100 * count / max(total, 1):.1f}%"></i>'
        for style, count in parts.items()
    )
    return (
        f'<div class="room-bar"><p><span>{escape(label)}</span><b>{escape(figure)}</b></p>'
        f'<div aria-hidden="true">{stretches}</div></div>'
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]], own: str = "") -> str:
    """An HTML table, in which a row that holds the cell `own` is picked out."""

    def line(cells: Sequence[object], tag: str) -> str:
        inner = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
        return f'<tr class="{"own" if own and own in cells else ""}">{inner}</tr>'

    body = "".join(line(row, "td") for row in rows)
    return f'<table class="room-table"><thead>{line(header, "th")}</thead>{body}</table>'
