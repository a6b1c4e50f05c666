"""The units and currencies that stand beside numbers, and which of them convert into which."""

import re
from collections import Counter

_SYMBOL = r"(?:US|[ACRS]|AU|CA|HK|MX|NZ)?\$|[¢£¥￥\u20a0-\u20c0]"
CURRENCY = rf"(?:{_SYMBOL}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|kr|zł|Kč)"
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "INR": "₹", "￥": "¥"}
_MULTIPLE = re.compile(rf"({CURRENCY})?([kKM])")  # As in 5k and $1.2M.
_MULTIPLIERS = {"k": 1e3, "K": 1e3, "M": 1e6}

_DAY = 86_400
_SIZES = {
    "mass": {"kg": 1, "g": 1e-3, "mg": 1e-6, "µg mcg": 1e-9, "lb lbs": 0.45359237}
    | {"oz": 0.028349523125},
    "length": {"m": 1, "km": 1e3, "cm": 0.01, "mm": 1e-3, "in inch inches": 0.0254}
    | {"ft feet": 0.3048, "mi mile miles": 1609.344},
    "volume": {"l": 1, "dl": 0.1, "cl": 0.01, "ml": 1e-3},
    "time": {"ms": 1e-3, "s sec second seconds": 1, "min mins minute minutes": 60}
    | {"h hr hrs hour hours": 3600, "day days": _DAY, "wk week weeks": 7 * _DAY}
    | {"mo month months": 365.25 / 12 * _DAY, "yr yrs year years": 365.25 * _DAY},
}
_MEASURES = {
    name: (quantity, size)
    for quantity, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
_OTHER_UNITS = {"%", "°", "°c", "°f", "mmhg", "bpm", "kcal", "kwh", "mph", "km/h", "cc", "hp"}


def is_currency(unit: str) -> bool:
    return re.fullmatch(CURRENCY, unit) is not None


def is_known(unit: str) -> bool:
    """Whether it is surely a unit. The A of 12A may be a seat."""
    listed = unit.lower() in _MEASURES or unit.lower() in _OTHER_UNITS
    return listed or is_currency(unit) or _MULTIPLE.fullmatch(unit) is not None


def column_unit(counts: Counter[str]) -> str:
    """The unit of a column, from how many cells have each. A bare number is "", and follows it."""
    written = Counter({unit: count for unit, count in counts.items() if unit and count})
    if not written:
        return ""
    unit, count = written.most_common(1)[0]
    if (multiple := _MULTIPLE.fullmatch(unit)) and (multiple[1] or count < counts.total()):
        return multiple[1] or ""
    # Among bare numbers, a unit marks the exception: "6 months" among ages, "35%" among scores.
    quantity, size = _MEASURES.get(unit.lower(), ("", 0))
    exception = unit == "%" or (quantity == "time" and size < 365 * _DAY)
    return unit if written.total() >= counts[""] * (1 if exception else 0.1) else ""


def named_unit(name: object) -> str:
    """The unit with which a column's name ends, as in "weight (kg)" and weight_kg, or ""."""
    last = re.search(r"[ _(\[]([^\W\d_]{1,7})[)\]]?$", str(name))
    return last[1] if last and last[1].lower() in _MEASURES else ""


def factor(unit: str, target: str) -> float | None:
    """What a number in `unit` is multiplied by to be in `target`, or None if nothing does that."""
    if not unit or _SAME_CURRENCY.get(unit, unit) == _SAME_CURRENCY.get(target, target):
        return 1
    if not target and (unit == "%" or is_currency(unit)):  # A workbook holds such numbers bare.
        return 1
    if (multiple := _MULTIPLE.fullmatch(unit)) and (not target or is_currency(target)):
        return _MULTIPLIERS[multiple[2]] if factor(multiple[1] or "", target) else None
    ours, theirs = (name.lower().rstrip(".") for name in (unit, target))
    if ours in _MEASURES and theirs in _MEASURES:
        (quantity, size), (wanted, wanted_size) = _MEASURES[ours], _MEASURES[theirs]
        return size / wanted_size if quantity == wanted else None
    short, long = sorted((ours, theirs), key=len)
    plural = len(short) >= 3 and long.removeprefix(short) in ("s", "es", "e", "en", "n")
    return 1 if ours == theirs or plural else None


def currency_mark(unit: str, *, leading: bool) -> str | None:
    """The decimal mark of those who write this currency on this side, if they agree."""
    unit = _SAME_CURRENCY.get(unit, unit)
    if unit in ("R$", "BRL") or (not leading and unit in ("€", "₽", "kr", "zł", "Kč")):
        return ","
    return "." if leading and unit in ("$", "£", "¥", "₹") else None
