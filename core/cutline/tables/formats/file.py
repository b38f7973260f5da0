"""A file's bytes, decompressed, and its text as UTF-8."""

import codecs
import io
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

MAX_LINE = 64 << 20
_BLOCK = 4 << 20
_OPENERS: dict[bytes, Callable[[IO[bytes]], object]] = {b"\x1f\x8b": igzip.open, b"\x28\xb5": zstd.open}


@dataclass(frozen=True)
class File:
    name: str
    content: Path | bytes

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The stream of content, and the stored stream under it."""
        try:
            with io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb") as stored:
                opener = _OPENERS.get(stored.read(2))
                stored.seek(0)
                yield cast(IO[bytes], opener(stored)) if opener else stored, stored
        except (EOFError, BadGzipFile, isal_zlib.error, zstd.ZstdError):  # type: ignore[misc]
            raise CutlineError(
                f"{self.name} is cut short or damaged, and cannot be decompressed. Copy it again."
            ) from None
        except OSError as error:
            raise CutlineError(f"Cannot read {self.name}: {error.strerror}.") from None

    def start(self) -> bytes:
        with self._open() as (stream, _):
            return stream.read(512)

    def seekable(self) -> Path | bytes:
        """What a library that jumps about in a binary format can open."""
        with self._open() as (stream, stored):
            return self.content if stream is stored else read_all(self.name, stream)

    def text_start(self, encoding: str | None) -> bytes:
        return next(self.pieces(encoding, 1 << 16), (b"", 1.0))[0]

    def pieces(self, encoding: str | None, size: int = _BLOCK) -> Iterator[tuple[bytes, float]]:
        """UTF-8 with no byte order mark, in pieces that end with a line, and the share read so far."""
        with self._open() as (stream, stored):
            stream = stream if encoding is None else self._recoded(stream, encoding)
            total, first = self.size, True
            while piece := stream.read(min(size, 1 << 18) if first else size):
                piece += (rest := stream.readline(MAX_LINE))
                if first:
                    piece, first = piece.removeprefix(codecs.BOM_UTF8), False
                    if b"\r" in piece and b"\n" not in piece[:-1] and encoding is None:
                        yield from self.pieces("utf-8", size)  # The decoder also translates line ends.
                        return
                    if piece.count(b"\0", 0, 400) > 4:  # UTF-16 without a mark is valid UTF-8.
                        raise self.not_text(encoding)
                if len(rest) == MAX_LINE:
                    raise CutlineError(f"{self.name} has a line longer than the limit of {MAX_LINE >> 20} MB.")
                yield piece, stored.tell() / total

    def whole_text(self, encoding: str | None) -> bytes:
        with self._open() as (stream, _):
            text = read_all(self.name, stream if encoding is None else self._recoded(stream, encoding))
        return text.removeprefix(codecs.BOM_UTF8)

    def _recoded(self, stream: IO[bytes], encoding: str) -> IO[bytes]:
        try:
            return io.BufferedReader(_Recoder(io.TextIOWrapper(stream, encoding), self.not_text(encoding)))
        except LookupError:
            raise CutlineError(f"--encoding {quoted(encoding)} is unknown. Try utf-16, cp1252 or cp932.") from None

    def not_text(self, encoding: str | None) -> CutlineError:
        return CutlineError(
            f"{self.name} is not {encoding or 'UTF-8'} text. If it is text, name its encoding with --encoding, "
            "such as utf-16, cp1252 or cp932."
        )

    def decoded(self, text: bytes, encoding: str | None) -> str:
        try:
            return text.decode()
        except UnicodeDecodeError:
            raise self.not_text(encoding) from None

    def damaged(self, kind: str) -> CutlineError:
        return CutlineError(f"{self.name} cannot be read as {kind}. It may be cut short or damaged: save it again.")


class _Recoder(io.RawIOBase):
    def __init__(self, text: io.TextIOWrapper, failure: CutlineError) -> None:
        self._text, self._failure = text, failure

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            data = self._text.read(len(buffer) // 4).encode()
        except UnicodeError:
            raise self._failure from None
        buffer[: len(data)] = data
        return len(data)


def read_all(name: str, stream: IO[bytes]) -> bytes:
    held = io.BytesIO()
    while piece := stream.read(16 * _BLOCK):
        memory.require(name, 2 * len(piece))
        held.write(piece)
    return held.getvalue()
