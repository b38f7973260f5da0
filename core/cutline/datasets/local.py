"""Rows on this machine, for which cutline can go back to the table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.progress import Progress
from cutline.columns.question import ColumnPreview
from cutline.datasets.collector import Collector
from cutline.datasets.dataset import Dataset, FetchedRows
from cutline.datasets.predictions import PredictionReader, Predictions
from cutline.datasets.slicing import Slicing, plan_slices, tally
from cutline.datasets.source_table import SourceTable
from cutline.evaluation import RowSource, SliceRanking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.comparison import Pairs
from cutline.tables.table import Batch, Table, concatenated
from cutline.tables.where import RowFilter, sql_name

_BYTES_A_SCORE = 8
_BYTES_AN_ORDERED_ROW = 48
_BYTES_A_MATCHED_KEY = 48
_KEPT_FOR_EACH_ROW = ("truth", "scores", "costs", "weights", "counts", "clusters")


@dataclass(frozen=True, eq=False)
class LocalDataset(Dataset):
    shared: SourceTable
    _held_rows: list[ScoredRows] = field(default_factory=list, repr=False)
    """Empty until rows are first asked for."""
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
        cluster = self.reading.cluster if self.ranking.clusters else None
        own_reading = replace(self.reading, scores=(self.score,), cluster=cluster)
        for (predictions,) in PredictionReader(table, own_reading).read(progress, also):
            yield predictions
        self.shared.check_unchanged()

    def slices(self, column: str, progress: Progress) -> list[SliceRanking]:
        table = self.shared.reopen(progress)
        column = table.find(column, "--by")
        slicing = self._slicing(table, column, progress)

        collectors = [Collector(self.name, self.reading, self.score) for _ in slicing.names]
        for predictions in self.predictions(table, progress, also=[column]):
            codes = predictions.align(slicing.codes(predictions.batch[column]))
            for collector, members in zip(collectors, _positions_by_code(codes, len(collectors)), strict=True):
                collector.add(predictions, members)
            memory.require(self.name, _BYTES_A_SCORE * len(codes))

        sql = sql_name(column)
        sql_as_text = sql if table.head[column].dtype == pl.String else f"CAST({sql} AS TEXT)"
        return [
            SliceRanking(name, slicing.condition(code, sql, sql_as_text), collector.ranking(of_a_part=True))
            for code, (name, collector) in enumerate(zip(slicing.names, collectors, strict=True))
            if collector.rows
        ]

    def _slicing(self, table: Table, column: str, progress: Progress) -> Slicing:
        row_filter = RowFilter(table, self.reading.where)
        batches = table.read([column, *row_filter.columns.values()], progress, doing="Grouping")
        return plan_slices(tally(row_filter.apply(batch)[column] for batch in batches))

    def rows(self, progress: Progress) -> ScoredRows:
        if not self._held_rows:
            self._held_rows.append(self._read_rows(progress))
        return self._held_rows[0]

    def _read_rows(self, progress: Progress) -> ScoredRows:
        table = self.shared.reopen(progress)
        if not self.reading.where:
            memory.require(self.name, _BYTES_AN_ORDERED_ROW * table.expected_rows)

        columns = defaultdict[str, list[Array]](list)
        for predictions in self.predictions(table, progress, also=[]):
            columns["places"].append(predictions.align(predictions.batch.places))
            for name in _KEPT_FOR_EACH_ROW:
                if (values := getattr(predictions, name)) is not None:
                    columns[name].append(values)
        return ScoredRows(**{name: np.concatenate(pieces) for name, pieces in columns.items()})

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


def _positions_by_code(codes: Array, count: int) -> list[Array]:
    """For each code from 0 to below `count`, the positions that have it."""
    ends = np.bincount(codes, minlength=count).cumsum()
    return np.split(codes.argsort(kind="stable"), ends[:-1])
