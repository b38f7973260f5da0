"""What is changed in Textual's output on its way to the terminal."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter

from cutline.base.errors import CutlineError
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

        def run_input_thread(self) -> None:
            # Textual stops reading at a byte that is not UTF-8, such as an accent from a Latin-1 terminal.
            while True:
                with suppress(UnicodeDecodeError):
                    super().run_input_thread()
                    return

    return FrugalDriver


class AsciiFilter(LineFilter):
    """Puts Textual's own widgets into ASCII."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(as_ascii(text), style, control) for text, style, control in segments]


def divert_crashes(console: Console, on_crash: Callable[[BaseException], None]) -> None:
    """Textual reports a crash with every local variable, and one could hold a password. Take the error instead."""
    render = console.render

    def render_unless_a_crash(renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        # Importing Rich's Traceback to test for it would slow every launch.
        if not (hasattr(renderable, "show_locals") or isinstance(renderable, BaseException)):
            return render(renderable, options)
        # Only the thread that reads the keyboard reports a crash after the event.
        on_crash(sys.exception() or CutlineError("Cannot read from the terminal."))
        return []

    console.render = render_unless_a_crash  # type: ignore[method-assign]
