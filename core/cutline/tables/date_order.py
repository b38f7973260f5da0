"""Which of the day, the month and the year comes first in dates such as 02/03/26, going by a column's values."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.tables.where import moments
from cutline.tables.where.moments import DAY_FIRST, MONTH_FIRST, YEAR_FIRST

_IN_DIGITS = r"^(\d\d?[-/.]\d\d?[-/.]\d{1,4})(?:\b|T)"
_STRAYS = 0.05
"""A share of rows that could be mistakes."""
_ENDS = np.array([0.01, 0.99])
_SHORTER = 2
_FAR_SHORTER = 10
"""The year seldom comes first, so that order must give a span this many times shorter."""


class _Reading(NamedTuple):
    order: str
    rows: int
    """How many are dates in this order."""
    days: int
    """Their span, without the strays at either end."""
    is_monthly: bool
    """Each starts or ends a month, which explains a long span."""


class OrderEvidence:
    """The dates in digits that a column has shown so far."""

    def __init__(self) -> None:
        self._dates = pl.DataFrame(schema={"date": pl.String, "rows": pl.Int64})

    def add(self, text: pl.Series) -> None:
        dates = text.str.extract(_IN_DIGITS).drop_nulls()
        if len(dates) < len(text) * _STRAYS:
            return
        found = dates.alias("date").value_counts(name="rows")
        self._dates = pl.concat([self._dates, found], how="vertical_relaxed").group_by("date").sum()

    @property
    def example(self) -> str:
        return str(self._dates.sort("rows", "date")["date"][-1])

    def orders(self, is_complete: bool) -> list[str]:
        """Those that are still possible. Until all rows have been seen, a few of them rule nothing out."""
        if self._dates.is_empty():
            return [DAY_FIRST]  # Where months have names, the order changes nothing.
        readings = [found for order in moments.ORDERS if (found := self._read(order))]
        if not readings:
            return []
        best = max(readings, key=lambda each: each.rows)
        close = [each for each in readings if each.rows >= best.rows * (1 - _STRAYS)]
        if is_complete:
            close = [each for each in close if each.rows == best.rows or each.days * _SHORTER <= best.days]
        return [each.order for each in close if not any(_rules_out(other, each) for other in close)]

    def _read(self, order: str) -> _Reading | None:
        dates = moments.written_moments(moments.with_year_first(self._dates["date"], order)).datetimes
        rows = self._dates["rows"].filter(dates.is_not_null()).to_numpy()
        if not len(rows):
            return None
        dates = dates.drop_nulls()
        ascending = dates.arg_sort().to_numpy()
        ends = rows[ascending].cumsum().searchsorted(rows.sum() * _ENDS)
        first, last = dates.dt.epoch("d").gather(ascending[ends])
        at_an_end = (dates == dates.dt.month_start()) | (dates == dates.dt.month_end())
        return _Reading(order, int(rows.sum()), last - first + 1, at_an_end.all())


def _rules_out(reading: _Reading, rival: _Reading) -> bool:
    """Days taken for years scatter a log over decades. Days taken for months do too little to go by."""
    if {reading.order, rival.order} == {DAY_FIRST, MONTH_FIRST} or rival.is_monthly or reading.rows < rival.rows:
        return False
    return reading.days * (_FAR_SHORTER if reading.order == YEAR_FIRST else _SHORTER) <= rival.days
