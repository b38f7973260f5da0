"""The rows on which columns are chosen: the first few thousand and, when those cannot settle it, the telling ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cutline.base.progress import Progress
from cutline.columns.classes import MAX_CLASSES, class_key, classes_of
from cutline.columns.question import ColumnPreview
from cutline.ranking.sorting import Array
from cutline.tables import names
from cutline.tables.numbers import NumberReader, as_text
from cutline.tables.table import HEAD_ROWS, Batch, Table, concatenated
from cutline.tables.where import RowFilter

_FEW = 50


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: pl.Series

    @cached_property
    def distinct(self) -> pl.Series:
        return as_text(self.values).drop_nulls().unique(maintain_order=True)

    @cached_property
    def classes(self) -> dict[str, str]:
        """Empty if there are too many values for them to be classes."""
        return classes_of(self.distinct) if len(self.distinct) <= MAX_CLASSES else {}

    @cached_property
    def keys(self) -> Array:
        return (
            as_text(self.values)
            .replace_strict({value: class_key(value) for value in self.distinct}, default=None)
            .to_numpy()
        )

    @cached_property
    def numbers(self) -> Array | None:
        """None unless most of its values are numbers."""
        if self.values.dtype == pl.Boolean:
            return None
        numbers, unread = NumberReader().read(self.values)
        return numbers.astype(np.float64) if len(unread) < np.count_nonzero(~np.isnan(numbers)) else None

    @cached_property
    def known(self) -> Array:
        return np.empty(0) if self.numbers is None else self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def fractional(self) -> bool:
        return bool((self.known != self.known.round()).any())

    @property
    def within_unit(self) -> bool:
        return bool(len(self.known) and self.known.min() >= 0 and self.known.max() <= 1)

    @property
    def never_below_half(self) -> bool:
        return self.within_unit and bool(self.known.min() >= 0.5)

    @property
    def categorical(self) -> bool:
        return not self.fractional and 0 < len(self.classes) <= max(3, len(self.values) // 2)

    @property
    def two_valued(self) -> bool:
        return not self.fractional and len(self.distinct) <= _FEW and len(self.classes) == 2

    @property
    def id_like(self) -> bool:
        steps = np.diff(np.sort(self.known))
        counts_up = len(steps) > 3 and not self.fractional and bool((steps > 0).all() and np.median(steps) == 1)
        row_names = self.name == "column 1" and not self.fractional and len(self.distinct) == len(self.values) > 3
        return names.is_id(self.name) or counts_up or row_names

    @property
    def preview(self) -> ColumnPreview:
        classes = tuple(self.classes.values()) if len(self.distinct) <= _FEW and not self.fractional else ()
        return ColumnPreview(self.name, tuple(self.distinct.head(6)), classes, self.numbers is not None)


class Excerpt:
    def __init__(self, table: Table, rows: Batch, kept: Array, complete: bool) -> None:
        self.table, self.rows, self.kept, self.complete = table, rows, kept, complete
        self.columns = {name: Column(name, rows[name]) for name in table.columns}

    @classmethod
    def head(cls, table: Table, where: RowFilter) -> "Excerpt":
        return cls(table, table.head, where.mask(table.head), table.head.size <= HEAD_ROWS)

    @cached_property
    def previews(self) -> tuple[ColumnPreview, ...]:
        return tuple(column.preview for column in self.columns.values())

    def surveyed(self, where: RowFilter, progress: Progress) -> "Excerpt":
        """This excerpt and the rows of the whole table that could change what is concluded from it.

        Those are the first row with each value of a column that could hold classes, and the rows with each
        such value's lowest and highest score, where the score could be a confidence.
        """
        few = {
            name: set(column.distinct)
            for name, column in self.columns.items()
            if len(column.distinct) <= MAX_CLASSES and not column.fractional
        }
        high = [
            name
            for name, column in self.columns.items()
            if column.never_below_half or names.is_confidence(name) or not len(column.distinct)
        ]
        calls = [name for name in few if names.could_be_a_call(name)]
        kept = {name: set[str]() for name in few if where.condition}
        places = []
        for batch in self.table.read([*few, *high, *where.columns.values()], progress, doing="Checking"):
            places += _first_sightings(batch, few) + _first_sightings(where.apply(batch), kept)
            for name in high:
                scores = pl.Series(NumberReader().read(batch[name])[0]).fill_nan(None)
                for group in (pl.zeros(batch.size, eager=True), *(batch[call] for call in calls)):
                    frame = pl.DataFrame({"group": group, "score": scores, "place": batch.places}).drop_nulls("score")
                    place, score = pl.col("place"), pl.col("score")
                    ends = frame.group_by("group").agg(low=place.get(score.arg_min()), high=place.get(score.arg_max()))
                    places += [ends["low"].head(_FEW).to_numpy(), ends["high"].head(_FEW).to_numpy()]
        wanted = np.setdiff1d(np.concatenate([self.rows.places, *places]), self.rows.places)
        rows = self.rows
        if len(wanted):
            rows = concatenated([rows, self.table.take(wanted, self.table.columns, progress)], self.table.columns)
        return Excerpt(self.table, rows, where.mask(rows), complete=True)


def _first_sightings(batch: Batch, seen: dict[str, set[str]]) -> list[Array]:
    places = []
    for name, known in seen.items():
        if len(known) <= MAX_CLASSES:
            values = batch[name]
            firsts = (as_text(values) if values.dtype.is_nested() else values).arg_unique().head(MAX_CLASSES + 2)
            texts = as_text(values.gather(firsts)).to_list()
            places.append(
                batch.places[firsts.to_numpy()[[text not in known for text in texts]]] if texts else batch.places
            )
            known.update(texts)
    return places
