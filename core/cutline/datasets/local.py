"""Rows on this machine, for which cutline can go back to the table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.columns.question import ColumnPreview
from cutline.columns.reading import Score
from cutline.datasets.collector import Collector
from cutline.datasets.dataset import Dataset, FetchedRows
from cutline.datasets.periods import MOST_UNREAD, By, Periods, check_period_count, parse_by
from cutline.datasets.predictions import PredictionReader, Predictions
from cutline.datasets.scored_rows import scored_rows
from cutline.datasets.slicing import NoDates, Slicing, name_of_slice, plan_for
from cutline.datasets.source_table import SourceTable
from cutline.evaluation import RowSource, SliceRanking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.comparison import Pairs
from cutline.tables.held import HeldTable
from cutline.tables.stamps import why_no_date
from cutline.tables.table import Batch, Table, concatenated
from cutline.tables.where import RowFilter, sql_name

_BYTES_A_SCORE = 8
_BYTES_AN_ORDERED_ROW = 40
_BYTES_A_MATCHED_KEY = 48


@dataclass(frozen=True, eq=False)
class LocalDataset(Dataset):
    shared: SourceTable
    _held_cells: dict[str, Batch] = field(default_factory=dict, repr=False)
    can_be_pickled = True

    @property
    def previews(self) -> tuple[ColumnPreview, ...]:
        return self.shared.previews

    def pairs_with(self, other: RowSource, progress: Progress) -> Pairs | None:
        if not isinstance(other, LocalDataset):
            return None
        from cutline.datasets.pairing import pairs_of

        return pairs_of(self, other, progress)

    def predictions(self, table: Table, progress: Progress, also: Sequence[str]) -> Iterator[Predictions]:
        """One pass over this model's rows, whose batches hold the columns `also` too."""
        for (predictions,) in self._pass(table, (self.score,), progress, also):
            yield predictions

    def _pass(
        self, table: Table, scores: tuple[Score, ...], progress: Progress, also: Sequence[str] = ()
    ) -> Iterator[list[Predictions]]:
        cluster = self.reading.cluster if self.ranking.clusters else None
        yield from PredictionReader(table, replace(self.reading, scores=scores, cluster=cluster)).read(progress, also)
        self.shared.check_unchanged()

    def slices(self, column: str, progress: Progress) -> list[SliceRanking]:
        table = self.shared.reopen(progress)
        by = parse_by(table, column)
        slicing = _plan(table, by, self.reading.where, progress)

        # Rows that a filter leaves out count too, so that it can select those that are not dates.
        unread = _Unread(table, by.column, all_rows=self.left_out.by_filter)
        collectors = defaultdict[int, Collector](lambda: Collector(self.name, self.reading, self.score))
        for predictions in self.predictions(table, progress, also=[by.column]):
            codes = slicing.codes(predictions.batch[by.column])
            if isinstance(slicing, Periods):
                unread.add(predictions.batch, codes == slicing.other_code)
            for code, members in _positions_by_code(predictions.align(codes)):
                collectors[code].add(predictions, members)
            if predictions.unlabelled is not None:
                for code, members in _positions_by_code(codes[predictions.unlabelled.positions]):
                    collectors[code].add_unlabelled(predictions, members)
            check_period_count(by, len(collectors))
            memory.require(self.name, _BYTES_A_SCORE * len(codes))
        unread.check()

        sql = sql_name(by.column)
        sql_as_text = sql if table.head[by.column].dtype == pl.String else f"CAST({sql} AS TEXT)"
        is_stored = table.head[by.column].dtype.is_temporal()
        slices = []
        for code, collector in sorted(collectors.items()):
            name, ranking = name_of_slice(slicing, code), collector.ranking(of_a_part=True)
            if isinstance(slicing, Periods):
                slices.append(SliceRanking(name, slicing.condition(code, sql, is_stored), ranking, slicing.place(code)))
            else:
                slices.append(SliceRanking(name, slicing.condition(code, sql, sql_as_text), ranking))
        return slices

    def rows(self, progress: Progress) -> ScoredRows:
        if self.score not in self.shared.rows:
            self.shared.rows |= self._read_rows(progress)
        return self.shared.rows[self.score]

    def _read_rows(self, progress: Progress) -> dict[Score, ScoredRows]:
        """Those of every model in the same pass, since one is seldom wanted alone."""
        table = self.shared.reopen(progress)
        # Whether a cluster's ids repeat is known only for this model.
        scores = self.reading.scores if self.ranking.clusters or not self.reading.cluster else (self.score,)
        if not self.reading.where:
            memory.require(self.name, (_BYTES_AN_ORDERED_ROW + _BYTES_A_SCORE * len(scores)) * table.expected_rows)
        unheld = table.inner if isinstance(table, HeldTable) else table
        return dict(zip(scores, scored_rows(self._pass(unheld, scores, progress)), strict=True))

    def cells(self, column: str, progress: Progress) -> Batch:
        """One column, for the rows that `rows` gives. The last is kept, as each other model may ask for it."""
        if held := self._held_cells.get(column):
            return held
        self._held_cells.clear()
        places = self.rows(progress).places
        memory.require(self.name, _BYTES_A_MATCHED_KEY * len(places))
        batches = self.shared.reopen(progress).read([column], progress, doing="Pairing")
        cells = concatenated((_at_places(batch, places) for batch in batches if batch.size), [column])
        self.shared.check_unchanged()
        self._held_cells[column] = cells
        return cells

    def fetch(self, places: Array, progress: Progress) -> FetchedRows:
        table = self.shared.reopen(progress)
        ascending, asked_order = np.unique(places, return_inverse=True)
        try:
            rows = table.take(ascending, table.columns, progress)
        finally:
            # A file that has changed can fail in any way, and the change is the better message.
            self.shared.check_unchanged()
        frame = pl.DataFrame(dict(rows.pick(asked_order).columns))
        return FetchedRows([table.place(place) for place in places.tolist()], frame)


def _at_places(batch: Batch, places: Array) -> Batch:
    """The batch's rows that are at one of these ascending places."""
    own = batch.places
    start, stop = places.searchsorted([own[0], own[-1] + 1])
    return batch if stop - start == batch.size else batch.pick(own.searchsorted(places[start:stop]))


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
