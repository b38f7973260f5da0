"""How a column is cut into slices: by value or, above 50 values, into ranges, periods or the commonest and the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import exact, quoted, shell_word
from cutline.datasets.periods import DAY, PERIODS, By, Periods, fitting_period
from cutline.ranking.sorting import Array
from cutline.tables.names import name_of
from cutline.tables.numbers import NumberReader, is_missing
from cutline.tables.stamps import Ambiguous, Stamps, stamps_in, why_no_date
from cutline.tables.where import sql_text, trimmed
from cutline.tables.where.moments import ORDERS

MAX_SLICES = 50
MISSING_SLICE = "(missing)"
OTHER_SLICE = "(other)"
NOT_A_DATE_SLICE = "(not a date)"

_RANGES = 10
_WORDS_FOR_A_TIME = frozenset({"ts", "time", "timestamp", "date", "datetime", "dt", "at", "epoch", "created", "day"})
_VERSION = r"^[1-9]?\d(\.[1-9]?\d){2}$"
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
        if code == self.other_code:
            return f"{as_text} NOT IN ({', '.join(map(literal, self.values))})"
        return f"{as_text} = {literal(self.values[code])}"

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


class WhichOrder(CutlineError):
    """A column's dates could be in several orders. `answers` has the --by for each."""

    def __init__(self, by: By, doubt: Ambiguous) -> None:
        asked = by.column + (f":{by.period.name}" if by.period else "")
        self.answers = {order: f"{asked}:{order}" for order in doubt.orders}
        first, *others = (f"the {ORDERS[order]}" for order in doubt.orders)
        self.ask = f"In {quoted(by.column)}, does {quoted(doubt.example)} have {first} first, or {' or '.join(others)}?"
        ways = " or ".join(f"--by {shell_word(answer)}" for answer in self.answers.values())
        super().__init__(f"{self.ask} Pass {ways}.")


class NoDates(CutlineError):
    """A period was named for a column that has none."""

    def __init__(self, by: By, values: pl.Series) -> None:
        text = trimmed(values)
        example = text.filter(~is_missing(text)).first()
        super().__init__(f"Column {quoted(by.column)} holds values such as {quoted(example)}, {why_no_date(example)}")


def plan_for(by: By, pieces: Iterable[pl.Series]) -> Slicing | Periods:
    """From a column's values, of which a named period reads only enough to tell how they are spelled."""
    if by.period is None:
        return plan_slices(tally(pieces), by)
    # A filter can leave only rows with no time, as when the app narrows to them.
    filled = (piece for piece in pieces if _holds_a_value(piece))
    if (first := next(filled, None)) is None:
        return Periods(by.period, Stamps())
    if (stamps := _stamps(by, chain([first], filled))) is None:
        raise NoDates(by, first)
    return Periods(by.period, stamps)


def _holds_a_value(piece: pl.Series) -> bool:
    present = piece.drop_nulls()
    return not present.is_empty() and (present.dtype != pl.String or not is_missing(trimmed(present)).all())


def _stamps(by: By, pieces: Iterable[pl.Series]) -> Stamps | None:
    try:
        return stamps_in(pieces, by.order)
    except Ambiguous as doubt:
        raise WhichOrder(by, doubt) from None


def plan_slices(found: Tally, by: By) -> Slicing | Periods:
    """The finest slicing that gives at most about `MAX_SLICES`."""
    present = found.drawn.filter(~is_missing(found.drawn))
    if len(found.commonest) <= MAX_SLICES:
        return _few_dates(by, pl.concat([present, found.commonest])) or _by_value(_in_natural_order(found.commonest))
    return _by_period(by, present) or _by_range(present) or _by_value(found.commonest.head(MAX_SLICES - 1))


def name_of_slice(slicing: Slicing | Periods, code: int) -> str:
    if isinstance(slicing, Slicing):
        return slicing.names[code]
    extras = {slicing.other_code: NOT_A_DATE_SLICE, slicing.missing_code: MISSING_SLICE}
    return extras.get(code) or slicing.period.title(code)


def _in_natural_order(values: pl.Series) -> pl.Series:
    numbers, unread = NumberReader().read(values)
    return values.sort() if len(unread) else values.gather(numbers.argsort())


def _by_value(values: pl.Series) -> Slicing:
    names = tuple(values)
    extras = [f"{name}*" if name in names else name for name in (OTHER_SLICE, MISSING_SLICE)]
    return Slicing((*names, *extras), values=names)


def _few_dates(by: By, values: pl.Series) -> Periods | None:
    """Dates that follow each other closely are days. Others keep their own names, if those sort in order of time."""
    if by.order is None and values.str.contains(_VERSION).all() and not name_of(by.column).has(_WORDS_FOR_A_TIME):
        return None
    if (found := _by_period(by, values)) is None:
        return None
    seconds = found.stamps.seconds(values).values
    if found.period.name in ("hour", "day") and not np.nansum(seconds % DAY):
        return Periods(PERIODS["day"], found.stamps)
    return found if found.stamps.order else None


def _by_period(by: By, present: pl.Series) -> Periods | None:
    stamps = _stamps(by, [present])
    if stamps is None:
        return None
    # Ids and amounts can be as large as Unix stamps.
    if (stamps.unix_unit or stamps.is_digits) and not name_of(by.column).has(_WORDS_FOR_A_TIME):
        return None
    seconds, unread = stamps.seconds(present)
    return None if unread.mean() > 1 / 2 else Periods(fitting_period(seconds, MAX_SLICES), stamps)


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
