"""What every format becomes: named columns, read in batches."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import Note
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted, suggestion
from cutline.ranking.sorting import Array
from cutline.tables.numbers import NumberReader, why_unread

MAX_COLUMNS = 20_000
HEAD_ROWS = 5_000
BATCH_ROWS = 1 << 18


@dataclass(frozen=True)
class Batch:
    columns: Mapping[str, pl.Series]
    size: int
    where: int | Array
    """The place of each row, or of the first if the rest follow it."""
    fraction: float | None = None
    """How much of the table has been read."""

    def __getitem__(self, name: str) -> pl.Series:
        # Polars reads names such as * and ^a$ as patterns, so no series goes by its user's name.
        return self.columns[name].alias("value")

    @property
    def places(self) -> Array:
        return np.arange(self.where, self.where + self.size) if isinstance(self.where, int) else self.where

    def pick(self, positions: Array) -> "Batch":
        indices = pl.Series(positions).cast(pl.UInt32)
        columns = {name: self[name].gather(indices) for name in self.columns}
        places = self.where + positions if isinstance(self.where, int) else self.where[positions]
        return replace(self, columns=columns, size=len(positions), where=places)

    def keep(self, mask: Array) -> "Batch":
        return self if mask.all() else self.pick(np.flatnonzero(mask))

    def first(self, rows: int) -> "Batch":
        places = self.where if isinstance(self.where, int) else self.where[:rows]
        return Batch({name: self[name].head(rows) for name in self.columns}, min(rows, self.size), places)


def stacked(pieces: Sequence[pl.Series]) -> pl.Series:
    if len({piece.dtype for piece in pieces}) == 1:
        return pl.concat(pieces)
    return pl.concat([piece.to_frame("value") for piece in pieces], how="vertical_relaxed").to_series()


def concatenated(batches: Iterable[Batch], columns: Sequence[str]) -> Batch:
    found = list(batches)
    if not found:
        return Batch({name: pl.Series([], dtype=pl.String) for name in columns}, 0, 0)
    merged = {name: stacked([batch[name] for batch in found]) for name in columns}
    places = found[0].where if len(found) == 1 else np.concatenate([batch.places for batch in found])
    return Batch(merged, sum(batch.size for batch in found), places)


class Table(ABC):
    name: str
    columns: list[str]
    notes: list[Note]
    expected_rows: int = 0
    """An estimate, or 0 if there is none."""
    truth_columns: Mapping[str, str] = {}
    """Where labels were joined on: the columns from that file, with their names there."""

    @abstractmethod
    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        """Every row, in order. `numeric` names columns that text formats may parse as they read."""

    def place(self, place: int) -> str:
        return f"row {place:,}"

    @cached_property
    def head(self) -> Batch:
        """The first rows: one more than `HEAD_ROWS`, if there are more."""
        found: list[Batch] = []
        for batch in self.first_batches():
            found.append(batch.first(HEAD_ROWS + 1))
            if sum(each.size for each in found) > HEAD_ROWS:
                break
        return concatenated(found, self.columns).first(HEAD_ROWS + 1)

    def first_batches(self) -> Iterator[Batch]:
        return self.batches(self.columns)

    def read(
        self, columns: Iterable[str], progress: Progress, numeric: Collection[str] = (), doing: str = "Reading"
    ) -> Iterator[Batch]:
        rows = 0
        for batch in self.batches(list(dict.fromkeys(columns)), numeric):
            rows += batch.size
            progress.report(f"{doing} {self.name}: {rows:,} rows", batch.fraction)
            yield batch

    def whole(self, progress: Progress) -> Batch:
        return concatenated(self.read(self.columns, progress), self.columns)

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        """The rows at these ascending places."""
        found = []
        for batch in self.read(columns, progress):
            found.append(batch.keep(np.isin(batch.places, places)))
            if sum(each.size for each in found) == len(places):
                break
        return concatenated(found, columns)

    def numbers(self, batch: Batch, column: str, reader: NumberReader) -> Array:
        """A column as floats, or an error that names its first value that is neither a number nor missing."""
        numbers, unread = reader.read(batch[column])
        if len(unread):
            value = batch[column][int(unread[0])]
            raise self.error(batch.places[unread[0]], column, value, why_unread(value))
        return numbers

    def error(self, place: int, column: str, value: object, problem: str) -> CutlineError:
        holds = "is empty" if value is None else f"holds {quoted(value)}"
        return CutlineError(f"{self.name}, {self.place(int(place))}: column {quoted(column)} {holds}, {problem}")

    def match(self, name: str, among: Sequence[str] | None = None) -> str | None:
        """The column that a user means, whatever its case and padding."""
        columns = self.columns if among is None else among
        if name in columns:
            return name
        # Spark users know a vector's elements as probability.values.1.
        for wanted in (name, name.replace(".values.", "."), name.removesuffix(".0")):
            found = [column for column in columns if column.casefold() == wanted.strip().casefold()]
            if len(found) == 1:
                return found[0]
        return None

    def find(self, name: str, option: str) -> str:
        column = self.match(name)
        if column is None:
            raise CutlineError(
                f"{self.name} has no column {quoted(name)} for {option}.{suggestion(name, self.columns)} "
                f"Its columns are {listed(self.columns)}."
            )
        return column


def check_width(table: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise CutlineError(
            f"{table} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save the ones that you need."
        )


def column_names(table: str, given: Sequence[str]) -> list[str]:
    """Names without padding, made up where empty and numbered where repeated."""
    check_width(table, len(given))
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, text in enumerate(given, 1):
        name = base = text.strip().strip('"') or f"column {position}"
        while name in names:
            repeats[base] = repeats.get(base, 1) + 1
            name = f"{base} ({repeats[base]})"
        names[name] = None
    return list(names)


class MemoryTable(Table):
    def __init__(self, name: str, rows: Batch, like: Table | None = None) -> None:
        """`like` is the table that the rows came from, which knows their places."""
        self.name, self.rows = name, rows
        self.columns, self.expected_rows = list(rows.columns), rows.size
        self.notes = list(like.notes) if like else []
        self.truth_columns = like.truth_columns if like else {}
        self._like = like

    @classmethod
    def of(cls, name: str, columns: Mapping[str, pl.Series] | pl.DataFrame) -> "MemoryTable":
        given = columns.to_dict() if isinstance(columns, pl.DataFrame) else columns
        named = dict(zip(column_names(name, list(given)), given.values(), strict=True))
        return cls(name, Batch(named, len(next(iter(named.values()), ())), 1))

    def place(self, place: int) -> str:
        return self._like.place(place) if self._like else super().place(place)

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        rows = self.rows
        for start in range(0, rows.size, BATCH_ROWS):
            stop = min(start + BATCH_ROWS, rows.size)
            places = rows.where + start if isinstance(rows.where, int) else rows.where[start:stop]
            yield Batch({name: rows[name][start:stop] for name in columns}, stop - start, places, stop / rows.size)
