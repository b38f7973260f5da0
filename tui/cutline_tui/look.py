"""What the terminal can show, and the plain stand-ins for what it cannot."""

import locale
import os
from dataclasses import dataclass
from typing import Literal

PlotStyle = Literal["braille", "block", "ascii"]

_ASCII = {
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼", "-": "─╸—–−▔", "|": "│┃▏▎▊▕┊", ".": "·…▁▂", ":": "▃▄", "=": "▅▆▌▍━",
    "#": "▇█▉▋■▐▀", "o": "□○", "@": "●", "x": "◇×", ">": "▸→»▶", "<": "←", "^": "↑▲", "v": "↓▼√", "d": "Δ",
    "*": "🔎⭘",
}  # fmt: skip
_TO_ASCII = {ord(fancy): plain for plain, fancies in _ASCII.items() for fancy in fancies}


@dataclass(frozen=True)
class Look:
    plot: PlotStyle = "braille"
    theme: str = "dark"
    mouse: bool = True
    ascii_only: bool = False

    @classmethod
    def detect(cls, plot: PlotStyle | None = None, theme: str = "dark", mouse: bool = True) -> "Look":
        ascii_only = os.name == "posix" and "UTF" not in locale.getencoding().upper()
        return cls("ascii" if ascii_only else plot or "braille", theme, mouse, ascii_only)

    def rule(self, text: str) -> str:
        return text if self.ascii_only else text.replace(">=", "≥").replace("<=", "≤")


def as_ascii(text: str) -> str:
    """The same number of cells, in ASCII."""
    from rich.cells import cell_len

    if text.isascii():
        return text
    plain = text.replace("🔎", "* ").translate(_TO_ASCII)
    return "".join(char if char.isascii() else "?" * cell_len(char) for char in plain)
