"""How a column is cut into slices: by value or, above 50 values, into ranges, periods or the commonest and the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from cutline.base.text import exact
from cutline.ranking.sorting import Array
from cutline.tables.numbers import NumberReader, is_missing
from cutline.tables.where import sql_text, trimmed

MAX_SLICES = 50
MISSING_SLICE = "(missing)"
OTHER_SLICE = "(other)"

_RANGES = 10
_ISO_DATE = r"^\d{4}-\d\d-\d\d"
_PERIOD_LENGTHS = (len("2026-03-02"), len("2026-03"), len("2026"))
_COMMONEST_TRACKED = 20_000
_DRAWN_FROM_A_BATCH = 4000


@dataclass(frozen=True)
class Slicing:
    """A slice's code is its index in `names`, whose last two are the rest and the missing."""

    names: tuple[str, ...]
    values: tuple[str, ...] = ()
    """The value of each slice, where slices are not ranges."""
    edges: tuple[float, ...] = ()
    """The numbers between the slices, where they are."""
    prefix: int = 0
    """If not 0, values are cut to this many characters first."""

    @property
    def other_code(self) -> int:
        return len(self.names) - 2

    @property
    def missing_code(self) -> int:
        return len(self.names) - 1

    def codes(self, column: pl.Series) -> Array:
        """The slice of each row."""
        return self._codes_by_range(column) if self.edges else self._codes_by_value(column)

    def _codes_by_range(self, column: pl.Series) -> Array:
        numbers, unread = NumberReader().read(column)
        edges = np.array(self.edges, numbers.dtype)
        codes = edges.searchsorted(numbers, "right").astype(np.uint8)
        codes[np.isnan(numbers)] = self.missing_code
        codes[unread] = self.other_code
        return codes

    def _codes_by_value(self, column: pl.Series) -> Array:
        if column.dtype.is_nested():
            column = trimmed(column)
        # Only the distinct values are turned into text, which is the slow part.
        distinct = column.unique()
        text = _slice_text(distinct)
        if self.prefix:
            text = text.str.head(self.prefix)
        code_of = {value: code for code, value in enumerate(self.values)}
        codes = text.replace_strict(code_of, default=self.other_code, return_dtype=pl.UInt8)
        codes = codes.set(text.is_null(), self.missing_code)
        return column.replace_strict(distinct, codes).fill_null(self.missing_code).to_numpy()

    def condition(self, code: int, column: str, as_text: str, literal: Callable[[str], str] = sql_text) -> str:
        """SQL for a slice's rows, given SQL for the column, for its text, and for a literal."""
        if self.edges:
            return self._range_condition(code, column)
        if code == self.missing_code:
            return f"{as_text} IS NULL"
        subject = f"LEFT({as_text}, {self.prefix})" if self.prefix else as_text
        if code == self.other_code:
            return f"{subject} NOT IN ({', '.join(map(literal, self.values))})"
        return f"{subject} = {literal(self.values[code])}"

    def _range_condition(self, code: int, column: str) -> str:
        if code == self.missing_code:
            return f"{column} IS NULL"
        if code == self.other_code:
            return "FALSE"
        limits = []
        if code > 0:
            limits.append(f"{column} >= {exact(self.edges[code - 1])}")
        if code < len(self.edges):
            limits.append(f"{column} < {exact(self.edges[code])}")
        return " AND ".join(limits)


@dataclass(frozen=True)
class Tally:
    """What a column holds, as text."""

    commonest: pl.Series
    """Its distinct values, the commonest first. Rare ones may be missing."""
    drawn: pl.Series
    """Values from rows spread evenly through it."""


def _slice_text(values: pl.Series) -> pl.Series:
    if values.dtype.is_float():
        values = values.fill_nan(None)
    return trimmed(values)


def tally(pieces: Iterable[pl.Series]) -> Tally:
    """Look through a column, piece by piece, in memory that does not grow with its distinct values."""
    counts = pl.DataFrame(schema={"value": pl.String, "count": pl.Int64})
    draws = [pl.Series("value", [], pl.String)]
    for piece in pieces:
        drawn = _slice_text(piece.gather_every(1 + len(piece) // _DRAWN_FROM_A_BATCH))
        draws.append(drawn)
        # Where nearly every value differs, the draw tells as much as a count.
        mostly_distinct = drawn.n_unique() > _DRAWN_FROM_A_BATCH // 2
        found = _counts(drawn if mostly_distinct else piece)
        counts = pl.concat([counts, found]).drop_nulls().group_by("value").sum()
        counts = counts.sort("count", "value", descending=[True, False]).head(_COMMONEST_TRACKED)
    return Tally(counts["value"], pl.concat(draws).drop_nulls())


def _counts(values: pl.Series) -> pl.DataFrame:
    if values.dtype.is_nested():
        values = _slice_text(values)
    found = values.value_counts()
    return pl.DataFrame({"value": _slice_text(found["value"]), "count": found["count"].cast(pl.Int64)})


def plan_slices(found: Tally) -> Slicing:
    """The finest slicing that gives at most `MAX_SLICES`."""
    if len(found.commonest) <= MAX_SLICES:
        return _by_value(_in_natural_order(found.commonest))
    present = found.drawn.filter(~is_missing(found.drawn))
    slicing = _by_period(found.commonest, present) or _by_range(present)
    return slicing or _by_value(found.commonest.head(MAX_SLICES - 1))


def _in_natural_order(values: pl.Series) -> pl.Series:
    numbers, unread = NumberReader().read(values)
    return values.sort() if len(unread) else values.gather(numbers.argsort())


def _by_value(values: pl.Series, prefix: int = 0) -> Slicing:
    names = tuple(values)
    extras = [f"{name}*" if name in names else name for name in (OTHER_SLICE, MISSING_SLICE)]
    return Slicing((*names, *extras), values=names, prefix=prefix)


def _by_period(commonest: pl.Series, present: pl.Series) -> Slicing | None:
    if not len(present) or not present.str.contains(_ISO_DATE).all():
        return None
    for length in _PERIOD_LENGTHS:
        periods = pl.concat([commonest, present]).str.head(length).unique().sort()
        if len(periods) <= MAX_SLICES:
            return _by_value(periods, prefix=length)
    return None


def _by_range(present: pl.Series) -> Slicing | None:
    numbers, unread = NumberReader().read(present)
    ordered = np.sort(numbers[np.isfinite(numbers)])
    if len(unread) or not len(ordered):
        return None
    edges = sorted(set(_round_quantiles(ordered)))
    inner = [f"{exact(low)} to < {exact(high)}" for low, high in pairwise(edges)]
    names = (f"< {exact(edges[0])}", *inner, f">= {exact(edges[-1])}", OTHER_SLICE, MISSING_SLICE)
    return Slicing(names, edges=tuple(edges))


def _round_quantiles(ordered: Array) -> list[float]:
    """Quantiles with as few digits as leave them apart, and move none of them past more than 1% of the rows."""
    quantiles = ordered[np.arange(1, _RANGES) * len(ordered) // _RANGES]
    for digits in range(2, 17):
        rounded = [float(f"{quantile:.{digits}g}") for quantile in quantiles]
        apart = len(set(rounded)) == len(set(quantiles))
        rows_passed = abs(ordered.searchsorted(rounded) - ordered.searchsorted(quantiles))
        if apart and rows_passed.max() <= len(ordered) / 100:
            return rounded
    return [float(quantile) for quantile in quantiles]
