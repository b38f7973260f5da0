"""Where each row of a block starts and ends, for when Polars' answer needs checking or explaining."""

from functools import cached_property

import numpy as np

from cutline.ranking.sorting import Array

PADDING = b'" \t\r\n'
"""What an empty cell may hold."""

_QUOTE, _NEWLINE, _RETURN = b'"\n\r'
_WORD_BYTES = 8
_WORD_BITS = 64


class RowSpans:
    """Rows found by counting quotes: a line end after an odd number of them is inside a value."""

    def __init__(self, text: bytes, separator: str) -> None:
        if not text.endswith(b"\n"):
            text += b"\n"
        self._text = text
        self._bytes = np.frombuffer(text, np.uint8)
        self._separator = ord(separator)
        self._has_quotes = b'"' in text
        self._quotes = self._offsets_of(_QUOTE) if self._has_quotes else np.empty(0, np.int64)
        self._newlines = self._offsets_of(_NEWLINE)
        self._ends = self._outside_quotes(self._newlines)

    def lines(self) -> Array:
        """How many lines into the block each row starts."""
        return self._lines_at(self._starts)

    def field_counts(self) -> Array:
        """How many fields each row has."""
        separators_in_row = np.diff(self._separators_before_ends(), prepend=0)
        return separators_in_row + 1

    def all_have(self, fields: int) -> bool:
        """Whether every row has this many fields, with no quote that puts the count in doubt."""
        if (self.field_counts() != fields).any():
            return False
        return not self._has_quotes or self.stray_quote() is None

    def text(self, row: int) -> bytes:
        """A row with its line end."""
        return self._text[self._starts[row] : self._ends[row] + 1]

    def is_blank(self, row: int) -> bool:
        return not self.text(row).strip(PADDING + bytes([self._separator]))

    def stray_quote(self) -> int | None:
        """How many lines into the block the first quote is that neither opens nor closes a field."""
        closing = self._quotes[1::2]
        opening, unclosed = np.split(self._quotes[0::2], [len(closing)])
        edges = [self._separator, _NEWLINE, _RETURN, _QUOTE]
        opens_field = np.isin(self._bytes[opening - 1], edges)
        closes_field = np.isin(self._bytes[closing + 1], edges)
        # Polars accepts a pair inside an unquoted field, if no line ends between the two.
        on_one_line = self._lines_at(opening) == self._lines_at(closing)
        is_fine = np.where(opens_field, closes_field, on_one_line)
        stray = np.concatenate((opening[~is_fine], unclosed))
        if not len(stray):
            return None
        return int(self._lines_at(stray[0]))

    @cached_property
    def _starts(self) -> Array:
        return np.concatenate(([0], self._ends + 1))[:-1]

    def _offsets_of(self, byte: int) -> Array:
        return np.flatnonzero(self._bytes == byte)

    def _lines_at(self, offsets: Array) -> Array:
        return self._newlines.searchsorted(offsets)

    def _outside_quotes(self, offsets: Array) -> Array:
        if not self._has_quotes:
            return offsets
        quotes_before = self._quotes.searchsorted(offsets)
        outside: Array = offsets[quotes_before % 2 == 0]
        return outside

    def _separators_before_ends(self) -> Array:
        if not self._has_quotes:
            return _count_before(self._bytes == self._separator, self._ends)
        separators = self._outside_quotes(self._offsets_of(self._separator))
        return separators.searchsorted(self._ends)


def _count_before(flags: Array, offsets: Array) -> Array:
    """How many flags are set before each offset.

    A wide file is mostly separators, so they are counted a machine word at a time, and never listed.
    """
    packed = np.packbits(flags, bitorder="little")
    words = np.pad(packed, (0, -len(packed) % _WORD_BYTES)).view("<u8")
    word, bit = np.divmod(offsets, _WORD_BITS)
    to_end_of_word = np.bitwise_count(words).cumsum(dtype=np.int64)[word]
    in_rest_of_word = np.bitwise_count(words[word] >> bit.astype(np.uint64))
    counts: Array = to_end_of_word - in_rest_of_word
    return counts
