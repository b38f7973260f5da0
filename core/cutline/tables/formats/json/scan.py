"""What can be learnt from JSON's brackets and line ends, before it is safe to give it to a parser."""

import numpy as np

from cutline.ranking.sorting import Array
from cutline.tables.formats.file import MAX_LINE, line_too_long
from cutline.tables.nested import MAX_DEPTH, too_deep

_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}\n'))
_SHORTEST_ROW = len('{"a":1}')


def is_json_lines(name: str, text: bytes) -> bool:
    """Whether the first value ends on its line with more to follow. Refuses nesting that would overflow a parser."""
    marks = _brackets_and_line_ends(text)
    depths = _depths(marks)
    is_line_end = marks == ord("\n")
    by_line = bool(is_line_end.any() and depths[is_line_end.argmax()] == 0)
    if by_line and depths[is_line_end].any():
        # A broken line must not add its depth to those below it.
        left_open = np.where(is_line_end, depths, 0)
        depths = depths - np.maximum.accumulate(left_open)
    if depths.max(initial=0) > MAX_DEPTH:
        raise too_deep(name)
    return by_line


def filled_lines(name: str, text: bytes) -> Array:
    """The numbers, counting from 1, of the lines that are not blank."""
    codes = np.frombuffer(text, np.uint8)
    ends = np.append(np.flatnonzero(codes == ord("\n")), len(text))
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.max() > MAX_LINE:
        raise line_too_long(name)
    is_filled = lengths > 0
    # Looking into every line would be slow, so only those too short for a row are checked for being all spaces.
    for index in np.flatnonzero(is_filled & (lengths < _SHORTEST_ROW)):
        end = ends[index]
        line = text[end - lengths[index] : end]
        is_filled[index] = bool(line.strip())
    return np.flatnonzero(is_filled) + 1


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
