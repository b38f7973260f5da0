"""Dates and times, however they are stored or spelled, as nanoseconds. Those need 128 bits to reach the year 9999."""

import re
from dataclasses import dataclass
from itertools import product

import polars as pl

_CLOCK = r"(?P<hour>\d\d?)(?::(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,](?P<fraction>\d+))?)?)?\s*(?P<half>[ap]m)?"
_OFFSET = r"(?P<zone>(?:z|utc|gmt)|(?:utc|gmt)?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: utc)?)"
_DAY = r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?"
_MOMENT = rf"(?i)^{_DAY}(?:(?:t|\s+){_CLOCK}\s*{_OFFSET}?)?$"

STARTS_WITH_A_DAY = r"^\d{4}[-/.]\d\d?[-/.]\d"
STARTS_WITH_A_MONTH = rf"{STARTS_WITH_A_DAY}|^\d{{4}}[-/](0?[1-9]|1[0-2])$"
ENDS_WITH_A_ZONE = rf"(?i)\d:\d[\d:.,]*\s*([ap]m)?\s*{_OFFSET}$"
TIME_OF_DAY = r"(?i)^\d\d?:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?$"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}"
_WEEKDAY = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
YEAR_LAST = rf"(?i)^\d\d?[-/.]\d\d?[-/.]\d{{2,4}}(\b|t\d)|^(\w+,? )?(\d\d?[- ]?)?{_MONTH_NAME}[-., ]+\d"

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
ORDERS = {DAY_FIRST: "day", MONTH_FIRST: "month", YEAR_FIRST: "year"}
"""What comes first in each."""
DIGITS_OF_A_DATE = r"^((?:19|20)\d\d)(\d\d)(\d\d)$"

ADVICE = "Write dates as YYYY-MM-DD, and read a column in another order with dmy(COLUMN), mdy() or ymd()."

# Patterns, with what Polars calls them.
_COMMON_DAYS = {
    None: {r"\d{4}-\d\d-\d\d": "%Y-%m-%d"},
    DAY_FIRST: {rf"\d\d[{mark}]\d\d[{mark}]\d{{4}}": f"%d{mark}%m{mark}%Y" for mark in "/.-"},
    MONTH_FIRST: {rf"\d\d[{mark}]\d\d[{mark}]\d{{4}}": f"%m{mark}%d{mark}%Y" for mark in "/.-"},
}
_COMMON_CLOCKS = {
    "": "",
    r" \d\d:\d\d": " %H:%M",
    r" \d\d:\d\d:[0-5]\d": " %H:%M:%S",
    r"T\d\d:\d\d:[0-5]\d": "T%H:%M:%S",
    r" \d\d:\d\d:[0-5]\d(\.\d{1,6})?": " %H:%M:%S%.f",
    r"T\d\d:\d\d:[0-5]\d(\.\d{1,6})?": "T%H:%M:%S%.f",
}
_COMMON_ZONES = {"": "", "Z": "%#z", r"[-+]\d\d:\d\d": "%:z"}
_NANOSECONDS = {"ns": 1, "us": 10**3, "ms": 10**6}
_SECOND = 10**9
_FRACTION_DIGITS = 9


