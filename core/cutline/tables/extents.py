"""How far the whole rows of one growing file or pipe reach, and whether they are still the same bytes."""

import os
import re
import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from isal.isal_zlib import crc32

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.formats.delimited.blocks import count_of, end_of_whole_rows
from cutline.tables.formats.delimited.reader import DelimitedTable
from cutline.tables.formats.file import GLANCE, KIB, MAX_LINE, MIB, File, Prefix, line_too_long, unreadable
from cutline.tables.formats.json.reader import read_lines
from cutline.tables.formats.registry import ANY_OTHER_TEXT, JSON_OBJECTS, format_of, is_plain_text
from cutline.tables.table import Table

_STEP = 4 * MIB
_COMPARED = 4 * KIB
"""At each end of the rows that are known, to tell a file that has grown from one that was written again."""


class State(NamedTuple):
    size: int = 0
    modified: int = 0
    inode: int = 0
    ended: bool = False


@dataclass(frozen=True)
class StoredFile:
    name: str
    path: Path

    def state(self) -> State:
        try:
            status = self.path.stat()
        except OSError as error:
            raise unreadable(self.name, error) from None
        return State(status.st_size, status.st_mtime_ns, status.st_ino)

    def read(self, start: int, stop: int) -> bytes:
        try:
            with self.path.open("rb") as stream:
                stream.seek(start)
                return stream.read(stop - start)
        except OSError as error:
            raise unreadable(self.name, error) from None


class PipeStore:
    """Keeps what a pipe gives, as it comes, so that its writer never waits."""

    def __init__(self, name: str, pipe: int | Path) -> None:
        self.name = name
        self._content = bytearray()
        self._ended = False
        self._failure: CutlineError | None = None
        threading.Thread(target=self._drain, args=(pipe,), daemon=True).start()

    def _drain(self, pipe: int | Path) -> None:
        try:
            descriptor = pipe if isinstance(pipe, int) else os.open(pipe, os.O_RDONLY)
            while piece := os.read(descriptor, GLANCE):
                if len(self._content) % _STEP < len(piece):
                    memory.require(self.name, 2 * _STEP)
                self._content += piece
            self._ended = True
        except OSError as error:
            self._failure = unreadable(self.name, error)
        except CutlineError as error:
            self._failure = error

    def state(self) -> State:
        if self._failure:
            raise CutlineError(str(self._failure))
        ended = self._ended  # Before the size, which is then final.
        return State(len(self._content), ended=ended)

    def read(self, start: int, stop: int) -> bytes:
        return bytes(self._content[start:stop])


@dataclass(frozen=True)
class Extent:
    """The first `size` bytes of a store, which end with a whole row."""

    store: StoredFile | PipeStore
    seen: State = State()  # noqa: RUF009
    size: int = 0
    lines: int = 0
    checksum: int = 0
    opening: bytes = field(default=b"", repr=False)
    """The first whole lines, which show the layout."""
    closing: bytes = field(default=b"", repr=False)
    has_lines: bool = True
    """If not, as in Parquet, it can only be read whole."""
    is_json: bool = False
    writing: object = field(default_factory=object)
    """The same for as long as the file only grows."""

    def file(self) -> File:
        if not self.has_lines and isinstance(self.store, StoredFile):
            return File(self.store.name, self.store.path)
        return File(self.store.name, Prefix(self.store.read, self.size))

    def later(self, encoding: str | None, progress: Progress) -> "Extent":
        state = self.store.state()
        if state == self.seen:
            return self
        was_only_touched = state.size == self.seen.size and state.modified != self.seen.modified
        if self.opening.strip() and self.is_intact() and (not was_only_touched or self._has_same_checksum()):
            return self._extended(state, progress)
        return Extent(self.store)._recognised(state, encoding)._extended(state, progress)

    def is_intact(self) -> bool:
        try:
            state = self.store.state()
            if not self.has_lines:
                return state == self.seen
            start = self.opening[:_COMPARED]
            same_start = self.store.read(0, len(start)) == start
            same_end = self.store.read(self.size - len(self.closing), self.size) == self.closing
        except CutlineError:
            return False
        return state.inode == self.seen.inode and same_start and same_end

    def added_since(self, earlier: "Extent", options: Options, progress: Progress) -> Table | None:
        """Reads only the new bytes. None if they are blank."""
        memory.require(self.store.name, self.size - earlier.size)
        text = self.store.read(earlier.size, self.size)
        if not text.strip():
            return None
        added = File(self.store.name, text, lines_before=earlier.lines)
        if self.is_json:
            return read_lines(added, options.encoding, progress)
        return DelimitedTable(File(self.store.name, self.opening), options.encoding).continued_in(added)

    def _has_same_checksum(self) -> bool:
        checksum = 0
        for start in range(0, self.size, _STEP):
            checksum = crc32(self.store.read(start, min(start + _STEP, self.size)), checksum)
        return checksum == self.checksum

    def _recognised(self, state: State, encoding: str | None) -> "Extent":
        start = self.store.read(0, min(state.size, GLANCE))
        if not is_plain_text(start):
            return replace(self, has_lines=False)
        if not start.strip():
            return self
        # Only ASCII tells formats apart, and the last character may be cut in two.
        kind = format_of(File(self.store.name, re.sub(rb"[\x80-\xff]+$", b"", start) or b"?"), encoding)
        return replace(self, has_lines=kind in (JSON_OBJECTS, ANY_OTHER_TEXT), is_json=kind == JSON_OBJECTS)

    def _extended(self, state: State, progress: Progress) -> "Extent":
        extent = replace(self, seen=state)
        if not self.has_lines:
            return replace(extent, size=state.size)
        waiting = b""
        for start in range(self.size, state.size, _STEP):
            progress.report(f"Looking through {self.store.name}", start / state.size)
            text = waiting + self.store.read(start, min(start + _STEP, state.size))
            end = text.rfind(b"\n") + 1 if self.is_json else end_of_whole_rows(text)
            extent, waiting = extent._with(text[:end]), text[end:]
            if len(waiting) > MAX_LINE:
                raise line_too_long(self.store.name)
        return extent._with(waiting) if state.ended else extent

    def _with(self, rows: bytes) -> "Extent":
        opening = self.opening
        if len(opening) < GLANCE:
            opening += rows[: _end_of_opening(rows, self.is_json)]
        return replace(
            self,
            size=self.size + len(rows),
            lines=self.lines + count_of(rows, b"\n"),
            checksum=crc32(rows, self.checksum),
            opening=opening,
            closing=(self.closing + rows[-_COMPARED:])[-_COMPARED:],
        )


def _end_of_opening(rows: bytes, is_json: bool) -> int:
    """The end of a row that lies past `GLANCE`, or else of them all."""
    start = rows[: 2 * GLANCE]
    end = len(start) if is_json else end_of_whole_rows(start)
    return end if end >= GLANCE else len(rows)
