"""Delimited text cut into blocks of whole rows, which can be parsed apart and in parallel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cutline.tables.formats.delimited.grid import single_spaced
from cutline.tables.formats.delimited.layout import Layout
from cutline.tables.formats.delimited.quoting import has_backslashed_quotes, without_escapes
from cutline.tables.formats.file import KIB, MAX_LINE, Piece

_MIN_BLOCK = 4 * KIB  # A footer must not be a block to itself.


@dataclass(frozen=True)
class Block:
    text: bytes
    first_line: int
    fraction: float
    """How much of the file has been read."""
    ends_file: bool = False

    def count_lines(self) -> int:
        line_ends = _count(self.text, b"\n")
        if self.text.endswith(b"\n"):
            return line_ends
        return line_ends + 1


def cut_into_blocks(pieces: Iterable[Piece], layout: Layout) -> Iterator[Block]:
    """Everything below the header."""
    # Each block waits for the next, which shows whether it is the last.
    held: Block | None = None
    for block in _whole_rows(_below_header(pieces, layout), layout):
        if held is None:
            held = block
        elif len(block.text) < _MIN_BLOCK:
            held = replace(held, text=held.text + block.text, fraction=block.fraction)
        else:
            yield held
            held = block
    if held:
        yield replace(held, ends_file=True)


def _below_header(pieces: Iterable[Piece], layout: Layout) -> Iterator[Piece]:
    lines_to_skip = layout.first_line - 1
    for piece in pieces:
        text = piece.text
        while lines_to_skip and text:
            _, _, text = text.partition(b"\n")
            lines_to_skip -= 1
        if layout.separator == " ":
            text = single_spaced(text)
        yield Piece(text, piece.fraction)


def _whole_rows(pieces: Iterable[Piece], layout: Layout) -> Iterator[Block]:
    """Join a piece to the next where a quoted value runs on into it."""
    line = layout.first_line
    text = b""
    for piece in pieces:
        text += piece.text
        runs_on = len(text) < MAX_LINE and _ends_inside_quotes(text, layout.separator)
        if text and not runs_on:
            yield Block(text, line, piece.fraction)
            line += _count(text, b"\n")
            text = b""
    if text:
        yield Block(text, line, fraction=1)


def _ends_inside_quotes(text: bytes, separator: str) -> bool:
    if has_backslashed_quotes(text, separator):
        text = without_escapes(text)
    return _count(text, b'"') % 2 == 1


def _count(text: bytes, byte: bytes) -> int:
    """Unlike `bytes.count`, this lets the parsing threads run meanwhile."""
    if byte not in text:
        return 0
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(byte)))
