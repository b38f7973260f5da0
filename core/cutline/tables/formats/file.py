"""A file's bytes, decompressed, and its text as UTF-8."""

import bz2
import codecs
import io
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from gzip import BadGzipFile
from pathlib import Path
from typing import IO, cast

from isal import igzip, isal_zlib

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.text import quoted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

KIB = 1 << 10
MIB = 1 << 20
MAX_LINE = 64 * MIB
GLANCE = 64 * KIB
"""How much text to read when only the start is wanted."""
PIECE = 4 * MIB

_START = 512
_FIRST_PIECE = 256 * KIB  # Small, because the first rows are often all that is read.
_WHOLE_FILE_STEP = 64 * MIB
_MAX_UTF8_BYTES = 4

# UTF-16 without a byte order mark is valid UTF-8, so only its many zero bytes give it away.
_ZEROS_SOUGHT_IN = 400
_MAX_ZEROS = 4

_LONGEST_MAGIC = 10
_FIRST_LINE_ENDS_IN_RETURN = re.compile(rb'(?:[^"\r\n]|"[^"]*+")*+\r(?!\r*(?:\n|$))')

# To read another compression, add a pattern for its first bytes here, and what it raises on bad data below.
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], object]] = {
    rb"\x1f\x8b": igzip.open,
    rb"\x28\xb5": zstd.open,
    rb"BZh\d(1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DECOMPRESSION_ERRORS = (EOFError, BadGzipFile, isal_zlib.error, zstd.ZstdError, lzma.LZMAError)


@dataclass(frozen=True)
class Piece:
    """Whole lines of UTF-8."""

    text: bytes
    fraction: float
    """How much of the file has been read."""


@dataclass(frozen=True)
class _Streams:
    stored: IO[bytes]
    decompressed: IO[bytes]
    """The same object as `stored`, if that is not compressed."""


@dataclass(frozen=True)
class Prefix:
    """The first bytes of something that may since have grown."""

    read: Callable[[int, int], bytes]
    """Takes a start and a stop."""
    size: int


@dataclass(frozen=True)
class File:
    """Content on disk or in memory, which can be read any number of times."""

    name: str
    content: Path | bytes | Prefix
    lines_before: int = 0
    """If the content is only the end of a file."""

    @property
    def size(self) -> int:
        """In bytes as stored, before any decompression."""
        if isinstance(self.content, bytes):
            return len(self.content)
        if isinstance(self.content, Prefix):
            return self.content.size
        return self.content.stat().st_size

    def start(self) -> bytes:
        """Enough to recognise a binary format by."""
        with self._open() as streams:
            return streams.decompressed.read(_START)

    def seekable(self) -> Path | bytes:
        """What a library that jumps about in a binary format can open."""
        with self._open() as streams:
            if streams.decompressed is streams.stored and not isinstance(self.content, Prefix):
                return self.content
            return read_all(self.name, streams.decompressed)

    def whole_bytes(self) -> bytes:
        """For a library that cannot be given a path."""
        content = self.seekable()
        return content if isinstance(content, bytes) else content.read_bytes()

    def for_library(self) -> Path | IO[bytes]:
        """`seekable`, for a library that takes a path or a stream."""
        content = self.seekable()
        return io.BytesIO(content) if isinstance(content, bytes) else content

    def text_start(self, encoding: str | None) -> bytes:
        """Enough to recognise a text format by."""
        for piece in self.pieces(encoding, GLANCE):
            return piece.text
        return b""

    def pieces(self, encoding: str | None, size: int = PIECE) -> Iterator[Piece]:
        """The text with no byte order mark, about `size` bytes at a time."""
        with self._open() as streams:
            stream = self._as_utf8(streams.decompressed, encoding)
            total = self.size
            is_first = True
            read = _read_without_copying if stream is streams.stored else _read_to_line_end
            while text := read(stream, least := min(size, _FIRST_PIECE) if is_first else size):
                is_too_long = len(text) - least == MAX_LINE
                if is_first:
                    is_first = False
                    text = text.removeprefix(codecs.BOM_UTF8)
                    if encoding is None and _lines_end_in_returns(text):
                        # The decoder also translates line ends.
                        yield from self.pieces("utf-8", size)
                        return
                    if text.count(b"\0", 0, _ZEROS_SOUGHT_IN) > _MAX_ZEROS:
                        raise self._not_text(encoding)
                if is_too_long:
                    raise line_too_long(self.name)
                yield Piece(text, streams.stored.tell() / total)

    def whole_text(self, encoding: str | None) -> bytes:
        """All of the text as UTF-8, with no byte order mark."""
        with self._open() as streams:
            text = read_all(self.name, self._as_utf8(streams.decompressed, encoding))
        return text.removeprefix(codecs.BOM_UTF8)

    def decoded(self, text: bytes, encoding: str | None) -> str:
        """Some of this file's text as a string, or an error that points to --encoding."""
        try:
            return text.decode()
        except UnicodeDecodeError:
            raise self._not_text(encoding) from None

    def damaged(self, kind: str) -> CutlineError:
        """The error for a file that begins as a format does, but that its library rejects."""
        return CutlineError(f"{self.name} cannot be read as {kind}. It may be cut short or damaged: save it again.")

    @contextmanager
    def _open(self) -> Iterator[_Streams]:
        try:
            with self._open_stored() as stored:
                yield _Streams(stored, _decompressed(stored))
        except _DECOMPRESSION_ERRORS:  # type: ignore[misc]
            raise cannot_decompress(self.name) from None
        except OSError as error:
            if error.errno is None:  # As bzip2 reports bad data.
                raise cannot_decompress(self.name) from None
            raise unreadable(self.name, error) from None

    def _open_stored(self) -> IO[bytes]:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        if isinstance(self.content, Prefix):
            return io.BufferedReader(_PrefixStream(self.content))
        return self.content.open("rb")

    def _as_utf8(self, stream: IO[bytes], encoding: str | None) -> IO[bytes]:
        if encoding is None:
            return stream
        try:
            text = io.TextIOWrapper(stream, encoding)
        except LookupError:
            raise CutlineError(f"--encoding {quoted(encoding)} is unknown. Try utf-16, cp1252 or cp932.") from None
        return io.BufferedReader(_Utf8Stream(text, self._not_text(encoding)))

    def _not_text(self, encoding: str | None) -> CutlineError:
        return CutlineError(
            f"{self.name} is not {encoding or 'UTF-8'} text. If it is text, name its encoding with --encoding, "
            "such as utf-16, cp1252 or cp932."
        )


def read_all(name: str, stream: IO[bytes]) -> bytes:
    """Read in steps, so that a stream too large for memory is refused before it has filled it."""
    held = io.BytesIO()
    while step := stream.read(_WHOLE_FILE_STEP):
        memory.require(name, 2 * len(step))
        held.write(step)
    return held.getvalue()


def _read_to_line_end(stream: IO[bytes], least: int) -> bytes:
    return stream.read(least) + stream.readline(MAX_LINE)


def _read_without_copying(stream: IO[bytes], least: int) -> bytes:
    """The same, for a stream that can jump ahead to look for the end."""
    start = stream.tell()
    stream.seek(start + least)
    rest_of_line = stream.readline(MAX_LINE)
    stream.seek(start)
    return stream.read(least + len(rest_of_line))


def unreadable(name: str, error: OSError) -> CutlineError:
    return CutlineError(f"Cannot read {name}: {error.strerror}.")


def cannot_decompress(name: str) -> CutlineError:
    return CutlineError(f"{name} is cut short or damaged, and cannot be decompressed. Copy it again.")


def line_too_long(name: str) -> CutlineError:
    return CutlineError(f"{name} has a line longer than the limit of {MAX_LINE // MIB} MB.")


def is_compressed(start: bytes) -> bool:
    return any(re.match(magic, start) for magic in _DECOMPRESSORS)


def _decompressed(stored: IO[bytes]) -> IO[bytes]:
    start = stored.read(_LONGEST_MAGIC)
    stored.seek(0)
    for magic, decompressor in _DECOMPRESSORS.items():
        if re.match(magic, start):
            return cast(IO[bytes], decompressor(stored))
    return stored


def _lines_end_in_returns(text: bytes) -> bool:
    if b"\r" not in text:
        return False
    # A line break inside a quoted value need not be of the file's own kind.
    return b"\n" not in text[:-1] or bool(_FIRST_LINE_ENDS_IN_RETURN.match(text))


class _PrefixStream(io.RawIOBase):
    def __init__(self, prefix: Prefix) -> None:
        self._prefix = prefix
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = min(offset + (0, self._position, self._prefix.size)[whence], self._prefix.size)
        return self._position

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        found = self._prefix.read(self._position, min(self._position + len(buffer), self._prefix.size))
        buffer[: len(found)] = found
        self._position += len(found)
        return len(found)


class _Utf8Stream(io.RawIOBase):
    """Text in any encoding, as the UTF-8 bytes that Polars needs."""

    def __init__(self, text: io.TextIOWrapper, failure: CutlineError) -> None:
        self._text = text
        self._failure = failure

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            encoded = self._text.read(len(buffer) // _MAX_UTF8_BYTES).encode()
        except UnicodeError:
            raise self._failure from None
        buffer[: len(encoded)] = encoded
        return len(encoded)
