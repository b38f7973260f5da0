"""What a part of a condition comes to, and the ways in which that can be read."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.tables.batch import Batch
from cutline.tables.numbers import NumberReader, as_text, is_missing, why_unread
from cutline.tables.table import Table
from cutline.tables.where import moments
from cutline.tables.where.moments import Moments
from cutline.tables.where.tree import EXACT_IN_A_FLOAT, Misfit

FITS_128_BITS = 1e38
_TRUTHS = {"true": True, "false": False}
_ANY_DAY = "1970-01-01 "


class Kind(Enum):
    TEXT = "text"
    NUMBER = "a number"
    BOOLEAN = "true or false"
    MOMENT = "a date"
    TIME = "a time of day"
    DURATION = "a duration"
    NOTHING = "missing"


def trimmed(values: pl.Series) -> pl.Series:
    """Text without padding, and null where that leaves nothing."""
    return as_text(values).str.strip_chars().replace("", None)


def _stored_kind(dtype: pl.DataType) -> Kind:
    if dtype.is_numeric():
        return Kind.NUMBER
    if dtype in (pl.Date, pl.Datetime):
        return Kind.MOMENT
    others = {pl.Boolean: Kind.BOOLEAN, pl.Time: Kind.TIME, pl.Duration: Kind.DURATION, pl.Null: Kind.NOTHING}
    return next((kind for stored, kind in others.items() if dtype == stored), Kind.TEXT)


def _apparent_kind(text: pl.Series) -> Kind:
    """What most of some text spells."""
    present = text.filter(~is_missing(text))
    if present.is_empty():
        return Kind.NOTHING
    if present.str.to_lowercase().is_in(list(_TRUTHS)).all():
        return Kind.BOOLEAN
    half = len(present) / 2
    if present.str.contains(moments.STARTS_WITH_A_MONTH).sum() > half:
        return Kind.MOMENT
    if present.str.contains(moments.TIME_OF_DAY).sum() > half:
        return Kind.TIME
    if len(NumberReader().read(present).unread) < half:
        return Kind.NUMBER
    return Kind.TEXT


class Origin:
    """A column, judged once by the table's first rows, so that every batch reads it alike."""

    def __init__(self, table: Table, column: str) -> None:
        self.table = table
        self.column = column
        self.reader = NumberReader()
        values = table.head[column]
        is_text = _stored_kind(values.dtype) is Kind.TEXT
        self.head = Value(trimmed(values) if is_text else values)


@dataclass(frozen=True)
class Numbers:
    floats: pl.Series
    whole: pl.Series | None = None
    """Those that are whole, exactly. None if the floats lose nothing."""

    @property
    def exact(self) -> pl.Series:
        """Null where a number is not whole."""
        if self.whole is not None:
            return self.whole
        return self.floats.cast(pl.Int128, strict=False).set(self.floats != self.floats.floor(), None)

    @property
    def wide(self) -> pl.Series:
        """By way of text, so that a narrow 0.7 becomes 0.7 and not 0.699999988."""
        if self.floats.dtype == pl.Float64:
            return self.floats
        return self.floats.cast(pl.String).cast(pl.Float64)


