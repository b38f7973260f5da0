"""Failures that users can cause and fix. Anything else is a bug."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cutline.text import inert

if TYPE_CHECKING:
    from cutline.metrics import Point


class CutlineError(ValueError):
    """One plain message that names the place, the cause and the way out."""

    def __init__(self, message: str) -> None:
        super().__init__(inert(message))


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    values: tuple[str, ...]
    classes: tuple[str, ...]
    numeric: bool


class Question(CutlineError):
    """The table does not say which columns or class are meant. The app asks; a report refuses."""

    columns: tuple[ColumnPreview, ...] = ()

    def __init__(self, ask: str, way_out: str, label: str | None = None, about_class: bool = False) -> None:
        """`label` is the label column if that is settled, and `about_class` says that only the class is in doubt."""
        super().__init__(f"{ask} {way_out}")
        self.ask = inert(ask)
        self.label = label
        self.about_class = about_class


class UnmetGoal(CutlineError):
    def __init__(self, message: str, nearest: "Point") -> None:
        super().__init__(message)
        self.nearest = nearest


class Cancelled(Exception):
    pass
