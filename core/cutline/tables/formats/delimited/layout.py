"""How a delimited file is laid out: its separator, its header, and where the data starts."""

import re
from dataclasses import dataclass, field, replace

from cutline.base.notes import Note, NumbersAsData, NumbersAsHeader, TextAboveTable
from cutline.tables.formats.delimited.grid import CellKind, Grid, Row, single_spaced, split_into_grid
from cutline.tables.formats.delimited.header import counts_from_zero, find_header, has_numbered_header

SEPARATORS = "\x01\t;,| "
"""Of two that fit equally well, the earlier wins."""

_ONE_COLUMN_SEPARATOR = "\t"
_HEADER_WORTH = 10_000  # In numeric columns.
_DECIMAL_COMMA_SCORE = re.compile(r"0,\d+(e-\d+)?|\d,\d+e-\d+|[01](,0+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: tuple[str, ...]
    """As written, and empty where the file gives none."""
    first_line: int
    """The line, counting from 1, on which the data starts."""
    notes: tuple[Note, ...] = ()
    numeric: tuple[bool, ...] = field(default=(), compare=False)
    """For each column, whether its first rows hold numbers."""
    header_line: bytes = field(default=b"", compare=False)
    """As written, or empty if a row of data could look the same."""
    has_rules: bool = field(default=False, compare=False)

    def kinds_in_numeric_columns(self, row: Row) -> list[CellKind]:
        """What a row has where numbers are expected."""
        return [kind for kind, is_numeric in zip(row.kinds, self.numeric, strict=False) if is_numeric]


@dataclass(frozen=True, order=True)
class _Merit:
    """How much a grid looks like a table. Each field matters more than all those below it."""

    is_regular: bool
    has_familiar_header: bool
    has_separated_numbers: bool
    """Spaces split any prose, so they count only where nothing else does as well."""
    points: int


@dataclass(frozen=True)
class _Attempt:
    """What one separator makes of the file."""

    grid: Grid
    header: Row | None

    @classmethod
    def of(cls, text: str, separator: str) -> "_Attempt":
        grid = split_into_grid(text, separator)
        return cls(grid, find_header(grid))

    def merit(self) -> _Merit:
        grid, header = self.grid, self.header
        points = sum(grid.numeric)
        has_familiar_header = False
        if header and header.width > 1:
            points += _HEADER_WORTH
            has_familiar_header = header.familiar_names > 0
        has_separated_numbers = grid.has_numbers and grid.separator != " "
        return _Merit(self.is_regular(), has_familiar_header, has_separated_numbers, points)

    def is_regular(self) -> bool:
        grid = self.grid
        if grid.width == 1:
            return False
        if self.header:
            return True
        is_prose = grid.separator == " " and not grid.has_numbers
        return not is_prose and len(grid.full_rows) > len(grid.rows) / 3

    def splits_decimal_commas(self) -> bool:
        """Whether a lone column of 0,25 and 0,8 has been taken for two."""
        if self.grid.separator != "," or (self.header and self.header.width > 1):
            return False
        body = self.grid.rows[1:] or self.grid.rows
        if not all(_DECIMAL_COMMA_SCORE.fullmatch(",".join(row.folded)) for row in body):
            return False
        return any(len(row.cells[-1]) > 1 for row in body)


def find_layout(text: str, separators: str = SEPARATORS) -> Layout:
    """Try each separator, and keep the one under which the first lines look most like a table."""
    best = _best_attempt(text, separators)
    grid = best.grid
    return replace(
        _names_and_start(best),
        numeric=tuple(grid.numeric),
        header_line=_header_line(text, best),
        has_rules=bool(grid.rules) and grid.width > 1,
    )


def _header_line(text: str, best: _Attempt) -> bytes:
    header = best.header
    if header is None or header.next_line != header.line + 1:
        return b""
    if not best.grid.has_numbers and not header.familiar_names:
        return b""
    line = text.split("\n", header.line)[header.line - 1].rstrip("\r").encode()
    return single_spaced(line) if best.grid.separator == " " else line


def _names_and_start(best: _Attempt) -> Layout:
    grid = best.grid
    if best.header:
        return _below_header(grid, best.header)
    if has_numbered_header(grid):
        header = grid.full_rows[0]
        return _below_header(grid, header, NumbersAsHeader(header.line))
    return _without_header(grid)


def _best_attempt(text: str, separators: str) -> _Attempt:
    present = [separator for separator in separators if separator in text]
    attempts = [_Attempt.of(text, separator) for separator in present or separators[:1]]
    best = max(attempts, key=_Attempt.merit)
    is_one_column = not best.is_regular() or best.splits_decimal_commas()
    if is_one_column and len(separators) > 1:
        return _Attempt.of(text, _ONE_COLUMN_SEPARATOR)
    return best


def _below_header(grid: Grid, header: Row, *notes: Note) -> Layout:
    notes += _notes_on_text_above(grid, header.line)
    return Layout(grid.separator, _names(grid, header), header.next_line, notes)


def _without_header(grid: Grid) -> Layout:
    line = _first_line_of_data(grid)
    notes = _notes_on_text_above(grid, line)
    if grid.width > 1 and counts_from_zero(grid.full_rows[0].folded):
        notes = (NumbersAsData(line), *notes)
    return Layout(grid.separator, ("",) * grid.width, line, notes)


def _first_line_of_data(grid: Grid) -> int:
    if not grid.rows:
        return 1
    first_full = grid.full_rows[0]
    could_be_data = (row for row in grid.rows if row.has_number or not grid.has_numbers)
    first = next(could_be_data, first_full)
    # A ragged row at the top is still data, so that it is reported and not passed over.
    if first.width > 1:
        return min(first.line, first_full.line)
    return first_full.line


def _notes_on_text_above(grid: Grid, line: int) -> tuple[Note, ...]:
    rows_above = sum(row.line < line for row in grid.rows + grid.rules)
    if not rows_above:
        return ()
    return (TextAboveTable(rows_above),)


def _names(grid: Grid, header: Row) -> tuple[str, ...]:
    """The header's cells, with an empty one added where it is clear which column has none."""
    if header.width == grid.width - 1:
        body = [row for row in grid.full_rows if row.line > header.line]
        rows_end_in_separator = not any(row.folded[-1] for row in body)
        if rows_end_in_separator:
            return (*header.cells, "")
        if _starts_with_row_names(grid, body):
            return ("", *header.cells)
    return tuple(header.cells)


def _starts_with_row_names(grid: Grid, body: list[Row]) -> bool:
    """R leaves the row names out of the header. Unquoted decimal commas also make rows one field longer."""
    if len({row.folded[0] for row in body}) < len(body):
        return False
    if grid.separator != ",":
        return True
    return not any(_is_split_decimal(body, position) for position in range(grid.width - 1))


def _is_split_decimal(body: list[Row], position: int) -> bool:
    return all(row.folded[position] == "0" and row.folded[position + 1].isdigit() for row in body)
