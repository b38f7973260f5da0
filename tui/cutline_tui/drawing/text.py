"""Plain text at a given width. Widths are in terminal cells, so that wide characters line up."""

from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from cutline.base.text import inert

_MOST_CHARACTERS_IN_A_CELL = 4  # A letter and its combining marks.
_WIDEST_CHARACTER = 2

cells = lru_cache(4096)(cell_len)


@lru_cache(4096)
def clip(text: str, width: int) -> str:
    """At most `width` cells of inert text, ending in an ellipsis if some was lost."""
    if width <= 0:
        return ""
    # A cell of a table may hold megabytes, of which only the start is worth measuring.
    text = inert(text[: _MOST_CHARACTERS_IN_A_CELL * (width + 1)])
    if cells(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…"


def left(text: str, width: int) -> str:
    """Exactly `width` cells, with the text at the left."""
    text = clip(text, width)
    return text + " " * (width - cells(text))


def right(text: str, width: int) -> str:
    """Exactly `width` cells, with the text at the right."""
    text = clip(text, width)
    return " " * (width - cells(text)) + text


def centre(text: str, width: int) -> str:
    """Exactly `width` cells, with the text in the middle."""
    text = clip(text, width)
    indent = (width - cells(text)) // 2
    return left(" " * indent + text, width)


def first_that_fits(choices: Sequence[str], width: int) -> str:
    """The first wording that takes at most `width` cells, or else the last."""
    for text in choices:
        if cells(text) <= width:
            return text
    return choices[-1]


def wrap(text: str, width: int) -> list[str]:
    """Rows of at most `width` cells, broken between words where that is possible."""
    width = max(width, _WIDEST_CHARACTER)
    rows: list[str] = []
    row = ""
    for word in inert(text).split(" "):
        if row and cells(row) + 1 + cells(word) <= width:
            row += f" {word}"
            continue
        if row:
            rows.append(row)
        *full_rows, row = chop_cells(word, width) or [""]
        rows += full_rows
    return [*rows, row]


def bar(share: float | None, width: int) -> str:
    """A gauge of `width` cells, filled to the nearest half cell."""
    filled = min(max(share or 0, 0), 1)
    whole_cells, half_cells = divmod(round(2 * width * filled), 2)
    return left("━" * whole_cells + "╸" * half_cells, width)
