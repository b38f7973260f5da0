"""Failures that users can cause and fix. Anything else is a bug."""

from cutline.base.text import inert


class CutlineError(ValueError):
    """Bad input, with one plain message that names the place, the cause and the way out."""

    def __init__(self, message: str) -> None:
        super().__init__(inert(message))

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle would call the class with only the message, and some subclasses take more.
        return _with_message, (type(self), *self.args), vars(self)


def _with_message(kind: type[CutlineError], message: str) -> CutlineError:
    return kind.__new__(kind, message)


class NoLabels(CutlineError):
    """No row has a label, which is how a live log starts."""


class RowsUnavailable(CutlineError):
    """Single rows were asked of something that keeps only counts: an engine, or a slice."""


class Cancelled(Exception):
    """The user no longer wants the result of the work that this interrupts."""
