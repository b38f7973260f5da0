"""What the user names: a file, a folder, a pipe, a sample, a database or arrays. Nothing is read until it is opened."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import suggestion

if TYPE_CHECKING:
    from cutline.tables.table import Table


class Source(ABC):
    name: str

    @property
    def arguments(self) -> list[str] | None:
        """What names it on the command line, or None if it cannot be opened again."""
        return None

    @property
    def paths(self) -> list[Path]:
        """What must never be written to."""
        return []

    def fingerprint(self) -> object:
        """A value that changes when the data does."""
        return None

    @abstractmethod
    def open(self, options: Options, progress: Progress) -> "Table": ...


@dataclass(eq=False)
class PathSource(Source):
    name: str
    path: Path
    sample: str | None = None

    @property
    def arguments(self) -> list[str]:
        return ["--sample", self.sample] if self.sample else [f"./{self.name}" if self.name[0] == "-" else self.name]

    @property
    def paths(self) -> list[Path]:
        return [self.path]

    def _files(self) -> list[Path]:
        from cutline.tables.formats.folder import parts_of

        return parts_of(self.path) if os.path.isdir(self.path) else [self.path]

    def fingerprint(self) -> object:
        try:
            return [(path, (stat := path.stat()).st_size, stat.st_mtime_ns, stat.st_ino) for path in self._files()]
        except OSError:
            return "gone"

    def open(self, options: Options, progress: Progress) -> "Table":
        from cutline.tables.formats import read_file
        from cutline.tables.formats.file import File
        from cutline.tables.formats.folder import FolderTable

        if not os.path.exists(self.path):
            beside = (
                os.listdir(self.path.parent)
                if os.access(self.path.parent, os.R_OK) and self.path.parent.is_dir()
                else []
            )
            raise CutlineError(f"There is no file {self.name}.{suggestion(self.path.name, beside[:2000])}")
        if not self.path.is_dir():
            return read_file(File(self.name, self.path), options, progress)
        parts = {}
        for path in self._files():
            within = path.relative_to(self.path)
            progress.report(f"Opening {within}")
            parts[within] = read_file(File(str(Path(self.name, within)), path), options, progress)
        return FolderTable(self.name, parts)


@dataclass(eq=False)
class PipeSource(Source):
    """A pipe can be read only once, so its bytes are kept."""

    name: str
    pipe: int | Path
    _content: bytes | None = field(default=None, repr=False)

    def open(self, options: Options, progress: Progress) -> "Table":
        from cutline.tables.formats import read_file
        from cutline.tables.formats.file import File, read_all

        if self._content is None:
            progress.report(f"Waiting for {self.name}")
            try:
                with open(self.pipe, "rb") as stream:
                    self._content = read_all(self.name, stream)
            except OSError as error:
                raise CutlineError(f"Cannot read {self.name}: {error.strerror}.") from None
        return read_file(File(self.name, self._content), options, progress)


@dataclass(eq=False)
class TableSource(Source):
    name: str
    table: "Table"

    def open(self, options: Options, progress: Progress) -> "Table":
        return self.table
