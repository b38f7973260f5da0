"""How far a job has got."""

from cutline_tui.drawing.lines import BLANK, Line, message, styled, width_of
from cutline_tui.drawing.text import bar
from cutline_tui.state.jobs import Status
from cutline_tui.widgets.panel import Space

_WIDEST_GAUGE = 40
_AROUND_THE_GAUGE = 10
_ROWS_FOR_THE_GAUGE = 4


def gauge(status: Status, width: int) -> Line:
    """A bar of `width` cells and a percentage, or nothing if the job cannot tell."""
    if status.fraction is None:
        return BLANK
    return (
        (bar(status.fraction, width), "positive"),
        (f" {status.fraction:4.0%}", "muted"),
    )


def draw_first_load(status: Status | None, space: Space) -> list[Line]:
    """What fills the screen until there is data to show."""
    if status is None:
        return []
    words = message(status.text, space.width, space.height - _ROWS_FOR_THE_GAUGE, "text")
    filled = gauge(status, min(space.width - _AROUND_THE_GAUGE, _WIDEST_GAUGE))
    indent = (space.width - width_of(filled)) // 2
    return [*words, BLANK, styled(" " * indent) + filled]
