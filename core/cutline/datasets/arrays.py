"""Lists, NumPy arrays, and pandas or Polars columns as a source."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.ranking.sorting import Array
from cutline.tables.source import TableSource
from cutline.tables.table import MemoryTable

_NAME = "arrays"
_SUM_TOLERANCE = 0.02


def source_of(arrays: Mapping[str, object]) -> TableSource:
    """A table with a column for each of these, which are paired by position."""
    columns = {name: _series(name, values) for name, values in arrays.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(column):,}" for name, column in columns.items())
        raise CutlineError(f"The arrays differ in length: {lengths}.")
    return TableSource(_NAME, MemoryTable.of(_NAME, columns))


def _series(name: str, values: object) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    array = _one_value_a_row(name, values)
    if array.dtype.kind in "biuf" and array.dtype.itemsize <= 8:
        native_order = array.dtype.newbyteorder("=")
        return pl.Series(array.astype(native_order, copy=False))
    items = array.tolist()
    try:
        return pl.Series(items, dtype=pl.String)
    except TypeError:
        return pl.Series([None if item is None else str(item) for item in items], dtype=pl.String)


def _one_value_a_row(name: str, values: object) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise CutlineError(f"{name} must have one value for each row.") from None
    if name == "score" and array.shape[1:] == (2,) and array.dtype.kind == "f":
        array = _second_probability(array)
    if array.ndim == 0 or array.size != len(array):
        raise CutlineError(f"{name} must have one value for each row, and has the shape {array.shape}.")
    return array.ravel()


def _second_probability(pairs: Array) -> Array:
    if not np.allclose(pairs.sum(axis=1), 1, atol=_SUM_TOLERANCE, equal_nan=True):
        raise CutlineError("score has two columns that are not probabilities. Pass one score for each row.")
    return pairs[:, 1]
