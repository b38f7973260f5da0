"""What the terminal can show, and the plain stand-ins for what it cannot."""

import locale
import os
from dataclasses import dataclass
from typing import Literal

PlotStyle = Literal["braille", "block", "ascii"]
ThemeName = Literal["dark", "light"]

_STANDS_FOR = {
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼",
    "-": "─╸—–−▔",
    "|": "│┃▏▎▊▕┊",
    ".": "·…▁▂",
    ":": "▃▄",
    "=": "▅▆▌▍━",
    "#": "▇█▉▋■▐▀",
    "%": "░",
    "o": "□○",
    "@": "●",
    "x": "◇×",
    "V": "◆",
    "!": "╎",
    ">": "▸→»▶",
    "<": "←",
    "^": "↑▲",
    "v": "↓▼√",
    "d": "Δ",
    "*": "⭘",
    "* ": "🔎",
}
_TO_ASCII = {ord(symbol): plain for plain, symbols in _STANDS_FOR.items() for symbol in symbols}


@dataclass(frozen=True)
class Look:
    """How the user wants things drawn, within what the terminal allows."""

    plot: PlotStyle = "braille"
    theme: ThemeName = "dark"
    mouse: bool = True
    ascii_only: bool = False

    @classmethod
    def detect(
        cls,
        plot: PlotStyle | None = None,
        theme: ThemeName = "dark",
        mouse: bool = True,
    ) -> "Look":
        """The look that was asked for, or ASCII if the locale is not UTF-8."""
        if os.name == "posix" and "UTF" not in locale.getencoding().upper():
            return cls("ascii", theme, mouse, ascii_only=True)
        return cls(plot or "braille", theme, mouse)

    def comparisons(self, text: str) -> str:
        """`text` with ≥ and ≤ for >= and <=, if they can be shown."""
        if self.ascii_only:
            return text
        return text.replace(">=", "≥").replace("<=", "≤")


def as_ascii(text: str) -> str:
    """The same number of cells, in ASCII."""
    if text.isascii():
        return text
    return "".join(map(_ascii_cells, text.translate(_TO_ASCII)))


def _ascii_cells(character: str) -> str:
    if character.isascii():
        return character
    from rich.cells import (
        cell_len,
    )  # A report that needs no stand-ins starts without Rich.

    return "?" * cell_len(character)
