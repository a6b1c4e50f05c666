"""Numbers and names as a person reads them. An undefined number is a dash, never NaN."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence

MISSING_CELL = "(missing)"
PASTED = "pasted cells"  # In place of a file's name.


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


def signif(value: float, digits: int = 3) -> str:
    """A value to a few significant digits, in plain notation where that is short."""
    if not math.isfinite(value):
        return "–"
    if value and not 1e-4 <= abs(value) < 1e7:
        return f"{value:.{digits - 1}e}"
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(places, 0)}f}"


def plain_number(value: float) -> str:
    """A value as it was typed or measured, without the zeros that `figure` would pad it with."""
    return f"{value:,.6g}"


def amount(value: float) -> str:
    """A sum, such as a cost: in full however large, and with cents only while they matter."""
    return f"{value:,.0f}" if abs(value) >= 1000 else plain_number(round(value, 2) or value)


def shortened(text: str, length: int) -> str:
    """The text cut from the middle, since related names tend to differ at their ends."""
    if len(text) <= length:
        return text
    return f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"


def shortened_apart(names: Sequence[str], length: int) -> list[str]:
    """The names cut at the end, which reads best, unless two would then look the same."""
    starts = Counter(name[: length - 1] for name in names)
    cut = {
        name: shortened(name, length)
        if len(name) <= length or starts[name[: length - 1]] > 1
        else name[: length - 1] + "…"
        for name in names
    }
    head = length // 4
    for same in (text for text, count in Counter(cut.values()).items() if count > 1 and head):
        # They differ only in the middle, as a survey's questions do, so that is what is shown.
        alike = [name for name in cut if cut[name] == same]
        shared = os.path.commonprefix(alike)  # noqa: RUF071 (these are no paths)
        start = max(shared.rfind(" ") + 1, len(shared) - head)
        rests = shortened_apart([name[start:] for name in alike], length - head - 1)
        cut |= {name: f"{name[:head]}…{rest}" for name, rest in zip(alike, rests, strict=True)}
    return [cut[name] for name in names]


def quoted(name: object, length: int = 60) -> str:
    """The name in quotation marks, on one line and short enough for a sentence."""
    return f"“{shortened(' '.join(str(name).split()), length)}”"


def listed(items: Iterable[str], most: int = 8) -> str:
    """The items in words, as in "a, b and c", or "a, b and 7 more"."""
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
