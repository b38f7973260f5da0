"""What lies one level inside a column: a struct's fields, or the items of a list or a vector."""

from collections.abc import Callable
from functools import partial
from typing import cast

import polars as pl

from cutline.tables.numbers import unwrapped

Step = Callable[[pl.Series], pl.Series]
"""Takes one field or item out of every value of a column."""

MAX_LIST = 100
"""A longer list is an embedding or the like, and stays whole."""

_TEXTS_CHECKED = 200
_VECTOR_TEXT = r"^\s*\[+\s*[-+\d.eE]+([\s,]+[-+\d.eE]+)*\s*\]+\s*$"
_ITEM_TEXT = r"[^\s,\[\]]+"
_NUMPY_ITEM = r"\b(?:np|numpy)\.(?:float|u?int)\d+\(([^()]*)\)"
# A tuple needs its space, because (0,5) may be an accountant's negative number.
_OTHER_BRACKETS = r"^\s*(?:\((.*, .*)\)|\{(.*,.*)\})\s*$"
_CLASS_FIELDS = {"label", "class", "name", "category"}

_SPARK_VECTOR_FIELDS = ["type", "size", "indices", "values"]
_SPARK_SPARSE = 0
_SPARK_DENSE = 1


def steps_into(values: pl.Series) -> dict[str, Step]:
    """A step for each thing that these values hold, by name. Plain values have none."""
    if isinstance(values.dtype, pl.Struct):
        return _into_struct(values)
    if isinstance(values.dtype, pl.List | pl.Array):
        return _into_lists(_as_lists(values))
    if values.dtype == pl.String:
        return _into_text(values)
    return {}


def _into_struct(values: pl.Series) -> dict[str, Step]:
    if _is_spark_vector(values):
        parts = _spark_fields(values)
        dense_length = _longest(parts["values"])
        sparse_length = cast(int, parts["size"].max() or 0)
        return _by_position(_spark_item, max(dense_length, sparse_length))
    return {field: partial(_field, field) for field in values.struct.fields}


def is_record(values: pl.Series) -> bool:
    """Whether these are objects whose fields are all there is to them."""
    return isinstance(values.dtype, pl.Struct) and bool(values.dtype.fields) and not _is_spark_vector(values)


def _is_spark_vector(values: pl.Series) -> bool:
    if values.struct.fields != _SPARK_VECTOR_FIELDS:
        return False
    fields = values.struct.unnest()
    kind, size, indices, stored = fields.dtypes
    if kind.is_nested() or size.is_nested():
        return False
    has_indices = _is_flat_list(indices) or fields["indices"].is_null().all()
    return has_indices and _is_flat_list(stored)


def _is_flat_list(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.List) and not dtype.inner.is_nested()


def _spark_fields(vectors: pl.Series) -> pl.DataFrame:
    """In JSON, a field that is null in every row has no type."""
    fields = vectors.struct.unnest()
    return fields.with_columns(
        pl.col("type", "size").cast(pl.Int64, strict=False),
        pl.col("indices").cast(pl.List(pl.Int64), strict=False),
    )


def _into_text(values: pl.Series) -> dict[str, Step]:
    """A CSV holds a vector as text, such as "[0.1, 0.9]"."""
    first = values.head(_TEXTS_CHECKED)
    # Asking Polars would take a wide table's columns several seconds.
    all_text = "".join(filter(None, first.to_list()))
    if not any(bracket in all_text for bracket in "[({"):
        return {}
    first = _in_square_brackets(first.drop_nulls())
    is_vector = first.str.contains(_VECTOR_TEXT)
    if is_vector.sum() <= len(first) / 2:
        return {}
    return _into_lists(_as_lists(first.filter(is_vector)))


def _in_square_brackets(text: pl.Series) -> pl.Series:
    """Vectors as Python, NumPy and PostgreSQL print them, all spelled as [0.1, 0.9]."""
    if not text.str.contains("[({]").any():
        return text
    plain_items = unwrapped(text).str.replace_all(_NUMPY_ITEM, "$1")
    spelled = plain_items.str.replace(_OTHER_BRACKETS, "[${1}${2}]")
    return spelled.zip_with(spelled.str.contains(_VECTOR_TEXT), text)


def _into_lists(lists: pl.Series) -> dict[str, Step]:
    length = _longest(lists)
    return _by_class(lists, length) or _by_position(_item, length)


def _by_position(item: Callable[[int, pl.Series], pl.Series], length: int) -> dict[str, Step]:
    if length > MAX_LIST:
        return {}
    return {str(index): partial(item, index) for index in range(length)}


def _by_class(lists: pl.Series, length: int) -> dict[str, Step]:
    """Lists of (class, probability) pairs come in any order, so they are read by class and not by position."""
    if not 1 < length <= MAX_LIST:
        return {}
    pairs = lists.explode().drop_nulls()
    if not isinstance(pairs.dtype, pl.Struct) or len(pairs.dtype.fields) != 2:
        return {}
    class_field, value_field = pairs.struct.fields
    if class_field.lower() not in _CLASS_FIELDS:
        class_field, value_field = value_field, class_field
    named = pairs.struct.field(class_field)
    if class_field.lower() not in _CLASS_FIELDS or named.dtype.is_nested():
        return {}
    classes = named.cast(pl.String).drop_nulls().unique().sort()
    if len(classes) != length:
        return {}
    return {name: partial(_value_of_class, class_field, value_field, name) for name in classes}


def _longest(lists: pl.Series) -> int:
    return cast(int, lists.list.len().max() or 0)


def _as_lists(values: pl.Series) -> pl.Series:
    if values.dtype == pl.String:
        return values.str.extract_all(_ITEM_TEXT)
    if isinstance(values.dtype, pl.Array):
        return values.arr.to_list()
    return values


def _field(name: str, values: pl.Series) -> pl.Series:
    """By name, because the parts of a folder may have their fields in different orders, or lack some."""
    if isinstance(values.dtype, pl.Struct) and name in values.struct.fields:
        return values.struct.unnest().get_column(name)
    return pl.repeat(None, len(values), eager=True)


def _item(index: int, values: pl.Series) -> pl.Series:
    if values.dtype != pl.String:
        return _as_lists(values).list.get(index, null_on_oob=True)
    values = _in_square_brackets(values)
    item = _as_lists(values).list.get(index, null_on_oob=True)
    # Text that is not a vector stays, so that it is reported and not skipped.
    is_vector = values.str.contains(_VECTOR_TEXT).fill_null(True)
    return item.zip_with(is_vector, values)


def _value_of_class(class_field: str, value_field: str, name: str, values: pl.Series) -> pl.Series:
    pair = pl.element().struct
    is_of_class = pair.field(class_field).cast(pl.String) == name
    matches = _as_lists(values).list.eval(pair.field(value_field).filter(is_of_class))
    return matches.list.first()


def _spark_item(index: int, vectors: pl.Series) -> pl.Series:
    """Spark stores a vector densely, or as the indices and values of what is not zero."""
    fields = _spark_fields(vectors)
    if fields["type"].min() == _SPARK_DENSE:
        return _item(index, fields["values"])
    stored = pl.col("values").list
    position = pl.col("indices").list.eval(pl.element().index_of(index)).list.first()
    sparse = stored.get(position, null_on_oob=True).fill_null(0)
    dense = stored.get(index, null_on_oob=True)
    item = pl.when(pl.col("type") == _SPARK_SPARSE).then(sparse).otherwise(dense)
    return fields.select(item).to_series()
