"""Rows on this machine, for which cutline can go back to the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.progress import Progress
from cutline.columns.question import ColumnPreview
from cutline.columns.reading import Score
from cutline.datasets.dataset import Dataset, FetchedRows
from cutline.datasets.grouping import Grouping
from cutline.datasets.predictions import PredictionReader, Predictions
from cutline.datasets.scored_rows import scored_rows
from cutline.datasets.source_table import SourceTable
from cutline.evaluation import RowSource, SliceRanking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.comparison import Pairs
from cutline.tables.batch import Batch, concatenated
from cutline.tables.held import HeldTable
from cutline.tables.table import Table

_BYTES_A_SCORE = 8
_BYTES_AN_ORDERED_ROW = 40
_BYTES_A_MATCHED_KEY = 48


@dataclass(frozen=True, eq=False)
class LocalDataset(Dataset):
    shared: SourceTable
    groupings: dict[str, Grouping] = field(default_factory=dict, repr=False)
    """The last one asked for, while the source is followed, so that new rows can join it."""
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
        if grouping := self.groupings.get(column):
            return grouping.slices()
        table = self.shared.reopen(progress)
        grouping = Grouping.of(self, table, column, partial(self.predictions, table, progress), progress)
        if self.shared.source.is_followed:
            self.groupings.clear()
            self.groupings[column] = grouping
        return grouping.slices()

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
