"""NumPy's .npy and .npz, never unpickled."""

import zipfile
import zlib
from itertools import islice
from pathlib import PurePath

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import MAX_LISTED, quoted
from cutline.ranking.sorting import Array
from cutline.tables.formats.file import File
from cutline.tables.per_class import are_class_lists, long_table
from cutline.tables.table import MemoryTable, Table, column_names

_CLASSES = 2
_READABLE_KINDS = "biufUSM"  # Booleans, signed and unsigned integers, floats, text, bytes and dates.


def read(file: File, options: Options, progress: Progress) -> Table:
    """Each array gives one column or several, named after the array or else the file."""
    columns: dict[str, pl.Series] = {}
    for name, array in _arrays_of_rows(_load(file)).items():
        columns |= columns_of(file.name, name, array)
    if are_class_lists(columns, options):
        return long_table(file.name, columns)
    _check_lengths(file.name, columns)
    return MemoryTable.of(file.name, columns)


def columns_of(table: str, name: str, array: Array) -> dict[str, pl.Series]:
    """A structured array's fields, a matrix's columns as name.0, name.1 and so on, or the array itself."""
    columns: dict[str, pl.Series] = {}
    if array.dtype.names:
        for field in array.dtype.names:
            columns |= columns_of(table, field, array[field])
    elif array.ndim == 2 and array.shape[1] != 1:
        numbered = [f"{name}.{index}" for index in range(array.shape[1])]
        for key, column in zip(column_names(table, numbered), array.T, strict=True):
            columns[key] = _series(table, key, column)
    else:
        columns[name] = _series(table, name, array)
    return columns


def _load(file: File) -> dict[str, object]:
    source = file.for_library()
    try:
        loaded = np.load(source, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            stem, _, _ = PurePath(file.name).name.partition(".")
            return {stem: loaded}
        with loaded:
            return dict(loaded)
    except (ValueError, EOFError, OSError, zipfile.BadZipFile, zlib.error) as error:
        if "pickle" not in str(error):
            raise file.damaged("a NumPy array") from None
        raise CutlineError(
            f"{file.name} holds pickled objects, which could run code when opened. Save arrays of numbers or text."
        ) from None


def _arrays_of_rows(members: dict[str, object]) -> dict[str, Array]:
    """Leave out single values, and a pair beside longer arrays, which is the list of classes."""
    arrays = {name: member for name, member in members.items() if isinstance(member, np.ndarray) and member.ndim}
    longer = {name: array for name, array in arrays.items() if len(array) > _CLASSES}
    return longer or arrays


def _check_lengths(table: str, columns: dict[str, pl.Series]) -> None:
    if len({len(column) for column in columns.values()}) > 1:
        shown = islice(columns.items(), MAX_LISTED)
        lengths = ", ".join(f"{quoted(name)} has {len(column):,}" for name, column in shown)
        raise CutlineError(f"The arrays in {table} differ in length: {lengths}. Save one row for each case.")


def _series(table: str, name: str, array: Array) -> pl.Series:
    kind = array.dtype.kind
    is_long_double = kind == "f" and array.dtype.itemsize > np.dtype(np.float64).itemsize
    if array.ndim > 2 or kind not in _READABLE_KINDS or is_long_double:
        raise CutlineError(
            f"{table}: {quoted(name)} is {array.dtype} with shape {array.shape}, which is not a column or a table."
        )
    array = array.ravel()
    if np.issubdtype(array.dtype, np.bytes_):
        array = np.char.decode(array, "utf-8", "replace")
    elif np.issubdtype(array.dtype, np.datetime64):
        array = array.astype(str)
    native_order = array.dtype.newbyteorder("=")
    return pl.Series(array.astype(native_order, copy=False))
