"""Where the records in a block of delimited text are, for when Polars' answer needs checking or explaining."""

from functools import cached_property

import numpy as np

from cutline.ranking.sorting import Array

_QUOTE, _NEWLINE, _RETURN = b'"\n\r'


class Records:
    def __init__(self, text: bytes, separator: str) -> None:
        self._text = text if text.endswith(b"\n") else text + b"\n"
        self._bytes = np.frombuffer(self._text, np.uint8)
        self._separator = ord(separator)
        self._quotes = self._where(_QUOTE) if b'"' in text else np.empty(0, np.int64)
        self._newlines = self._where(_NEWLINE)
        self.ends = self._unquoted(self._newlines)

    def _where(self, byte: int) -> Array:
        return np.flatnonzero(self._bytes == byte)

    def _unquoted(self, offsets: Array) -> Array:
        return offsets[self._quotes.searchsorted(offsets) % 2 == 0] if len(self._quotes) else offsets

    @cached_property
    def starts(self) -> Array:
        return np.concatenate(([0], self.ends + 1))[:-1]

    @property
    def lines(self) -> Array:
        """How many lines into the block each record starts."""
        return self._newlines.searchsorted(self.starts)

    @property
    def fields(self) -> Array:
        if len(self._quotes):
            before = self._unquoted(self._where(self._separator)).searchsorted(self.ends)
        else:
            # A wide file is mostly separators, so count them 64 bytes at a time and do not list them.
            bits = np.packbits(self._bytes == self._separator, bitorder="little")
            words = np.pad(bits, (0, -len(bits) % 8)).view("<u8")
            word, bit = np.divmod(self.ends, 64)
            before = np.bitwise_count(words).cumsum(dtype=np.int64)[word]
            before -= np.bitwise_count(words[word] >> bit.astype(np.uint64))
        return np.diff(before, prepend=0) + 1

    def all_have(self, fields: int) -> bool:
        return bool((self.fields == fields).all()) and (not len(self._quotes) or self.stray_quote() is None)

    def text(self, index: int) -> bytes:
        return self._text[self.starts[index] : self.ends[index] + 1]

    def is_blank(self, index: int) -> bool:
        return not self.text(index).strip(b'" \t\r\n' + bytes([self._separator]))

    def stray_quote(self) -> int | None:
        """How many lines into the block the first quote is that neither opens nor closes a field."""
        edges = [self._separator, _NEWLINE, _RETURN, _QUOTE]
        opening, closing = self._quotes[0::2], self._quotes[1::2]
        opens_field = np.isin(self._bytes[opening - 1], edges)
        paired = opening[: len(closing)]
        # Polars accepts a pair inside an unquoted field, if no line ends between the two.
        one_line = self._newlines.searchsorted(paired) == self._newlines.searchsorted(closing)
        fine = np.where(opens_field[: len(closing)], np.isin(self._bytes[closing + 1], edges), one_line)
        stray = np.concatenate((paired[~fine], opening[len(closing) :]))
        return int(self._newlines.searchsorted(stray[0])) if len(stray) else None
