"""Nested fields, lists and vectors as columns with dotted names."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.ranking.sorting import Array
from cutline.tables.table import Batch, MemoryTable, Table, column_names

MAX_DEPTH = 32
MAX_LIST = 100
_VECTOR_TEXT = r"^\s*\[\s*[-+\d.eE]+([\s,]+[-+\d.eE]+)*\s*\]\s*$"
_CLASS_FIELDS = {"label", "class", "name", "category"}

Step = Callable[[pl.Series], pl.Series]


def too_deep(name: str) -> CutlineError:
    return CutlineError(f"{name} is nested more than {MAX_DEPTH} levels deep. Save the fields that you need.")


def flattened(table: Table) -> Table:
    rows = table.rows if isinstance(table, MemoryTable) else table.head
    leaves = [(name, root, path) for root in table.columns for name, path in _leaves(table.name, root, rows[root], ())]
    return _FlatTable(table, leaves) if any(path for _, _, path in leaves) else table


def _leaves(table: str, name: str, values: pl.Series, path: tuple[Step, ...]) -> Iterator[tuple[str, tuple[Step, ...]]]:
    if len(path) > MAX_DEPTH:
        raise too_deep(table)
    children = _children(values)
    if not children:
        yield name, path
    for key, step in children.items():
        child = step(values).alias("value")
        # The lone item of [0.9] is the value itself, and its 0 is not a class.
        lone = list(children) == ["0"] and not isinstance(values.dtype, pl.Struct) and not child.dtype.is_nested()
        yield from _leaves(table, name if lone else f"{name}.{key}", child, (*path, step))


def _children(values: pl.Series) -> dict[str, Step]:
    dtype = values.dtype
    if isinstance(dtype, pl.Struct):
        fields = [field.name for field in dtype.fields]
        if fields == ["type", "size", "indices", "values"]:
            length = max(_longest(values.struct.field("values")), cast(int, values.struct.field("size").max() or 0))
            return {str(index): partial(_vector_element, index) for index in range(length if length <= MAX_LIST else 0)}
        return {field: partial(_field, position) for position, field in enumerate(fields)}
    if dtype == pl.String:
        first = values.head(200).drop_nulls()
        if not len(first) or first.str.contains(_VECTOR_TEXT).sum() <= len(first) / 2:
            return {}
        values = first.filter(first.str.contains(_VECTOR_TEXT))
    elif not isinstance(dtype, pl.List | pl.Array):
        return {}
    items = _as_list(values)
    length = _longest(items)
    if length > MAX_LIST:
        return {}
    return _by_class(items, length) or {str(index): partial(_element, index) for index in range(length)}


def _by_class(items: pl.Series, length: int) -> dict[str, Step]:
    """Lists of (class, probability) pairs come in any order, so they are read by class and not by position."""
    pairs = items.explode().drop_nulls()
    if length < 2 or not isinstance(pairs.dtype, pl.Struct) or len(pairs.dtype.fields) != 2:
        return {}
    key, value = sorted(pairs.struct.fields, key=lambda field: field.lower() not in _CLASS_FIELDS)
    if key.lower() not in _CLASS_FIELDS or pairs.struct.field(key).dtype.is_nested():
        return {}
    classes = pairs.struct.field(key).cast(pl.String).drop_nulls().unique().sort()

    def of_class(name: str, values: pl.Series) -> pl.Series:
        pair = pl.element().struct
        return (
            _as_list(values).list.eval(pair.field(value).filter(pair.field(key).cast(pl.String) == name)).list.first()
        )

    return {name: partial(of_class, name) for name in classes} if len(classes) == length else {}


def _longest(items: pl.Series) -> int:
    return cast(int, items.list.len().max() or 0)


def _as_list(values: pl.Series) -> pl.Series:
    if values.dtype == pl.String:
        return values.str.extract_all(r"[^\s,\[\]]+")
    return values.arr.to_list() if isinstance(values.dtype, pl.Array) else values


def _field(position: int, values: pl.Series) -> pl.Series:
    return values.struct.unnest().to_series(position)


def _element(index: int, values: pl.Series) -> pl.Series:
    element = _as_list(values).list.get(index, null_on_oob=True)
    # Text that is not a vector stays, so that it is reported and not skipped.
    return (
        element.zip_with(values.str.contains(_VECTOR_TEXT).fill_null(True), values)
        if values.dtype == pl.String
        else element
    )


def _vector_element(index: int, vectors: pl.Series) -> pl.Series:
    """Spark stores a vector densely (type 1), or as the indices and values of what is not zero."""
    parts = vectors.struct.unnest()
    if parts["type"].min() == 1:
        return _element(index, parts["values"])
    at = pl.col("indices").list.eval(pl.element().index_of(index)).list.first()
    sparse = pl.col("values").list.get(at, null_on_oob=True).fill_null(0)
    dense = pl.col("values").list.get(index, null_on_oob=True)
    return parts.select(pl.when(pl.col("type") == 0).then(sparse).otherwise(dense)).to_series()


class _FlatTable(Table):
    def __init__(self, inner: Table, leaves: list[tuple[str, str, tuple[Step, ...]]]) -> None:
        self._inner = inner
        self.name, self.notes, self.expected_rows = inner.name, inner.notes, inner.expected_rows
        self.columns = column_names(inner.name, [name for name, _, _ in leaves])
        self._leaves = {name: leaf[1:] for name, leaf in zip(self.columns, leaves, strict=True)}

    def place(self, place: int) -> str:
        return self._inner.place(place)

    def first_batches(self) -> Iterator[Batch]:
        yield self._flat(self._inner.head, self.columns)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        unnested = [name for name in numeric if not self._leaves[name][1]]
        for batch in self._inner.batches(self._roots(columns), self._roots(unnested)):
            yield self._flat(batch, columns)

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        return self._flat(self._inner.take(places, self._roots(columns), progress), columns)

    def _roots(self, columns: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self._leaves[name][0] for name in columns))

    def _flat(self, batch: Batch, columns: Sequence[str]) -> Batch:
        flat = {}
        for name in columns:
            root, path = self._leaves[name]
            flat[name] = batch[root]
            for step in path:
                flat[name] = step(flat[name]).alias("value")
        return replace(batch, columns=flat)
