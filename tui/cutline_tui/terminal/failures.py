"""One short message for anything that can go wrong."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cutline import CutlineError, __version__

_OUR_PACKAGES = {"cutline", "cutline_tui"}


class Panic(Exception):
    """Carries a panic in Polars, which is no `Exception` itself, and so would slip past Textual's handlers."""


def foreseen(error: BaseException) -> CutlineError | None:
    """The message for a failure that comes from the input or the machine. A bug has none."""
    if isinstance(error, CutlineError):
        return error
    if isinstance(error, MemoryError):
        return CutlineError("There is not enough memory. Free some, or read fewer rows with --where.")
    if isinstance(error, OSError):
        # Only the system's own words, because a library's may quote an address with its password.
        cause = error.strerror or type(error).__name__
        return CutlineError(f"Cannot read or write {error.filename or 'a file'}: {cause}.")
    return None


def message_for(error: BaseException) -> str:
    """What to tell the user. Of a bug, only its type and place: its text, like its variables, could hold a secret."""
    if isinstance(error, Panic) and error.__cause__:
        error = error.__cause__
    if known := foreseen(error):
        return str(known)
    return (
        f"This is a bug in cutline {__version__}: {type(error).__name__} in {_place_of(error)}. "
        "Please report it, with what you were doing."
    )


def _place_of(error: BaseException) -> str:
    """The last line of ours that ran or, if there is none, the last line of all."""
    anywhere = "an unknown place"
    ours = None
    for frame, line in traceback.walk_tb(error.__traceback__):
        packages = str(frame.f_globals.get("__package__")).split(".")
        file = Path(*packages, Path(frame.f_code.co_filename).name)
        anywhere = f"{file.as_posix()}, line {line}"
        if packages[0] in _OUR_PACKAGES:
            ours = anywhere
    return ours or anywhere


@contextmanager
def panics_as_exceptions() -> Iterator[None]:
    """Raise `Panic` in place of a panic."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # By its name, so that --help imports no Polars.
            raise Panic from error
        raise
