"""What every dialog shares: its frame, Esc, and taking keys in order."""

from collections.abc import Callable, Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.events import Key
from textual.screen import ModalScreen
from textual.widget import Widget

from cutline.base.text import inert
from cutline_tui.screen import OrderlyScreen


def literal(text: str) -> Text:
    """Text that is neither markup nor a command to the terminal."""
    return Text("\n".join(map(inert, text.split("\n"))))


class Dialog(OrderlyScreen, ModalScreen[None]):
    AUTO_FOCUS = None

    def __init__(self, title: str, keys: str, cancelled: Callable[[], None] | None = None) -> None:
        super().__init__()
        self._frame_title, self._keys, self._cancelled = title, keys, cancelled

    def contents(self) -> Iterable[Widget]:
        raise NotImplementedError

    async def handle(self, key: Key) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.frame = Container(*self.contents(), id="dialog")
        self.frame.border_title, self.frame.border_subtitle = literal(self._frame_title), self._keys
        yield self.frame

    async def press(self, key: Key) -> None:
        if key.key == "ctrl+c":
            self.app.exit()
        elif key.key == "escape":
            self.close()
            if self._cancelled:
                self._cancelled()
        else:
            await self.handle(key)

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
