"""Cutting each frame down to the cells that differ from what the terminal already shows.

Textual repaints a line from its widget's left edge, and restates both colours for every run of text.
That is four times the bytes that a key needs, which a slow link feels.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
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


_UNKNOWN = Pen(attributes="unknown")


class _Text(NamedTuple):
    """Characters, and the pen that wrote each."""

    characters: str
    pens: list[Pen]

    def part(self, start: int, stop: int) -> "_Text":
        return _Text(self.characters[start:stop], self.pens[start:stop])


def is_frame(data: str) -> bool:
    """Whether this is something drawn, and not a command such as a change of mode."""
    return _MOVE.match(data) is not None


def is_repaint(frame: str) -> bool:
    """Whether Textual is starting again from the top, as it does after a resize or a suspension."""
    return frame.startswith(_TOP_LEFT)


class Mirror:
    """What the terminal shows, as far as that is known."""

    def __init__(self) -> None:
        self._rows: dict[int, _Text] = {}

    def shorten(self, frame: str) -> str:
        """Fewer bytes that leave the screen and the cursor as `frame` would."""
        if is_repaint(frame) or _LINK in frame:
            self._rows.clear()
        if _LINK in frame:
            return frame

        output = _Output()
        _, *pieces = _MOVE.split(frame)
        rows = pieces[0::3]
        columns = pieces[1::3]
        texts = pieces[2::3]
        for row, column, text in zip(rows, columns, texts, strict=True):
            if text := text.rstrip("\n"):
                self._draw(output, int(row) - 1, int(column) - 1, text)
        output.move(int(row) - 1, int(column) - 1)  # A frame ends by placing the cursor.
        return output.finish()

    def _draw(self, output: "_Output", row: int, column: int, styled_text: str) -> None:
        text = _parse(styled_text)
        if all(map(_fills_one_cell, set(text.characters))):
            covered = self._overwrite(row, column, text)
            for start, stop in _differences(covered, text):
                output.move(row, column + start)
                output.write(text.part(start, stop))
        else:
            # Terminals disagree on how wide some characters are, so never jump into the middle of such text.
            self._overwrite(row, column, _unknown(cell_len(text.characters)))
            output.move(row, column)
            output.write(text)

    def _overwrite(self, row: int, column: int, text: _Text) -> _Text:
        """Record text of one cell to a character, and give back what was there."""
        end = column + len(text.characters)
        characters, pens = self._rows.get(row) or _unknown(0)
        characters = characters.ljust(end)
        pens += [_UNKNOWN] * (end - len(pens))
        covered = _Text(characters[column:end], pens[column:end])
        pens[column:end] = text.pens
        self._rows[row] = _Text(characters[:column] + text.characters + characters[end:], pens)
        return covered


class _Output:
    """Text for the terminal, which changes the pen only where it must."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._pen = Pen()

    def move(self, row: int, column: int) -> None:
        self._pieces.append(f"\x1b[{row + 1};{column + 1}H")

    def write(self, text: _Text) -> None:
        start = 0
        for pen, run in groupby(text.pens):
            stop = start + len(list(run))
            characters = text.characters[start:stop]
            if not (characters.isspace() and _same_spaces(self._pen, pen)):
                self._pieces.append(_pen_change(self._pen, pen))
                self._pen = pen
            self._pieces.append(characters)
            start = stop

    def finish(self) -> str:
        return "".join(self._pieces) + _RESET


def _unknown(width: int) -> _Text:
    return _Text(" " * width, [_UNKNOWN] * width)


def _parse(styled_text: str) -> _Text:
    pieces = _STYLE.split(styled_text)
    runs = pieces[::2]
    styles = ["", *pieces[1::2]]
    pens: list[Pen] = []
    for run, style in zip(runs, styles, strict=True):
        if run:
            pens += [_pen(style)] * len(run)
    return _Text("".join(runs), pens)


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


def _differences(old: _Text, new: _Text) -> Iterator[tuple[int, int]]:
    """The start and stop of each stretch to send. A short gap is cheaper to repeat than to jump."""
    cells = zip(old.characters, new.characters, old.pens, new.pens, strict=True)
    changed = []
    for index, (was, now, old_pen, pen) in enumerate(cells):
        if was != now or old_pen != pen:
            changed.append(index)
    if not changed:
        return
    start = previous = changed[0]
    for index in changed:
        if index - previous > _BYTES_TO_MOVE:
            yield start, previous + 1
            start = index
        previous = index
    yield start, previous + 1
