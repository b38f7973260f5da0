"""Rows on this machine, for which cutline can go back to the table."""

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
from cutline.tables.join import BY_POSITION, check_unique, key_values
from cutline.tables.table import Batch, Table, concatenated
from cutline.tables.where import RowFilter, sql_name

_BYTES_A_SCORE = 8
_BYTES_AN_ORDERED_ROW = 48


@dataclass(frozen=True, eq=False)
class LocalDataset(Dataset):
    shared: SourceTable
    _held_rows: list[ScoredRows] = field(default_factory=list, repr=False)
    """Empty until rows are first asked for."""
    can_be_pickled = True

    @property
    def previews(self) -> tuple[ColumnPreview, ...]:
        return self.shared.previews

    def pairs_with(self, other: RowSource) -> bool:
        if not isinstance(other, LocalDataset):
            return False
        if other.shared.identity != self.shared.identity:
            return bool(self.shared.options.join_on and other.shared.options.join_on)
        stacked = self.score.stacked
        return stacked is None or stacked == other.score.stacked or bool(self._key_column)

    def _predictions(self, table: Table, progress: Progress, also: Sequence[str]) -> Iterator[Predictions]:
        own_reading = replace(self.reading, scores=(self.score,))
        for (predictions,) in PredictionReader(table, own_reading).read(progress, also):
            yield predictions
        self.shared.check_unchanged()

    def slices(self, column: str, progress: Progress) -> list[SliceRanking]:
        table = self.shared.reopen(progress)
        column = table.find(column, "--by")
        slicing = self._slicing(table, column, progress)

        collectors = [Collector(self.name, self.reading, self.score) for _ in slicing.names]
        for predictions in self._predictions(table, progress, also=[column]):
            codes = predictions.align(slicing.codes(predictions.batch[column]))
            for collector, members in zip(collectors, _positions_by_code(codes, len(collectors)), strict=True):
                collector.add(predictions, members)
            memory.require(self.name, _BYTES_A_SCORE * len(codes))

        sql = sql_name(column)
        sql_as_text = sql if table.head[column].dtype == pl.String else f"CAST({sql} AS TEXT)"
        return [
            SliceRanking(slicing.names[code], slicing.condition(code, sql, sql_as_text), collector.ranking())
            for code, collector in enumerate(collectors)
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
        key_columns = [table.find(self._key_column, "--join-on")] if self._key_column else []

        places, truth, scores, costs, keyed = [], [], [], [], []
        for predictions in self._predictions(table, progress, also=key_columns):
            places.append(predictions.align(predictions.batch.places))
            truth.append(predictions.truth)
            scores.append(predictions.scores)
            if predictions.costs is not None:
                costs.append(predictions.costs)
            if key_columns:
                keyed.append(predictions.rows)

        all_places = np.concatenate(places)
        keys = all_places
        if key_columns:
            keys = self._keys(table, key_columns[0], keyed)
        elif self.shared.options.join_on == BY_POSITION:
            keys = self._positions(table, all_places, progress)
        return ScoredRows(
            places=all_places,
            truth=np.concatenate(truth),
            scores=np.concatenate(scores),
            keys=keys,
            costs=np.concatenate(costs) if costs else None,
        )

    @property
    def _key_column(self) -> str | None:
        """What pairs these rows with another model's, if their places do not."""
        join_on = self.shared.options.join_on
        if join_on and join_on != BY_POSITION:
            return join_on
        return self.score.stacked.id_column if self.score.stacked else None

    def _positions(self, table: Table, places: Array, progress: Progress) -> Array:
        """Counted from the first row of data, since a header or an empty line shifts the places of one file only."""
        every_place = [batch.places for batch in table.read([self.reading.label], progress)]
        return np.concatenate(every_place).searchsorted(places) + 1

    def _keys(self, table: Table, column: str, batches: list[Batch]) -> Array:
        rows = concatenated(batches, [column])
        keys = key_values(rows[column])
        if self.score.stacked is None:
            check_unique(table, column, keys, rows)
            return keys.to_numpy().astype(str)
        # Repeated cross-validation scores a case several times, and each time pairs with the other model's.
        times_seen = pl.int_range(pl.len()).over("key")
        numbered = keys.to_frame("key").select(pl.format("{} #{}", pl.col("key").fill_null(""), times_seen))
        return numbered.to_series().to_numpy().astype(str)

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


def _positions_by_code(codes: Array, count: int) -> list[Array]:
    """For each code from 0 to below `count`, the positions that have it."""
    ends = np.bincount(codes, minlength=count).cumsum()
    return np.split(codes.argsort(kind="stable"), ends[:-1])
