"""What can be learnt from JSON's punctuation, before it is safe to give it to a parser."""

from functools import cache

import numpy as np

from cutline.ranking.sorting import Array
from cutline.tables.nested import MAX_DEPTH, too_deep

_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}\n'))
_NEWLINE, _COLON = b"\n:"

FOR_A_VALUE = 1
FOR_A_CONTAINER = 2
UNCOUNTABLE = 1 << 32


class Lines:
    """The lines of a block of JSON Lines that are not blank."""

    def __init__(self, text: bytes) -> None:
        self.text = text if text.endswith(b"\n") else text + b"\n"
        ends = np.flatnonzero(np.frombuffer(self.text, np.uint8) == _NEWLINE)
        starts = np.append(0, ends[:-1] + 1)
        points = _points_by_line(self.text, ends)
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


def _points_by_line(text: bytes, ends: Array) -> Array:
    """The two bytes before each colon show whether it ends a key, and the two after it what kind of value follows."""
    colons = np.flatnonzero(np.frombuffer(text, np.uint8)[:-2] == _COLON)
    pairs = np.ndarray(len(text) - 1, ">u2", text, strides=(1,))
    ends_a_key, points_of_value = _meanings_of_pairs()
    running = np.zeros(len(colons) + 1, np.int64)
    np.cumsum(ends_a_key.take(pairs[colons - 2]) * points_of_value.take(pairs[colons + 1]), out=running[1:])
    points: Array = np.diff(running[colons.searchsorted(ends)], prepend=0)
    return points


@cache
def _meanings_of_pairs() -> tuple[Array, Array]:
    """Tables by two bytes. A colon may have one space on either side, and more only makes its line look odd."""
    ends_a_key = np.zeros((256, 256), bool)
    ends_a_key[:, ord('"')] = True
    ends_a_key[ord("\\"), ord('"')] = False
    ends_a_key[ord('"'), ord(" ")] = True

    by_first_byte = np.full(256, FOR_A_VALUE)
    by_first_byte[list(b"[{")] = FOR_A_CONTAINER
    by_first_byte[ord("n")] = 0
    by_first_byte[list(b" \t\r")] = UNCOUNTABLE
    points = by_first_byte.repeat(256).reshape(256, 256)
    points[ord(" ")] = by_first_byte
    return ends_a_key.ravel(), points.ravel()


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
