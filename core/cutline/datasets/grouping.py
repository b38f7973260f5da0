"""A ranking for each slice of a table on this machine."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.datasets.collector import Collector
from cutline.datasets.dataset import Dataset
from cutline.datasets.periods import MOST_UNREAD, By, Periods, check_period_count, parse_by
from cutline.datasets.predictions import Predictions
from cutline.datasets.slicing import MAX_SLICES, NoDates, Slicing, name_of_slice, plan_for
from cutline.evaluation import SliceRanking
from cutline.ranking.merging import merged
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch
from cutline.tables.stamps import why_no_date
from cutline.tables.table import Table
from cutline.tables.where import RowFilter, sql_name

_BYTES_A_SCORE = 8

Pass = Callable[[Sequence[str]], Iterator[Predictions]]
"""Reads a model's rows, with these columns too."""


class _NewValue(Exception):
    """A value belongs to none of the slices that earlier rows gave."""


@dataclass(frozen=True)
class Grouping:
    """A model's rows, cut into slices by one column."""

    by: By
    dtype: pl.DataType
    slicing: Slicing | Periods
    rankings: dict[int, Ranking]
    """By code."""

    @classmethod
    def of(cls, dataset: Dataset, table: Table, column: str, read: Pass, progress: Progress) -> "Grouping":
        """It takes one pass if the first rows show all of a few values, and otherwise another to plan the slices."""
        by = parse_by(table, column)
        dtype = table.head[by.column].dtype
        if guess := _values_of_first_rows(table, by, dataset.reading.where):
            with suppress(_NewValue):
                return cls(by, dtype, guess, _rankings(dataset, table, by, guess, read, is_a_guess=True))
        slicing = _plan(table, by, dataset.reading.where, progress)
        return cls(by, dtype, slicing, _rankings(dataset, table, by, slicing, read))

    def with_rows(self, dataset: Dataset, table: Table, read: Pass) -> "Grouping | None":
        """With those of another table too. None if they do not all fit these slices."""
        try:
            added = _rankings(dataset, table, self.by, self.slicing, read, is_a_guess=True)
        except _NewValue:
            return None
        both = {code: merged(self.rankings[code], added[code]) for code in added.keys() & self.rankings.keys()}
        rankings = self.rankings | added | both
        check_period_count(self.by, len(rankings))
        return replace(self, rankings=rankings)

    def slices(self) -> list[SliceRanking]:
        slicing, sql = self.slicing, sql_name(self.by.column)
        sql_as_text = sql if self.dtype == pl.String else f"CAST({sql} AS TEXT)"
        slices = []
        for code, ranking in sorted(self.rankings.items()):
            name = name_of_slice(slicing, code)
            if isinstance(slicing, Periods):
                where = slicing.condition(code, sql, self.dtype.is_temporal())
                slices.append(SliceRanking(name, where, ranking, slicing.place(code)))
            else:
                slices.append(SliceRanking(name, slicing.condition(code, sql, sql_as_text), ranking))
        return slices


def _values_of_first_rows(table: Table, by: By, where: str | None) -> Slicing | None:
    if by.period is not None:
        return None
    try:
        slicing = plan_for(by, [RowFilter(table, where).apply(table.head)[by.column]])
    except CutlineError:
        return None
    return slicing if isinstance(slicing, Slicing) and 0 < len(slicing.values) < MAX_SLICES - 1 else None


def _rankings(
    dataset: Dataset, table: Table, by: By, slicing: Slicing | Periods, read: Pass, is_a_guess: bool = False
) -> dict[int, Ranking]:
    # Room that is reserved costs nothing until it is used, and growing in many steps leaves holes.
    rows = sum(len(side.scores) for side in dataset.ranking.classes)
    room = 2 * rows // len(slicing.names) if isinstance(slicing, Slicing) else 0
    collectors = defaultdict[int, Collector](lambda: Collector(dataset.name, dataset.reading, dataset.score, room))
    # Rows that a filter leaves out count too, so that it can select those that are not dates.
    unread = _Unread(table, by.column, all_rows=dataset.left_out.by_filter)
    for predictions in read([by.column]):
        codes = slicing.codes(predictions.batch[by.column])
        if is_a_guess and (codes == slicing.other_code).any():
            raise _NewValue
        if isinstance(slicing, Periods):
            unread.add(predictions.batch, codes == slicing.other_code)
        for code, members in _positions_by_code(predictions.align(codes)):
            collectors[code].add(predictions, members)
        if predictions.unlabelled is not None:
            for code, members in _positions_by_code(codes[predictions.unlabelled.positions]):
                collectors[code].add_unlabelled(predictions, members)
        check_period_count(by, len(collectors))
        memory.require(dataset.name, _BYTES_A_SCORE * len(codes))
    unread.check()
    return {code: collector.ranking(of_a_part=True) for code, collector in collectors.items()}


def _plan(table: Table, by: By, where: str | None, progress: Progress) -> Slicing | Periods:
    row_filter = RowFilter(table, where)
    batches = table.read([by.column, *row_filter.columns.values()], progress, doing="Grouping")
    try:
        return plan_for(by, (row_filter.apply(batch)[by.column] for batch in batches))
    except NoDates:
        if not where:
            raise
    # The filter may have left only the rows that are not dates.
    return _plan(table, by, None, progress)


@dataclass
class _Unread:
    """Counts the values of a column that are not dates."""

    table: Table
    column: str
    all_rows: int
    rows: int = 0
    first: CutlineError | None = None

    def add(self, batch: Batch, unread: Array) -> None:
        self.all_rows += batch.size
        self.rows += int(unread.sum())
        if self.rows and self.first is None:
            position = int(unread.argmax())
            value = batch[self.column][position]
            self.first = self.table.error(batch.places[position], self.column, value, why_no_date(value))

    def check(self) -> None:
        if self.rows > MOST_UNREAD * self.all_rows:
            raise CutlineError(f"{self.first} Unreadable: {self.rows:,} of {self.all_rows:,} rows.")


def _positions_by_code(codes: Array) -> Iterator[tuple[int, Array]]:
    """Each code that occurs, with the positions that have it."""
    if not len(codes):
        return iter(())
    # Small integers are sorted by counting, in one pass.
    offsets = codes - codes.min()
    order = offsets.astype(np.min_scalar_type(offsets.max())).argsort(kind="stable")
    ordered = codes[order]
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    return zip(ordered[np.append(0, starts)].tolist(), np.split(order, starts), strict=True)
