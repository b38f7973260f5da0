"""A widget that is a function of the view, and repaints only the cells that changed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from cutline_tui.lines import Line, fit, plain
from cutline_tui.palette import style_of
from cutline_tui.state import View

if TYPE_CHECKING:
    from cutline_tui.app import CutlineApp

_WORTH_SKIPPING = 10  # Moving the cursor costs about this many bytes.


class Panel(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._lines: list[Line] = []
        self._drawn_size = (0, 0)

    @property
    def host(self) -> "CutlineApp":
        return cast("CutlineApp", self.app)

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def draw_without_data(self, width: int, height: int) -> list[Line]:
        return []

    def pointed_at(self, view: View, x: int, y: int) -> View:
        """The view after a click or a drag on this cell."""
        return view

    def _draw(self) -> list[Line]:
        width, height = self._drawn_size = self.size
        view = self.host.view
        lines = self.draw(view, width, height) if view else self.draw_without_data(width, height)
        return [fit(line, width) for line in [*lines, *[()] * height][:height]]

    def paint(self) -> None:
        if not (self.display and self.size.area):
            self._drawn_size = (0, 0)
            return
        before, resized = self._lines, self._drawn_size != self.size
        self._lines = self._draw()
        if resized:
            self.refresh()
        elif regions := [
            Region(start, y, stop - start, 1)
            for y, (old, new) in enumerate(zip(before, self._lines, strict=True))
            if old != new
            for start, stop in _changes(old, new, self.size.width)
        ]:
            self.refresh(*regions)

    def render_line(self, y: int) -> Strip:
        if self._drawn_size != self.size:
            self._lines = self._draw()
        theme, no_colour = self.app.theme, self.app.no_color
        line = self._lines[y] if y < len(self._lines) else ()
        return Strip([Segment(text, style_of(role, theme, no_colour)) for text, role in line], self.size.width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._point(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self.app.mouse_captured is self:
            self._point(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _point(self, event: events.MouseEvent) -> None:
        if self.host.view is not None and self.host.job is None and self.size.area:
            self.host.show(self.pointed_at(self.host.view, event.x, event.y))


def _changes(old: Line, new: Line, width: int) -> Iterator[tuple[int, int]]:
    if not len(plain(old)) == len(plain(new)) == width:  # Characters are not cells here.
        yield 0, width
        return
    was, now = ([(char, role) for text, role in line for char in text] for line in (old, new))
    start = last = None
    for x, (a, b) in enumerate(zip(was, now, strict=True)):
        if a != b:
            if start is not None and last is not None and x - last > _WORTH_SKIPPING:
                yield start, last + 1
                start = None
            start, last = x if start is None else start, x
    if start is not None and last is not None:
        yield start, last + 1
