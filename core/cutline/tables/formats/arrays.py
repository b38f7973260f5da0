"""NumPy's .npy and .npz, never unpickled."""

import io
import zipfile
import zlib
from pathlib import PurePath

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.ranking.sorting import Array
from cutline.tables.formats.file import File
from cutline.tables.table import MemoryTable, Table, column_names


def read(file: File, options: Options, progress: Progress) -> Table:
    content = file.seekable()
    try:
        loaded = np.load(io.BytesIO(content) if isinstance(content, bytes) else content, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            arrays = {PurePath(file.name).name.split(".")[0]: loaded}
        else:
            with loaded:
                arrays = dict(loaded)
    except (ValueError, EOFError, OSError, zipfile.BadZipFile, zlib.error) as error:
        if "pickle" not in str(error):
            raise file.damaged("a NumPy array") from None
        raise CutlineError(
            f"{file.name} holds pickled objects, which could run code when opened. Save arrays of numbers or text."
        ) from None
    columns: dict[str, pl.Series] = {}
    arrays = {name: array for name, array in arrays.items() if isinstance(array, np.ndarray) and array.ndim}
    longest = max(map(len, arrays.values()), default=0)
    for name, array in arrays.items():
        if len(array) > 2 or longest <= 2:  # A pair beside longer arrays is the list of classes.
            columns |= columns_of(file.name, name, array)
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{quoted(name)} has {len(column):,}" for name, column in list(columns.items())[:12])
        raise CutlineError(f"The arrays in {file.name} differ in length: {lengths}. Save one row for each case.")
    return MemoryTable.of(file.name, columns)


def columns_of(table: str, name: str, array: Array) -> dict[str, pl.Series]:
    if array.dtype.names:
        return {
            key: column for field in array.dtype.names for key, column in columns_of(table, field, array[field]).items()
        }
    if array.ndim == 2 and array.shape[1] != 1:
        keys = column_names(table, [f"{name}.{index}" for index in range(array.shape[1])])
        return {key: columns_of(table, key, column)[key] for key, column in zip(keys, array.T, strict=True)}
    if array.ndim > 2 or array.dtype.kind not in "biufUSM" or (array.dtype.kind == "f" and array.dtype.itemsize > 8):
        raise CutlineError(
            f"{table}: {quoted(name)} is {array.dtype} with shape {array.shape}, which is not a column or a table."
        )
    array = array.ravel()
    if array.dtype.kind in "SM":
        array = np.char.decode(array, "utf-8", "replace") if array.dtype.kind == "S" else array.astype(str)
    return {name: pl.Series(array.astype(array.dtype.newbyteorder("="), copy=False))}
