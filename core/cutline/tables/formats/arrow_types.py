"""Arrow types that Polars can hold but not compare or print, as values that it can."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import polars as pl

_OFFSET = re.compile(r"([-+])(\d\d):?(\d\d)")
_UUID_BYTES = 16
_UUID_GROUPS = r"^(.{8})(.{4})(.{4})(.{4})"

_EPOCH_YEAR = 1970
_QUARTERS = 4
_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
_END_OF_WEEK_ZERO = np.datetime64("1969-12-28")
_NUMPY_UNITS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "T": "m", "s": "s", "S": "s"}


def plain(values: pl.Series) -> pl.Series:
    """Periods, intervals, UUIDs and times at a fixed offset become the text that a CSV would hold."""
    dtype = values.dtype
    if isinstance(dtype, pl.BaseExtension):
        return _from_extension(values, dtype)
    if isinstance(dtype, pl.Datetime) and (offset := _OFFSET.fullmatch(dtype.time_zone or "")):
        return _at_offset(values, offset)
    if isinstance(dtype, pl.Struct) and dtype.fields:
        return pl.DataFrame([plain(field).alias(field.name) for field in values.struct.unnest()]).to_struct()
    if dtype == pl.Binary:
        return _from_bytes(values)
    return values


def _from_extension(values: pl.Series, dtype: pl.BaseExtension) -> pl.Series:
    stored = plain(values.ext.storage())
    match dtype.ext_name():
        case "pandas.period":
            frequency = _detail(dtype, "freq")
            return _each_as_text(stored, lambda ordinal: _period(ordinal, frequency))
        case "pandas.interval":
            return _intervals(stored, _detail(dtype, "closed"))
        case "arrow.bool8":
            return stored.cast(pl.Boolean)
    return stored


def _detail(dtype: pl.BaseExtension, key: str) -> str:
    found = re.search(rf'"{key}":\s*"([^"]*)"', dtype.ext_metadata() or "")
    return found[1] if found else ""


def _each_as_text(ordinals: pl.Series, spell: Callable[[int], str]) -> pl.Series:
    spellings = {ordinal: spell(ordinal) for ordinal in ordinals.drop_nulls().unique()}
    return ordinals.replace_strict(spellings, default=None, return_dtype=pl.String)


def _period(ordinal: int, frequency: str) -> str:
    """pandas counts periods from 1970."""
    unit, _, anchor = frequency.lstrip("0123456789").partition("-")
    if unit == "Q":
        years, quarter = divmod(ordinal, _QUARTERS)
        return f"{_EPOCH_YEAR + years}Q{quarter + 1}"
    if unit == "W" and anchor in _WEEKDAYS:
        week = len(_WEEKDAYS)
        end = _END_OF_WEEK_ZERO + np.timedelta64(week * ordinal + _WEEKDAYS.index(anchor), "D")
        return f"{end - np.timedelta64(week - 1, 'D')}/{end}"
    if unit not in _NUMPY_UNITS:
        return str(ordinal)
    start = np.array(ordinal, f"datetime64[{_NUMPY_UNITS[unit]}]")
    if _NUMPY_UNITS[unit] == "h":
        return f"{start}:00"
    return str(start)


def _intervals(ends: pl.Series, closed: str) -> pl.Series:
    opening = "[" if closed in ("left", "both") else "("
    closing = "]" if closed in ("right", "both") else ")"
    text = pl.format(opening + "{}, {}" + closing, pl.first(), pl.last())
    return ends.struct.unnest().select(text).to_series()


def _at_offset(times: pl.Series, offset: re.Match[str]) -> pl.Series:
    sign, hours, minutes = offset.groups()
    in_utc = times.dt.convert_time_zone("UTC")
    on_the_clock = in_utc.dt.offset_by(f"{sign.strip('+')}{hours}h{minutes}m")
    return on_the_clock.dt.to_string(f"%Y-%m-%d %H:%M:%S%.f{sign}{hours}:{minutes}")


def _from_bytes(values: pl.Series) -> pl.Series:
    """Older writers store text as bytes, and Polars forgets that a column holds UUIDs."""
    with suppress(pl.exceptions.PolarsError):
        return values.cast(pl.String)
    if (values.bin.size() == _UUID_BYTES).all():
        return values.bin.encode("hex").str.replace(_UUID_GROUPS, "$1-$2-$3-$4-")
    return values
