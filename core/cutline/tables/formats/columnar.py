"""Parquet and Arrow, of which only the columns and rows that are asked for are decoded."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import polars as pl

from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, concatenated
from cutline.tables.formats.arrow_types import plain
from cutline.tables.formats.file import KIB, File
from cutline.tables.table import BATCH_ROWS, FIRST_PLACE, HEAD_ROWS, Table, column_names

_STRETCH_ROWS = 4 * BATCH_ROWS
_SMALL_PART = 256 * KIB


def read(file: File, options: Options, progress: Progress) -> Table:
    """Read the schema and the number of rows, and leave the rest until it is wanted."""
    return _ColumnarTable(file)


class _ColumnarTable(Table):
    def __init__(self, file: File, estimated_rows: int = 0) -> None:
        self.name = file.name
        self.notes = []
        self._file = file
        # Or Polars panics at a zone such as +05:30. It has no other switch for this, and `plain` sees to the rest.
        os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
        start = file.start()
        self._is_parquet = start.startswith(b"PAR1")
        with self._reporting_damage():
            self._frame = self._scan(start)
            self.columns = column_names(self.name, self._frame.collect_schema().names())
            self.expected_rows = estimated_rows or self._frame.select(pl.len()).collect().item()

    def sibling(self, file: File) -> "_ColumnarTable | None":
        """Counting a small part's rows takes as long as reading them."""
        if not self._is_parquet or file.size > _SMALL_PART or not file.start().startswith(b"PAR1"):
            return None
        return _ColumnarTable(file, 1 + self.expected_rows * file.size // self._file.size)

    def first_batches(self) -> Iterator[Batch]:
        with self._reporting_damage():
            frame = self._frame.head(HEAD_ROWS + 1).collect()
            yield _batch(frame, self.columns, FIRST_PLACE)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        rows = 0
        with self._reporting_damage():
            for frame in self._frames(columns):
                place = FIRST_PLACE + rows
                rows += frame.height
                if frame.height:
                    yield _batch(frame, columns, place, min(rows / self.expected_rows, 1))

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        """Decode only the stretches that hold the rows."""
        found = []
        with self._reporting_damage():
            for near in _by_stretch(places):
                progress.report(f"Finding rows in {self.name}", near[0] / self.expected_rows)
                found.append(self._take_near(near, columns))
        return concatenated(found, columns)

    def _take_near(self, places: Array, columns: Sequence[str]) -> Batch:
        first, last = int(places[0]), int(places[-1])
        stretch = self._select(columns).slice(first - FIRST_PLACE, last - first + 1)
        offsets = pl.Series(places - first, dtype=pl.UInt32)
        is_wanted = pl.col("row").is_in(offsets.implode())
        rows = stretch.with_row_index("row").filter(is_wanted).drop("row")
        return _batch(rows.collect(), columns, places)

    def _scan(self, start: bytes) -> pl.LazyFrame:
        if self._is_parquet:
            return pl.scan_parquet(self._file.seekable(), glob=False, hive_partitioning=False)
        if start.startswith(b"ARROW1"):
            return pl.scan_ipc(self._file.seekable(), glob=False, hive_partitioning=False)
        return pl.read_ipc_stream(self._file.whole_bytes()).lazy()

    def _frames(self, columns: Sequence[str]) -> Iterable[pl.DataFrame]:
        selected = self._select(columns)
        if self.expected_rows <= BATCH_ROWS:
            return [selected.collect()]
        return selected.collect_batches()

    def _select(self, columns: Sequence[str]) -> pl.LazyFrame:
        """By position, because Polars reads some names as patterns, and ours have been tidied."""
        positions = {name: position for position, name in enumerate(self.columns)}
        chosen = [pl.nth(positions[name]).alias(str(index)) for index, name in enumerate(columns)]
        return self._frame.select(chosen)

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            raise self._file.damaged("Parquet" if self._is_parquet else "Arrow") from None


def _batch(frame: pl.DataFrame, columns: Sequence[str], numbering: int | Array, fraction: float | None = None) -> Batch:
    named = dict(zip(columns, map(plain, frame.get_columns()), strict=True))
    return Batch(named, frame.height, numbering, fraction)


def _by_stretch(places: Array) -> list[Array]:
    if not len(places):
        return []
    stretches = places // _STRETCH_ROWS
    starts = np.flatnonzero(np.diff(stretches)) + 1
    return np.split(places, starts)