@dataclass(frozen=True)
class Moments:
    clock: pl.Series
    """What a clock on the spot showed. Null where there is no moment."""
    offset: pl.Series | None = None
    """How far that clock is ahead of UTC. Null where a value does not say, and None if none does."""

    @property
    def utc(self) -> pl.Series:
        if self.offset is None:
            return self.clock
        return self.clock - self.offset.fill_null(0)

    @property
    def datetimes(self) -> pl.Series:
        """The clock's readings, as Polars' functions take them."""
        return (self.clock // _wide(_NANOSECONDS["us"])).cast(pl.Int64).cast(pl.Datetime("us"))


def stored_moments(values: pl.Series) -> Moments:
    """From dates or datetimes."""
    if getattr(values.dtype, "time_zone", None) is None:
        return Moments(_nanoseconds(values))
    clock = _nanoseconds(values.dt.replace_time_zone(None))
    return Moments(clock, clock - _nanoseconds(values))


def written_moments(text: pl.Series) -> Moments:
    """From text that starts with the year."""
    quick = in_a_common_format(text)
    if quick is not None:
        return stored_moments(quick)
    fields = text.str.extract_groups(_MOMENT).struct.unnest()
    found = fields.select(day=_day(), seconds=_seconds_into_day(), fraction=_fraction(), offset=_offset_seconds())
    clock = _nanoseconds(found["day"]) + (found["seconds"] * _SECOND + found["fraction"]).cast(pl.Int128)
    if found["offset"].is_null().all():
        return Moments(clock)
    return Moments(clock, found["offset"].cast(pl.Int128) * _wide(_SECOND))


def with_year_first(text: pl.Series, order: str) -> pl.Series:
    """Dates such as 02/03/2026 or 2 Mar 26, spelled 2026-3-2. A time after them stays, and so do other dates."""
    text = text.str.to_lowercase().str.replace(_WEEKDAY, "")
    if order == YEAR_FIRST:
        text = text.str.replace(DIGITS_OF_A_DATE, "$1-$2-$3")
        text = text.str.replace(r"^(\d\d)[-/.](\d\d?)[-/.](\d\d?)\b", "@$1-$2-$3")
    else:
        in_digits = "$3-$2-$1" if order == DAY_FIRST else "$3-$1-$2"
        text = text.str.replace(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(\b|t)", f"@{in_digits}$4")
    text = text.str.replace(rf"^(\d\d?)[- .]*{_MONTH_NAME}[-., ]*(\d{{4}}|\d\d)\b", "@$3-$2-$1")
    text = text.str.replace(rf"^{_MONTH_NAME}[-. ]+(\d\d?)[-, ]+(\d{{4}}|\d\d)\b", "@$3-$1-$2")
    text = text.str.replace_many({f"-{name}-": f"-{number}-" for number, name in enumerate(_MONTHS, 1)})
    # As in POSIX, the years 69 to 99 are the last century's.
    text = text.str.replace(r"^@(69|[7-9]\d)-", "19${1}-").str.replace(r"^@(\d\d)-", "20${1}-")
    return text.str.strip_prefix("@").str.replace(",", "", literal=True)


def _wide(number: int) -> pl.Series:
    """Polars does no arithmetic between a 128-bit series and a plain number."""
    return pl.Series([number], dtype=pl.Int128)


def _nanoseconds(values: pl.Series) -> pl.Series:
    if values.dtype == pl.Date:
        values = values.cast(pl.Datetime("ms"))
    unit = getattr(values.dtype, "time_unit", "ns")
    return values.to_physical().cast(pl.Int128) * _wide(_NANOSECONDS[unit])


def in_a_common_format(text: pl.Series, order: str | None = None, zoned: bool = False) -> pl.Series | None:
    """Many times quicker than the patterns that read every spelling. With `zoned`, offsets are read and then lost."""
    first = str(text.first(ignore_nulls=True))
    zones = _COMMON_ZONES if zoned else {"": ""}
    for parts in product(_COMMON_DAYS.get(order, {}).items(), _COMMON_CLOCKS.items(), zones.items()):
        shape, spelling = map("".join, zip(*parts, strict=True))
        if re.fullmatch(shape, first) and text.str.contains(f"^{shape}$").all():
            parsed = text.str.to_datetime(spelling, time_unit="us", strict=False, cache=False)
            return parsed if parsed.null_count() == text.null_count() else None
    return None


def _field(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False).fill_null(0)


def _day() -> pl.Expr:
    written = pl.format("{}-{}-{}", "year", "month", pl.col("day").fill_null("1"))
    return written.str.to_date("%Y-%m-%d", strict=False)


def _seconds_into_day() -> pl.Expr:
    half = pl.col("half").str.to_lowercase()
    on_the_dial = _field("hour") % 12
    hour = pl.when(half == "pm").then(on_the_dial + 12).when(half == "am").then(on_the_dial).otherwise(_field("hour"))
    minute, second = _field("minute"), _field("second")
    possible = (hour <= 24) & (minute < 60) & (second <= 60)
    return pl.when(possible).then(hour * 3600 + minute * 60 + second)


def _fraction() -> pl.Expr:
    digits = pl.col("fraction").fill_null("").str.head(_FRACTION_DIGITS)
    return digits.str.pad_end(_FRACTION_DIGITS, "0").cast(pl.Int64)


def _offset_seconds() -> pl.Expr:
    size = _field("hours") * 3600 + _field("minutes") * 60
    return pl.when(pl.col("sign") == "-").then(-size).when(pl.col("zone").is_not_null()).then(size)
