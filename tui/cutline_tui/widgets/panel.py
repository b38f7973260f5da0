"""A widget that is a function of the view, and repaints only the cells that changed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from cutline_tui.lines import Line, fit, plain, width_of
from cutline_tui.look import as_ascii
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

    def _draw(self, size: Size) -> list[Line]:
        width, height = self._drawn_size = size
        view = self.host.view
        lines = self.draw(view, width, height) if view else self.draw_without_data(width, height)
        return [fit(line, width) for line in [*lines, *[()] * height][:height]]

    def paint(self) -> None:
        before, size = self._lines, self.outer_size
        if not size.area or self._drawn_size != size:
            self._drawn_size = (0, 0)
            self.refresh()
            return
        self._lines = self._draw(size)
        if regions := [
            Region(start, y, stop - start, 1)
            for y, (old, new) in enumerate(zip(before, self._lines, strict=True))
            if old != new
            for start, stop in _changes(old, new, size.width)
        ]:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        """A panel has no border or padding, so it does without Textual's pass that adds them."""
        size, app = self.outer_size, self.app
        if self._drawn_size != size:
            self._lines = self._draw(size)
        look = app.theme, app.no_color, self.host.look.ascii_only
        lines = (self._lines[y] if y < len(self._lines) else () for y in crop.line_range)
        return [_strip(line, *look).crop(crop.x, crop.right) for line in lines]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._point(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self.app.mouse_captured is self:
            self._point(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _point(self, event: events.MouseEvent) -> None:
        if self.host.view is not None and self.host.job is None and self.outer_size.area:
            self.host.show(self.pointed_at(self.host.view, event.x, event.y))


@lru_cache(1024)
def _strip(line: Line, theme: str, no_colour: bool, ascii_only: bool) -> Strip:
    segments = [
        Segment(as_ascii(text) if ascii_only else text, style_of(role, theme, no_colour)) for text, role in line
    ]
    return Strip(segments, width_of(line))


def _changes(old: Line, new: Line, width: int) -> Iterator[tuple[int, int]]:
    was, now = plain(old), plain(new)
    if not len(was) == len(now) == width:  # Characters are not cells here.
        yield 0, width
        return
    roles = ([role for text, role in line for _ in text] for line in (old, new))
    changed = [x for x, (a, b, c, d) in enumerate(zip(was, now, *roles, strict=True)) if a != b or c != d]
    start = 0
    for index, x in enumerate(changed):
        if index + 1 == len(changed) or changed[index + 1] - x > _WORTH_SKIPPING:
            yield changed[start], x + 1
            start = index + 1
