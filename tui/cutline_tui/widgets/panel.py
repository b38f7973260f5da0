"""A widget that shows a pure function of the view."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol, cast

from rich.segment import Segment
from textual import events
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from cutline_tui.drawing.lines import BLANK, Line, fit, to_height, width_of
from cutline_tui.drawing.palette import style_of
from cutline_tui.state.jobs import Status
from cutline_tui.state.session import Session
from cutline_tui.state.view import View
from cutline_tui.terminal.failures import panics_as_exceptions
from cutline_tui.terminal.look import Look, as_ascii

# The screen's size chooses its layout, in drawings and in CSS.
NARROW_BELOW = 72
WIDE_FROM = 140
SHORT_BELOW = 30


class Space(NamedTuple):
    """All that a drawing may depend on besides the view."""

    width: int
    height: int
    screen: Size
    look: Look

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


Draw = Callable[[View, Space], list[Line]]
DrawWithoutData = Callable[[Status | None, Space], list[Line]]
"""Takes how far the first load has got."""
PointAt = Callable[[View, Space, Offset], View]
"""The view after a click or a drag on a cell."""
Wheel = Callable[[View, int], View]
"""The view after the mouse's wheel turns by a step: 1 is down, and -1 is up."""


class Stage(Protocol):
    """What a panel asks of the screen that it is on."""

    session: Session
    look: Look


class Panel(Widget):
    """Draws itself with the functions that it is given, and repaints only the lines that changed."""

    def __init__(
        self,
        draw: Draw | None = None,
        *,
        id: str | None = None,
        point_at: PointAt | None = None,
        press_at: PointAt | None = None,
        wheel: Wheel | None = None,
        without_data: DrawWithoutData | None = None,
    ) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.draw = draw
        self._point_at = point_at
        self._press_at = press_at or point_at
        self._wheel = wheel
        self._without_data = without_data
        self._lines: list[Line] = []
        self._drawn_size: Size | None = None

    @cached_property
    def _stage(self) -> Stage:
        return cast(Stage, self.screen)

    @property
    def space(self) -> Space:
        return Space(*self.outer_size, self.app.size, self._stage.look)

    def paint(self) -> None:
        """Catch up with the view."""
        size = self.outer_size
        if not size.area or size != self._drawn_size:
            self._drawn_size = None
            self.refresh()
            return
        before = self._lines
        self._redraw()
        changed = [row for row, line in enumerate(self._lines) if line != before[row]]
        if changed:
            self.refresh(*[Region(0, row, size.width, 1) for row in changed])

    def render_lines(self, crop: Region) -> list[Strip]:
        """A panel has no border or padding, so it does without Textual's pass that adds them."""
        if self.outer_size != self._drawn_size:
            self._redraw()
        theme, no_colour = self.app.theme, self.app.no_color
        strips = []
        for row in crop.line_range:
            line = self._lines[row] if row < len(self._lines) else BLANK
            strip = _as_strip(line, theme, no_colour, self._stage.look.ascii_only)
            strips.append(strip.crop(crop.x, crop.right))
        return strips

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._point(self._press_at, event.offset)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self.app.mouse_captured is self:
            self._point(self._point_at, event.offset)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)

    def _redraw(self) -> None:
        space = self.space
        session = self._stage.session
        lines = []
        if session.view is not None and self.draw:
            with panics_as_exceptions():
                lines = self.draw(session.view, space)
        elif session.view is None and self._without_data:
            lines = self._without_data(session.status, space)
        self._lines = [fit(line, space.width) for line in to_height(lines, space.height)]
        self._drawn_size = self.outer_size

    def _point(self, point_at: PointAt | None, cell: Offset) -> None:
        session = self._stage.session
        if session.settled_view and point_at and self.outer_size.area:
            session.show(point_at(session.settled_view, self.space, cell))

    def _turn_wheel(self, step: int) -> None:
        session = self._stage.session
        if session.settled_view and self._wheel:
            session.show(self._wheel(session.settled_view, step))


@lru_cache(1024)
def _as_strip(line: Line, theme: str, no_colour: bool, ascii_only: bool) -> Strip:
    segments = []
    for text, role in line:
        shown = as_ascii(text) if ascii_only else text
        segments.append(Segment(shown, style_of(role, theme, no_colour)))
    return Strip(segments, width_of(line))
