"""Cutting each frame down to the cells that differ from what the terminal already shows.

Textual repaints a line from its widget's left edge, and restates both colours for every run of text.
That is four times the bytes that a key needs, which a slow link feels.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, repeat
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len

_MOVE = re.compile(r"\x1b\[(\d+);(\d+)H")
_STYLE = re.compile(r"\x1b\[([\d;]*)m")
_STYLE_CODE = re.compile(r"[34]8;2;\d+;\d+;\d+|[34]8;5;\d+|\d+")
_INK = re.compile(r"[39]\d")
_PAPER = re.compile(r"(4|10)\d")
_TOP_LEFT = "\x1b[1;1H"
_LINK = "\x1b]8"
_RESET = "\x1b[0m"
_UNSEEN_ON_A_SPACE = {"", "1", "2"}  # Plain, bold and dim.
_BYTES_TO_MOVE = 10


class Pen(NamedTuple):
    """A style, as the codes that select it."""

    attributes: str = ""
    ink: str = ""
    paper: str = ""


Cell = tuple[str, Pen]
"""A character, and the pen that wrote it."""
_PEN_OF_CELL = itemgetter(1)


def is_frame(data: str) -> bool:
    """Whether this is something drawn, and not a command such as a change of mode."""
    return _MOVE.match(data) is not None


def is_repaint(frame: str) -> bool:
    """Whether Textual is starting again from the top, as it does after a resize or a suspension."""
    return frame.startswith(_TOP_LEFT)


class Mirror:
    """What the terminal shows, as far as that is known."""

    def __init__(self) -> None:
        self._rows: dict[int, list[Cell | None]] = {}

    def shorten(self, frame: str) -> str:
        """Fewer bytes that leave the screen and the cursor as `frame` would."""
        if is_repaint(frame) or _LINK in frame:
            self._rows.clear()
        if _LINK in frame:
            return frame

        output = _Output()
        pieces = _MOVE.split(frame)
        for row, column, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            self._draw(output, int(row) - 1, int(column) - 1, text.rstrip("\n"))
        output.move(int(row) - 1, int(column) - 1)  # A frame ends by placing the cursor.
        return output.finish()

    def _draw(self, output: "_Output", row: int, column: int, styled_text: str) -> None:
        cells, width, one_cell_each = _parse(styled_text)
        known = self._rows.setdefault(row, [])
        end = column + width
        known.extend([None] * (end - len(known)))

        if not one_cell_each:
            # Terminals disagree on how wide some characters are, so never jump into the middle of such text.
            output.move(row, column)
            output.write(cells)
            known[column:end] = [None] * width
            return

        for start, stop in _differences(known[column:end], cells):
            output.move(row, column + start)
            output.write(cells[start:stop])
        known[column:end] = cells


class _Output:
    """Text for the terminal, which changes the pen only where it must."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._pen = Pen()

    def move(self, row: int, column: int) -> None:
        self._pieces.append(f"\x1b[{row + 1};{column + 1}H")

    def write(self, cells: Sequence[Cell]) -> None:
        for pen, run in groupby(cells, _PEN_OF_CELL):
            text = "".join([character for character, _ in run])
            if not (text.isspace() and _same_spaces(self._pen, pen)):
                self._pieces.append(_pen_change(self._pen, pen))
                self._pen = pen
            self._pieces.append(text)

    def finish(self) -> str:
        return "".join(self._pieces) + _RESET


class _Parsed(NamedTuple):
    cells: list[Cell]
    width: int
    one_cell_each: bool


@lru_cache(256)
def _parse(styled_text: str) -> _Parsed:
    pieces = _STYLE.split(styled_text)
    texts = pieces[::2]
    styles = ["", *pieces[1::2]]
    cells: list[Cell] = []
    for text, style in zip(texts, styles, strict=True):
        if text:
            cells += zip(text, repeat(_pen(style)))
    plain = "".join(texts)
    one_cell_each = all(map(_fills_one_cell, set(plain)))
    width = len(plain) if one_cell_each else cell_len(plain)
    return _Parsed(cells, width, one_cell_each)


@lru_cache(1024)
def _fills_one_cell(character: str) -> bool:
    return cell_len(character) == 1


@lru_cache(1024)
def _pen(style: str) -> Pen:
    """Textual resets after each run of text, so one style's codes are the whole pen."""
    attributes = []
    ink = paper = ""
    for code in _STYLE_CODE.findall(style):
        if _INK.match(code):
            ink = code
        elif _PAPER.match(code):
            paper = code
        elif code != "0":
            attributes.append(code)
    return Pen(";".join(attributes), ink, paper)


def _same_spaces(first: Pen, second: Pen) -> bool:
    return first.paper == second.paper and {first.attributes, second.attributes} <= _UNSEEN_ON_A_SPACE


@lru_cache(1024)
def _pen_change(old: Pen, new: Pen) -> str:
    if old == new:
        return ""
    loses_a_colour = (old.ink and not new.ink) or (old.paper and not new.paper)
    if loses_a_colour or old.attributes != new.attributes:
        codes = ["0", *new]
    else:
        codes = [wanted for held, wanted in zip(old, new, strict=True) if wanted != held]
    return f"\x1b[{';'.join(filter(None, codes))}m"


def _differences(old: Sequence[Cell | None], new: Sequence[Cell]) -> Iterator[tuple[int, int]]:
    """The start and stop of each stretch to send. A short gap is cheaper to repeat than to jump."""
    changed = [index for index, cell in enumerate(new) if cell != old[index]]
    if not changed:
        return
    start = previous = changed[0]
    for index in changed:
        if index - previous > _BYTES_TO_MOVE:
            yield start, previous + 1
            start = index
        previous = index
    yield start, previous + 1
