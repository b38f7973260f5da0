"""Slices that are hours, days, weeks, months, quarters or years, in UTC."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import listed, quoted
from cutline.evaluation import PlaceInTime
from cutline.ranking.sorting import Array
from cutline.tables.stamps import UNIX_SECONDS, Stamps
from cutline.tables.table import Table
from cutline.tables.where.moments import ORDERS, YEAR_FIRST

MAX_PERIODS = 2_000
MOST_UNREAD = 0.2
"""The share of rows that may hold something other than a date."""

_EPOCH = datetime(1970, 1, 1)
_HOUR = 3600
DAY = 24 * _HOUR
_MONTHS_IN_A_YEAR = 12
KNOWN_SECONDS = (-3.06e10, 2.2e11)
"""From the year 1000 to 9000. Databases put the years 1 and 9999 where there is no date."""


@dataclass(frozen=True)
class Period:
    """A length of time. Its instances are numbered from 1970, so that the next one is always one more."""

    name: str
    spelling: str
    seconds: int = 0
    months: int = 0
    """Its length is one or the other."""
    lead: int = 0
    """By how many seconds number 0 starts before 1970 does, on a Thursday."""

    def numbers(self, seconds: Array) -> Array:
        whole = np.floor(seconds).astype(np.int64)
        if self.seconds:
            return (whole + self.lead) // self.seconds
        # Looking each day up is far quicker than a calendar's arithmetic on every row.
        days = whole // DAY
        first, last = (days.min(), days.max()) if len(days) else (0, 0)
        months = np.arange(first, last + 1).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
        numbers: Array = (months // self.months)[days - first]
        return numbers

    def start(self, number: int) -> datetime:
        if self.seconds:
            return _EPOCH + timedelta(seconds=number * self.seconds - self.lead)
        years, month = divmod(number * self.months, _MONTHS_IN_A_YEAR)
        return datetime(_EPOCH.year + years, month + 1, 1)

    def start_in_seconds(self, number: int) -> int:
        return int((self.start(number) - _EPOCH).total_seconds())

    def title(self, number: int) -> str:
        start = self.start(number)
        return self.spelling.format(start, quarter=(start.month + 2) // 3)


PERIODS = {
    period.name: period
    for period in (
        Period("hour", "{:%Y-%m-%dT%H}", seconds=_HOUR),
        Period("day", "{:%Y-%m-%d}", seconds=DAY),
        Period("week", "{:%Y-%m-%d}", seconds=7 * DAY, lead=3 * DAY),
        Period("month", "{:%Y-%m}", months=1),
        Period("quarter", "{:%Y}-Q{quarter}", months=3),
        Period("year", "{:%Y}", months=_MONTHS_IN_A_YEAR),
    )
}


class By(NamedTuple):
    """What --by says: COLUMN, COLUMN:week or COLUMN:week:dmy."""

    column: str
    period: Period | None = None
    order: str | None = None


def parse_by(table: Table, text: str) -> By:
    """A column whose own name has a colon in it wins."""
    name, period, order = text, None, None
    while table.match(name) is None and ":" in name:
        start, _, word = name.rpartition(":")
        word = word.strip().casefold()
        if word in ORDERS:
            order = word
        elif word.removesuffix("s") in PERIODS:
            period = PERIODS[word.removesuffix("s")]
        elif table.match(start) is not None:
            raise CutlineError(f"In --by {quoted(text)}, the period must be {listed(PERIODS, 'or')}.")
        else:
            break
        name = start
    return By(table.find(name, "--by"), period, order)


@dataclass(frozen=True)
class Periods:
    """A slice's code is its period's number. Two more come after every period."""

    period: Period
    stamps: Stamps
    other_code = 1 << 40
    missing_code = other_code + 1

    def codes(self, column: pl.Series) -> Array:
        seconds, unread = self.stamps.seconds(column)
        earliest, latest = KNOWN_SECONDS
        known = (seconds > earliest) & (seconds < latest)
        if known.all():
            return self.period.numbers(seconds)
        codes = np.where(unread, self.other_code, self.missing_code)
        codes[known] = self.period.numbers(seconds[known])
        return codes

    def place(self, code: int) -> PlaceInTime | None:
        return PlaceInTime(self.period.name, code, self.stamps.has_a_zone) if code < self.other_code else None

    def condition(self, code: int, column: str, is_stored: bool) -> str:
        """A --where for a file's rows in one slice, which a value that is no date does not stop.

        `is_stored` says that the column has a type for dates, and so holds nothing else.
        """
        time = column if is_stored else self._as_time(column)
        if code == self.missing_code and self.stamps.unix_unit:
            return f"{column} IS NULL"
        if code == self.missing_code:
            earliest, latest = (_literal(_EPOCH + timedelta(seconds=each)) for each in KNOWN_SECONDS)
            return f"({column} IS NULL OR {time} <= {earliest} OR {time} >= {latest})"
        if code != self.other_code:
            return f"{time} >= {self._start(code)} AND {time} < {self._start(code + 1)}"
        unread = f"{time} IS NULL"
        if unit := self.stamps.unix_unit:
            first, last = (int(each) * unit for each in UNIX_SECONDS)
            unread = f"({unread} OR {time} < {first} OR {time} >= {last})"
        return f"{column} IS NOT NULL AND {unread}"

    def _as_time(self, column: str) -> str:
        if self.stamps.unix_unit:
            return f"try_number({column})"
        order = YEAR_FIRST if self.stamps.is_digits else self.stamps.order
        return f"try_timestamp({order}({column}))" if order else f"try_timestamp({column})"

    def _start(self, number: int) -> str:
        if self.stamps.unix_unit is not None:
            return str(self.period.start_in_seconds(number) * self.stamps.unix_unit)
        return _literal(self.period.start(number))


def _literal(moment: datetime) -> str:
    return f"'{moment:%Y-%m-%d %H:%M}Z'"


def check_period_count(by: By, count: int) -> None:
    if count > MAX_PERIODS:
        raise CutlineError(
            f"{quoted(by.column)} spans more than {MAX_PERIODS:,} periods. Name a longer one, or filter."
        )


def fitting_period(seconds: Array, most: int) -> Period:
    """The shortest of which these times take no more than `most`, or else years."""
    known = seconds[np.isfinite(seconds)].clip(*KNOWN_SECONDS)
    # A few stray dates should not make every period longer.
    ends = np.quantile(known, [0.001, 0.999]) if len(known) else np.zeros(2)
    for period in PERIODS.values():
        first, last = period.numbers(ends)
        if last - first < most:
            return period
    return period
