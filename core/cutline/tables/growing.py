"""A source that is still being written, as the whole rows that it held at one moment.

A snapshot never changes, so whatever was loaded from it can go back to the same rows while the file grows.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.base.notes import Note
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.extents import Extent, PipeStore, StoredFile
from cutline.tables.formats.folder import table_of_parts
from cutline.tables.formats.listing import list_folder
from cutline.tables.formats.registry import read_file
from cutline.tables.source import PathSource, PipeSource, Source
from cutline.tables.table import Table


@dataclass(eq=False)
class Snapshot(Source):
    name: str
    origin: PathSource | PipeSource
    encoding: str | None
    is_followed: bool = True
    pipe: PipeStore | None = None
    extents: tuple[Extent, ...] = ()
    """One for a file or a pipe, and one for each part of a folder."""
    listing_notes: tuple[Note, ...] = ()
    is_folder: bool = False

    @classmethod
    def before_reading(cls, origin: PathSource | PipeSource, encoding: str | None) -> "Snapshot":
        pipe = PipeStore(origin.name, origin.pipe) if isinstance(origin, PipeSource) else None
        return cls(origin.name, origin, encoding, pipe=pipe)

    @property
    def arguments(self) -> list[str] | None:
        return self.origin.arguments

    @property
    def paths(self) -> list[Path]:
        return self.origin.paths

    @property
    def as_named(self) -> Source:
        return self.origin

    @property
    def lines(self) -> int:
        return sum(extent.lines for extent in self.extents)

    @property
    def has_unfinished_row(self) -> bool:
        return any(extent.size < extent.seen.size for extent in self.extents)

    @property
    def has_ended(self) -> bool:
        return any(extent.seen.ended for extent in self.extents)

    def fingerprint(self) -> object:
        return all(extent.is_intact() for extent in self.extents)

    def now(self, progress: Progress) -> Source:
        return replace(self, extents=()).later(progress) if self.is_followed else self.origin

    def later(self, progress: Progress) -> "Snapshot":
        """What there is by now, which is this same snapshot if nothing has been written."""
        known = {extent.store.name: extent for extent in self.extents}
        stores, notes, is_folder = self._stores()
        extents = tuple(known.get(store.name, Extent(store)).later(self.encoding, progress) for store in stores)
        if extents == self.extents:
            return self
        if not is_folder and not extents[0].has_lines:
            raise CutlineError(
                f"--follow reads CSV, TSV or JSON Lines that is not compressed, and {self.name} is something else. "
                "Follow a folder that gains such files, or leave --follow out and press r to reload."
            )
        return replace(self, extents=extents, listing_notes=tuple(notes), is_folder=is_folder)

    def continues(self, earlier: "Snapshot") -> bool:
        """Whether all the earlier rows are still there."""
        writings = {extent.writing for extent in self.extents}
        return all(extent.writing in writings for extent in earlier.extents if extent.size)

    def open(self, options: Options, progress: Progress) -> Table:
        tables = [(extent, read_file(extent.file(), options, progress)) for extent in self.filled]
        if not tables:
            raise CutlineError(f"{self.name} has no rows of data.")
        return self._as_one(tables)

    def added_since(self, earlier: "Snapshot", options: Options, progress: Progress) -> Iterator[Table]:
        """The rows that a snapshot which this one continues did not have, a table for each part."""
        known = {extent.writing: extent for extent in earlier.filled}
        for extent in self.filled:
            before = known.get(extent.writing)
            if before is None:
                yield self._as_one([(extent, read_file(extent.file(), options, progress))])
            elif extent.size > before.size and (table := extent.added_since(before, options, progress)):
                yield self._as_one([(extent, table)])

    @property
    def filled(self) -> list[Extent]:
        return [extent for extent in self.extents if extent.size]

    def _as_one(self, tables: list[tuple[Extent, Table]]) -> Table:
        if not self.is_folder:
            return tables[0][1]
        parts = [(Path(extent.store.name).relative_to(self.name), table) for extent, table in tables]
        return table_of_parts(self.name, parts, self.listing_notes)

    def _stores(self) -> tuple[list[StoredFile] | list[PipeStore], list[Note], bool]:
        if self.pipe:
            return [self.pipe], [], False
        assert isinstance(self.origin, PathSource)
        path = self.origin.path
        if not os.path.isdir(path):
            return [StoredFile(self.name, path)], [], False
        listing = list_folder(self.name, path)
        parts = [StoredFile(str(Path(self.name, part.relative_to(path))), part) for part in listing.parts]
        return parts, listing.notes, True
