"""A column of times as seconds since 1970 in UTC: dates as stored or written, or Unix stamps."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.ranking.sorting import Array
from cutline.tables.date_order import OrderEvidence
from cutline.tables.numbers import NumberReader, is_missing
from cutline.tables.where import moments, trimmed

_UNIX_UNITS = (1, 10**3, 10**6, 10**9)
UNIX_SECONDS = _EARLIEST_UNIX, _LATEST_UNIX = 1e8, 1e11
"""In seconds, from 1973 to the year 5138. Each finer unit's range starts where the last one's ends."""
_NANOSECONDS = 10**9
_ZONE_BY_NAME = r"\d:\d\d(\.\d+)?( ?[AP]M)? (?!UTC|GMT)([A-Z]{3,5}|\w+/\w+)$"
_EXCEL_SERIAL = r"[2-5]\d{4}(\.\d+)?"
"""Days since 1900, from 1954 to 2064."""


class Seconds(NamedTuple):
    values: Array
    """Floats, which are NaN where a value is missing or unread."""
    unread: Array
    """Whether each value is there, and is no time."""


@dataclass(frozen=True)
class Stamps:
    """How one column spells its times."""

    unix_unit: int | None = None
    """How many make a second, if they are Unix stamps."""
    order: str | None = None
    """One of `moments.ORDERS`, if they do not start with a year of four digits."""
    is_digits: bool = False
    """As 20260302 is."""
    has_a_zone: bool = False

    def seconds(self, values: pl.Series) -> Seconds:
        if (
            values.dtype == pl.String
            and (parsed := moments.in_a_common_format(values, self.order, zoned=True)) is not None
        ):
            values = parsed
        if values.dtype in (pl.Date, pl.Datetime):
            seconds = values.dt.epoch("s").cast(pl.Float64).to_numpy()
            return Seconds(seconds, np.zeros(len(values), bool))
        if self.unix_unit is not None:
            return self._of_numbers(values, self.unix_unit)
        return self._of_text(trimmed(values))

    def _of_numbers(self, values: pl.Series, unit: int) -> Seconds:
        numbers, positions = NumberReader().read(values)
        seconds = numbers.astype(np.float64) / unit
        unread = (seconds < _EARLIEST_UNIX) | (seconds >= _LATEST_UNIX)
        unread[positions] = True
        return Seconds(np.where(unread, np.nan, seconds), unread)

    def _of_text(self, text: pl.Series) -> Seconds:
        spelled = text.str.replace(moments.DIGITS_OF_A_DATE, "$1-$2-$3") if self.is_digits else text
        if self.order is not None:
            spelled = moments.with_year_first(spelled, self.order)
        seconds = (moments.written_moments(spelled).utc // pl.Series([_NANOSECONDS], dtype=pl.Int128)).cast(pl.Float64)
        unread = seconds.is_null().to_numpy().copy()
        unread[unread] = ~is_missing(text.filter(unread)).to_numpy()
        return Seconds(seconds.to_numpy(), unread)


def why_no_date(value: object) -> str:
    """The end of a sentence about a value that could not be read: the cause, and the way out."""
    text = str(value).strip()
    if re.search(_ZONE_BY_NAME, text):
        return "whose time zone is a name, which cutline does not read. Write an offset such as -05:00, or no zone."
    if re.fullmatch(_EXCEL_SERIAL, text):
        return "which may be an Excel serial number. If so, format the column as dates in Excel, and save it again."
    return "which cutline cannot read as a date. Write every date like 2026-03-02 14:05:00, or as a Unix stamp."


class Ambiguous(Exception):
    """The dates could be in any of several orders."""

    def __init__(self, example: str, orders: list[str]) -> None:
        self.example = example
        self.orders = orders


def stamps_in(pieces: Iterable[pl.Series], order: str | None = None) -> Stamps | None:
    """How a column spells its times, or None if it holds none. It reads on only as far as it must."""
    filled = _without_gaps(pieces)
    if (first := next(filled, None)) is None:
        return None
    if first.dtype != pl.String:
        return Stamps(has_a_zone=getattr(first.dtype, "time_zone", None) is not None)
    if _mostly(first, moments.YEAR_LAST):
        order = order or _order_shown_by(chain([first], filled))
        found = Stamps(order=order) if order else None
    else:
        found = _with_the_year_first(first)
    return replace(found, has_a_zone=first.str.contains(moments.ENDS_WITH_A_ZONE).any()) if found else None


def _without_gaps(pieces: Iterable[pl.Series]) -> Iterator[pl.Series]:
    """Stored dates as they are, and anything else as text."""
    for piece in pieces:
        if piece.dtype in (pl.Date, pl.Datetime):
            yield piece
            continue
        text = trimmed(piece)
        if len(text := text.filter(~is_missing(text))):
            yield text


def _order_shown_by(pieces: Iterable[pl.Series]) -> str | None:
    evidence = OrderEvidence()
    for piece in pieces:
        evidence.add(trimmed(piece))
        if len(evidence.orders(is_complete=False)) == 1:
            break
    orders = evidence.orders(is_complete=True)
    if len(orders) > 1:
        raise Ambiguous(evidence.example, orders)
    return orders[0] if orders else None


def _mostly(text: pl.Series, pattern: str) -> bool:
    return bool(text.str.contains(pattern).sum() > len(text) / 2)


def _with_the_year_first(text: pl.Series) -> Stamps | None:
    if _mostly(text, moments.STARTS_WITH_A_MONTH):
        return Stamps()
    if _mostly(text, moments.DIGITS_OF_A_DATE):
        return Stamps(is_digits=True)
    numbers = NumberReader().read(text).floats
    typical = np.median(np.nan_to_num(numbers))
    return next((Stamps(unit) for unit in _UNIX_UNITS if _EARLIEST_UNIX <= typical / unit < _LATEST_UNIX), None)
