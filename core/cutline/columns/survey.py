"""Finding the rows of a large table that could change what is concluded from its first ones."""

import numpy as np
import polars as pl

from cutline.columns.classes import MAX_CLASSES
from cutline.columns.column import FEW_VALUES, Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.rules.calls import could_be_calls
from cutline.ranking.sorting import Array
from cutline.tables import vocabulary
from cutline.tables.batch import Batch
from cutline.tables.numbers import NumberReader, as_text
from cutline.tables.table import HEAD_ROWS

FEW_CLASSES = 4
ROWS_OF_A_NEW_VALUE = 200
"""A rare class needs enough rows of its own to be judged by."""


def surveyed(head: Excerpt) -> Excerpt:
    """Rows from all through the table, and its telling ones.

    Those are the first rows with each value of a column that could hold classes, and the rows with the lowest and
    highest score for each of a model's calls, where that score could need converting.
    """
    table, row_filter = head.table, head.row_filter
    of_classes = [column for column in head.columns.values() if could_hold_classes(column)]
    seen = {column.name: set[str]() for column in of_classes}
    seen_past_filter = {name: set[str]() for name in seen if row_filter.condition}
    calls = [column.name for column in of_classes if could_be_calls(column.title)]
    high_scores = [name for name, column in head.columns.items() if could_need_converting(column)]

    needed = [*seen, *high_scores, *row_filter.columns.values()] or table.columns[:1]
    stride = 1 + table.expected_rows // HEAD_ROWS
    # A draw, because every so many rows could keep in step with a table that repeats.
    random = np.random.default_rng(0)
    places = []
    for batch in table.read(needed, head.progress, doing="Checking"):
        places.append(batch.places[random.integers(0, batch.size, -(-batch.size // stride))])
        places += _first_sightings(batch, seen)
        places += _first_sightings(row_filter.apply(batch), seen_past_filter)
        for score in high_scores:
            places += _extremes(batch, score, calls)

    rows = table.take(np.unique(np.concatenate(places)), table.columns, head.progress)
    return Excerpt(table, rows, row_filter, head.progress, complete=True)


def could_hold_classes(column: Column) -> bool:
    return len(column.distinct) <= (FEW_VALUES if column.fractional else MAX_CLASSES)


def could_need_converting(column: Column) -> bool:
    return column.never_below_half or column.title.has(vocabulary.CONFIDENCE) or column.empty


def _first_sightings(batch: Batch, seen: dict[str, set[str]]) -> list[Array]:
    """The places of values that are not yet in `seen`, to which they are added."""
    places = []
    for name, known in seen.items():
        if len(known) > MAX_CLASSES or not batch.size:
            continue
        values = batch[name]
        if values.dtype.is_nested():
            values = as_text(values)
        firsts = values.arg_unique().head(MAX_CLASSES + 2)
        texts = as_text(values.gather(firsts)).to_list()
        new = firsts.filter(pl.Series([text not in known for text in texts]))
        known.update(texts)
        places.append(batch.places[new.to_numpy()])
        if len(new) and len(known) <= FEW_CLASSES:
            alike = values.is_in(values.gather(new).implode()).arg_true()
            spread_out = alike.gather_every(1 + len(alike) // ROWS_OF_A_NEW_VALUE)
            places.append(batch.places[spread_out.to_numpy()])
    return places


def _extremes(batch: Batch, score: str, calls: list[str]) -> list[Array]:
    """The places of the lowest and highest score: of all, and for each value of each column of calls."""
    scores = pl.Series(NumberReader().read(batch[score]).floats).fill_nan(None)
    lowest = pl.col("place").get(pl.col("score").arg_min())
    highest = pl.col("place").get(pl.col("score").arg_max())
    places = []
    for group in (pl.zeros(batch.size, eager=True), *(batch[name] for name in calls)):
        frame = pl.DataFrame({"group": group, "score": scores, "place": batch.places}).drop_nulls("score")
        ends = frame.group_by("group").agg(low=lowest, high=highest).head(FEW_VALUES)
        places += [ends["low"].to_numpy(), ends["high"].to_numpy()]
    return places
