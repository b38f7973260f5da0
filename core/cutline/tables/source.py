"""What the user names: a file, a folder, a pipe, a sample, a database or arrays. Nothing is read until it is opened.

The command line makes sources before it draws anything, so the readers, which need NumPy and Polars,
are imported only inside the methods that use them.
"""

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

_MAX_NAMES_COMPARED = 2000


class Source(ABC):
    """Somewhere that rows come from."""

    name: str
    is_followed: bool = False
    """Whether the app takes in its rows as they are written."""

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

    @property
    def as_named(self) -> "Source":
        """Itself, or the source of which it is one moment."""
        return self

    @property
    def has_unfinished_row(self) -> bool:
        """Whether it leaves out a last row that is still being written."""
        return False

    @property
    def has_ended(self) -> bool:
        """Whether it was followed, and can give no more."""
        return False

    def now(self, progress: Progress) -> "Source":
        """Itself, unless it stands for the rows of an earlier moment."""
        return self

    @abstractmethod
    def open(self, options: Options, progress: Progress) -> "Table":
        """The rows as they are now."""


@dataclass(frozen=True)
class _FileState:
    path: Path
    size: int
    modified: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "_FileState":
        status = path.stat()
        return cls(path, status.st_size, status.st_mtime_ns, status.st_ino)


@dataclass(eq=False)
class PathSource(Source):
    """A file, or a folder of parts."""

    name: str
    path: Path
    sample: str | None = None
    """The name of the bundled data set, if it is one."""

    @property
    def arguments(self) -> list[str]:
        if self.sample:
            return ["--sample", self.sample]
        if self.name.startswith("-"):
            return [f"./{self.name}"]  # Or it would be read as an option.
        return [self.name]

    @property
    def paths(self) -> list[Path]:
        # A part may be a link to a file that lies elsewhere.
        parts = self._files() if os.path.isdir(self.path) else []
        return [self.path, *parts]

    def fingerprint(self) -> object:
        try:
            return [_FileState.of(path) for path in self._files()]
        except (OSError, CutlineError):
            return "gone"

    def open(self, options: Options, progress: Progress) -> "Table":
        from cutline.tables.formats.file import File
        from cutline.tables.formats.registry import read_file

        if not os.path.exists(self.path):
            nearest = suggestion(self.path.name, _names_in(self.path.parent))
            raise CutlineError(f"There is no file {self.name}.{nearest}")
        if self.path.is_dir():
            from cutline.tables.formats.folder import read_folder

            return read_folder(self.name, self.path, options, progress)
        return read_file(File(self.name, self.path), options, progress)

    def _files(self) -> list[Path]:
        if os.path.isdir(self.path):
            from cutline.tables.formats.listing import list_folder

            return list_folder(self.name, self.path).parts
        return [self.path]


@dataclass(eq=False)
class PipeSource(Source):
    """A pipe can be read only once, so its bytes are kept."""

    name: str
    pipe: int | Path
    _content: bytes | None = field(default=None, repr=False)

    @property
    def paths(self) -> list[Path]:
        if isinstance(self.pipe, Path):
            return [self.pipe]
        return [Path(f"/dev/fd/{self.pipe}")]  # The shell may have opened a file as standard input.

    def open(self, options: Options, progress: Progress) -> "Table":
        from cutline.tables.formats.file import File, read_all, unreadable
        from cutline.tables.formats.registry import read_file

        if self._content is None:
            progress.report(f"Waiting for {self.name}")
            try:
                # A descriptor stays open, so that `paths` still leads to its file.
                with open(self.pipe, "rb", closefd=isinstance(self.pipe, Path)) as stream:
                    self._content = read_all(self.name, stream)
            except OSError as error:
                raise unreadable(self.name, error) from None
        return read_file(File(self.name, self._content), options, progress)


@dataclass(eq=False)
class TableSource(Source):
    """A table that is already open, such as one made of a caller's arrays."""

    name: str
    table: "Table"

    def open(self, options: Options, progress: Progress) -> "Table":
        return self.table


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)[:_MAX_NAMES_COMPARED]
    except (OSError, ValueError):
        return []
