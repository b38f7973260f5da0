"""What is changed in Textual's output on its way to the terminal."""

import sys
import traceback
from collections.abc import Callable, Iterable

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter

from cutline_tui.terminal.frames import Mirror, is_frame, is_repaint
from cutline_tui.terminal.look import as_ascii


def frugal(driver: type[Driver], count_bytes: Callable[[int], None]) -> type[Driver]:
    """A driver that sends only the cells that changed, and reports the size of each such update."""
    if sys.platform == "win32":
        return driver  # There a frame arrives cut into chunks, in the middle of escape sequences.
    mirror = Mirror()

    class FrugalDriver(driver):  # type: ignore[valid-type, misc]
        def write(self, data: str) -> None:
            if not is_frame(data):
                super().write(data)
                return
            shortened = mirror.shorten(data)
            super().write(shortened)
            # A held key never causes a repaint, and counting one would hold up the key after it on a fast link.
            if not is_repaint(data):
                count_bytes(len(shortened.encode()))

    return FrugalDriver


class AsciiFilter(LineFilter):
    """Puts Textual's own widgets into ASCII."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(as_ascii(text), style, control) for text, style, control in segments]


def hide_locals_in_tracebacks(console: Console) -> None:
    """Textual reports a crash with every local variable, and one of them could hold a password."""
    render = console.render

    def render_without_locals(renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        # Importing Rich's Traceback to test for it would slow every launch.
        if hasattr(renderable, "show_locals"):
            renderable = Text(traceback.format_exc())
        return render(renderable, options)

    console.render = render_without_locals  # type: ignore[method-assign]
