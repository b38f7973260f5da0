"""Loading a source on this machine: choose its columns, then rank each model's scores in one pass."""

from dataclasses import replace

import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.columns.class_reader import NewClass
from cutline.columns.excerpt import Excerpt
from cutline.columns.question import Question
from cutline.columns.reading import Reading
from cutline.columns.resolver import Choice, choose_reading
from cutline.columns.survey import surveyed
from cutline.datasets.collector import Collector, collect
from cutline.datasets.dataset import Dataset, no_usable_rows
from cutline.datasets.local import LocalDataset
from cutline.datasets.predictions import PredictionReader
from cutline.datasets.source_table import SourceTable
from cutline.ranking.ranking import Ranking
from cutline.tables.table import Table

_SURELY_AS_MANY = 0.9
"""The share of a table's expected rows, which is an estimate, that it can be counted on to have."""


def load_datasets(shared: SourceTable, earlier: Reading | None, progress: Progress) -> list[Dataset]:
    """One dataset for each of the source's models."""
    options = shared.options
    table = shared.first_table(progress)
    excerpt = Excerpt.head(table, options.where, progress)
    if not excerpt.complete:
        if datasets := _from_first_rows(shared, excerpt, earlier, progress):
            return datasets
        excerpt = surveyed(excerpt)

    choice = choose_reading(excerpt, options, earlier)
    if options.fit:
        from cutline.datasets.fit import with_fitted_scores

        table, reading = with_fitted_scores(excerpt, choice.reading, options, progress)
        choice = replace(choice, reading=reading)
        shared.hold(table)
    try:
        return _ranked(shared, table, excerpt, choice, progress)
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
        datasets = _ranked(shared, excerpt.table, excerpt, choice, progress)
    except (Question, NewClass):
        return None
    except CutlineError:
        # A column that is empty so far may be the cause, and may fill up later.
        if any(column.empty for column in excerpt.columns.values()):
            return None
        raise
    if shared.options.label is None and any(_could_be_own_output(dataset.ranking) for dataset in datasets):
        return None
    return datasets


def _could_be_own_output(ranking: Ranking) -> bool:
    """Signs that the label is the model's own calls, which the first rows of a sorted table would not show."""
    return ranking.separated or (ranking.probabilities and ranking.lowest >= 0.5)


def _ranked(shared: SourceTable, table: Table, excerpt: Excerpt, choice: Choice, progress: Progress) -> list[Dataset]:
    reading = choice.reading
    expected_rows = 0 if reading.where else table.expected_rows
    memory.require(table.name, _SURELY_AS_MANY * expected_rows * _bytes_a_row(table, reading))

    collectors = [Collector(table.name, reading, score, expected_rows) for score in reading.scores]
    threshold_is_open = not (shared.options.threshold or shared.options.goal)
    shared.number_readers, shared.watched = {}, choice.watched
    reader = PredictionReader(table, reading, threshold_is_open, shared.number_readers)
    collect(reader.read(progress, watched=choice.watched), collectors)

    shared.keep_previews(excerpt)
    datasets: list[Dataset] = []
    for index, (score, collector) in enumerate(zip(reading.scores, collectors, strict=True)):
        if not collector.rows:
            raise no_usable_rows(table.name, reading, score, reader.left_out(index))
        progress.report(f"Sorting {collector.rows:,} scores")
        dataset = LocalDataset(
            name=table.name,
            reading=reading,
            score=score,
            ranking=collector.ranking(),
            left_out=reader.left_out(index),
            own_cut=reader.own_cut(index),
            source_notes=tuple(table.notes),
            shared=shared,
        )
        datasets.append(dataset)
    return datasets


def _bytes_a_row(table: Table, reading: Reading) -> int:
    narrow = all(table.head[score.column].dtype == pl.Float32 for score in reading.scores)
    bytes_a_number = 4 if narrow else 8
    return bytes_a_number * len(reading.numeric_columns)
