"""What can be learnt from JSON's punctuation, before it is safe to give it to a parser."""

import numpy as np

from cutline.ranking.sorting import Array
from cutline.tables.nested import MAX_DEPTH, too_deep

_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}\n'))
_NEWLINE, _COLON, _QUOTE, _SPACE, _BACKSLASH, _BRACE = b'\n:" \\{'
_BRACKET_TO_BRACE = ord("{") - ord("[")
_SAFE_FOR_A_PARSER = 200
"""A line that opens no more brackets than this cannot overflow a stack, however they nest."""

FOR_A_VALUE = 1
FOR_A_CONTAINER = 2
UNCOUNTABLE = 1 << 32
_POINTS_BY_FIRST_BYTE = np.full(256, FOR_A_VALUE)
_POINTS_BY_FIRST_BYTE[list(b"[{")] = FOR_A_CONTAINER
_POINTS_BY_FIRST_BYTE[ord("n")] = 0
_POINTS_BY_FIRST_BYTE[list(b" \t\r")] = UNCOUNTABLE


class Lines:
    """The lines of a block of JSON Lines that are not blank."""

    def __init__(self, name: str, text: bytes) -> None:
        """Refuses nesting that would overflow a parser."""
        self.text = text if text.endswith(b"\n") else text + b"\n"
        codes = np.frombuffer(self.text, np.uint8)
        ends = np.flatnonzero(codes == _NEWLINE)
        starts = np.append(0, ends[:-1] + 1)
        openers = np.flatnonzero((codes | _BRACKET_TO_BRACE) == _BRACE)
        if np.diff(openers.searchsorted(ends), prepend=0).max() > _SAFE_FOR_A_PARSER:
            check_depth(name, self.text)

        points = _points_by_line(codes, ends)
        is_filled = ends > starts
        for index in np.flatnonzero(is_filled & (points == 0)).tolist():
            is_filled[index] = not self.text[starts[index] : ends[index]].isspace()
        self.total = len(ends)
        """With the blank ones."""
        self.offsets = np.flatnonzero(is_filled)
        """How many lines into the block each is."""
        self.points = points[is_filled]
        """For each, `FOR_A_VALUE` or `FOR_A_CONTAINER` for every key that is not null, at any depth."""
        self._starts, self._ends = starts[is_filled], ends[is_filled]

    def __len__(self) -> int:
        return len(self.offsets)

    def at(self, positions: Array) -> list[bytes]:
        spans = zip(self._starts[positions].tolist(), self._ends[positions].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]


def _points_by_line(codes: Array, ends: Array) -> Array:
    """A key ends in a quote that is not escaped, and a colon, which may have one space on either side."""

    def byte_at(offsets: Array) -> Array:
        return codes.take(offsets, mode="clip")

    colons = np.flatnonzero(codes == _COLON)
    closing = colons - 1 - (byte_at(colons - 1) == _SPACE)
    colons = colons[(byte_at(closing) == _QUOTE) & (byte_at(closing - 1) != _BACKSLASH)]
    value_starts = colons + 1 + (byte_at(colons + 1) == _SPACE)
    running = np.append(0, _POINTS_BY_FIRST_BYTE[byte_at(value_starts)].cumsum())
    points: Array = np.diff(running[colons.searchsorted(ends)], prepend=0)
    return points


def is_json_lines(text: bytes) -> bool:
    """Whether the first value ends on its line with more to follow."""
    marks = _brackets_and_line_ends(text)
    return _first_line_is_whole(_depths(marks), marks == _NEWLINE)


def check_depth(name: str, text: bytes) -> None:
    """Refuse nesting that would overflow a parser."""
    marks = _brackets_and_line_ends(text)
    depths = _depths(marks)
    is_line_end = marks == _NEWLINE
    if _first_line_is_whole(depths, is_line_end) and depths[is_line_end].any():
        # A broken line must not add its depth to those below it.
        left_open = np.where(is_line_end, depths, 0)
        depths = depths - np.maximum.accumulate(left_open)
    if depths.max(initial=0) > MAX_DEPTH:
        raise too_deep(name)


def _first_line_is_whole(depths: Array, is_line_end: Array) -> bool:
    return bool(is_line_end.any() and depths[is_line_end.argmax()] == 0)


def _brackets_and_line_ends(text: bytes) -> Array:
    """Those outside strings, in order. If the quotes do not pair up, nothing is known to be inside one."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Most strings hold no bracket, and so shrink to a pair of quotes.
    text = text.translate(None, _NOT_MARKS).replace(b'""', b"")
    marks = np.frombuffer(text.strip(), np.uint8)
    is_quote = marks == ord('"')
    quotes = np.count_nonzero(is_quote)
    if quotes and quotes % 2 == 0:
        in_string = np.bitwise_xor.accumulate(is_quote)
        return marks[~in_string]
    return marks


def _depths(marks: Array) -> Array:
    opens = (marks == ord("{")) | (marks == ord("["))
    closes = (marks == ord("}")) | (marks == ord("]"))
    steps = opens.view(np.int8) - closes.view(np.int8)
    return np.cumsum(steps, dtype=np.int32)
