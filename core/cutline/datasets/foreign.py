"""Other libraries' arrays, series and frames as Polars series. They are known by what they can do, and not imported."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.ranking.sorting import Array

Foreign: TypeAlias = Any
"""An object of a library that cutline does not depend on."""

_NUMERIC = "biuf"
_PANDAS_GAPS = ("NAType", "NaTType")
_WIDEST_NUMBER = np.dtype(np.float64).itemsize


def is_pandas(values: Foreign) -> bool:
    """A pandas series or frame."""
    return hasattr(values, "iloc") and hasattr(values, "index")


def as_array(name: str, values: Foreign) -> Array:
    """Of any shape. A masked array stays masked."""
    if isinstance(values, np.ma.MaskedArray):
        return values
    if is_pandas(values) and values.ndim == 2 and values.isna().any(axis=None):
        return np.where(values.isna(), np.array(None), values.to_numpy())
    if isinstance(values, list | tuple) and values and hasattr(values[0], "detach"):
        values = [_off_the_device(item) for item in values]
    try:
        return np.asarray(_off_the_device(values))
    except ValueError:
        raise CutlineError(f"{name} must have one value for each row.") from None


def _off_the_device(values: Foreign) -> Foreign:
    if not (hasattr(values, "detach") and hasattr(values, "cpu")):
        return values
    tensor = values.detach().cpu()
    try:
        return np.asarray(tensor)
    except TypeError:
        return np.asarray(tensor.float())  # NumPy has no bfloat16.


def as_series(name: str, values: Foreign) -> pl.Series:
    """One value for each row, and null for whatever is masked or missing."""
    if isinstance(values, pl.Series):
        return values
    if is_pandas(values) and values.ndim == 1:
        values = _from_pandas(values)
    array = as_array(name, values)
    if array.ndim == 0 or array.size != len(array):
        raise CutlineError(f"{name} must have one value for each row, and has the shape {array.shape}.")
    series = _from_numpy(np.asarray(array).ravel())
    if np.ma.is_masked(array):
        return series.set(pl.Series(np.ma.getmaskarray(array).ravel()), None)
    return series


def _from_pandas(values: Foreign) -> Array:
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return np.asarray(values)
    missing = np.asarray(values.isna())
    plain = getattr(dtype, "numpy_dtype", None)
    if plain is not None and plain.kind in _NUMERIC:
        # Left to itself, pandas would make floats of whole numbers that have gaps.
        return np.ma.masked_array(values.to_numpy(plain, na_value=plain.type(0)), missing)
    return np.where(missing, np.array(None), values.astype(object).to_numpy())


def _from_numpy(array: Array) -> pl.Series:
    kind = array.dtype.kind
    if kind in _NUMERIC and array.dtype.itemsize <= _WIDEST_NUMBER:
        return pl.Series(array.astype(array.dtype.newbyteorder("="), copy=False))
    if kind == "M":
        return pl.Series(array.astype(str)).replace("NaT", None)
    if kind == "m":
        return pl.Series(array.astype("m8[ns]"))
    if kind == "S":
        array = np.char.decode(array, "utf-8", "replace")
    return _from_objects(array.tolist())


def _from_objects(items: list[object]) -> pl.Series:
    if all(item is None or isinstance(item, str) for item in items):
        return pl.Series(items, dtype=pl.String)
    items = [_plain(item) for item in items]
    # Values of several types are read as text, as a file's are.
    if len({type(item) for item in items if item is not None}) == 1:
        with suppress(TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
            return pl.Series(items)
    return pl.Series([None if item is None else str(item) for item in items], dtype=pl.String)


def _plain(item: Foreign) -> object:
    """As JSON could hold it."""
    if isinstance(item, np.ndarray | np.number | np.bool_) or hasattr(item, "detach"):
        item = _off_the_device(item).tolist()
    if item is None or type(item).__name__ in _PANDAS_GAPS or (isinstance(item, float) and math.isnan(item)):
        return None
    return item if isinstance(item, int | float | list | tuple | dict) else str(item)


def columns_of(frame: Foreign) -> list[tuple[str, Foreign]] | None:
    """A frame's columns by name, which may repeat. None if it is no frame."""
    if isinstance(frame, Mapping):
        return [(str(name), values) for name, values in frame.items()]
    if is_pandas(frame):
        # A copy, since rows are read again for slices, by when the caller may have changed them.
        return _pandas_columns((frame.to_frame() if frame.ndim == 1 else frame).copy())
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame) or hasattr(frame, "__arrow_c_stream__"):
        return list(pl.DataFrame(frame).to_dict().items())
    return None


def _pandas_columns(frame: Foreign) -> list[tuple[str, Foreign]]:
    """An index with a name is a column too, as it is likely to be the id."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    levels = [(str(name), frame.index.get_level_values(name).to_series(index=frame.index)) for name in named]
    return levels + [(_joined(name), values) for name, values in frame.items()]


def _joined(name: object) -> str:
    if isinstance(name, tuple):
        return ".".join(str(part) for part in name if part != "")
    return str(name)
