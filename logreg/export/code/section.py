"""A piece of generated code, and the means to write one."""

from dataclasses import dataclass
from pprint import pformat
from textwrap import indent

WIDTH = 92


@dataclass(frozen=True)
class Section:
    title: str
    about: str
    code: str
    imports: tuple[str, ...] = ()


def lines(*parts: object) -> str:
    """Those parts that are text, so that `condition and "line"` makes a line optional."""
    return "\n".join(part for part in parts if part and isinstance(part, str))


def literal(value: object) -> str:
    """Python for exactly this value, whatever text it holds."""
    text = pformat(value, width=WIDTH, compact=True, sort_dicts=False)
    if "\n" not in text or isinstance(value, str):
        return text
    return f"{text[0]}\n{indent(' ' + text[1:-1], '   ')}\n{text[-1]}"
