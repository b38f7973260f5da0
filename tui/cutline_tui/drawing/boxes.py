"""Frames, with labels in their borders."""

from cutline_tui.drawing.lines import (
    BLANK,
    Line,
    fit,
    spread,
    styled,
    to_height,
    width_of,
)

BORDERS = 2
"""The cells that a box's frame takes, across or down."""
ROOM_AROUND_LABELS = 9
"""The cells of a border that its two labels cannot use: the corners, the spaces and some of the rule."""

_CORNERS_WIDTH = 4
_SIDE = ("│", "frame")
_RULE = ("─", "frame")
_GAP = (" ", "frame")


def box(
    body: list[Line],
    width: int,
    height: int,
    title: str,
    corner: str = "",
    foot: str = "",
) -> list[Line]:
    """`body` in a frame, with `title` at the top left, `corner` at the top right and `foot` at the bottom right."""
    rows = to_height(body, height - BORDERS)
    return [
        top_border(styled(title, "strong"), corner, width),
        *[(_SIDE, *fit(row, width - BORDERS), _SIDE) for row in rows],
        _border("╰─", BLANK, foot, "─╯", width),
    ]


def top_border(title: Line, corner: str, width: int) -> Line:
    """The first line of a box. The corner's text is left out if there is no room for it."""
    return _border("╭─", title, corner, "─╮", width)


def _border(left_corner: str, title: Line, aside: str, right_corner: str, width: int) -> Line:
    end = styled(aside, "muted")
    if width_of(title) + width_of(end) + ROOM_AROUND_LABELS > width:
        end = BLANK
    labels = spread(_spaced(title), _spaced(end), width - _CORNERS_WIDTH, _RULE)
    return ((left_corner, "frame"), *labels, (right_corner, "frame"))


def _spaced(label: Line) -> Line:
    return (_GAP, *label, _GAP) if label else BLANK
