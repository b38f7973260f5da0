"""How a column is cut into slices: by value or, above 50 values, into bands, periods or the commonest and the rest."""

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
MISSING_SLICE, OTHER_SLICE = "(missing)", "(other)"
_TRACKED = 20_000
_BANDS = 10
_PERIODS = {"day": 10, "month": 7, "year": 4}  # The length of an ISO date cut to each.


@dataclass(frozen=True)
class Slicing:
    """Slices are numbered as in `names`, whose last two are the rest and the missing."""

    names: tuple[str, ...]
    values: tuple[str, ...] = ()
    edges: tuple[float, ...] = ()
    prefix: int = 0
    """If not 0, values are cut to this many characters first."""

    def codes(self, column: pl.Series) -> Array:
        other, missing = len(self.names) - 2, len(self.names) - 1
        if self.edges:
            numbers, unread = NumberReader().read(column)
            codes = np.array(self.edges, numbers.dtype).searchsorted(numbers, "right").astype(np.uint8)
            codes[np.isnan(numbers)] = missing
            codes[unread] = other
            return codes
        distinct = column.unique() if not column.dtype.is_nested() else (column := trimmed(column)).unique()
        text = slice_text(distinct)
        text = text.str.head(self.prefix) if self.prefix else text
        numbers_of = {value: code for code, value in enumerate(self.values)}
        known = text.replace_strict(numbers_of, default=other, return_dtype=pl.UInt8).set(text.is_null(), missing)
        return column.replace_strict(distinct, known).fill_null(missing).to_numpy()

    def condition(self, code: int, column: str, as_text: str, literal: Callable[[str], str] = sql_text) -> str:
        """SQL for a slice's rows, given SQL for the column and for its text."""
        if code == len(self.names) - 1:
            return f"{column} IS NULL" if self.edges else f"{as_text} IS NULL"
        if self.edges:
            low, high = (None, *self.edges, None, None)[code : code + 2]
            ends = [f"{column} {sign} {exact(end)}" for sign, end in ((">=", low), ("<", high)) if end is not None]
            return " AND ".join(ends) or "FALSE"
        subject = f"LEFT({as_text}, {self.prefix})" if self.prefix else as_text
        if code < len(self.values):
            return f"{subject} = {literal(self.values[code])}"
        return f"{subject} NOT IN ({', '.join(map(literal, self.values))})"


def slice_text(values: pl.Series) -> pl.Series:
    return trimmed(values.fill_nan(None) if values.dtype.is_float() else values)


def tally(pieces: Iterable[pl.Series]) -> tuple[pl.DataFrame, pl.Series]:
    """The commonest values with their counts, and an even sample of all values."""
    counts = pl.DataFrame(schema={"value": pl.String, "count": pl.Int64})
    samples = [pl.Series("value", [], pl.String)]
    for piece in pieces:
        samples.append(slice_text(piece.gather_every(1 + len(piece) // 4000)))
        if samples[-1].n_unique() > 2000:  # Nearly every value differs, so the sample tells as much as a count.
            piece = samples[-1]
        found = (slice_text(piece) if piece.dtype.is_nested() else piece).value_counts()
        found = pl.DataFrame({"value": slice_text(found["value"]), "count": found["count"].cast(pl.Int64)})
        counts = pl.concat([counts, found]).drop_nulls().group_by("value").sum()
        counts = counts.sort("count", "value", descending=[True, False]).head(_TRACKED)
    return counts, pl.concat(samples).drop_nulls()


def plan_slices(counts: pl.DataFrame, sample: pl.Series) -> Slicing:
    """`counts` is commonest first."""
    values = counts["value"]
    if len(values) > MAX_SLICES:
        present = sample.filter(~is_missing(sample))
        if len(present) and present.str.contains(r"^\d{4}-\d\d-\d\d").all():
            for length in _PERIODS.values():
                periods = pl.concat([values, present]).str.head(length).unique().sort()
                if len(periods) <= MAX_SLICES:
                    return _by_value(periods.to_list(), length)
        numbers, unread = NumberReader().read(present)
        if not len(unread) and len(finite := numbers[np.isfinite(numbers)]):
            return _by_band(np.sort(finite))
        return _by_value(values.head(MAX_SLICES - 1).to_list())
    numbers, unread = NumberReader().read(values)
    return _by_value((values.sort() if len(unread) else values.gather(numbers.argsort())).to_list())


def _by_value(values: list[str], prefix: int = 0) -> Slicing:
    extras = [name + "*" * (name in values) for name in (OTHER_SLICE, MISSING_SLICE)]
    return Slicing((*values, *extras), tuple(values), prefix=prefix)


def _by_band(ordered: Array) -> Slicing:
    quantiles = ordered[np.arange(1, _BANDS) * len(ordered) // _BANDS]
    # Round the edges as far as leaves them apart and in place.
    rounded = next(
        (
            edges
            for digits in range(2, 17)
            if len(set(edges := [float(f"{edge:.{digits}g}") for edge in quantiles])) == len(set(quantiles))
            and abs(ordered.searchsorted(edges) - ordered.searchsorted(quantiles)).max() <= len(ordered) / 100
        ),
        quantiles.tolist(),
    )
    edges = sorted(set(rounded))
    inner = (f"{exact(low)} to < {exact(high)}" for low, high in pairwise(edges))
    return Slicing(
        (f"< {exact(edges[0])}", *inner, f">= {exact(edges[-1])}", OTHER_SLICE, MISSING_SLICE), edges=tuple(edges)
    )
