"""What crosses a slow link: few bytes out, and escape sequences that arrive in pieces."""

import re
import time
from collections.abc import Iterator
from functools import lru_cache

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate
from textual.color import Color
from textual.events import Key
from textual.filter import LineFilter
from textual.strip import Strip

from cutline_tui.look import as_ascii


class CompactUpdate(ChopsUpdate):
    """Textual repaints from a widget's left edge, and restates both colours for every run. This does neither."""

    size = 0

    def render_segments(self, console: Console) -> str:
        pieces, pen = [], ("", "", "")
        for y, x, runs in self._changed():
            pieces.append(f"\x1b[{y + 1};{x + 1}H")
            for text, style in runs:
                if not text:
                    continue
                wanted = _codes(style, console)
                if text.isspace() and wanted[2] == pen[2] and {wanted[0], pen[0]} <= {"", "1", "2"}:
                    wanted = pen  # A space looks the same in any ink.
                if wanted != pen:
                    reset = wanted[0] != pen[0] or any(old and not new for old, new in zip(pen, wanted, strict=True))
                    codes = (
                        ("0", *wanted) if reset else (new for old, new in zip(pen, wanted, strict=True) if new != old)
                    )
                    pieces.append(f"\x1b[{';'.join(filter(None, codes))}m")
                    pen = wanted
                pieces.append(text)
        written = "".join((*pieces, "\x1b[0m"))
        self.size = len(written.encode())
        return written

    def _changed(self) -> Iterator[tuple[int, int, list[tuple[str, Style | None]]]]:
        for y, start, stop in self.spans:
            for end, (x, strip) in zip(self.chop_ends[y], self.chops[y].items(), strict=False):
                if strip is None or x >= stop or end <= start:
                    continue
                if end - x != len(strip.text):  # Trimming could cut a wide character in two.
                    yield y, x, [(text, style) for text, style, _ in strip]
                    continue
                runs, at = [], x
                for text, style, _ in strip:
                    if at < stop and at + len(text) > start:
                        runs.append((text[max(start - at, 0) : stop - at], style))
                    at += len(text)
                yield y, max(start, x), runs


@lru_cache(1024)
def _codes(style: Style | None, console: Console) -> tuple[str, str, str]:
    """The SGR codes for attributes, ink and paper, in the terminal's colour depth."""

    def codes(part: Style) -> str:
        return "".join(re.findall(r"^\x1b\[([\d;]*)m", Strip([Segment("x", part)]).render(console)))

    if style is None:
        return "", "", ""
    return codes(style.without_color), codes(Style(color=style.color)), codes(Style(bgcolor=style.bgcolor))


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(as_ascii(text), style, control) for text, style, control in segments]


class SplitSequences:
    """After a delay inside an escape sequence, Textual reports Esc and then the rest as typed keys. Mend that."""

    _PATIENCE = 2.0
    _KEYS = (("A", "up"), ("B", "down"), ("C", "right"), ("D", "left"), ("H", "home"), ("F", "end"),
             ("1~", "home"), ("4~", "end"), ("5~", "pageup"), ("6~", "pagedown"))  # fmt: skip

    def __init__(self) -> None:
        self._pending: str | None = None
        self._since = 0.0

    def mend(self, event: Key, typing: bool) -> list[Key]:
        """The keys to act on. Unless text is being typed, a bracket can only be what is left of a sequence."""
        pending = self._pending if time.monotonic() - self._since < self._PATIENCE else None
        self._pending, self._since = None, time.monotonic()
        char = event.character or ""
        if event.key == "escape":
            self._pending = ""
        elif char in ("[", "O") and (pending == "" or not typing):
            self._pending = "["
            return []
        elif pending and char and char in "0123456789;:<=>?$":
            self._pending = pending + char
            return []
        elif pending and event.is_printable:
            return [Key(key, None) for ending, key in self._KEYS if ending == pending[1:] + char]
        elif event.key.startswith("alt+") and event.is_printable:
            # Esc and the next key came in one packet.
            return [Key("escape", None), Key(char, char)]
        return [event]
