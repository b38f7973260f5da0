"""What the user names: a file, a folder, a pipe, a sample, a database or arrays. Nothing is read until it is opened."""

import os
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.errors import CutlineError
from cutline.options import Options
from cutline.progress import Progress
from cutline.text import listed, quoted, suggestion

if TYPE_CHECKING:
    from cutline.sources.table import Table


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
        from cutline.sources.formats.folder import parts_of

        return parts_of(self.path) if os.path.isdir(self.path) else [self.path]

    def fingerprint(self) -> object:
        try:
            return [(path, (stat := path.stat()).st_size, stat.st_mtime_ns, stat.st_ino) for path in self._files()]
        except OSError:
            return "gone"

    def open(self, options: Options, progress: Progress) -> "Table":
        from cutline.sources.formats import read_file
        from cutline.sources.formats.file import File
        from cutline.sources.formats.folder import FolderTable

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
        from cutline.sources.formats import read_file
        from cutline.sources.formats.file import File, read_all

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


@dataclass(eq=False)
class EngineSource(Source):
    url: str = field(repr=False)

    def __post_init__(self) -> None:
        scheme, _, rest = self.url.partition("://")
        # A password may hold any character, so everything up to the last @ is suspect, as is every parameter.
        rest, *parameters = re.split(r"[?;](?=\w+=)", rest, maxsplit=1)
        login, at, address = rest.rpartition("@")
        user, _, password = login.partition(":")
        pairs = [pair.partition("=") for pair in re.split("[&;]", parameters[0])] if parameters else []
        harmless = [
            f"{key}={value}" for key, _, value in pairs if key in ("sslmode", "host", "port", "user", "use_ssl")
        ]
        self.secrets = [each for each in (password, *(v for k, _, v in pairs if f"{k}={v}" not in harmless)) if each]
        mark, joiner = (";", ";") if scheme == "sc" else ("?", "&")
        self.name = f"{scheme}://{user}{at}{address}" + (mark + joiner.join(harmless) if harmless else "")
        self.scheme = scheme.lower()

    @property
    def arguments(self) -> list[str]:
        return [self.name]

    def open(self, options: Options, progress: Progress) -> "Table":
        raise CutlineError(f"Rows stay in {self.name}, so it cannot be joined with a file. Join them in a view.")


def source_for(text: str | os.PathLike[str]) -> Source:
    text = os.fspath(text)
    if not text:
        raise CutlineError("The name of a source is empty. Is a variable not set?")
    if text == "-":
        if os.isatty(0):
            raise CutlineError("- means standard input, but nothing is piped in.")
        return PipeSource("standard input", os.dup(0))
    if re.match(r"[A-Za-z][\w+]*://", text):
        return EngineSource(text)
    path = Path(os.path.expanduser(text)).absolute()
    if text == "/dev/stdin":
        return source_for("-")
    if os.path.exists(path) and not (path.is_file() or path.is_dir()):
        return PipeSource(text, path)
    return PathSource(text if os.path.exists(text) or not path.exists() else str(path), path)


def sample_names() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    # An installed wheel has the samples beside the package, and a checkout has them at its top.
    folders = (package.parent / "cutline_samples", package.parents[1] / "sample_data")
    files = (path for folder in folders for path in sorted(folder.glob("*")) if path.suffix in (".csv", ".jsonl"))
    return {path.stem.replace("_", "-"): path for path in files}


def sample_source(name: str) -> Source:
    samples, key = sample_names(), Path(name).stem.lower().replace("_", "-")
    if key not in samples:
        raise CutlineError(
            f"There is no sample {quoted(name)}.{suggestion(key, samples)} The samples are {listed(samples)}."
        )
    return PathSource(samples[key].name, samples[key], key)
