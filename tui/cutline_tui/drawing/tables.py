"""Rows in columns, and which of them to show."""

from collections.abc import Mapping, Sequence

from cutline.base.text import inert
from cutline_tui.drawing.lines import Line, fit
from cutline_tui.drawing.text import cells, left, right

HIGHER, LOWER = "▲", "▼"
MARKS = {1: HIGHER, -1: LOWER}

_WIDEST_GAP = 4
_MARGINS = 2
_ROWS_AHEAD = 1


def clamp(index: int, count: int) -> int:
    """The nearest index into `count` things, or 0 if there are none."""
    return max(min(index, count - 1), 0)


def window(selected: int, count: int, room: int) -> range:
    """Which of `count` rows to show, so that the selected one is in view, and the next too if there is room."""
    start = selected
    if room > 1 + _ROWS_AHEAD:
        start = selected + 1 + _ROWS_AHEAD - room
    start = max(min(start, count - room), 0)
    return range(start, min(start + max(room, 0), count))


def aligned(rows: Sequence[Sequence[str]], gap: int = 2) -> list[list[str]]:
    """Cells padded into columns: the first to the left, and the others to the right."""
    first_width, *other_widths = _column_widths(rows)
    padded = []
    for first, *others in rows:
        rest = [right(text, width + gap) for text, width in zip(others, other_widths, strict=True)]
        padded.append([left(first, first_width), *rest])
    return padded


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    selected: int,
    width: int,
    bad_marks: Mapping[int, str] = {},
) -> list[Line]:
    """A header and rows, spaced as widely as fits. A cell that starts with its column's bad mark stands out."""
    spare = width - _MARGINS - sum(_column_widths([header, *rows]))
    gaps = max(len(header) - 1, 1)
    gap = min(max(spare // gaps, 1), _WIDEST_GAP)
    padded_header, *padded_rows = aligned([header, *rows], gap)

    lines = [_row(" ", padded_header, "muted", width, {})]
    for index, row in enumerate(padded_rows):
        pointer, role = pointer_and_role(index == selected)
        lines.append(_row(pointer, row, role, width, bad_marks))
    return lines


def pointer_and_role(selected: bool) -> tuple[str, str]:
    """What starts a row of a list, and the row's role in the palette."""
    return ("▸", "selected") if selected else (" ", "text")


def _column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(cells(inert(text)) for text in column) for column in columns]


def _row(pointer: str, texts: Sequence[str], role: str, width: int, bad_marks: Mapping[int, str]) -> Line:
    spans = [(pointer, role)]
    for column, text in enumerate(texts):
        stands_out = column in bad_marks and text.lstrip().startswith(bad_marks[column])
        spans.append((text, f"{role} warning" if stands_out else role))
    return fit(tuple(spans), width, (" ", role))
