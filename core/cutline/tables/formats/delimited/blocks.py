"""Delimited text cut into blocks of whole rows, which can be parsed apart and in parallel."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cutline.tables.formats.delimited.grid import single_spaced
from cutline.tables.formats.delimited.layout import SEPARATORS, Layout
from cutline.tables.formats.delimited.quoting import Quoting, has_backslashed_quotes, without_escapes
from cutline.tables.formats.file import KIB, MAX_LINE, Piece

_MIN_BLOCK = 4 * KIB  # A footer must not be a block to itself.
_MOST_LINES_AWAITED = 1000  # A quote that has stayed open for longer is a stray one.
_BEFORE_A_VALUE = re.escape(SEPARATORS.replace(" ", "\n").encode())


@dataclass(frozen=True)
class Block:
    text: bytes
    first_line: int
    fraction: float
    """How much of the file has been read."""
    ends_file: bool = False

    def count_lines(self) -> int:
        line_ends = count_of(self.text, b"\n")
        if self.text.endswith(b"\n"):
            return line_ends
        return line_ends + 1


def cut_into_blocks(pieces: Iterable[Piece], layout: Layout, lines_before: int = 0) -> Iterator[Block]:
    """Everything below the header, in pieces that start after `lines_before` lines of the file."""
    first_line = max(layout.first_line, lines_before + 1)
    # Each block waits for the next, which shows whether it is the last.
    held: Block | None = None
    for block in _whole_rows(_below_header(pieces, layout, first_line - 1 - lines_before), layout, first_line):
        if held is None:
            held = block
        elif len(block.text) < _MIN_BLOCK:
            held = replace(held, text=held.text + block.text, fraction=block.fraction)
        else:
            yield held
            held = block
    if held:
        yield replace(held, ends_file=True)


def end_of_whole_rows(text: bytes) -> int:
    """In text that starts with a row and may stop anywhere, where the last row that has ended does so."""
    end = text.rfind(b"\n") + 1
    if b'"' not in text or not _ends_inside_quotes(text[:end], SEPARATORS):
        return end
    quoting = Quoting.BACKSLASHES if has_backslashed_quotes(text, SEPARATORS) else Quoting.DOUBLED
    # A quote opens a value only at its start. Any other is text.
    row = rb'(?:[^"\n]++|(?<![^%b])"%b"|(?<=[^%b])")*+\n' % (_BEFORE_A_VALUE, quoting.value, _BEFORE_A_VALUE)
    rows = re.match(rb"(?:%b)*+" % row, text)
    assert rows is not None
    return end if text.count(b"\n", rows.end()) > _MOST_LINES_AWAITED else rows.end()


def _below_header(pieces: Iterable[Piece], layout: Layout, lines_to_skip: int) -> Iterator[Piece]:
    for piece in pieces:
        text = piece.text
        while lines_to_skip and text:
            _, _, text = text.partition(b"\n")
            lines_to_skip -= 1
        if layout.separator == " ":
            text = single_spaced(text)
        yield Piece(text, piece.fraction)


def _whole_rows(pieces: Iterable[Piece], layout: Layout, line: int) -> Iterator[Block]:
    """Join a piece to the next where a quoted value runs on into it."""
    text = b""
    for piece in pieces:
        text += piece.text
        runs_on = len(text) < MAX_LINE and _ends_inside_quotes(text, layout.separator)
        if text and not runs_on:
            yield Block(text, line, piece.fraction)
            line += count_of(text, b"\n")
            text = b""
    if text:
        yield Block(text, line, fraction=1)


def _ends_inside_quotes(text: bytes, separator: str) -> bool:
    if has_backslashed_quotes(text, separator):
        text = without_escapes(text)
    return count_of(text, b'"') % 2 == 1


def count_of(text: bytes, byte: bytes) -> int:
    """Unlike `bytes.count`, this lets the parsing threads run meanwhile."""
    if byte not in text:
        return 0
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(byte)))
