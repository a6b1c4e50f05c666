"""Plain text as HTML, for the report and for the tables that the page shares with it."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

TABLE_STYLE = Path(__file__).with_name("tables.css")


def tag(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name}>"


def bullets(texts: Iterable[str]) -> str:
    return f'<ul class="sentences">{"".join(tag("li", text) for text in texts)}</ul>'


def footnote(text: str) -> str:
    return f'<p class="footnote">{escape(text)}</p>'


def notice(text: str) -> str:
    return f'<p class="notice">{escape(text)}</p>'


def table(
    header: Sequence[str], rows: Iterable[Sequence[object] | str], kind: str = "figures"
) -> str:
    """Each row starts with its name. A row that is only a string heads those that follow."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(
        f'<tr class="group"><th colspan="{len(header)}">{escape(row)}</th></tr>'
        if isinstance(row, str)
        else f'<tr><th scope="row">{escape(str(row[0]))}</th>'
        f"{''.join(tag('td', cell) for cell in row[1:])}</tr>"
        for row in rows
    )
    return (
        f'<div class="sheet {kind}" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
