"""Parquet and Arrow."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import polars as pl

from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.ranking.sorting import Array
from cutline.tables.formats.file import File
from cutline.tables.table import BATCH_ROWS, HEAD_ROWS, Batch, Table, column_names, concatenated


def read(file: File, options: Options, progress: Progress) -> Table:
    return _ColumnarTable(file)


class _ColumnarTable(Table):
    def __init__(self, file: File) -> None:
        self.name, self.notes, self._file = file.name, [], file
        start, content = file.start(), file.seekable()
        self._kind = "Parquet" if start.startswith(b"PAR1") else "Arrow"
        with self._readable():
            if self._kind == "Parquet":
                self._frame = pl.scan_parquet(content, glob=False, hive_partitioning=False)
            elif start.startswith(b"ARROW1"):
                self._frame = pl.scan_ipc(content, glob=False, hive_partitioning=False)
            else:
                self._frame = pl.read_ipc_stream(content if isinstance(content, bytes) else content.read_bytes()).lazy()
            self.columns = column_names(self.name, self._frame.collect_schema().names())
            self.expected_rows = self._frame.select(pl.len()).collect().item()

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            raise self._file.damaged(self._kind) from None

    def _select(self, columns: Sequence[str]) -> pl.LazyFrame:
        positions = {name: position for position, name in enumerate(self.columns)}
        return self._frame.select(pl.nth(positions[name]).alias(str(index)) for index, name in enumerate(columns))

    @staticmethod
    def _batch(frame: pl.DataFrame, columns: Sequence[str], where: int | Array, fraction: float | None = None) -> Batch:
        return Batch(dict(zip(columns, frame.get_columns(), strict=True)), frame.height, where, fraction)

    def first_batches(self) -> Iterator[Batch]:
        with self._readable():
            yield self._batch(self._frame.head(HEAD_ROWS + 1).collect(), self.columns, 1)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        rows = 0
        with self._readable():
            selected = self._select(columns)
            for frame in [selected.collect()] if self.expected_rows <= BATCH_ROWS else selected.collect_batches():
                if frame.height:
                    yield self._batch(frame, columns, rows + 1, (rows + frame.height) / self.expected_rows)
                rows += frame.height

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        """Decode only the stretches that hold the rows."""
        found = []
        with self._readable():
            for near in (
                np.split(places, np.flatnonzero(np.diff(places // (4 * BATCH_ROWS))) + 1) if len(places) else []
            ):
                progress.report(f"Finding rows in {self.name}", near[0] / self.expected_rows)
                stretch = self._select(columns).slice(int(near[0]) - 1, int(near[-1] - near[0]) + 1)
                wanted = pl.col("row").is_in(pl.Series(near - near[0], dtype=pl.UInt32).implode())
                found.append(
                    self._batch(stretch.with_row_index("row").filter(wanted).drop("row").collect(), columns, near)
                )
        return concatenated(found, columns)
