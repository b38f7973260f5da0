"""What cutline asks when a table does not say which column or class is meant."""

from dataclasses import dataclass

from cutline.base.errors import CutlineError
from cutline.base.text import inert


@dataclass(frozen=True)
class ColumnPreview:
    """Enough about a column for someone to choose it from a list."""

    name: str
    values: tuple[str, ...]
    classes: tuple[str, ...]
    """Empty unless it has few enough values to be a label."""
    numeric: bool
    id_like: bool
    """It only tells rows apart, so it is never offered as a label or a score."""


class Question(CutlineError):
    """The app asks this, and a report refuses with it."""

    columns: tuple[ColumnPreview, ...] = ()

    def __init__(self, ask: str, way_out: str, label: str | None = None, about_class: bool = False) -> None:
        """`label` is the label column if that is settled, and `about_class` says that only the class is in doubt."""
        super().__init__(f"{ask} {way_out}")
        self.ask = inert(ask)
        self.label = label
        self.about_class = about_class
