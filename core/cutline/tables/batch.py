"""Some rows of a table, and putting several such batches together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import polars as pl

from cutline.ranking.sorting import Array


@dataclass(frozen=True)
class Batch:
    """Some rows of a table, each of which knows its place in the file, so that an error can name it."""

    columns: Mapping[str, pl.Series]
    size: int
    numbering: int | Array
    """The place of each row, or only of the first if the rest follow it."""
    fraction: float | None = None
    """How much of the table has been read."""

    def __getitem__(self, name: str) -> pl.Series:
        # Polars reads names such as * and ^a$ as patterns, so no series goes by its user's name.
        values = self.columns[name]
        return values if values.name == "value" else values.alias("value")

    @property
    def places(self) -> Array:
        if isinstance(self.numbering, int):
            return np.arange(self.numbering, self.numbering + self.size)
        return self.numbering

    def pick(self, positions: Array) -> "Batch":
        """The rows at these positions in the batch, counting from 0."""
        indices = pl.Series(positions).cast(pl.UInt32)
        columns = {name: self[name].gather(indices) for name in self.columns}
        return replace(self, columns=columns, size=len(positions), numbering=self._places_at(positions))

    def keep(self, mask: Array) -> "Batch":
        """The rows for which `mask` is true."""
        if mask.all():
            return self
        passes = pl.Series(mask)
        columns = {name: self[name].filter(passes) for name in self.columns}
        positions = np.flatnonzero(mask)
        return replace(self, columns=columns, size=len(positions), numbering=self._places_at(positions))

    def first(self, rows: int) -> "Batch":
        """At most this many rows."""
        return self.between(0, min(rows, self.size), self.columns)

    def between(self, start: int, stop: int, columns: Iterable[str]) -> "Batch":
        """A slice of some columns, which copies nothing."""
        is_all = stop - start == self.size
        sliced = {name: self[name] if is_all else self[name].slice(start, stop - start) for name in columns}
        if isinstance(self.numbering, int):
            return Batch(sliced, stop - start, self.numbering + start)
        return Batch(sliced, stop - start, self.numbering[start:stop])

    def _places_at(self, positions: Array) -> Array:
        if isinstance(self.numbering, int):
            return self.numbering + positions
        return self.numbering[positions]


def concatenated(batches: Iterable[Batch], columns: Sequence[str]) -> Batch:
    """These columns of all the batches, as one."""
    found = list(batches)
    if not found:
        empty = {name: pl.Series([], dtype=pl.String) for name in columns}
        return Batch(empty, size=0, numbering=0)
    size = sum(batch.size for batch in found)
    if len(found) == 1:
        return found[0].between(0, size, columns)
    merged = {name: _stacked([batch[name] for batch in found]) for name in columns}
    return Batch(merged, size, _numbering_of(found))


def _numbering_of(batches: list[Batch]) -> int | Array:
    start = next_place = batches[0].numbering
    for batch in batches:
        if not isinstance(batch.numbering, int) or batch.numbering != next_place:
            return np.concatenate([batch.places for batch in batches])
        next_place += batch.size
    return start


def enlarged(batches: Iterable[Batch], rows: int) -> Iterator[Batch]:
    """Neighbours whose columns have the same types, put together up to about this size. Each batch has a fixed cost."""

    def enough_of(alike: Iterator[Batch]) -> list[Batch]:
        run = []
        size = 0
        while size < rows and (batch := next(alike, None)):
            run.append(batch)
            size += batch.size
        return run

    for _, alike in groupby(batches, lambda batch: [values.dtype for values in batch.columns.values()]):
        while run := enough_of(alike):
            yield replace(concatenated(run, list(run[0].columns)), fraction=run[-1].fraction)


def _stacked(pieces: Sequence[pl.Series]) -> pl.Series:
    if len({piece.dtype for piece in pieces}) == 1:
        return pl.concat(pieces)
    # Only frames can be widened to a type that holds them all.
    frames = [piece.to_frame("value") for piece in pieces]
    return pl.concat(frames, how="vertical_relaxed").to_series()
