"""Styled lines, and the few ways to lay them out."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from cutline_tui.drawing.text import cells, centre, clip, wrap

Span = tuple[str, str]
"""Text, and its roles in the palette."""
Line = tuple[Span, ...]

BLANK: Line = ()
_SPACE: Span = (" ", "text")
_PARAGRAPH_MARGINS = 2
_MESSAGE_MARGINS = 4
_WIDEST_MESSAGE = 72


def styled(text: str, role: str = "text") -> Line:
    """A line in one style. No text makes a blank line."""
    return ((text, role),) if text else BLANK


def width_of(line: Iterable[Span]) -> int:
    """How many cells a line takes."""
    return sum([cells(text) for text, _ in line])


def plain(line: Line) -> str:
    """A line's text, without its styles."""
    return "".join([text for text, _ in line])


def merged(spans: Iterable[Span]) -> Line:
    """Neighbours that have the same role become one span."""
    return tuple((plain(tuple(run)), role) for role, run in groupby(spans, itemgetter(1)))


@lru_cache(4096)
def fit(line: Line, width: int, fill: Span = _SPACE) -> Line:
    """Exactly `width` cells. Every line passes through here, so this is where text is made inert."""
    fitted = []
    room = width
    for text, role in line:
        if text := clip(text, room):
            fitted.append((text, role))
            room -= cells(text)
    if room > 0:
        character, role = fill
        fitted.append((character * room, role))
    return tuple(fitted)


def spread(start: Line, end: Line, width: int, fill: Span = _SPACE) -> Line:
    """One part at each side. The start gives way."""
    if width_of(end) > width:
        end = BLANK
    return fit(start, width - width_of(end), fill) + end


def to_height(lines: list[Line], height: int) -> list[Line]:
    """Exactly `height` lines, cut or padded at the bottom."""
    height = max(height, 0)
    return lines[:height] + [BLANK] * (height - len(lines))


def paragraph(text: str, width: int, role: str = "text", most: int | None = None) -> list[Line]:
    """Wrapped text with a margin at each side, cut short after `most` lines."""
    room = width - _PARAGRAPH_MARGINS
    rows = wrap(text, room)
    if most is not None and len(rows) > most:
        overflow = " ".join(rows[most - 1 :])
        rows[most - 1 :] = [clip(overflow, room)]
    return [(_SPACE, (row, role)) for row in rows]


def message(text: str, width: int, height: int, role: str = "muted") -> list[Line]:
    """Text in the middle of an otherwise empty space."""
    room = min(width - _MESSAGE_MARGINS, _WIDEST_MESSAGE)
    rows = [row for part in text.split("\n") for row in wrap(part, room)]
    above = [BLANK] * ((height - len(rows)) // 2)
    return above + [styled(centre(row, width), role) for row in rows]
