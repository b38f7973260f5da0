"""Loading a source on this machine: choose its columns, then rank each model's scores in one pass."""

import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.choose import choose_reading
from cutline.columns.classes import NewClass
from cutline.columns.excerpt import Excerpt
from cutline.columns.question import Question
from cutline.columns.reading import Reading
from cutline.datasets.collector import Collector
from cutline.datasets.dataset import Dataset, no_usable_rows
from cutline.datasets.local import LocalDataset
from cutline.datasets.predictions import read_predictions
from cutline.datasets.source_table import SourceTable
from cutline.tables.source import Source
from cutline.tables.table import Table
from cutline.tables.where import RowFilter

_SURELY_AS_MANY = 0.9
"""The share of a table's expected rows, which is an estimate, that it can be counted on to have."""


def load_datasets(
    source: Source, labels: Source | None, options: Options, earlier: Reading | None, progress: Progress
) -> list[Dataset]:
    """One dataset for each of the source's models."""
    shared = SourceTable(source, labels, options)
    table = shared.open(progress)
    row_filter = RowFilter(table, options.where)
    excerpt = Excerpt.head(table, row_filter)
    if not excerpt.complete:
        if datasets := _from_first_rows(shared, excerpt, earlier, progress):
            return datasets
        excerpt = excerpt.surveyed(row_filter, progress)

    reading = choose_reading(excerpt, options, earlier).reading
    if options.fit:
        from cutline.datasets.fit import with_fitted_scores

        table, reading = with_fitted_scores(excerpt, reading, options.fit, progress)
        shared.hold(table)
    try:
        return _ranked(shared, table, excerpt, reading, progress)
    except NewClass:
        raise CutlineError(f"The classes in {table.name} changed while it was being read. Try again.") from None


def _from_first_rows(
    shared: SourceTable, excerpt: Excerpt, earlier: Reading | None, progress: Progress
) -> list[Dataset] | None:
    """None if the first rows cannot settle the reading, so that the whole table must be surveyed first."""
    try:
        choice = choose_reading(excerpt, shared.options, earlier)
        if choice.tentative or shared.options.fit:
            return None
        return _ranked(shared, excerpt.table, excerpt, choice.reading, progress)
    except (Question, NewClass):
        return None
    except CutlineError:
        # A column that is empty so far may be the cause, and may fill up later.
        if any(not len(column.distinct) for column in excerpt.columns.values()):
            return None
        raise


def _ranked(shared: SourceTable, table: Table, excerpt: Excerpt, reading: Reading, progress: Progress) -> list[Dataset]:
    expected_rows = 0 if reading.where else table.expected_rows
    memory.require(table.name, _SURELY_AS_MANY * expected_rows * _bytes_a_row(table, reading))

    collectors = [Collector(table.name, reading, score, expected_rows) for score in reading.scores]
    matched = 0
    for models in read_predictions(table, reading, progress):
        matched += models[0].batch.size
        for collector, predictions in zip(collectors, models, strict=True):
            collector.add(predictions)

    shared.keep_previews(excerpt)
    datasets: list[Dataset] = []
    for score, collector in zip(reading.scores, collectors, strict=True):
        if not collector.rows:
            raise no_usable_rows(table.name, reading, score, matched)
        progress.report(f"Sorting {collector.rows:,} scores")
        skipped = matched - collector.rows
        ranking = collector.ranking()
        datasets.append(LocalDataset(table.name, reading, score, ranking, skipped, tuple(table.notes), shared))
    return datasets


def _bytes_a_row(table: Table, reading: Reading) -> int:
    narrow = all(table.head[score.column].dtype == pl.Float32 for score in reading.scores)
    bytes_a_number = 4 if narrow else 8
    return bytes_a_number * len(reading.numeric_columns)
