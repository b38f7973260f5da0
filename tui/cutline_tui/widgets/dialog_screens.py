"""The frame that every dialog has, and the screen for a `Reader`."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.containers import Container
from textual.events import Key
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from cutline_tui.widgets.dialogs import Reader, literal
from cutline_tui.widgets.orderly import OrderlyScreen

_ALL_THE_WAY = 10**6
_LINES = {
    "up": -1,
    "k": -1,
    "down": 1,
    "j": 1,
    "home": -_ALL_THE_WAY,
    "end": _ALL_THE_WAY,
}
_PAGES = {"pageup": -1, "K": -1, "pagedown": 1, "space": 1, "J": 1}
_CLOSING_KEYS = ("enter", "q", "question_mark")


class DialogScreen(OrderlyScreen, ModalScreen[None]):
    """A titled box over the main screen, which Esc closes."""

    def __init__(self, title: str, key_hints: Iterable[str]) -> None:
        super().__init__()
        self._frame_title = title
        self._key_hints = " · ".join(key_hints)

    def contents(self) -> Iterable[Widget]:
        """What goes in the box."""
        raise NotImplementedError

    async def handle(self, key: Key) -> None:
        """Act on any key but Esc and Ctrl+C."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.frame = Container(*self.contents(), id="dialog")
        self.frame.border_title = literal(self._frame_title)
        self.frame.border_subtitle = self._key_hints
        yield self.frame

    async def press(self, key: Key) -> None:
        if key.key == "ctrl+c":
            self.app.exit()
        elif key.key == "escape":
            self.cancel()
        else:
            await self.handle(key)

    def cancel(self) -> None:
        """Close without an answer."""
        self.close()

    def close(self) -> None:
        """Go back to the screen below, unless that has happened already."""
        if self.app.screen is self:
            self.app.pop_screen()


class ReaderScreen(DialogScreen):
    """Shows a `Reader`."""

    def __init__(self, reader: Reader) -> None:
        links = [f"{link.key} {link.word}" for link in reader.links]
        super().__init__(reader.title, [*links, "↑↓ Space scroll", "Esc close"])
        self._links = {link.key: link.then for link in reader.links}
        self._text = reader.text

    def contents(self) -> Iterable[Widget]:
        yield Static(self._text)

    async def handle(self, key: Key) -> None:
        if key.key in _CLOSING_KEYS:
            self.close()
        elif key.key in self._links:
            self.close()
            await self._links[key.key]()
        elif key.key in _LINES:
            self._scroll_by(_LINES[key.key])
        elif key.key in _PAGES:
            page = max(self.frame.size.height - 1, 1)
            self._scroll_by(_PAGES[key.key] * page)

    def _scroll_by(self, lines: int) -> None:
        self.frame.scroll_relative(y=lines, animate=False, immediate=True)
