"""A folder of parts, as Spark and other engines write it, as one table."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, runtime_checkable
from urllib.parse import unquote

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import InPart, Note, PartsRead
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import listed
from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, concatenated, enlarged
from cutline.tables.formats.file import File
from cutline.tables.formats.listing import list_folder
from cutline.tables.formats.registry import read_file
from cutline.tables.table import Table

_PLACES_PER_PART = 1 << 40  # A place is the part's number times this, plus the place in the part.
_ROWS_WORTH_A_BATCH = 5000
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


@runtime_checkable
class HasSiblings(Protocol):
    def sibling(self, file: File) -> Table | None:
        """Another part, opened more quickly than from nothing. None unless it is plainly like this one."""


def read_folder(name: str, folder: Path, options: Options, progress: Progress) -> Table:
    """Open every part. They may differ in format and in the order of their columns."""
    listing = list_folder(name, folder)
    tables = []
    model: Table | None = None
    for number, path in enumerate(listing.parts):
        within = path.relative_to(folder)
        progress.report(f"Opening {within}", number / len(listing.parts))
        file = File(str(Path(name, within)), path)
        table = model.sibling(file) if isinstance(model, HasSiblings) else None
        if table is None:
            table = model = read_file(file, options, progress)
        tables.append((within, table))
    if not tables:
        sentences = [f"The folder {name} holds no data files.", *map(str, listing.notes)]
        raise CutlineError(" ".join(sentences))
    return table_of_parts(name, tables, listing.notes)


def table_of_parts(name: str, tables: Sequence[tuple[Path, Table]], notes: Sequence[Note]) -> Table:
    """Each table comes with its path within the folder."""
    parts = [_Part(number, within, table, _partitions(within)) for number, (within, table) in enumerate(tables)]
    _check_same_columns(parts)
    table = _FolderTable(name, parts)
    table.notes += notes
    return table


@dataclass(frozen=True)
class _Part:
    number: int
    path: Path
    """Within the folder."""
    table: Table
    partitions: dict[str, str]
    """The columns that its path spells out, such as region=north."""

    def to_read(self, columns: Sequence[str]) -> list[str]:
        """At least one column, so that rows are counted even when only partitions are wanted."""
        own = set(self.table.columns)
        return [name for name in columns if name in own] or self.table.columns[:1]

    def partition_column(self, name: str, rows: int) -> pl.Series:
        """Null where its path does not have that either."""
        value = self.partitions.get(name)
        if value == _NULL_PARTITION:
            value = None
        return pl.repeat(value, rows, dtype=pl.String, eager=True)


def _partitions(path: Path) -> dict[str, str]:
    steps = [unquote(step) for step in path.parent.parts if "=" in step]
    return dict(step.split("=", 1) for step in steps)


def _check_same_columns(parts: list[_Part]) -> None:
    first = parts[0].table
    for part in parts:
        if differing := set(part.table.outer_columns) ^ set(first.outer_columns):
            raise CutlineError(
                f"{first.name} and {part.table.name} are not parts of one table: they differ in "
                f"{listed(sorted(differing))}. Name the file that you want."
            )


class _FolderTable(Table):
    def __init__(self, name: str, parts: list[_Part]) -> None:
        self.name = name
        self._parts = parts
        stored_columns = [column for part in parts for column in part.table.columns]
        partition_columns = [column for part in parts for column in part.partitions]
        self.columns = list(dict.fromkeys(stored_columns + partition_columns))
        self.expected_rows = sum(part.table.expected_rows for part in parts)
        self.notes = [PartsRead(len(parts))]

    def place(self, place: int) -> str:
        number, place_in_part = divmod(place, _PLACES_PER_PART)
        part = self._parts[number]
        return f"{part.path} {part.table.place(place_in_part)}"

    def first_batches(self) -> Iterator[Batch]:
        for part in self._parts:
            if part.table.head.size:
                yield self._in_folder(part.table.head, part, self.columns)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        return enlarged(self._part_by_part(columns, numeric), _ROWS_WORTH_A_BATCH)

    def _part_by_part(self, columns: Sequence[str], numeric: Collection[str]) -> Iterator[Batch]:

        def started(part: _Part) -> Iterable[Batch]:
            """A small part is read at once, beside others. A large one has threads of its own."""
            stored = part.to_read(columns)
            batches = part.table.batches(stored, [name for name in numeric if name in stored])
            return list(batches) if part.table.expected_rows < _ROWS_WORTH_A_BATCH else batches

        for part, batches in zip(self._parts, in_parallel(started, self._parts), strict=True):
            for batch in batches:
                yield self._in_folder(batch, part, columns)
            # Only now, because a footer is noticed at the end.
            for note in part.table.notes:
                self.add_note(InPart(str(part.path), note))

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        numbers, places_in_parts = np.divmod(places, _PLACES_PER_PART)
        found = []
        for number in np.unique(numbers).tolist():
            part = self._parts[number]
            batch = part.table.take(places_in_parts[numbers == number], part.to_read(columns), progress)
            found.append(self._in_folder(batch, part, columns))
        return concatenated(found, columns)

    def _in_folder(self, batch: Batch, part: _Part, columns: Sequence[str]) -> Batch:
        filled = {}
        for name in columns:
            if name in batch.columns:
                filled[name] = batch[name]
            else:
                filled[name] = part.partition_column(name, batch.size)
        numbering = batch.numbering + part.number * _PLACES_PER_PART
        parts_read = part.number + (batch.fraction or 0)
        return replace(batch, columns=filled, numbering=numbering, fraction=parts_read / len(self._parts))
