"""What every format becomes: named columns, read in batches."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import Note
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted, suggestion
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, concatenated
from cutline.tables.numbers import NumberReader, why_unread

MAX_COLUMNS = 20_000
HEAD_ROWS = 5_000
BATCH_ROWS = 1 << 18
FIRST_PLACE = 1


class Table(ABC):
    """Rows that can be read any number of times.

    A format sets `name`, `columns` and `notes`, and writes `batches`. It overrides `first_batches` and `take`
    only to make them quicker, and `place` if its rows are not simply counted.
    """

    name: str
    columns: list[str]
    notes: list[Note]
    expected_rows: int = 0
    """An estimate, or 0 if there is none."""
    truth_columns: Mapping[str, str] = {}
    """Where labels were joined on: the columns from that file, with their names there."""
    has_only_given_roles: bool = False
    """The caller passed each column for a purpose, so none marks splits or models, whatever it holds."""

    @abstractmethod
    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        """Every row, in order. `numeric` names columns that text formats may parse as they read."""

    def first_batches(self) -> Iterator[Batch]:
        """Every column, for at least the rows that `head` needs."""
        return self.batches(self.columns)

    def place(self, place: int) -> str:
        """A row's place in words, as a user would look for it."""
        return f"row {place:,}"

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        """The rows at these ascending places."""
        found = []
        rows = 0
        for batch in self.read(columns, progress):
            wanted = batch.keep(np.isin(batch.places, places))
            found.append(wanted)
            rows += wanted.size
            if rows == len(places):
                break
        return concatenated(found, columns)

    @cached_property
    def head(self) -> Batch:
        """The first rows: one more than `HEAD_ROWS`, if there are more."""
        wanted = HEAD_ROWS + 1
        found = []
        rows = 0
        for batch in self.first_batches():
            found.append(batch.first(wanted))
            rows += batch.size
            if rows >= wanted:
                break
        return concatenated(found, self.columns).first(wanted)

    @property
    def outer_columns(self) -> list[str]:
        """Those that another part of the same table must have too. The fields inside them may differ."""
        return self.columns

    @property
    def specimen(self) -> Batch:
        """Rows that show how many items the table's lists can have."""
        return self.head

    def read(
        self, columns: Iterable[str], progress: Progress, numeric: Collection[str] = (), doing: str = "Reading"
    ) -> Iterator[Batch]:
        """`batches`, with progress reported and a chance to cancel between them."""
        distinct = list(dict.fromkeys(columns))
        rows = 0
        for batch in self.batches(distinct, numeric):
            rows += batch.size
            progress.report(f"{doing} {self.name}: {rows:,} rows", batch.fraction)
            yield batch

    def whole(self, progress: Progress) -> Batch:
        """Every row and column, in memory at once."""
        return concatenated(self.read(self.columns, progress), self.columns)

    def numbers(self, batch: Batch, column: str, reader: NumberReader) -> Array:
        """A column as floats, or an error that names its first value that is neither a number nor missing."""
        values = batch[column]
        numbers, unread = reader.read(values)
        if len(unread):
            position = int(unread[0])
            value = values[position]
            raise self.error(batch.places[position], column, value, why_unread(value))
        return numbers

    def error(self, place: int, column: str, value: object, problem: str) -> CutlineError:
        """The error for one cell. `problem` ends the sentence, as in "which is not a number."."""
        holds = "is empty" if value is None else f"holds {quoted(value)}"
        return CutlineError(f"{self.name}, {self.place(int(place))}: column {quoted(column)} {holds}, {problem}")

    def add_note(self, note: Note) -> None:
        """Keep a note once, however often the rows are read."""
        if note not in self.notes:
            self.notes.append(note)

    def match(self, name: str, among: Sequence[str] | None = None) -> str | None:
        """The column that a user means, whatever its case and padding."""
        columns = self.columns if among is None else among
        if name in columns:
            return name
        # Spark users know a vector's elements as probability.values.1, and a lone item has no number here.
        spellings = (name, name.replace(".values.", "."), name.removesuffix(".0"))
        for spelling in spellings:
            folded = spelling.strip().casefold()
            found = [column for column in columns if column.casefold() == folded]
            if len(found) == 1:
                return found[0]
        return None

    def find(self, name: str, option: str) -> str:
        """`match`, or an error that names the option and lists the columns."""
        column = self.match(name)
        if column is None:
            raise CutlineError(
                f"{self.name} has no column {quoted(name)} for {option}.{suggestion(name, self.columns)} "
                f"Its columns are {listed(self.columns)}."
            )
        return column


class MemoryTable(Table):
    """Rows that are already in memory."""

    def __init__(self, name: str, rows: Batch, like: Table | None = None) -> None:
        """`like` is the table that the rows came from, which knows their places."""
        self.name = name
        self.rows = rows
        self.columns = list(rows.columns)
        self.expected_rows = rows.size
        self.notes = []
        self._like = like
        if like:
            self.notes += like.notes
            self.truth_columns = like.truth_columns

    @classmethod
    def of(cls, name: str, columns: Mapping[str, pl.Series] | pl.DataFrame) -> "MemoryTable":
        """A table of columns of one length, with their names tidied and their rows counted from 1."""
        if isinstance(columns, pl.DataFrame):
            columns = columns.to_dict()
        names = column_names(name, list(columns))
        values = list(columns.values())
        size = len(values[0]) if values else 0
        named = dict(zip(names, values, strict=True))
        return cls(name, Batch(named, size, FIRST_PLACE))

    def place(self, place: int) -> str:
        if self._like:
            return self._like.place(place)
        return super().place(place)

    @property
    def specimen(self) -> Batch:
        return self.rows

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        size = self.rows.size
        for start in range(0, size, BATCH_ROWS):
            stop = min(start + BATCH_ROWS, size)
            batch = self.rows.between(start, stop, columns)
            yield replace(batch, fraction=stop / size)


def check_width(table: str, columns: int) -> None:
    """Refuse more than `MAX_COLUMNS`."""
    if columns > MAX_COLUMNS:
        raise CutlineError(
            f"{table} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save the ones that you need."
        )


def column_names(table: str, given: Sequence[str]) -> list[str]:
    """Names without padding, made up where empty and numbered where repeated."""
    check_width(table, len(given))
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, text in enumerate(given, 1):
        plain = text.strip().strip('"') or f"column {position}"
        name = plain
        while name in names:
            repeats[plain] += 1
            name = f"{plain} ({repeats[plain] + 1})"
        names[name] = None
    return list(names)
