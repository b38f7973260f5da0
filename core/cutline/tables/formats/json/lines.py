"""JSON Lines, read in blocks, so that its text is never all in memory."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
import polars as pl

from cutline.base.progress import Progress
from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, concatenated
from cutline.tables.coding import coded, is_coded
from cutline.tables.formats.file import MIB, File, Piece
from cutline.tables.formats.json.parsing import Attempt, LineParser
from cutline.tables.formats.json.scan import Lines
from cutline.tables.table import HEAD_ROWS, Table, column_names
from cutline.tables.unpacking import is_record

KeyPath = tuple[str, ...]
"""The keys that lead to a field."""

BLOCK = 8 * MIB
_MOST_BYTES_A_KEPT_VALUE = 32
_MOST_BYTES_KEPT = 256 * MIB


class LinesTable(Table):
    """A key may first appear in the last line, so opening it takes a pass.

    That pass keeps the first rows, and the columns that take little room. They are usually all that is wanted.
    """

    def __init__(self, file: File, encoding: str | None, progress: Progress, unit: str = "line") -> None:
        """`unit` is what messages call a line."""
        self.name = file.name
        self.notes = []
        self._file = file
        self._encoding = encoding
        self._unit = unit
        self._parser = LineParser(file, encoding)
        self._first_lines = [file.lines_before + 1]
        """Of each block, and then of what would follow the last."""
        self._kept: list[tuple[dict[KeyPath, pl.Series], Batch]] = []
        """Some fields of the first blocks, each with the places of its rows."""
        self._longest: dict[KeyPath, tuple[int, bytes]] = {}
        """For each field of lists, the greatest length and its line."""
        self._read_through(progress)
        self._parser.is_settled = True

        fields = _fields_of(pl.DataFrame(schema=self._parser.schema))
        self.columns = column_names(self.name, [".".join(key.strip() for key in path) for path in fields])
        self._paths = dict(zip(self.columns, fields, strict=True))
        self._dtypes = {path: values.dtype for path, values in fields.items()}

    def _read_through(self, progress: Progress) -> None:
        kept_bytes = 0.0
        for attempt, fraction in self._first_attempts():
            first_line = self._first_lines[-1]
            fields = _fields_of(self._parser.finish(attempt, first_line))
            self._note_longest_lists(fields, attempt.lines)
            if self.expected_rows > HEAD_ROWS:
                fields = _small_fields(fields)
            kept_bytes += sum(values.estimated_size() for values in fields.values())
            if kept_bytes <= _MOST_BYTES_KEPT:
                self._kept.append((fields, _places_of(attempt.lines, first_line, fraction)))

            self._first_lines.append(first_line + attempt.lines.total)
            self.expected_rows += len(attempt.lines)
            progress.report(f"Reading {self.name}: {self.expected_rows:,} rows", fraction)

    def _first_attempts(self) -> Iterator[tuple[Attempt, float]]:
        def attempt(piece: Piece) -> tuple[Attempt, float]:
            return self._parser.attempt(piece.text), piece.fraction

        pieces = self._file.pieces(self._encoding, BLOCK)
        # The first block goes by itself, so that the rest have a schema to start from.
        yield from map(attempt, islice(pieces, 1))
        yield from in_parallel(attempt, pieces)

    def _note_longest_lists(self, fields: dict[KeyPath, pl.Series], lines: Lines) -> None:
        for path, values in fields.items():
            if isinstance(values.dtype, pl.List) and len(values):
                lengths = values.list.len().fill_null(0).to_numpy()
                (line,) = lines.at(np.array([lengths.argmax()]))
                found = (int(lengths.max()), line)
                self._longest[path] = max(found, self._longest.get(path, found))

    @property
    def outer_columns(self) -> list[str]:
        return list(self._parser.schema)

    def place(self, place: int) -> str:
        return f"{self._unit} {place:,}"

    @cached_property
    def specimen(self) -> Batch:
        if self.head.size == self.expected_rows or not self._longest:
            return self.head
        lines = [line for _, line in self._longest.values()]
        return concatenated([self.head, self._batch_of(lines, np.zeros(len(lines), int), self.columns)], self.columns)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        served = 0
        for fields, places in self._kept:
            if not all(self._is_among(fields, self._paths[name]) for name in columns):
                break
            yield self._batch(fields, places, columns)
            served += 1
        if served + 1 < len(self._first_lines):
            yield from self._read_again(served, columns)

    def _is_among(self, fields: dict[KeyPath, pl.Series], path: KeyPath) -> bool:
        """It was kept, and its values stay as they are in the type that the field has come to have."""
        if path not in fields:
            return False
        then, now = fields[path].dtype, self._dtypes[path]
        if is_coded(fields[path]):
            then = pl.String()
        return then in (now, pl.Null) or (then == pl.Int64 and now == pl.Float64)

    def _read_again(self, first_block: int, columns: Sequence[str]) -> Iterator[Batch]:
        texts = (piece.text for piece in islice(self._file.pieces(self._encoding, BLOCK), first_block, None))
        spans = pairwise(self._first_lines[first_block:])
        for (first_line, next_line), attempt in zip(spans, in_parallel(self._parser.attempt, texts), strict=False):
            frame = self._parser.finish(attempt, first_line)
            places = _places_of(attempt.lines, first_line, next_line / self._first_lines[-1])
            yield self._batch(_fields_of(frame), places, columns)

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        """Parse only the lines that are wanted, and stop after the last."""
        found: list[bytes] = []
        blocks = zip(pairwise(self._first_lines), self._file.pieces(self._encoding, BLOCK), strict=False)
        for (first_line, next_line), piece in blocks:
            progress.report(f"Finding rows in {self.name}", piece.fraction)
            in_block = places[(places >= first_line) & (places < next_line)]
            if len(in_block):
                lines = piece.text.split(b"\n")
                found += [lines[offset] for offset in (in_block - first_line).tolist()]
            if len(found) == len(places):
                break
        return self._batch_of(found, places, columns)

    def _batch_of(self, lines: Iterable[bytes], places: Array, columns: Sequence[str]) -> Batch:
        frame = self._parser.finish(self._parser.attempt(b"\n".join(lines)), first_line=1)
        return self._batch(_fields_of(frame), Batch({}, len(places), places), columns)

    def _batch(self, fields: dict[KeyPath, pl.Series], places: Batch, columns: Sequence[str]) -> Batch:
        paths = {name: self._paths[name] for name in columns}
        return replace(places, columns={name: fields[path].cast(self._dtypes[path]) for name, path in paths.items()})


def _fields_of(frame: pl.DataFrame, within: KeyPath = ()) -> dict[KeyPath, pl.Series]:
    """Objects are taken apart, so that a score can be kept without the text beside it."""
    fields: dict[KeyPath, pl.Series] = {}
    for column in frame:
        path, values = (*within, column.name), column.alias("value")
        if is_record(values):
            fields |= _fields_of(values.struct.unnest(), path)
        else:
            fields[path] = values
    return fields


def _small_fields(fields: dict[KeyPath, pl.Series]) -> dict[KeyPath, pl.Series]:
    small = {}
    for path, values in fields.items():
        values = coded(values)
        if values.dtype != pl.String and values.estimated_size() <= _MOST_BYTES_A_KEPT_VALUE * len(values):
            small[path] = values
    return small


def _places_of(lines: Lines, first_line: int, fraction: float) -> Batch:
    """A batch with no columns yet."""
    numbering = first_line if len(lines) == lines.total else first_line + lines.offsets
    return Batch({}, len(lines), numbering, fraction)