@dataclass(frozen=True, eq=False)
class Value:
    """One value for each row of a batch or, for a constant, just the one."""

    series: pl.Series
    origin: Origin | None = None
    batch: Batch | None = None
    constant: bool = False
    computed: Numbers | None = None
    """Numbers that are known more exactly than `series` holds them."""

    @classmethod
    def of_numbers(cls, numbers: Numbers, constant: bool = False) -> "Value":
        return cls(numbers.floats, constant=constant, computed=numbers)

    @cached_property
    def kind(self) -> Kind:
        """As it is stored."""
        return _stored_kind(self.series.dtype)

    @cached_property
    def looks(self) -> Kind:
        """As it is stored or, for text, as it is spelled."""
        if self.kind is not Kind.TEXT:
            return self.kind
        if self.origin and self.origin.head.looks is not Kind.NOTHING:
            return self.origin.head.looks
        return _apparent_kind(self.text)

    @property
    def described(self) -> str:
        if self.origin:
            return f"column {quoted(self.origin.column)}"
        return quoted(self.text[0]) if self.constant else "a result"

    @cached_property
    def text(self) -> pl.Series:
        if self.computed:
            return as_text(self.computed.exact).fill_null(as_text(self.series))
        if self.series.dtype.is_float():
            return as_text(self.series.fill_nan(None))
        return trimmed(self.series) if self.origin else as_text(self.series)

    @cached_property
    def missing(self) -> pl.Series:
        """Among words, None is a word. So is NA in a column that leaves its missing cells empty."""
        if self.kind is Kind.NUMBER:
            return self.numbers.floats.is_null()
        if self.kind is not Kind.TEXT or self.origin is None:
            return self.series.is_null()
        if self.looks is not Kind.TEXT:
            return is_missing(self.text)
        if self.origin.head.series.has_nulls():
            return self.text.is_null()
        return is_missing(self.text) & self.text.str.to_lowercase().ne_missing("none")

    @cached_property
    def words(self) -> pl.Series | None:
        """Which values can equal no number and no date, as "unknown" cannot. None if there are none."""
        if self.kind is not Kind.TEXT or self.constant or self.looks in (Kind.TEXT, Kind.BOOLEAN):
            return None
        if self.looks is Kind.NUMBER and not as_text(self.series).cast(pl.Float64, strict=False).has_nulls():
            return None
        digitless = ~self.text.str.contains(r"(?i)\d|^[-+]?inf")
        if not digitless.any():
            return None
        return digitless.fill_null(False) & ~is_missing(self.text)

    @cached_property
    def without_words(self) -> "Value":
        if self.words is None:
            return self
        return Value(self.text.set(self.words, None), self.origin, self.batch)

    @cached_property
    def numbers(self) -> Numbers:
        if self.computed:
            return self.computed
        if self.looks is Kind.BOOLEAN:
            return Numbers(self.truth.cast(pl.Float64))
        self._require(Kind.NUMBER)
        reader = self.origin.reader if self.origin else NumberReader()
        found, unread = reader.read(self.series)
        if len(unread):
            position = int(unread[0])
            raise self._bad_cell(position, why_unread(self.series[position]))
        # Polars holds NaN to be greater than every number.
        floats = pl.Series(found).fill_nan(None)
        if self.series.dtype.is_float() or not (np.abs(found) >= EXACT_IN_A_FLOAT).any():
            return Numbers(floats)
        digits = self.text.str.replace(r"\.0*$", "")
        return Numbers(floats, digits.cast(pl.Int128, strict=False))

    @cached_property
    def truth(self) -> pl.Series:
        """True and false may be stored, spelled, or be a column's 1 and 0."""
        if self.kind in (Kind.BOOLEAN, Kind.NOTHING):
            return self.series.cast(pl.Boolean)
        if self.origin and self.looks is Kind.NUMBER and self.numbers.floats.is_in([0.0, 1.0]).all():
            return self.numbers.floats == 1
        if self.looks not in (Kind.BOOLEAN, Kind.NOTHING):
            raise Misfit(f"It needs true or false, and has {self.described}. Compare that with something.")
        truth = self.text.str.to_lowercase().replace_strict(_TRUTHS, default=None, return_dtype=pl.Boolean)
        self._check_read(truth, "which is neither true nor false.")
        return truth

    @cached_property
    def moments(self) -> Moments:
        if self.kind is Kind.MOMENT:
            return moments.stored_moments(self.series)
        self._require(Kind.MOMENT)
        text = self.text
        if self.constant:
            text = text.str.strip_chars().str.replace(r"^(\d{4})$", "${1}-01")
        found = moments.written_moments(text)
        self._check_read(found.clock, f"which --where cannot read as a date. {moments.ADVICE}")
        return found

    @cached_property
    def times(self) -> pl.Series:
        """Nanoseconds since midnight."""
        self._require(Kind.TIME)
        found = moments.written_moments(_ANY_DAY + self.text).clock
        self._check_read(found, "which --where cannot read as a time of day.")
        return found

    def _require(self, kind: Kind) -> None:
        if self.kind not in (kind, Kind.TEXT, Kind.NOTHING):
            raise Misfit(f"It needs {kind.value}, and {self.described} is {self.kind.value}.")

    def _check_read(self, read: pl.Series, problem: str) -> None:
        if read.null_count() > self.text.null_count():
            unread = (read.is_null() & ~is_missing(self.text)).arg_true()
            if len(unread):
                raise self._bad_cell(unread[0], problem)

    def _bad_cell(self, position: int, problem: str) -> CutlineError | Misfit:
        value = self.series[position]
        if self.origin is None or self.batch is None:
            return Misfit(f"It has {quoted(value)}, {problem}")
        return self.origin.table.error(self.batch.places[position], self.origin.column, value, problem)
