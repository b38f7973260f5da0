"""Writing a file whole or not at all, and never over an input."""

import io
import os
import re
import select
import stat
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from cutline.base.errors import CutlineError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_ANYONE_MAY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_DESCRIPTOR = re.compile(r"/(dev|proc/(?P<process>\d+)(/task/\d+)?)/fd/(?P<number>\d{1,9})")


class Output(io.FileIO):
    """A file that takes every byte or raises `CutlineError`. A reader that leaves early, as head does, is no fault."""

    def __init__(self, name: str, file: Path | int, mode: str = "w") -> None:
        super().__init__(file, mode, closefd=isinstance(file, Path))
        self._name = name
        self.failure: CutlineError | None = None

    def write(self, data: "ReadableBuffer") -> int:
        whole = memoryview(data).cast("B")
        try:
            with suppress(BrokenPipeError):
                self._write_all(whole)
        except OSError as error:
            self.failure = _unwritable(self._name, error)
            raise self.failure from None
        return len(whole)

    def _write_all(self, rest: memoryview) -> None:
        while rest:
            if written := super().write(rest):
                rest = rest[written:]
            else:  # Another program has made the pipe non-blocking, and it is full.
                select.select([], [self], [])


def is_input(file: Path | int, inputs: Sequence[Path]) -> bool:
    """Whether a path or a descriptor leads to one of the inputs, by any link."""
    try:
        status = os.stat(file)
    except OSError:
        return False
    # What is written to a terminal or a socket is not what is read from it.
    if stat.S_ISCHR(status.st_mode) or stat.S_ISSOCK(status.st_mode):
        return False
    return any(os.path.samestat(status, source.stat()) for source in filter(os.path.exists, inputs))


def check_writable(path: Path, inputs: Sequence[Path] = ()) -> None:
    """Refuse an input, a place inside an input folder, a read-only file and an impossible name."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    except (OSError, ValueError) as error:
        raise _unwritable(str(path), error) from None

    if is_input(path, inputs):
        raise CutlineError(f"{path} is an input, and cutline never changes an input. Choose another name.")
    if _descriptor_behind(path):
        return
    for folder in filter(os.path.isdir, inputs):
        if path.resolve().is_relative_to(folder.resolve()):
            raise CutlineError(f"{path} would become a part of the input folder. Choose another place.")
    # A draft could replace such a file, because that takes only the right to write to its folder.
    if mode is not None and not (mode & _ANYONE_MAY_WRITE and os.access(path, os.W_OK)):
        raise CutlineError(f"{path} is read-only. Choose another name, or make it writable.")


def folder_of(path: Path | None) -> Path:
    """Where a file will lie. What is printed, or sent to a stream, is taken to stay here."""
    return Path() if path is None or _descriptor_behind(path) else path.resolve().parent


@contextmanager
def writing(path: Path, inputs: Sequence[Path] = ()) -> Iterator[IO[bytes]]:
    """A file to fill, which takes the place of `path` if the block ends well. A stream is only added to."""
    check_writable(path, inputs)
    try:
        with _opened(path) as file:
            try:
                yield file
            finally:
                if file.failure:  # Polars turns it into an error of its own.
                    raise file.failure from None
    except OSError as error:
        raise _unwritable(str(path), error) from None


def _opened(path: Path) -> AbstractContextManager[Output]:
    descriptor = _descriptor_behind(path)
    if descriptor and descriptor["process"] in (None, str(os.getpid())):
        # Opening it by name would lose its place in the file, which the shell shares.
        return Output(str(path), int(descriptor["number"]))
    if descriptor or (path.exists() and not path.is_file()):
        return Output(str(path), path, "a")
    return _draft_of(path)


def _descriptor_behind(path: Path) -> re.Match[str] | None:
    """The open descriptor that a name such as /dev/stdout stands for."""
    while True:
        path = path.parent.resolve() / path.name
        descriptor = _DESCRIPTOR.fullmatch(str(path))
        if descriptor or not path.is_symlink():
            return descriptor
        path = path.parent / path.readlink()


@contextmanager
def _draft_of(path: Path) -> Iterator[Output]:
    target = path.resolve()
    draft = target.with_name(f".cutline-{os.urandom(6).hex()}.part")
    try:
        with Output(str(path), draft, "x") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _unwritable(name: str, error: OSError | ValueError) -> CutlineError:
    cause = "No file can have that name"
    if isinstance(error, OSError):
        cause = error.strerror or "The write failed"
    return CutlineError(f"Cannot write {name}: {cause}.")
