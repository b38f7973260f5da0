"""Rows with all their columns and their place in the source."""

from collections.abc import Iterator
from typing import IO

import polars as pl

from cutline.base.progress import Progress
from cutline.datasets.dataset import Dataset
from cutline.ranking.sorting import Array
from cutline.report.spreadsheets import for_spreadsheets
from cutline.tables.numbers import as_text
from cutline.tables.table import column_names

_ROWS_AT_ONCE = 500_000


def write_rows_as_csv(dataset: Dataset, places: Array, file: IO[bytes], progress: Progress) -> None:
    for index, rows in enumerate(_in_pieces(dataset, places, progress)):
        for_spreadsheets(rows).write_csv(file, include_header=index == 0)


def write_rows_as_json_lines(dataset: Dataset, places: Array, file: IO[bytes], progress: Progress) -> None:
    for rows in _in_pieces(dataset, places, progress):
        columns = [as_text(column) if column.dtype == pl.Binary else column for column in rows]
        pl.DataFrame(columns).write_ndjson(file)


def _in_pieces(dataset: Dataset, places: Array, progress: Progress) -> Iterator[pl.DataFrame]:
    """At least one piece, so that a file of no rows still has its header."""
    for start in range(0, max(len(places), 1), _ROWS_AT_ONCE):
        fetched = dataset.fetch(places[start : start + _ROWS_AT_ONCE], progress)
        *_, unused_name = column_names(dataset.name, [*fetched.frame.columns, "place"])
        yield pl.DataFrame([pl.Series(unused_name, fetched.places_in_words, pl.String), *fetched.frame])
