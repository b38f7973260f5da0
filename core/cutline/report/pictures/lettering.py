"""Users' text in a picture: short enough to fit, and in a font that has its characters."""

import unicodedata
from contextlib import suppress
from itertools import groupby

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from cutline.base.text import inert
from cutline.report.pictures.style import MUTED, SMALL

_NO_FONT = "Characters that no installed font has are given as codes. Install one, or save as SVG or HTML."
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")
_ONLY_PLACEHOLDERS = "lastresort"


def fitted(name: str, room: int) -> str:
    """No wider than `room` letters. The middle goes, since names that are alike often differ at the end."""
    name = inert(name).translate(_NOT_IN_XML)
    if sum(map(_width, name)) <= room:
        return name
    half = (room - 1) // 2
    return f"{_start_of(name, half)}…{_start_of(name[::-1], half)[::-1]}"


def _start_of(text: str, room: int) -> str:
    for index, character in enumerate(text):
        room -= _width(character)
        if room < 0:
            return text[:index]
    return text


def _width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def find_fonts(figure: Figure) -> None:
    """Fall back on installed fonts for what the usual one lacks. What none has is spelled out, and not a box."""
    texts = figure.findobj(Text)
    characters = {character for text in texts for character in text.get_text()} - {"\n"}
    lacking = characters - _held_by(font_manager.findfont(font_manager.FontProperties()), characters)
    if not lacking:
        return
    families, unheld = _fallbacks(lacking)
    for text in texts:
        if lacking.intersection(text.get_text()):
            text.set_fontfamily([*text.get_fontfamily(), *families])
            text.set_text(_spelled(text.get_text(), unheld))
    if unheld:
        figure.supxlabel(_NO_FONT, fontsize=SMALL, color=MUTED)


def _spelled(text: str, unheld: set[str]) -> str:
    """Of each run of such characters only the first is given, since a code for each would not fit."""
    parts = []
    for is_unheld, characters in groupby(text, unheld.__contains__):
        first, *rest = characters
        if is_unheld:
            parts.append(first.encode("unicode_escape").decode() + ("…" if rest else ""))
        else:
            parts += [first, *rest]
    return "".join(parts)


def _fallbacks(lacking: set[str]) -> tuple[list[str], set[str]]:
    """Families that have these characters, and the characters that none has."""
    families = []
    # Not Matplotlib's own list, which misses any font that was installed after its first run.
    for path in sorted(font_manager.findSystemFonts()):
        if not lacking:
            break
        if _ONLY_PLACEHOLDERS in path.casefold():
            continue
        # A damaged font, or one of bitmaps, is passed over.
        with suppress(OSError, RuntimeError):
            if held := _held_by(path, lacking):
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
                lacking = lacking - held
    return families, lacking


def _held_by(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {character for character in characters if font.get_char_index(ord(character))}
