"""A source's table, which its models share and open again on demand."""

import os
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from threading import Lock

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import typed_number
from cutline.columns.column import Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.question import ColumnPreview
from cutline.columns.reading import Score
from cutline.datasets.holding import Holding
from cutline.ranking.rows import ScoredRows
from cutline.tables.held import HeldTable
from cutline.tables.join import with_labels
from cutline.tables.nested import flattened
from cutline.tables.numbers import NumberReader
from cutline.tables.source import PathSource, PipeSource, Source, TableSource
from cutline.tables.table import MemoryTable, Table

_IDENTITY_BYTES = 16


class SourceTable:
    """The table of the first load is let go, so that those who never ask for rows or slices do not hold it."""

    def __init__(self, source: Source, labels: Source | None, options: Options, holding: Holding | None = None) -> None:
        self.options = options
        self._holding = holding
        self.identity = os.urandom(_IDENTITY_BYTES)
        """The same for the models of one load, even after each is pickled on its own."""
        self.number_readers: dict[str, NumberReader] = {}
        self.watched: dict[str, frozenset[str]] = {}
        """With `number_readers`, what the load knew that rows which are appended must be read by."""
        self.rows: dict[Score, ScoredRows] = {}
        """Each model's, once they have been asked for."""
        self._sources = [source] if labels is None else [source, labels]
        self._fingerprints = self._fingerprints_now()
        self._held: Table | None = None
        self._columns: list[Column] = []
        self._lock = Lock()

    def __getstate__(self) -> dict[str, object]:
        """A pickle keeps a file's path, and the rows themselves only if nothing else could give them again."""
        sources = [_without_pipe(source) for source in self._sources]
        state = vars(self) | {"_held": None, "_holding": None, "_sources": sources}
        if self.options.fit and isinstance(self._held, MemoryTable):
            state["_held"] = MemoryTable(self._held.name, self._held.rows)
        # These may be URLs with passwords.
        state["options"] = replace(self.options, holdout=None, labels_file=None)
        del state["_lock"]
        return state

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._lock = Lock()

    @property
    def source(self) -> Source:
        return self._sources[0]

    def continued_in(self, source: Source) -> "SourceTable":
        """For the same rows and more."""
        shared = SourceTable(source, None, self.options)
        shared.number_readers, shared.watched, shared._columns = (
            deepcopy(self.number_readers),
            self.watched,
            self._columns,
        )
        return shared

    def first_table(self, progress: Progress) -> Table:
        """To load from."""
        if self._holding is None:
            return self._open(progress)
        options = self.options
        costs = (cost for cost in (options.cost_fp, options.cost_fn) if cost and typed_number(cost) is None)
        uses_other_columns = bool(options.where or options.by or any(costs))
        if (self._holding.expects_more and uses_other_columns) or self._holding.table(self._key, self._fingerprints):
            return self.reopen(progress)
        return self._open(progress)

    @property
    def _key(self) -> object:
        """All that the table depends on."""
        options = self.options
        return (*self._sources, options.sheet, options.encoding, options.join_on, options.positive)

    def _open(self, progress: Progress) -> Table:
        """A new table, with its nested fields as columns and its labels joined on."""
        tables = [source.open(self.options, progress) for source in self._sources]
        for table in tables:
            if not table.columns or not table.head.size:
                raise CutlineError(f"{table.name} has no rows of data.")
        scores, *labels = [flattened(table) for table in tables]
        if not labels:
            return scores
        return with_labels(scores, labels[0], self.options.join_on, progress)

    def reopen(self, progress: Progress) -> Table:
        """The same rows as were loaded, or an error if the source no longer holds them."""
        self.check_unchanged()
        with self._lock:
            if self._held is None:
                self._held = self._open(progress) if self._holding is None else self._from(self._holding, progress)
            return self._held

    def _from(self, holding: Holding, progress: Progress) -> Table:
        table = holding.table(self._key, self._fingerprints)
        if table is None:
            table = self._open(progress)
            table = table if isinstance(table, MemoryTable) else HeldTable(table)
            holding.hold(self._key, self._fingerprints, table)
        return table

    def hold(self, table: Table) -> None:
        """Keep a table that opening the source would not give again."""
        self._held = table

    def check_unchanged(self) -> None:
        if self._fingerprints_now() != self._fingerprints:
            raise CutlineError(f"{self._sources[0].name} has changed since it was loaded. Reload it (r in the app).")

    def has_the_rows_of(self, other: "SourceTable") -> bool:
        """Whether both read one source, so that a place means the same row in each."""
        return self.options.sheet == other.options.sheet and _same(self._sources[0], other._sources[0])

    def has_the_labels_of(self, other: "SourceTable") -> bool:
        return _same(self._sources[-1], other._sources[-1])

    def _fingerprints_now(self) -> list[object]:
        return [source.fingerprint() for source in self._sources]

    def keep_previews(self, excerpt: Excerpt) -> None:
        if excerpt.is_whole_table:
            self._columns = list(excerpt.columns.values())
            return
        # Gathering copies the rows. A slice would keep the whole table alive.
        every_row = pl.int_range(excerpt.rows.size, eager=True, dtype=pl.UInt32)
        self._columns = [replace(column, values=column.values.gather(every_row)) for column in excerpt.columns.values()]

    @property
    def previews(self) -> tuple[ColumnPreview, ...]:
        return tuple(column.preview for column in self._columns)


def _same(source: Source, other: Source) -> bool:
    """One file or folder by any path, or frames that are equal in every cell."""
    if isinstance(source, PathSource) and isinstance(other, PathSource):
        return source.path.resolve() == other.path.resolve()
    if isinstance(source, TableSource) and isinstance(other, TableSource):
        return _equal(source.table, other.table)
    return source is other


def _equal(table: Table, other: Table) -> bool:
    if not (isinstance(table, MemoryTable) and isinstance(other, MemoryTable) and table.columns == other.columns):
        return False
    return all(table.rows[name].equals(other.rows[name], check_dtypes=True) for name in table.columns)


def _without_pipe(source: Source) -> Source:
    """Its bytes have been kept, and its descriptor would mean something else in another process."""
    if isinstance(source, PipeSource):
        return replace(source, pipe=Path(os.devnull))
    return source
