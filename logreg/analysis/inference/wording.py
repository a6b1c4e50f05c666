"""Names and numbers as they are written in a sentence."""

import math
from collections.abc import Iterable


def listed(items: Iterable[str], most: int = 8) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def quoted(names: Iterable[object], most: int = 8) -> str:
    return listed((f"“{name}”" for name in names), most)


def number(value: float) -> str:
    """Three significant digits, with an exponent only where the zeros would be hard to count."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if 1000 <= abs(rounded) < 1e12 else f"{rounded:g}"


def exponential(power: float) -> str:
    """exp(power), even beyond the range of a float, and never rounded to a misleading 1."""
    if abs(power) > 700:
        return f"1e{power / math.log(10):+.0f}"
    if 1e-10 < abs(power) < 0.05:
        return f"{math.exp(power):.{1 - math.floor(math.log10(abs(power)))}f}"
    return number(math.exp(power))
