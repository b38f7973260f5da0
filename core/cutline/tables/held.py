"""Columns that are kept from their first use, so that the next filter, slice or cost need not read the file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from cutline.base import memory
from cutline.base.progress import Progress
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, enlarged
from cutline.tables.coding import coded
from cutline.tables.table import Table

_SHARE_OF_FREE_MEMORY = 0.25
_BYTES_BETWEEN_CHECKS = 64e6
_ROWS_IN_A_PIECE = 1_000_000
_MOST_COLUMNS_AT_ONCE = 12
"""A pass over more than these is a search, and not a use."""


class _Key(NamedTuple):
    column: str
    as_numbers: bool
    """If so, how they were spelled may be lost."""


class HeldTable(Table):
    """Gives the same rows as the table inside it. A column that would take too much memory is read each time."""

    def __init__(self, inner: Table) -> None:
        self.name = inner.name
        self.columns = inner.columns
        self.notes = inner.notes  # Shared, because reading can add to them.
        self.expected_rows = inner.expected_rows
        self.truth_columns = inner.truth_columns
        self.has_only_given_roles = inner.has_only_given_roles
        self.head = inner.head
        self.inner = inner
        self._held: dict[_Key, list[Batch]] = {}

    def place(self, place: int) -> str:
        return self.inner.place(place)

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        return self.inner.take(places, columns, progress)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        keys = [_Key(name, name in numeric) for name in columns]
        held = {key: self._held.get(key) or self._held.get(_Key(key.column, False), []) for key in keys}
        missing = [key for key in keys if not held[key]]
        if not missing:
            return _side_by_side(list(held.values()))
        batches = self.inner.batches(columns, numeric)
        return batches if len(keys) > _MOST_COLUMNS_AT_ONCE else self._holding(missing, batches)

    def _holding(self, keys: list[_Key], batches: Iterator[Batch]) -> Iterator[Batch]:
        """Only a pass that comes to its end leaves anything behind."""
        pieces: dict[_Key, list[Batch]] = {key: [] for key in keys}
        size = room = 0.0
        for batch in batches:
            columns = {key.column: coded(batch[key.column]) for key in pieces}
            for key, of_column in pieces.items():
                of_column.append(replace(batch, columns={key.column: columns[key.column]}))
            size += sum(values.estimated_size() for values in columns.values())
            if pieces and size > room + _BYTES_BETWEEN_CHECKS:
                room = _SHARE_OF_FREE_MEMORY * memory.available()
                pieces = pieces if size < room else {}
            yield replace(batch, columns={**batch.columns, **columns})
        while pieces:
            (column, as_numbers), small = pieces.popitem()
            large = [
                replace(each, columns={column: each[column].rechunk()}) for each in enlarged(small, _ROWS_IN_A_PIECE)
            ]
            has_floats = any(piece[column].dtype.is_float() for piece in large)
            self._held[_Key(column, as_numbers and has_floats)] = large


def _side_by_side(columns: list[list[Batch]]) -> Iterator[Batch]:
    """Columns from different passes may have been cut into batches at different rows."""
    ends = sorted({0}.union(*(accumulate(piece.size for piece in pieces) for pieces in columns)))
    sizes = [stop - start for start, stop in pairwise(ends)]
    for end, *pieces in zip(ends[1:], *(_cut(pieces, sizes) for pieces in columns), strict=True):
        values = {name: each for piece in pieces for name, each in piece.columns.items()}
        yield replace(pieces[0], columns=values, fraction=end / ends[-1])


def _cut(pieces: list[Batch], sizes: list[int]) -> Iterator[Batch]:
    """The same rows in batches of these sizes, none of which spans two pieces."""
    wanted = iter(sizes)
    for piece in pieces:
        start = 0
        while start < piece.size:
            stop = start + next(wanted)
            yield piece.between(start, stop, piece.columns)
            start = stop
