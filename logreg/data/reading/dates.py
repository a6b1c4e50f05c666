"""Text seen as dates: 2024-05-01, 1.5.2024, 5/1/24 9:30 PM, 1 May 2024, 2024年5月1日."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logreg.arrays import Mask
from logreg.core import Array
from logreg.data.reading.grid import mask

DATE_TYPE = pa.timestamp("us")
LAST_SHORT_YEAR = 29  # As in a spreadsheet, 29 is 2029 and 30 is 1930.

_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari января январь",
    "february februar février fevrier febrero febbraio fevereiro februari февраля февраль",
    "march märz mrz mars marzo março maart mrt марта",
    "april avril abril aprile апреля апрель",
    "may mai mayo maggio maio mei maj мая май",
    "june juni juin junio giugno junho июня июнь",
    "july juli juillet julio luglio julho июля июль",
    "august août aout agosto augustus августа",
    "september septembre septiembre settembre setembro сентября сентябрь",
    "october oktober octobre octubre ottobre outubro октября октябрь",
    "november novembre noviembre novembro ноября ноябрь",
    "december dezember décembre decembre diciembre dicembre dezembro декабря декабрь",
)
_MONTH_OF = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_ORDINAL = r"(?:st|nd|rd|th|er)?"
_BETWEEN = r"[-/.年년月월] ?|\.?-| de |\.?,? |"
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"(?P<first>\d{{4}}|\d\d?|\pL{{3,10}}){_ORDINAL}(?P<between>{_BETWEEN})"
    rf"(?P<second>\d\d?|\pL{{3,10}}){_ORDINAL}(?P<after>{_BETWEEN})(?P<third>\d{{4}}|\d\d?)[日일.]?"
    r"(?:(?:,? +|t|:| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))?"
    r"\pZ?(?P<half>[ap]\.?m\.?)? ?(?:z|utc|[a-z]{1,3}t)?"  # A zone's name is no sure offset.
    r"(?:(?P<zone_hours>[-+]\d\d?):?(?P<zone_minutes>\d\d)?)?(?: \([^)]+\))?)?$"
)
# Arrow compiles a pattern anew for each call, which for this one is slow on a wide table.
_ONE_DATE = re.compile(_DATE.replace(r"\pL", r"[^\W\d_]").replace(r"\pZ", r"\s"), re.IGNORECASE)


def look_like_dates(cells: Sequence[str]) -> bool:
    """Whether nine in ten of these few cells have the form of a date."""
    fitting = sum(_ONE_DATE.match(cell) is not None for cell in cells)
    return fitting >= max(1, min(0.9 * len(cells), len(cells) - 1))


class Dates:
    def __init__(self, cells: pa.Array) -> None:
        """`cells` are trimmed. Each distinct one is taken apart once."""
        encoded = cells.fill_null("").dictionary_encode()
        self._of_cell = encoded.indices.to_numpy()
        parts = pc.extract_regex(pc.utf8_lower(encoded.dictionary), _DATE)
        self._parts = {
            field.name: part.fill_null("")
            for field, part in zip(parts.type, parts.flatten(), strict=True)
        }
        first, second, third = map(self._number, ("first", "second", "third"))
        first_length, second_length, third_length = (
            pc.utf8_length(self._parts[name]).to_numpy() for name in ("first", "second", "third")
        )
        first_named, second_named = (self._is(name, r"^\pL") for name in ("first", "second"))
        year_first = (first_length == 4) & ~first_named
        numeric = ~(first_named | second_named)
        dotted = self._is("between", r"^\.")
        # 1 2 2024, 1.2.10 and 1-2-3 are more likely numbers, a version and a code.
        unlikely = numeric & ~(self._is("between", r"^[^ ,]") & self._is("after", r"^[^ ,]"))
        unlikely |= numeric & dotted & (third_length < 4) & (first_length + second_length < 4)
        unlikely |= np.where(year_first, third_length > 2, third_length < 2)
        unlikely |= first_named & (second_named | self._is("after", "^$"))  # May 2024 has no day.

        self._short_year = ~year_first & (third_length == 2)
        century = np.where(third <= LAST_SHORT_YEAR, 2000, 1900) * self._short_year
        self._year = np.where(unlikely, 0, np.where(year_first, first, third + century))
        self._day = np.select([year_first, first_named], [third, second], first)
        self._month = np.where(first_named, first, second)
        # Nobody writes the month first with points between.
        self._swappable = numeric & ~year_first & ~dotted

    @cached_property
    def ambiguous(self) -> Mask:
        """The cells, such as 01/02/2024, that are a different date under each order."""
        one, other = self.parse(True), self.parse(False)
        return ~np.isnat(one) & ~np.isnat(other) & (one != other)

    @property
    def short_years(self) -> Mask:
        return (self._short_year & (self._year > 0))[self._of_cell]

    @property
    def zoned(self) -> Mask:
        return (self._zone != 0)[self._of_cell]

    def proven_order(self) -> bool | None:
        """Whether the day comes first, if the weight of the cells says: 31/01/2024 does."""
        days, months = (
            int((self._swappable & (one > 12) & (other <= 12))[self._of_cell].sum())
            for one, other in ((self._day, self._month), (self._month, self._day))
        )
        enough = 2 if self.ambiguous.sum() >= 20 else 1
        return days > months if abs(days - months) >= enough else None

    def parse(self, day_first: bool | None) -> NDArray[np.datetime64]:
        """Each cell's time, or NaT. With no order given, only those that have one reading."""
        if day_first is None:
            one, other = self.parse(True), self.parse(False)
            return np.where(
                self.ambiguous, np.datetime64("NaT"), np.where(np.isnat(one), other, one)
            )
        swapped = self._swappable & (not day_first)
        day, month = np.where(swapped, [self._month, self._day], [self._day, self._month])
        months = ((self._year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
        days = months.astype("datetime64[D]") + (day - 1).astype(np.int64)
        valid = (self._year >= 1000) & (month >= 1) & (month <= 12) & ~np.isnan(self._seconds)
        valid &= days.astype("datetime64[M]") == months
        clock = np.rint(np.nan_to_num(self._seconds) * 1e6).astype(np.int64).view("timedelta64[us]")
        return np.where(valid, days + clock, np.datetime64("NaT"))[self._of_cell]

    @cached_property
    def _seconds(self) -> Array:
        """Seconds since midnight, in UTC if a zone is given. NaN for a time that no clock shows."""
        hour, minute, seconds = map(self._number, ("hour", "minute", "seconds"))
        hour = np.where(self._is("half", "m"), hour % 12 + 12 * self._is("half", "p"), hour)
        total = 3600 * hour + 60 * (minute - self._zone) + seconds
        return np.where((hour <= 24) & (minute < 60) & (seconds < 61), total, np.nan)

    @cached_property
    def _zone(self) -> Array:
        """Minutes ahead of UTC."""
        hours = self._number("zone_hours")
        return 60 * hours + np.copysign(self._number("zone_minutes"), hours)

    def _number(self, name: str) -> Array:
        """A part's number, or its month's. It is 0 if absent."""
        part = self._parts[name]
        named = pc.utf8_is_alpha(part)
        digits = pc.if_else(pc.or_(named, pc.equal(part, "")), "0", part)
        values = digits.cast(pa.float64()).to_numpy()
        if not named.true_count:
            return values
        places = pc.index_in(part, pa.array(_MONTH_OF, part.type)).fill_null(-1).to_numpy()
        return values + np.array([*_MONTH_OF.values(), 0])[places]

    def _is(self, name: str, pattern: str) -> Mask:
        encoded = self._parts[name].dictionary_encode()
        return mask(pc.match_substring_regex(encoded.dictionary, pattern))[encoded.indices]


def with_first_days(cells: pa.Array) -> pa.Array:
    """The cells, with each month such as 2024-05, 05/2024 or May 2024 written as its first day."""
    for month, day in (
        (r"^(\d{4})[-/.](\d\d?)$", r"\1-\2-1"),
        (r"^(\d\d?)[-/.](\d{4})$", r"\2-\1-1"),
        (r"^(\pL{3,10})\.?[- ](\d{4})$", r"1 \1 \2"),
    ):
        cells = pc.replace_substring_regex(cells, month, day)
    return cells


def iso_dates(cells: pa.Array) -> pa.Array | None:
    """The commonest kind of date by the shortest way, if every cell is of that kind."""
    try:
        cells[:20].cast(DATE_TYPE)  # A cast goes on past its first failure, and failing is slow.
        return cells.cast(DATE_TYPE)
    except pa.ArrowInvalid:
        return None
