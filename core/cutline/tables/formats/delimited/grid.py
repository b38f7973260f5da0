"""The first rows of a file as one separator would split them, and what each cell and column looks like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from cutline.tables.formats.delimited.quoting import Quoting, has_backslashed_quotes, requoted
from cutline.tables.formats.file import MAX_LINE
from cutline.tables.names import name_of
from cutline.tables.numbers import MISSING, WRAPPED

if TYPE_CHECKING:
    from _csv import Reader

RULE = r"(?=.*(?:---|===|:-|-:))[-+=|: ]+"
"""A line that psql, MySQL or Markdown draws across a table."""

_BYTE_ORDER_MARK = "\ufeff"  # Files that were joined each bring their own.
_GRID_ROWS = 200
_MAX_NAMES_CHECKED = 500
_LONGEST_NAME = 79

_NUMBER = re.compile(
    r"[-+−$€£]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)? ?%?"
    r"|[-+]?inf(inity)?"
    r"|\[[-+\d.,e\s]+\]"  # A vector.
    f"|(?i:{WRAPPED})"
)
_NUMPY_HEADER_MARK = re.compile(r"^# ?(?=[\w\"])")
_UNEVEN_SPACING = (b"  ", b"\t", b"\n ", b" \n", b" \r")
_SPACING = re.compile(
    rb'("[^"\n]*")'  # Quoted text is kept.
    rb"|^[ \t]+|[ \t]+(?=\r?$)"  # Margins go.
    rb"|( )[ \t]+|[ \t]*( )",  # Of any other run, one space is kept.
    re.MULTILINE,
)


class CellKind(Enum):
    MISSING = auto()
    NUMBER = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Row:
    line: int
    next_line: int
    """More than one further on, if a quoted cell holds a line break."""
    cells: list[str]

    @classmethod
    def of(cls, line: bytes, separator: str) -> "Row":
        """One line by itself, whose number does not matter."""
        text = line.decode(errors="replace").replace("\r", "").replace("\n", "")
        return cls(0, 0, next(_csv_reader([text], separator), []))

    @property
    def width(self) -> int:
        return len(self.cells)

    @cached_property
    def folded(self) -> list[str]:
        """The cells without padding or case."""
        return [cell.strip().casefold() for cell in self.cells]

    @cached_property
    def kinds(self) -> list[CellKind]:
        return [_kind(cell) for cell in self.folded]

    @property
    def has_number(self) -> bool:
        return CellKind.NUMBER in self.kinds

    @cached_property
    def familiar_names(self) -> int:
        """How many cells read like the name of a label, a score or an id."""
        short = [cell for cell in self.cells[:_MAX_NAMES_CHECKED] if len(cell) <= _LONGEST_NAME]
        return sum(name_of(cell.strip()).familiar for cell in short)

    def positions_of(self, kind: CellKind) -> list[int]:
        return [position for position, found in enumerate(self.kinds) if found is kind]


@dataclass(frozen=True)
class Grid:
    separator: str
    rows: list[Row]
    """Without blank ones or rules."""
    rules: list[Row]
    width: int
    full_rows: list[Row]
    """Those that have `width` cells. There are some, unless there are no rows at all."""
    numeric: list[bool]
    """For each column, whether it holds more numbers than text."""
    tallies: list[Counter[str]]
    """For each column, how often each value occurs in the full rows."""

    @property
    def has_numbers(self) -> bool:
        return any(self.numeric)


def split_into_grid(text: str, separator: str) -> Grid:
    """See the start of a file as a table with this separator, however badly that fits."""
    rows: list[Row] = []
    rules: list[Row] = []
    for row in _first_rows(text, separator):
        is_rule = re.fullmatch(RULE, separator.join(row.cells))
        (rules if is_rule else rows).append(row)
    width = _usual_width(rows)
    full_rows = [row for row in rows if row.width == width]
    columns = zip(*(row.folded for row in full_rows), strict=True)
    tallies = [Counter(cells) for cells in columns]
    return Grid(separator, rows, rules, width, full_rows, _numeric_columns(full_rows), tallies)


def single_spaced(text: bytes) -> bytes:
    """Columns that are lined up with runs of spaces, with one space between them."""
    has_margin = text.startswith(b" ") or text.endswith(b" ")
    if not has_margin and not any(uneven in text for uneven in _UNEVEN_SPACING):
        return text
    return _SPACING.sub(rb"\1\2\3", text.replace(b"\t", b" "))


def _kind(cell: str) -> CellKind:
    if cell in MISSING:
        return CellKind.MISSING
    if _NUMBER.fullmatch(cell):
        return CellKind.NUMBER
    return CellKind.TEXT


def _first_rows(text: str, separator: str) -> list[Row]:
    """A stray quote must not hide the rows below it."""
    content = text.encode()
    if separator == " ":
        content = single_spaced(content)
    if has_backslashed_quotes(content, separator):
        content = requoted(content, separator, Quoting.BACKSLASHES)
    rows = list(islice(_filled_rows(content, separator), _GRID_ROWS))
    if all(row.next_line == row.line + 1 for row in rows):
        return rows
    content = requoted(content, separator, Quoting.DOUBLED)
    return list(islice(_filled_rows(content, separator), _GRID_ROWS))


def _csv_reader(lines: Iterable[str], separator: str) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
    return csv.reader(lines, delimiter=separator)


def _filled_rows(content: bytes, separator: str) -> Iterator[Row]:
    reader = _csv_reader(_plain_lines(content.decode()), separator)
    line = 1
    for cells in reader:
        next_line = reader.line_num + 1
        if any(cell.strip() for cell in cells):
            yield Row(line, next_line, cells)
        line = next_line


def _plain_lines(text: str) -> Iterator[str]:
    for line in io.StringIO(text, newline="\n"):
        yield _NUMPY_HEADER_MARK.sub("", line.removeprefix(_BYTE_ORDER_MARK)).replace("\r", "")


def _usual_width(rows: list[Row]) -> int:
    """Rows with a number vote twice, so that a long preamble does not outvote a short table."""
    votes = Counter(row.width for row in rows)
    votes.update(row.width for row in rows if row.has_number)
    return max(votes, key=lambda width: votes[width], default=1)


def _numeric_columns(full_rows: list[Row]) -> list[bool]:
    # The first third may be titles and a header.
    later_rows = full_rows[len(full_rows) // 3 :]
    columns = zip(*(row.kinds for row in later_rows), strict=True)
    return [kinds.count(CellKind.NUMBER) > kinds.count(CellKind.TEXT) for kinds in columns]
