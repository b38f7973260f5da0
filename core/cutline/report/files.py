"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cutline.base.errors import CutlineError


def check_not_input(path: Path, inputs: Sequence[Path]) -> None:
    for source in filter(os.path.exists, inputs):
        if os.path.exists(path) and path.samefile(source):
            raise CutlineError(f"{path} is an input, and cutline never changes an input. Choose another name.")
        if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
            raise CutlineError(f"{path} would become a part of the input folder. Choose another place.")


@contextmanager
def writing(path: Path, inputs: Sequence[Path] = ()) -> Iterator[IO[bytes]]:
    check_not_input(path, inputs)
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is written to, not replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".cutline-{os.urandom(6).hex()}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CutlineError(f"Cannot write {path}: {error.strerror or 'the write failed'}.") from None
