"""Columns as the options of a `Choice`."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from cutline.columns.question import ColumnPreview
from cutline_tui.drawing.text import cells, left
from cutline_tui.widgets.dialogs import Option

_LONGEST_NAME = 30
_LONGEST_VALUE = 24


def without_ids(columns: Sequence[ColumnPreview]) -> list[ColumnPreview]:
    """The columns that could be a label or a score."""
    return [column for column in columns if not column.id_like]


def column_options(columns: Sequence[ColumnPreview], choose: Callable[[str], Awaitable[None]]) -> list[Option]:
    """Each column beside its first values. `choose` is given the name of the one that is chosen."""
    longest = max((cells(column.name) for column in columns), default=0)
    width = min(longest, _LONGEST_NAME)
    options = []
    for column in columns:
        values = ", ".join(left(value, _LONGEST_VALUE).rstrip() for value in column.values)
        options.append(
            Option(
                f"{left(column.name, width)}  {values}",
                partial(choose, column.name),
                column.name,
            )
        )
    return options
