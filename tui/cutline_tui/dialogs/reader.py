"""A dialog of text to read and scroll."""

from collections.abc import Iterable

from rich.text import Text
from textual.events import Key
from textual.widget import Widget
from textual.widgets import Static

from cutline_tui.dialogs.dialog import Dialog, literal

_LONGEST = 100_000


def field_list(fields: Iterable[tuple[str, str]]) -> Text:
    """Names in bold, each with its value beside it or, if that is long, under it."""
    rows = []
    for name, value in fields:
        value = value if len(value) <= _LONGEST else f"{value[:_LONGEST]}… (export the row to read the rest)"
        gap = ":\n" if len(value) > 50 or "\n" in value else ": "
        rows.append(Text.assemble((literal(name).plain, "bold"), gap, literal(value.replace("\r\n", "\n"))))
    return Text("\n").join(rows)


class Reader(Dialog):
    def __init__(self, title: str, text: Text) -> None:
        super().__init__(title, "↑↓ Space scroll · Esc close")
        self._text = text

    def contents(self) -> Iterable[Widget]:
        yield Static(self._text)

    async def handle(self, key: Key) -> None:
        page = max(self.frame.size.height - 1, 1)
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -page, "K": -page, "home": -(10**6), "end": 10**6}
        steps |= dict.fromkeys(("pagedown", "space", "J"), page)
        if key.key in steps:
            self.frame.scroll_relative(y=steps[key.key], animate=False, immediate=True)
        elif key.key in ("enter", "q", "question_mark"):
            self.close()
