"""Lists, NumPy arrays, and pandas or Polars columns as a source."""

from typing import Any

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.tables.source import TableSource
from cutline.tables.table import MemoryTable


def source_of(**given: Any) -> TableSource:
    columns = {name: _series(name, values) for name, values in given.items() if values is not None}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(column):,}" for name, column in columns.items())
        raise CutlineError(f"The arrays differ in length: {lengths}.")
    return TableSource("arrays", MemoryTable.of("arrays", columns))


def _series(name: str, values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    try:
        array = np.asarray(values)
    except ValueError:
        raise CutlineError(f"{name} must have one value for each row.") from None
    if array.ndim == 2 and array.shape[1] == 2 and name == "score" and array.dtype.kind == "f":
        if not np.allclose(array.sum(axis=1), 1, atol=0.02, equal_nan=True):
            raise CutlineError("score has two columns that are not probabilities. Pass one score for each row.")
        array = array[:, 1]
    if array.ndim == 0 or array.size != len(array):
        raise CutlineError(f"{name} must have one value for each row, and has the shape {array.shape}.")
    array = array.ravel()
    if array.dtype.kind in "biuf" and array.dtype.itemsize <= 8:
        return pl.Series(array.astype(array.dtype.newbyteorder("="), copy=False))
    items = array.tolist()
    try:
        return pl.Series(items, dtype=pl.String)
    except TypeError:
        return pl.Series([None if item is None else str(item) for item in items], dtype=pl.String)
