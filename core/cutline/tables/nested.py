"""Nested fields, lists and vectors as columns with dotted names."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch
from cutline.tables.table import Table, column_names
from cutline.tables.unpacking import Step, steps_into

MAX_DEPTH = 32


def flattened(table: Table) -> Table:
    """The table with a column for each innermost value, such as result.score or probability.1."""
    rows = table.specimen
    leaves: list[_Path] = []
    for column in table.columns:
        leaves += _leaves(table.name, _Path(column, column), rows[column])
    if any(leaf.steps for leaf in leaves):
        return _FlatTable(table, leaves)
    return table


def too_deep(name: str) -> CutlineError:
    return CutlineError(f"{name} is nested more than {MAX_DEPTH} levels deep. Save the fields that you need.")


@dataclass(frozen=True)
class _Path:
    """The way from a stored column to a value inside it."""

    name: str
    root: str
    steps: tuple[Step, ...] = ()

    def follow(self, batch: Batch) -> pl.Series:
        values = batch[self.root]
        for step in self.steps:
            if values.dtype == pl.Null:
                break  # One part of a folder may have nothing where the others have lists.
            values = step(values).alias("value")
        return values


def _leaves(table: str, path: _Path, values: pl.Series) -> Iterator[_Path]:
    if len(path.steps) > MAX_DEPTH:
        raise too_deep(table)
    steps = steps_into(values)
    if not steps:
        yield path
    has_lone_item = list(steps) == ["0"] and not isinstance(values.dtype, pl.Struct)
    for key, step in steps.items():
        inner = step(values).alias("value")
        name = f"{path.name}.{key}"
        if has_lone_item and not inner.dtype.is_nested():
            name = path.name  # The lone item of [0.9] is the value itself, and its 0 is not a class.
        yield from _leaves(table, _Path(name, path.root, (*path.steps, step)), inner)


class _FlatTable(Table):
    def __init__(self, inner: Table, leaves: list[_Path]) -> None:
        self.name = inner.name
        self.notes = inner.notes  # Shared, because reading can add to them.
        self.expected_rows = inner.expected_rows
        self.columns = column_names(inner.name, [leaf.name for leaf in leaves])
        self._inner = inner
        self._leaves = dict(zip(self.columns, leaves, strict=True))

    def place(self, place: int) -> str:
        return self._inner.place(place)

    def first_batches(self) -> Iterator[Batch]:
        yield self._flat(self._inner.head, self.columns)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        unnested = [name for name in numeric if not self._leaves[name].steps]
        for batch in self._inner.batches(self._roots(columns), self._roots(unnested)):
            yield self._flat(batch, columns)

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        batch = self._inner.take(places, self._roots(columns), progress)
        return self._flat(batch, columns)

    def _roots(self, columns: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self._leaves[name].root for name in columns))

    def _flat(self, batch: Batch, columns: Sequence[str]) -> Batch:
        flat = {name: self._leaves[name].follow(batch) for name in columns}
        return replace(batch, columns=flat)
