"""Taking appended rows into datasets that are already loaded."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial
from operator import add

import polars as pl

from cutline.base.accounting import LeftOut
from cutline.base.notes import FooterLeftOut, InPart, Note, PartsRead
from cutline.base.progress import Progress
from cutline.columns.class_reader import NewClass
from cutline.datasets.collector import Collector, collect
from cutline.datasets.grouping import Grouping
from cutline.datasets.local import LocalDataset
from cutline.datasets.predictions import PredictionReader, Predictions
from cutline.ranking.merging import merged
from cutline.tables.batch import Batch
from cutline.tables.growing import Snapshot
from cutline.tables.nested import flattened
from cutline.tables.numbers import NumberReader
from cutline.tables.table import Table


class CannotMerge(Exception):
    """The new rows could change how the old ones are read, so all must be read afresh."""


def grown(datasets: Sequence[LocalDataset], before: Snapshot, now: Snapshot, progress: Progress) -> list[LocalDataset]:
    """Models of one load, with the rows that have been added to their source."""
    first = datasets[0]
    if first.reading.cluster or any(map(_is_about_a_footer, first.source_notes)):
        raise CannotMerge
    reading = replace(first.reading, scores=tuple(dataset.score for dataset in datasets))
    shared = first.shared.continued_in(now)
    collectors = [Collector(first.name, reading, dataset.score) for dataset in datasets]
    left_out = [dataset.left_out for dataset in datasets]

    tables: list[Table] = []
    for stored in now.added_since(before, shared.options, progress):
        table = _WithColumns(flattened(stored), reading.columns)
        tables.append(table)
        reader = PredictionReader(table, reading, number_readers=shared.number_readers)
        try:
            collect(reader.read(progress, watched=shared.watched), collectors)
        except NewClass:
            raise CannotMerge from None
        if any(note not in first.source_notes for note in table.notes if not isinstance(note, PartsRead)):
            raise CannotMerge
        left_out = [_sum(so_far, reader.left_out(index)) for index, so_far in enumerate(left_out)]

    notes = tuple(PartsRead(len(now.filled)) if isinstance(note, PartsRead) else note for note in first.source_notes)
    results = []
    for dataset, collector, unused in zip(datasets, collectors, left_out, strict=True):
        ranking = dataset.ranking
        if not collector.is_empty:
            added = collector.ranking()
            if added.dtype != ranking.dtype:
                raise CannotMerge
            ranking = merged(ranking, added)
        groupings = _groupings_with(dataset, tables, shared.number_readers, progress)
        results.append(
            replace(
                dataset,
                ranking=ranking,
                left_out=unused,
                source_notes=notes,
                shared=shared,
                groupings=groupings,
                _held_cells={},
            )
        )
    return results


def _groupings_with(
    dataset: LocalDataset, tables: list[Table], number_readers: dict[str, NumberReader], progress: Progress
) -> dict[str, Grouping]:
    """One that the new rows do not fit is dropped, and so read afresh if it is wanted."""

    def read(table: Table, also: Sequence[str]) -> Iterator[Predictions]:
        reading = replace(dataset.reading, scores=(dataset.score,))
        for (predictions,) in PredictionReader(table, reading, number_readers=number_readers).read(progress, also):
            yield predictions

    groupings = dict(dataset.groupings)
    for table in tables:
        with_rows = {by: each.with_rows(dataset, table, partial(read, table)) for by, each in groupings.items()}
        groupings = {by: each for by, each in with_rows.items() if each}
    return groupings


def _is_about_a_footer(note: Note) -> bool:
    """What was the end of a file no longer is."""
    return isinstance(note.note if isinstance(note, InPart) else note, FooterLeftOut)


def _sum(one: LeftOut, other: LeftOut) -> LeftOut:
    return LeftOut(*map(add, astuple(one), astuple(other)))


class _WithColumns(Table):
    """New rows with the columns of the old. A few lines of JSON need not have every key."""

    def __init__(self, inner: Table, columns: Sequence[str]) -> None:
        if not set(inner.columns) <= set(columns):
            raise CannotMerge
        self.name = inner.name
        self.notes = inner.notes
        self.columns = list(columns)
        self._inner = inner

    def place(self, place: int) -> str:
        return self._inner.place(place)

    def first_batches(self) -> Iterator[Batch]:
        yield self._filled(self._inner.head, self.columns)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        stored = [name for name in columns if name in self._inner.columns] or self._inner.columns[:1]
        for batch in self._inner.batches(stored, [name for name in numeric if name in stored]):
            yield self._filled(batch, columns)

    def _filled(self, batch: Batch, columns: Sequence[str]) -> Batch:
        missing = pl.repeat(None, batch.size, dtype=pl.String, eager=True)
        return replace(batch, columns={name: batch.columns.get(name, missing) for name in columns})
